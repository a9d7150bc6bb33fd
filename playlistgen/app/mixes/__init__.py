"""Mixes that are made each day, and what else Home shows."""
