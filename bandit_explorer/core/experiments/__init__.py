"""Many runs: comparing policies, and sweeping a parameter."""
