"""The songs of a live playlist."""

import numpy as np

from playlistgen.app.library import Library
from playlistgen.app.playlists.recipes import RANDOM, LiveRule
from playlistgen.domain import COLUMN_FIELDS, InputError, is_unicode
from playlistgen.learn.sampling import stable_random

ORDERS = (*COLUMN_FIELDS, RANDOM)
_DAY = 86_400


def live_song_ids(library: Library, rule: LiveRule) -> list[int]:
    """A random order holds for a day, so that the list does not change under the listener's eyes."""
    if rule.order not in ORDERS:
        raise InputError(f"A playlist cannot be ordered by “{rule.order}”. The orders are: {', '.join(ORDERS)}.")
    if not is_unicode(rule.search):
        raise InputError("The search holds bytes that are not valid Unicode text. Type it in UTF-8.")
    if rule.order == RANDOM:
        ids = np.array(library.song_ids(rule.search), np.int64)
        song_ids: list[int] = ids[np.argsort(stable_random(ids, int(library.now() // _DAY)))].tolist()
    else:
        song_ids = library.song_ids(rule.search, rule.order, rule.descending)
    return song_ids[: rule.limit or None]
