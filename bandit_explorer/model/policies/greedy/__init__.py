"""Policies that pull the highest estimate, with or without exploring as well."""
