"""The songs that a log speaks of. It names thousands at once, mostly by titles and artists."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache, partial

from playlistgen.app.recordings.matcher import GUEST, Matcher, are_as_long, credited_names, name_words
from playlistgen.domain import Identity, LoggedTrack, search_key
from playlistgen.store import NamedSong, Store

_FEATURING = re.compile(r"(?i)[;(]|\s(?:feat|ft|featuring)\b")
_SUFFIX = re.compile(r"(?i),\s*(jr|sr|ii|iii)\b")
_GLUE = {"the", "and"}
_FROM = re.compile(r"(?i)(?:[-–—]\s|[(\[])from\b([^)\]/]*)")
_NOTE = re.compile(r"(?i)\s[-–—]\s|[(\[]|\s(?=(?:feat|ft|featuring)\b)")
_SAME_TAKE = re.compile(
    r"(?i)remaster|^(feat|ft|featuring|with|from)\b|\b(mono|stereo|explicit|deluxe|bonus track|radio edit)\b"
    r"|\b(single|album|lp|original) (version|edit|mix)\b"
)
_OTHER_TAKE = re.compile(r"(?i)\b(live|remix|acoustic|demo|instrumental|karaoke|reprise)\b")


def _letters(text: str) -> str:
    """Without what is written in many ways: case, accents, spaces, marks and "and"."""
    words = re.findall(r"[^\W_]+", search_key(text))
    return "".join(word for word in words if word != "and") or text.strip()


def _plain_title(title: str) -> str:
    """Without notes that leave it the same recording, such as "- Remastered 2011" and "(feat. Somebody)"."""
    name, *notes = _NOTE.split(title)
    kept = [note for note in notes if _OTHER_TAKE.search(note) or not _SAME_TAKE.search(note)]
    return _letters(" ".join([name, *kept]))


@lru_cache(maxsize=4096)
def _spellings(artist: str) -> set[object]:
    return {_letters(artist), *credited_names(artist)}


@lru_cache(maxsize=2**15)
def _same_act(artist: str, other: str) -> bool:
    """Guests make no difference."""
    own, theirs = (name_words(_FEATURING.split(each)[0]) for each in (artist, other))
    return _letters(artist) == _letters(other) != "" or set(own) - _GLUE == set(theirs) - _GLUE != set()


def _credits(whole: str, part: str) -> bool:
    """Whether a joint credit names all of the other."""
    names = GUEST.split(_SUFFIX.sub(r" \1", whole))
    return any(_same_act(name, part) for name in names)


def _is_that_song(track: LoggedTrack, song: NamedSong) -> bool:
    """Their plain titles agree. "Queen" may be "Queen & David Bowie", but "Earth" is not "Earth, Wind & Fire"."""
    films = [_letters(found[1]) for title in (track.title, song.title) if (found := _FROM.search(title))]
    if len(set(films)) > 1:
        return False
    if _same_act(track.artist, song.artist):
        return True
    may_share_album = not (track.album and song.album) or _plain_title(track.album) == _plain_title(song.album)
    return may_share_album and (_credits(song.artist, track.artist) or _credits(track.artist, song.artist))


def match_logged(store: Store, tracks: Collection[LoggedTrack]) -> dict[LoggedTrack, NamedSong]:
    """A log gives a path, or else a title and an artist, and seldom a length."""
    matcher = Matcher(store)
    titles = {track: _plain_title(track.title) for track in tracks if track.title}
    wanted = set(titles.values())
    with store.long_snapshot():
        by_path = {
            track: store.songs.shown(matcher.find(Identity([track.path], duration=track.seconds)).song_ids)[:1]
            for track in tracks
            if track.path
        }
    path_ids = {id_ for ids in by_path.values() for id_ in ids}
    by_id = {}
    by_name = defaultdict(list)  # by title and any name in the credit
    for song in store.logs.named_songs():
        if (title := _plain_title(song.title)) in wanted:
            for name in _spellings(song.artist):
                by_name[title, name].append(song)
        if song.id in path_ids:
            by_id[song.id] = song
    found = {track: by_id[id_] for track, ids in by_path.items() for id_ in ids if id_ in by_id}
    for track, title in titles.items():
        namesakes = {song for name in _spellings(track.artist) for song in by_name.get((title, name), ())}
        if songs := [song for song in namesakes if _is_that_song(track, song)]:
            found[track] = max(songs, key=partial(_fit, track)) if songs[1:] else songs[0]
    return found


def _fit(track: LoggedTrack, song: NamedSong) -> tuple[int, ...]:
    same_album = _plain_title(track.album) == _plain_title(song.album)
    same_names = [_letters(track.artist) == _letters(song.artist), _letters(track.title) == _letters(song.title)]
    return same_names[0], same_album, are_as_long(track.seconds, song.duration), same_names[1], -song.id
