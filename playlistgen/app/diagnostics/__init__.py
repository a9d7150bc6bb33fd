"""Checking an installation, and recovering a damaged library."""
