"""Policies that give each arm a chance, and draw one."""
