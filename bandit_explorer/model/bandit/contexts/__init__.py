"""Contexts: how they are declared, which one each round brings, and the means that follow."""
