"""The setup panel: the editors of the arms, the context and the policies."""
