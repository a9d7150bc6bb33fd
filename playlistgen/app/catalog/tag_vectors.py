"""Artist, genre and year as vectors, so that they count in the one similarity as sound does."""

import hashlib
import re
from collections.abc import Iterable

import numpy as np

from playlistgen.audio.features.facets import ARTIST, ERA, GENRE
from playlistgen.domain import FeatureSource, Floats, Song, fold, split_genres
from playlistgen.store import Store

_ERA_PERIODS = np.array([240, 120, 60])  # years. Songs grow apart for forty years, and are then simply far.
_FIRST_YEAR = 1000
_SEPARATE_ARTISTS = re.compile(r";|[ (\[](?:feat|ft|featuring)\b\.?")
# Spellings that still differ once case, accents, spaces and punctuation are gone.
_SAME_GENRE = {
    "rap": "hiphop",
    "raphiphop": "hiphop",
    "hiphoprap": "hiphop",
    "rb": "rnb",
    "rhythmnblues": "rnb",
    "dnb": "drumnbass",
    "electronica": "electronic",
    "electronique": "electronic",
    "classic": "classical",
    "classique": "classical",
    "klassik": "classical",
    "clasica": "classical",
    "classica": "classical",
    "ost": "soundtrack",
    "soundtracks": "soundtrack",
    "altrock": "alternativerock",
    "alternrock": "alternativerock",
}
NO_NAMES = frozenset(
    ("", "other", "none", "music", "unknown", "unknownartist", "unknownalbum", "various", "variousartists", "misc")
)


def name_key(name: str) -> str:
    """The same for "Rock & Roll", "rock'n'roll" and "Rock and roll"."""
    joined = re.sub(r"&|\band\b", "n", fold(name))
    return "".join(filter(str.isalnum, joined))


def genre_keys(tag: str) -> set[str]:
    keys = (name_key(genre) for genre in split_genres(tag))
    return {_SAME_GENRE.get(key, key) for key in keys} - NO_NAMES


def _artist_keys(tag: str) -> set[str]:
    artists = (artist.strip() for artist in _SEPARATE_ARTISTS.split(fold(tag)))
    return {name_key(artist.removeprefix("the ").removesuffix(", the")) for artist in artists} - NO_NAMES


def _hashed(keys: Iterable[str], size: int) -> Floats | None:
    """Each name has its own fixed random direction, so different names are all about equally far apart."""
    digests = [hashlib.shake_128(key.encode()).digest(size) for key in sorted(keys)]
    if not digests:
        return None
    total = np.sum([np.frombuffer(digest, np.uint8) - 127.5 for digest in digests], axis=0)
    return np.asarray(total / np.linalg.norm(total), np.float32)


def _era(year: int | None) -> Floats | None:
    if not year or year < _FIRST_YEAR:
        return None
    angles = 2 * np.pi * year / _ERA_PERIODS
    return np.concatenate([np.cos(angles), np.sin(angles)], dtype=np.float32)


def describe_tags(song: Song) -> dict[FeatureSource, Floats | None]:
    """None for a tag that is missing."""
    return {
        ARTIST: _hashed(_artist_keys(song.artist) or _artist_keys(song.album_artist), ARTIST.size),
        GENRE: _hashed(genre_keys(song.genre), GENRE.size),
        ERA: _era(song.year),
    }


def save_tag_vectors(store: Store, song_ids: Iterable[int]) -> None:
    """Only for songs whose sound is described, so that sound is the first source of every space."""
    for song in store.songs.as_stored(store.descriptors.described(song_ids)):
        for source, vector in describe_tags(song).items():
            if vector is None:
                store.descriptors.remove(song.id, source)
            else:
                store.descriptors.save(song.id, source, vector)
