"""Collects what a player reports."""

import queue


class Events:
    def __init__(self):
        self.ends = queue.Queue()
        self.missing = False
        self.mixer = None

    def ended(self, hearing, follower):
        self.ends.put((hearing, follower))

    def output_missing(self, missing):
        self.missing = missing

    def mixer_changed(self, volume, muted):
        self.mixer = (volume, muted)

    def last_end(self):
        """Waits for a hearing that nothing follows."""
        while (end := self.ends.get(timeout=30))[1]:
            pass
        return end[0]
