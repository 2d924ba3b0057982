"""What a scenario is made of: arms, policies and a sweep."""
