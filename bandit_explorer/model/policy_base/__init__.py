"""What every policy is built from: the contract, its inputs, and its explanations."""
