"""Views draw what they are given and hold no truth of their own."""
