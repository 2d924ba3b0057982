"""Policies that weigh the evidence about an arm by a KL divergence."""
