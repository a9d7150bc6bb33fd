"""Devices in the window."""
