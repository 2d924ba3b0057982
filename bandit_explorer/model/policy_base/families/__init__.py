"""What the policies of one family share, such as an optimistic index or a lottery."""
