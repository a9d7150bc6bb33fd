"""The product without its window: library, stations, listening rules and the play queue."""
