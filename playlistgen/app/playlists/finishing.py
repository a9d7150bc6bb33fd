"""Finishing a list of songs: replacing one, topping it up, and fitting it to a length."""

from collections.abc import Collection, Sequence

import msgspec
import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.library import Library
from playlistgen.app.playlists.generate import Length, candidates, levels_of, shaped_playlist, source_songs
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import Shape
from playlistgen.app.stations.evidence import Evidence
from playlistgen.app.stations.starting import MOST_SEEDS
from playlistgen.app.stations.training import learn_lasting_taste
from playlistgen.domain import InputError, Ints, Song
from playlistgen.learn.sampling import smallest
from playlistgen.learn.shaping import costs_at, fit_length, length_costs, targets

_NEAREST = 60
_NONE_LEFT = "No other song is left that would fit."
_RELUCTANCE_TO_ADD = 5.0  # for the least alike of those that may fill a length
_NEAR_ENOUGH_SECONDS = 30


def _unused(library: Library, catalog: Catalog, used: Collection[int]) -> Ints:
    return catalog.one_copy_each(np.flatnonzero(catalog.suggestable & library.scope(catalog) & ~catalog.copies(used)))


def _nearest_others(library: Library, catalog: Catalog, song: Song, used: Collection[int]) -> list[Song]:
    own = catalog.teachable_rows([song.id])
    if not len(own):
        raise InputError(f"“{song.title}” has nothing to compare: {song.reason or 'it is not analysed, or kept out'}.")
    rows = _unused(library, catalog, used)
    return library.songs_by_id(catalog.ids[rows[smallest(catalog.metric.to_all(own)[0, rows], _NEAREST)]])


def replacement_for(
    library: Library, song_ids: Sequence[int], place: int, shape: Shape | None = None, tried: Collection[int] = ()
) -> Song:
    """A similar song, or one that fits the shape there. Those that were `tried` come last."""
    songs = library.songs_by_id(song_ids)
    if shape:
        catalog, others = source_songs(library, shape)
        in_use = set(catalog.ids[catalog.copies(song_ids)].tolist())
        others = [song for song in others if song.id not in in_use]
    else:
        catalog = library.catalog()
        others = _nearest_others(library, catalog, songs[place], song_ids)
    if not others:
        raise InputError(_NONE_LEFT)
    first = max(place - 3, 0)
    around = songs[first : place + 4]
    pool = [*others, *around]
    levels = np.nan_to_num(levels_of(shape, pool)) if shape else np.zeros(len(pool), np.float32)
    choice = candidates(catalog, pool, levels, np.array([100 * (song.id in tried) for song in pool], np.float32))
    durations = np.array([song.duration for song in songs], np.float32)
    target = float(targets(np.array(shape.curve, np.float32), durations)[place]) if shape else None
    costs = costs_at(choice, list(range(len(others), len(pool))), place - first, target)
    if shape:
        costs += 4 * length_costs(durations.sum() - durations[place] + choice.durations - 60 * shape.minutes)
    else:
        costs += 4 * choice.metric.to_all(np.array([len(others) + place - first]))[0]
    return others[int(costs[: len(others)].argmin())]


def _like_them(library: Library, song_ids: Sequence[int]) -> tuple[Catalog, Ints]:
    """The songs that are not among them, the most alike first."""
    catalog = library.catalog()
    seeds = catalog.ids[catalog.teachable_rows(song_ids)].tolist()
    if not seeds:
        raise InputError("The playlist has no analysed song to go by. Add one first.")
    evidence = Evidence(dict.fromkeys(seeds[:: 1 + len(seeds) // MOST_SEEDS], 0.0))
    taste = learn_lasting_taste(catalog, catalog.metric, evidence, 0.0, library.random_seed, library.parameters)
    rows = _unused(library, catalog, song_ids)
    return catalog, rows[np.argsort(-taste.scores[rows], kind="stable")]


def _flowing_on(catalog: Catalog, last_id: int, rows: Ints) -> list[int]:
    """The ids of the rows, in an order that goes on from that song."""
    rows = np.concatenate([catalog.rows([last_id]), rows])
    return list(catalog.ids[catalog.flowing(rows)[1:]].tolist())


def topped_up(library: Library, song_ids: Sequence[int], more: Length) -> list[int]:
    """With so much more of the same kind at the end."""
    catalog, rows = _like_them(library, song_ids)
    if not len(rows):
        raise InputError(_NONE_LEFT)
    return [*song_ids, *_flowing_on(catalog, song_ids[-1], rows[: more.fit(catalog.durations[rows].tolist())])]


def _shortened(song_ids: Sequence[int], durations: list[float], excess: float) -> list[int]:
    """Songs go from the end, and last of all the one that leaves the length nearest."""
    kept = list(song_ids)
    while len(kept) > 1 and excess > _NEAR_ENOUGH_SECONDS:
        nearest = min(
            range(len(kept))[-_NEAREST:],
            key=lambda place: (abs(excess - durations[place]) // _NEAR_ENOUGH_SECONDS, -place),
        )
        place = nearest if abs(excess - durations[nearest]) <= _NEAR_ENOUGH_SECONDS else len(kept) - 1
        excess -= durations.pop(place)
        del kept[place]
    return kept


def fitted(library: Library, song_ids: Sequence[int], length: Length) -> list[int]:
    """Songs are taken from the end, or similar ones added there."""
    if length.minutes is None:
        missing = (length.count or 0) - len(song_ids)
        return topped_up(library, song_ids, Length(missing)) if missing > 0 else list(song_ids[: length.count])
    seconds = 60 * length.minutes
    durations = [song.duration for song in library.songs_by_id(song_ids)]
    kept = _shortened(song_ids, durations, sum(durations) - seconds)
    missing_seconds = seconds - library.total_duration(kept)
    if missing_seconds <= _NEAR_ENOUGH_SECONDS:
        return kept
    catalog, rows = _like_them(library, song_ids)
    if not len(rows):
        return kept
    # A gap that no song is short enough for is widened first.
    if len(kept) > 1 and missing_seconds < np.quantile(catalog.durations[rows[:_NEAREST]], 0.2):
        missing_seconds += library.total_duration([kept.pop()])
    count = Length(minutes=missing_seconds / 60).fit(catalog.durations[rows].tolist())
    others = library.songs_by_id(catalog.ids[rows[: count + 4 * _NEAREST]])
    ranks = np.linspace(0, _RELUCTANCE_TO_ADD, len(others), dtype=np.float32)
    choice = candidates(catalog, others, np.zeros(len(others), np.float32), ranks)

    def error(places: list[int]) -> float:
        return max(abs(float(choice.durations[places].sum()) - missing_seconds), _NEAR_ENOUGH_SECONDS)

    # Exchanging songs keeps their number, which may be one too few or too many.
    attempts = [list(range(number)) for number in (count, count + 1, count - 1) if 0 < number <= len(others)]
    for attempt in attempts:
        fit_length(choice, attempt, missing_seconds)
    added = min([*attempts, []], key=error)
    return [*kept, *_flowing_on(catalog, kept[-1], rows[added])]


def replace_in(playlist: Playlist, place: int) -> Song:
    """Replacing again brings yet another song. Returns the new one."""
    song_ids = playlist.song_ids
    shape = recipe if isinstance(recipe := playlist.recipe, Shape) else None
    song = replacement_for(playlist.library, song_ids, place, shape, playlist.former_song_ids)
    playlist.set_songs([*song_ids[:place], song.id, *song_ids[place + 1 :]])
    return song


def fit_playlist(playlist: Playlist, length: Length) -> None:
    """A shaped one is made anew, so that its curve spans the new length."""
    library = playlist.library
    if isinstance(recipe := playlist.recipe, Shape) and length.minutes:
        shape, songs = shaped_playlist(library, msgspec.structs.replace(recipe, minutes=length.minutes))
        playlist.set_recipe(shape, [song.id for song in songs])
    else:
        playlist.set_songs(fitted(library, playlist.song_ids, length))
