"""Policies that pull the arm with the highest upper confidence bound."""
