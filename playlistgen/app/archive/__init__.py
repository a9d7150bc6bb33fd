"""Everything that the listener taught, as a JSON file that another computer can restore."""
