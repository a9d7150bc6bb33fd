"""Why a station picked a song, in words."""

from playlistgen.app.catalog.tag_vectors import genre_keys
from playlistgen.app.library.library import Library
from playlistgen.app.stations.picker import Pick, Picker
from playlistgen.app.stations.taste import Resemblance
from playlistgen.domain import Song, fold, in_plain_words
from playlistgen.learn.stations.pacing import Turn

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


def _unshared_tags(song: Song, other: Song) -> set[str]:
    """The directions of different names overlap a little by chance, which must not be given as a reason."""
    shared = {
        "Artist": fold(song.artist) == fold(other.artist),
        "Genre": bool(genre_keys(song.genre) & genre_keys(other.genre)),
        "Era": abs((song.year or 0) - (other.year or 0)) <= _SAME_ERA_YEARS,
    }
    return {facet for facet, is_shared in shared.items() if not is_shared}


def _likeness(library: Library, song_id: int, resemblance: Resemblance) -> str:
    songs = library.songs_by_id([song_id, resemblance.song_id])
    if len(songs) < 2:  # one has just been removed
        return ""
    song, wanted = songs
    if shared := in_plain_words(set(song.heard.split()) & set(wanted.heard.split())):
        return f"{shared}, like “{wanted.title}”"
    if resemblance.remote:
        return f"Not much like “{wanted.title}”, but among the nearest left"
    unshared = _unshared_tags(song, wanted)
    ways = [_PLAIN_FACETS[facet] for facet in resemblance.facets if facet in _PLAIN_FACETS.keys() - unshared]
    return f"Much like “{wanted.title}” in {' and '.join(ways[:2]) or 'sound'}"


def reason_for(library: Library, picker: Picker, pick: Pick) -> str:
    taste = picker.taste
    unlike = "Unlike what came before" if picker.course.turns else "Unlike what you skipped"
    if picker.course.stay:
        return "Close to where you chose to stay"
    if pick.turn is Turn.RETURN:
        return "Another corner of what you like" if taste.searching else "You have liked this before"
    if taste.searching:
        return unlike
    resemblance = taste.resemblance(pick.song_id)
    if resemblance is None:
        steering_away = len(taste.examples.rejected) and not len(taste.examples.accepted)
        return unlike if steering_away else "Picked to find out what you like"
    like = _likeness(library, pick.song_id, resemblance)
    return f"A guess. {like}" if pick.turn is Turn.ADVENTURE else like
