"""A table's header, its columns and its body, before anything is known of what they mean."""
