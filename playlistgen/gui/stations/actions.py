"""Steering stations from anywhere: adding seeds, resting songs, and forgetting an evening."""

from collections.abc import Callable, Sequence
from functools import partial

from playlistgen.app.stations.evenings import forget_evening
from playlistgen.app.stations.starting import usable_seeds
from playlistgen.app.stations.station import Station
from playlistgen.domain import counted
from playlistgen.gui.hub.hub import Hub


def rest_songs(hub: Hub, song_ids: Sequence[int], for_ever: bool) -> None:
    def rest() -> str:
        if not (songs := hub.library.songs_by_id(song_ids)):
            return ""
        hub.library.rest(songs, for_ever)
        subject = f"“{songs[0].title}”" if len(songs) == 1 else counted(len(songs), "song")
        return f"{subject} will not be played {'unless you choose it' if for_ever else 'for a month'}."

    if hub.state.song and hub.state.song.id in song_ids:
        hub.jukebox.pass_over()
    hub.change(rest, str)


def rest_playing_song(hub: Hub, for_ever: bool = False) -> None:
    if song := hub.state.song:
        rest_songs(hub, [song.id], for_ever)


def forget_an_evening(hub: Hub, around: float | None = None) -> None:
    hub.change(partial(forget_evening, hub.library, around), str)


def add_seeds(hub: Hub, station: Station, song_ids: Sequence[int]) -> None:
    hub.edit(
        lambda: station.set_seeds([*station.seeds, *usable_seeds(hub.library, song_ids)]),
        lambda _: hub.notify(f"“{station.name}” will play more like {'this' if len(song_ids) == 1 else 'these'}."),
    )


def count_matches(hub: Hub, station: Station, key: object, show: Callable[[str], object]) -> None:
    """Shows how many songs the station's limit lets through, or nothing if it has none."""
    search = station.options.search

    def count() -> str:
        found = len(hub.library.song_ids(search)) if search else None
        return "" if found is None else f"{counted(found, 'song')} {'matches' if found == 1 else 'match'}"

    hub.background.run("read", count, show, key=key, on_error=lambda _: None)
