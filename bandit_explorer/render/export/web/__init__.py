"""A lesson or a scenario as one web page, which needs no install and no network."""
