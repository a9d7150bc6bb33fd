"""Steering a station for one sitting, and widening one that has little left."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from playlistgen.app.stations.course import Nudge, Steer
from playlistgen.app.stations.picker import Picker
from playlistgen.app.stations.sittings import present_sitting, save_nudges
from playlistgen.app.stations.station import Station
from playlistgen.app.wishes.answer import ask
from playlistgen.domain import InputError, Song, Status, one_line

_ENERGY_STEP = 15
_SONGS_AHEAD = 3  # of Up next, which stand for where the station was going
_MOST_NUDGES = 30
_WIDE_ADVENTURE = 0.5


def _nudges(station: Station) -> list[Nudge]:
    return present_sitting(station.library.store, station.id, station.library.now()).nudges


def _energy_to_reach(station: Station, picker: Picker, steer: Steer, song_ids: Sequence[int]) -> int:
    """A step beyond both the playing song, which comes first, and those that were to follow."""
    catalog = picker.catalog
    # Signed, so that more is further in the direction asked for.
    levels = steer.direction * catalog.energies
    known = levels[picker.scope & catalog.suggestable & (levels != 0)]
    if not len(known):
        raise InputError(station.library.why_unheard("energy:1-") or f"{station.name} has no songs to play.")
    here = [level for level in levels[catalog.rows(song_ids)].tolist() if level] or [np.median(known)]
    start = max(here[0], np.median(here))
    asked = picker.course.energy
    if asked and asked.steer is steer:
        if steer.direction * asked.energy >= known.max():
            raise InputError(f"{station.name} has nothing {steer} than this.")
        start = max(start, steer.direction * asked.energy)
    return steer.direction * int(min(start + _ENERGY_STEP, known.max()))


def _new_nudge(station: Station, picker: Picker, steer: Steer, heard_ids: list[int]) -> Nudge:
    song_ids = (
        heard_ids if steer is Steer.STAY else [*heard_ids, *(pick.song_id for pick in picker.picks(_SONGS_AHEAD))]
    )
    described = picker.catalog.ids[picker.catalog.teachable_rows(song_ids)].tolist()
    if not described:
        lack = "played no analysed song in this sitting" if steer is Steer.STAY else "no analysed songs to steer among"
        raise InputError(why_no_songs(station) or f"{station.name} has {lack}.")
    if steer.direction:
        return Nudge(steer, station.library.now(), heard_ids, _energy_to_reach(station, picker, steer, described))
    return Nudge(steer, station.library.now(), described)


def steer_station(station: Station, steer: Steer, playing: Song | None = None) -> None:
    """From the playing song, or else the one heard last. During one song, calmer and livelier undo each other."""
    picker = station.picker()
    heard_ids = [playing.id] if playing else list(picker.heard_ids[: min(1, picker.sitting_length)])
    with station.library.store.transaction():
        nudges = _nudges(station)
        if nudges and nudges[-1].steer.direction * steer.direction < 0 and nudges[-1].song_ids == heard_ids:
            nudges.pop()
        else:
            nudges.append(_new_nudge(station, picker, steer, heard_ids))
        save_nudges(station.library.store, station.id, nudges[-_MOST_NUDGES:])


def wish_for_this_sitting(station: Station, words: str, playing: Song | None = None) -> str:
    """Such as "more piano". Returns what the listener should be told of it, if anything."""
    library = station.library
    anchor = [playing.id] if playing else station.recent_ids(1)
    answer = ask(library, words, anchor)
    with library.store.transaction():
        nudges = [*_nudges(station), Nudge(Steer.WISH, library.now(), anchor, words=one_line(words))]
        save_nudges(library.store, station.id, nudges[-_MOST_NUDGES:])
    return answer.remark


def drop_wish(station: Station, words: str) -> None:
    """Of this sitting."""
    with station.library.store.transaction():
        save_nudges(station.library.store, station.id, [each for each in _nudges(station) if each.words != words])


def take_back_steering(station: Station, everything: bool = False) -> None:
    """The latest click, or all of this sitting's."""
    with station.library.store.transaction():
        if not (nudges := _nudges(station)):
            raise InputError(f"{station.name} has not been steered in this sitting.")
        save_nudges(station.library.store, station.id, [] if everything else nudges[:-1])


def why_no_songs(station: Station) -> str:
    """If the cause lies outside what the station has learned, it says so."""
    library = station.library
    counts = library.counts()
    if counts[Status.OFFLINE] and not counts[Status.READY] and not counts[Status.PENDING]:
        return "Your songs are offline. Plug in their drive, or add the folder that they have moved to."
    if (search := station.options.search) and not library.song_ids(search):
        return library.why_unheard(search) or f"No song matches the search of {station.name}: {search}"
    return ""


def can_widen(station: Station) -> bool:
    options = station.options
    return bool(options.search) or options.adventure < _WIDE_ADVENTURE


def widen(station: Station) -> tuple[str, Callable[[], None]]:
    """Drops the station's search, or else makes it adventurous. Returns what was done, and how to undo it."""
    options = station.options
    if options.search:
        station.configure(search="")
        undo = partial(station.configure, search=options.search)
        return f"{station.name} is no longer limited to: {options.search}", undo
    station.configure(adventure=max(options.adventure, _WIDE_ADVENTURE))
    undo = partial(station.configure, adventure=options.adventure)
    return f"{station.name} will try more songs that it is unsure about.", undo
