"""Pieces of SQL that several tables use."""

AMONG = "IN (SELECT value FROM json_each(?))"
# Counts go by what happened, whatever the station made of it.
IS_PLAY = "listens.full_play"
IS_SKIP = "listens.ending = 'next' AND NOT listens.full_play AND listens.excuse IS NOT 'resumed'"
# A row of history keeps the id of the song that it was given for. This is the song that stands for it now, or 0.
SHOWN = "(SELECT shown FROM songs WHERE songs.id = song_id)"
# The songs of a JSON list, and every other copy of their recordings.
AMONG_COPIES = f"IN (SELECT id FROM songs WHERE recording IN (SELECT recording FROM songs WHERE id {AMONG}))"
