"""Noticing that a drive is back, without waiting for a scan."""

from playlistgen.files.timeouts import absent, within_reach
from playlistgen.store import Store

# Files that were deleted stay offline too, so others are tried each time.
_TRIED = 3


def welcome_back(store: Store) -> bool:
    """Sets online the files that are there again, and returns whether there were any. It is quick if none is."""
    returned: list[int] = []
    for folder in store.files.folders():
        tried = store.files.offline_in(folder.id, _TRIED).values()
        if any(within_reach(folder.path / relative) for relative in tried):
            files = store.files.offline_in(folder.id)
            gone = absent([folder.path / relative for relative in files.values()])
            returned += (file_id for file_id, is_gone in zip(files, gone, strict=True) if not is_gone)
    store.files.set_online(returned, True)
    return bool(returned)
