"""The leaderboard of a graded folder."""
