"""The steps of the two sources' proofs, measured on a scenario."""
