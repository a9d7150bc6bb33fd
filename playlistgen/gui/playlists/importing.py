"""Bringing in another player's playlist."""

from pathlib import Path
from typing import Literal

from playlistgen.app.playlists import Import, resolve
from playlistgen.domain import counted
from playlistgen.gui.hub import Hub
from playlistgen.gui.playlists.actions import save_playlist
from playlistgen.gui.widgets.dialogs import show_list

Purpose = Literal["save", "play", "station"]


def import_playlist(hub: Hub, path: Path, purpose: Purpose) -> None:
    def use(found: Import) -> None:
        if found.song_ids and purpose == "save":
            save_playlist(hub, found.name, found.song_ids, show=True)
        elif found.song_ids and purpose == "station":
            hub.start_station(found.song_ids, found.name)
        elif found.song_ids:
            hub.jukebox.play_list(found.name, found.song_ids)
            hub.go("now playing")
        elif not found.unresolved:
            hub.notify(f"“{found.name}” lists no songs.")
        if found.unresolved:
            heading = (
                f"“{found.name}”: {counted(len(found.song_ids), 'song')} found, and {len(found.unresolved):,} not."
            )
            show_list(hub.window, heading, [f"{entry}: {cause}" for entry, cause in found.unresolved])
        if found.added:
            hub.notify(f"{counted(len(found.added), 'file')} from outside your music folders joined the library.")
            hub.scanner.scan(quietly=True)

    hub.background.run("files", lambda: resolve(hub.library, path), use)
