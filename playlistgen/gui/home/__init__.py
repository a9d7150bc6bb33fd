"""Home and History."""
