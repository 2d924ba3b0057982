"""Files: scenarios, lessons, figure metadata and tables."""
