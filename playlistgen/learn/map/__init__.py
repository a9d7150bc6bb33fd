"""The self-organising map and its regions."""
