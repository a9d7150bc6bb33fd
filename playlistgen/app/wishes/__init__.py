"""Asking for music in the listener's own words."""
