"""Many runs: comparing policies, sweeping a parameter, and measuring proofs."""
