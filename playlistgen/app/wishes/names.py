"""What the listener's own library calls things: its genres, shelves, playlists, artists, albums and titles."""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from playlistgen.app.groups.tree import ShelfTree
from playlistgen.app.library.library import Library
from playlistgen.app.wishes.vocabulary import Key, key_of
from playlistgen.domain import GroupKind, InputError, Ints, search_key

_LOOKED_AT = 200  # songs, for a name or a spelling
_SHORTEST_PIECE = 3  # letters; the index finds no shorter one
_SLIP = 0.8  # how alike a word and its misspelling are at the least


def quoted(text: str) -> str:
    return '"{}"'.format(re.sub(r'["“”„]', " ", text).strip())


class LibraryNames:
    """For reading one wish."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = library.store
        self._finder = library.store.finder

    @cached_property
    def _groups(self) -> dict[Key, tuple[str, int]]:
        playlists = {key_of(name): ("playlist", id_) for id_, name in self._store.playlists.names().items()}
        return playlists | {key_of(shelf.name): ("shelf", id_) for id_, shelf in self._store.groups.shelves().items()}

    @cached_property
    def _genres(self) -> list[tuple[str, bytes]]:
        genres = self._library.index.listing("genres", settled=False).groups
        return [(f" {' '.join(key_of(genre.title))} ", genre.members) for genre in genres]

    def is_own(self, key: Key) -> bool:
        """Whether a shelf or a playlist with songs, or a genre, has that name."""
        return bool(len(self.group(key)) or len(self.genre(key, whole=True)))

    def group(self, key: Key) -> Ints:
        """The songs of the shelf or playlist with that name."""
        kind, id_ = self._groups.get(key, ("", 0))
        if kind == "shelf":
            below = ShelfTree.load(self._store).under(id_)
            song_ids = [song for shelf in below for song in self._store.groups.songs_put_in(GroupKind.SHELF, shelf)]
            return np.array(song_ids, np.int64)
        return np.array(self._store.playlists.song_ids(id_) if kind else [], np.int64)

    def genre(self, key: Key, whole: bool) -> Ints:
        """The songs whose genre is that or, unless `whole`, has it among its words."""
        words = f" {' '.join(key)} "
        members = (songs for genre, songs in self._genres if (words == genre if whole else words in genre))
        return np.frombuffer(b"".join(members), "<i4").astype(np.int64)

    def called(self, name: str) -> tuple[str, Ints]:
        """The field of which it is a whole tag, and those songs."""
        for field in ("artist", "album", "title"):
            for spelling in (name, f"the {name}")[: 1 + (field == "artist")]:
                if len(song_ids := self._finder.called(field, spelling)):
                    return field, song_ids
        return "", song_ids

    def is_in_a_name(self, words: str) -> bool:
        """Whether they are whole words of some artist's or composer's name."""
        whole = re.compile(rf"(?<!\w){re.escape(search_key(words))}(?!\w)")
        for field in ("artist", "composer") if len(words) >= _SHORTEST_PIECE else ():
            found = self._finder.words_of_some(f"{field}:{quoted(words)}", _LOOKED_AT)
            if any(whole.search(names) for names, _ in found):
                return True
        return False

    def matches(self, search: str) -> bool:
        try:
            return bool(self._finder.words_of_some(search, 1))
        except InputError:
            return False

    def matching(self, search: str) -> Ints:
        return self._finder.matching(search)

    def near_words(self, word: str) -> list[str]:
        """Words in the tags that it may be a slip for. One slip leaves either its start or its end whole."""
        key = search_key(word)
        half = max(len(key) // 2, _SHORTEST_PIECE)
        seen = Counter[str]()
        for piece in dict.fromkeys((key[:-1], key[1:], key[:half], key[-half:])) if len(key) > _SHORTEST_PIECE else ():
            for _, words in self._finder.words_of_some(quoted(piece), _LOOKED_AT):
                seen.update(own for own in re.findall(r"\w+", words) if piece in own)
        return get_close_matches(key, seen.keys() - {key}, 2, _SLIP)
