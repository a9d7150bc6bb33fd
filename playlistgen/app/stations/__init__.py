"""Stations: what they are taught, and what they pick."""
