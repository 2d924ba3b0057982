"""Writing TOML, and editing a file so that its comments and its layout stay."""
