"""What a station will play, and what it is going for, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from playlistgen.app.library.library import Library
from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.picker import Picker
from playlistgen.app.stations.reasons import reasons_for
from playlistgen.domain import Song, in_plain_words

UP_NEXT = 12
_SONGS_DESCRIBED = 6
_RESTLESS_SKIPS = 2
_TYPICAL_SHARE = 0.6
_ASKED_FOR = {Steer.CALMER: "calmer", Steer.LIVELIER: "livelier", Steer.DIFFERENT: "different"}


@dataclass(frozen=True)
class Outlook:
    picks: list[tuple[Song, str]]  # with the reason for each
    aim: str
    little_left: bool
    steers: frozenset[Steer]  # in force
    wishes: tuple[str, ...] = ()  # of this sitting


def _in_common(songs: Sequence[Song]) -> str:
    words = Counter(word for song in songs for word in song.heard.split())
    return in_plain_words({word for word, count in words.items() if count >= _TYPICAL_SHARE * len(songs)}).lower()


def _aim(library: Library, picker: Picker, songs: Sequence[Song]) -> str:
    taste = picker.taste
    course = picker.course
    if course.stay and (kept := library.songs_by_id(course.stay.song_ids)):
        return f"Staying close to “{kept[0].title}”"
    sound = _in_common(songs[:_SONGS_DESCRIBED])
    if asked := " and ".join(word for steer, word in _ASKED_FOR.items() if steer in course.steers):
        return f"Going for something {asked}: {sound}" if sound else f"Going for something {asked}"
    if picker.wishes:
        return f"Going for: {', '.join(each.wish.text for each in picker.wishes)}"
    if taste.searching:
        return "Trying different corners, to find what you want now"
    if not len(taste.examples.accepted):
        return "Finding out what you like"
    if picker.skips_in_a_row >= _RESTLESS_SKIPS:
        return f"Trying something else: {sound}" if sound else "Trying something else"
    if sound:
        return f"Going for: {sound}"
    resemblance = taste.resemblance(songs[0].id)
    if resemblance and (models := library.songs_by_id([resemblance.song_id])):
        return f"Going for: songs like “{models[0].title}”"
    return "Going for: what you have liked before"


def outlook_of(library: Library, picker: Picker, count: int, avoid_ids: Sequence[int]) -> Outlook:
    reasons = reasons_for(library, picker, picker.picks(count, avoid_ids))
    songs = library.songs_by_id(reasons)
    aim = _aim(library, picker, songs) if songs else ""
    picks = [(song, reasons[song.id]) for song in songs]
    wishes = tuple(nudge.words for nudge in picker.course.wishes)
    return Outlook(picks, aim, picker.little_left, picker.course.steers, wishes)
