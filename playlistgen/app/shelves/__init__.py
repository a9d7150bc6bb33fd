"""The listener's tree of shelves, and suggestions for it."""
