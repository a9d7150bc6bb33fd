"""Playing stations, lists and the queue, and turning what the listener does into labels."""
