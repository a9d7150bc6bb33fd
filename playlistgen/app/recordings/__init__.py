"""Knowing a recording again, in another file, a backup, a playlist or another player's library."""
