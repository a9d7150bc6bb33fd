"""A station's page, its history, and tuning it."""
