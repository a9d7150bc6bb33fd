"""SQL for what is worked out about a row of `songs` and not stored in it."""

# Counts go by what happened, whatever the station made of it.
IS_PLAY = "listens.full_play"
IS_SKIP = "listens.ending = 'next' AND NOT listens.full_play AND listens.excuse IS NOT 'resumed'"
_IMPORTED = "FROM imported WHERE song_id = songs.id AND replaced_by IS NULL"
_LISTENS = "FROM listens WHERE song_id = songs.id"

# A player that counts in its library often writes the same count into the tags.
EARLIER_PLAYS = f"max(tag_plays, (SELECT coalesce(sum(plays), 0) {_IMPORTED}))"
EARLIER_SKIPS = f"(SELECT coalesce(sum(skips), 0) {_IMPORTED})"
LOVED = f"(SELECT loved {_IMPORTED} AND loved ORDER BY import_id DESC)"
LIKED = f"""coalesce((SELECT label = 'liked' FROM verdicts WHERE song_id = songs.id AND label IS NOT NULL
    AND (label = 'disliked' OR occasion != 'marked') ORDER BY given_at DESC, id DESC), {LOVED} > 0, 0)"""
HISTORY = {
    "rating": f"""nullif(coalesce((SELECT stars FROM ratings WHERE song_id = songs.id),
        (SELECT rating {_IMPORTED} AND rating ORDER BY import_id DESC), tag_rating), 0)""",
    "plays": f"({EARLIER_PLAYS} + (SELECT count(*) {_LISTENS} AND {IS_PLAY}))",
    "skips": f"({EARLIER_SKIPS} + (SELECT count(*) {_LISTENS} AND {IS_SKIP}))",
    "added": f"coalesce((SELECT min(added) {_IMPORTED}), listed_at)",
    "played": f"""nullif(max(coalesce((SELECT max(played) {_IMPORTED}), -1),
        coalesce((SELECT max(started_at) {_LISTENS} AND {IS_PLAY}), -1)), -1)""",
}
