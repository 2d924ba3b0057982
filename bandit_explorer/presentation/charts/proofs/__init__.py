"""The charts that show the steps of the proofs."""
