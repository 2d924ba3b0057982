"""The setup panel's editors of what the means come from: features and θ, or a context."""
