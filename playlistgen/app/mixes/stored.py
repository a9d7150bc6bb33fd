"""The day's mixes as they are stored. Reading them loads no model, so Home can show them at once."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum

import msgspec
from msgspec import Struct

from playlistgen.app.library.library import Library
from playlistgen.domain import Topic, fold

_SETTING = "mixes"


class MixKind(StrEnum):
    DAILY = "daily"
    REPEAT = "repeat"
    REDISCOVER = "rediscover"
    UNHEARD = "unheard"


class Mix(Struct, frozen=True):
    title: str
    kind: MixKind
    song_ids: list[int]
    artists: tuple[str, ...] = ()  # the main ones of its side, when it got its title
    side: list[int] = []  # the ids of the songs that stand for its side of the taste
    is_hidden: bool = False

    @property
    def name(self) -> str:
        """It lasts from day to day."""
        return f"{self.title} with {' and '.join(self.artists)}" if self.artists else self.title

    @property
    def subject(self) -> str:
        """What its exports are remembered by."""
        return f"mix {self.name}"


class Day(Struct, frozen=True):
    number: int = 0
    songs: int = 0  # that could be suggested then
    mixes: list[Mix] = []
    album_song_ids: list[int] = []  # a song from each of the albums that are suggested


def day_number(library: Library) -> int:
    return date.fromtimestamp(max(library.now(), 86_400)).toordinal()


def stored_day(library: Library) -> Day:
    return msgspec.convert(library.store.settings.get(_SETTING, {}), Day)


def store_day(library: Library, day: Day) -> None:
    library.store.settings.set(_SETTING, msgspec.to_builtins(day), Topic.PLAYLISTS)


def playable_ids(library: Library, lists: Sequence[Sequence[int]]) -> list[list[int]]:
    """Without what has been removed, banned, rested or kept out since."""
    shown = [library.shown_ids(own) for own in lists]
    kept_out = library.kept_out.song_ids(library.store, [id_ for own in shown for id_ in own])
    unwanted = {*library.resting(), *library.banned(), *kept_out}
    return [[id_ for id_ in own if id_ not in unwanted] for own in shown]


def shown_mixes(library: Library) -> list[Mix]:
    mixes = [mix for mix in stored_day(library).mixes if not mix.is_hidden]
    lists = playable_ids(library, [mix.song_ids for mix in mixes])
    return [msgspec.structs.replace(mix, song_ids=own) for mix, own in zip(mixes, lists, strict=True) if own]


def mix_called(mixes: Sequence[Mix], name: str) -> Mix | None:
    return next((mix for mix in mixes if fold(name.strip()) in (fold(mix.name), fold(mix.title))), None)


def set_hidden(library: Library, name: str | None, is_hidden: bool) -> None:
    """None stands for all."""
    with library.batch():
        day = stored_day(library)
        mixes = [
            msgspec.structs.replace(mix, is_hidden=is_hidden) if name in (None, mix.name) else mix for mix in day.mixes
        ]
        store_day(library, msgspec.structs.replace(day, mixes=mixes))
