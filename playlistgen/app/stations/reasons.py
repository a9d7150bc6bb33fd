"""Why a station picked a song, in words."""

import time
from collections.abc import Container, Sequence

from playlistgen.app.catalog.tag_vectors import genre_keys
from playlistgen.app.library.library import Library
from playlistgen.app.stations.picker import Pick, Picker
from playlistgen.app.stations.taste import Resemblance
from playlistgen.domain import Song, fold, in_plain_words
from playlistgen.learn.stations.scheduling import Turn

# What a listener would call each facet. Those that are left out mean little to one.
_PLAIN_FACETS = {
    "Style": "style",
    "Energy": "energy",
    "Mood": "mood",
    "Tone": "sound",
    "Texture": "instruments",
    "Movement": "pace",
    "Rhythm": "beat",
    "Harmony": "harmony",
    "Artist": "artist",
    "Genre": "genre",
    "Era": "era",
}
_SAME_ERA_YEARS = 10
_MONTH_DAYS = 31
_LONG_UNHEARD_DAYS = 60
_FAVOURITE_PLAYS = 1.5  # chosen, and faded
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def _unshared_tags(song: Song, other: Song) -> set[str]:
    """The directions of different names overlap a little by chance, which must not be given as a reason."""
    shared = {
        "Artist": fold(song.artist) == fold(other.artist),
        "Genre": bool(genre_keys(song.genre) & genre_keys(other.genre)),
        "Era": abs((song.year or 0) - (other.year or 0)) <= _SAME_ERA_YEARS,
    }
    return {facet for facet, is_shared in shared.items() if not is_shared}


def _likeness(library: Library, song_id: int, resemblance: Resemblance, given: Container[str]) -> str:
    songs = library.songs_by_id([song_id, resemblance.song_id])
    if len(songs) < 2:  # one has just been removed
        return ""
    song, wanted = songs
    for words in (set(song.heard.split()) & set(wanted.heard.split()), song.heard.split() if given else ()):
        if (sound := in_plain_words(words)) and (reason := f"{sound}, like “{wanted.title}”") not in given:
            return reason
    if resemblance.remote:
        return f"Not much like “{wanted.title}”, but among the nearest left"
    unshared = _unshared_tags(song, wanted)
    ways = [_PLAIN_FACETS[facet] for facet in resemblance.facets if facet in _PLAIN_FACETS.keys() - unshared]
    return f"Much like “{wanted.title}” in {' and '.join(ways[:2]) or 'sound'}"


def _remembered(library: Library, picker: Picker, pick: Pick) -> str:
    """What the listener's own record says for it, or nothing."""
    song = next(iter(library.songs_by_id([pick.song_id])), None)
    if not song or not song.played:
        return ""
    days = (picker.record.now - song.played) / 86_400
    if days > _LONG_UNHEARD_DAYS:
        heard = time.localtime(max(0, song.played))
        return f"Not heard since {_MONTHS[heard.tm_mon - 1]}" + (f" {heard.tm_year}" if days > 330 else "")
    if pick.turn is not Turn.FAVOURITE:
        return ""
    times_chosen = picker.record.totals.chosen_lately[picker.catalog.keys.recording[picker.catalog.rows([song.id])]]
    if days > _MONTH_DAYS:
        return "You have chosen this before"
    return "A favourite this month" if times_chosen.sum() >= _FAVOURITE_PLAYS else "You chose this lately"


def _reason(library: Library, picker: Picker, pick: Pick, given: Container[str]) -> str:
    taste = picker.taste
    unlike = "Unlike what came before" if picker.course.turns else "Unlike what you skipped"
    if picker.course.stay:
        return "Close to where you chose to stay"
    if remembered := _remembered(library, picker, pick):
        return remembered
    if picker.wishes and pick.turn is Turn.NEW:
        answer = picker.wishes[-1]
        if not answer.fits[picker.catalog.rows([pick.song_id])].all():
            return f"Among the nearest left to “{answer.wish.text}”"
        if pick.song_id in picker.catalog.ids[taste.examples.accepted]:
            return f"One of the best for “{answer.wish.text}”"
    if pick.turn is Turn.RETURN:
        return "Another corner of what you like" if taste.searching else "You have liked this before"
    if taste.searching:
        return unlike
    resemblance = taste.resemblance(pick.song_id)
    if resemblance is None:
        steering_away = len(taste.examples.rejected) and not len(taste.examples.accepted)
        return unlike if steering_away else "Picked to find out what you like"
    like = _likeness(library, pick.song_id, resemblance, given)
    return f"A guess. {like}" if pick.turn is Turn.ADVENTURE else like


def reasons_for(library: Library, picker: Picker, picks: Sequence[Pick]) -> dict[int, str]:
    """By song id. None is given twice: where there is nothing new to say, nothing is said."""
    reasons: dict[int, str] = {}
    for pick in picks:
        given = set(reasons.values())
        reason = _reason(library, picker, pick, given)
        reasons[pick.song_id] = "" if reason in given else reason
    return reasons
