"""From a song to what the player needs: its stretch of a file, its gains, and where to begin."""

import math

from playlistgen.audio.features.facets import ANALYSER
from playlistgen.audio.playback.player import Hearing, Track
from playlistgen.domain import Song, Status
from playlistgen.files.timeouts import within_reach
from playlistgen.store import Store

LONG_SECONDS = 20 * 60
_AS_GOOD_AS_OVER_SECONDS = 20
# The measured loudness of a song to which ReplayGain would give 0 dB.
_REFERENCE_LOUDNESS = -21.3
_GAIN_BEFORE_ANALYSIS = -5.0
_MOST_CUT, _MOST_BOOST, _MOST_BOOST_WITHOUT_PEAK = -30.0, 8.0, 6.0


def _gain(tagged: float | None, peak: float | None, loudness: float | None) -> float:
    """A song without the tag is levelled by its measured loudness. A boost stops short of clipping."""
    if tagged is None:
        tagged = _GAIN_BEFORE_ANALYSIS if loudness is None else _REFERENCE_LOUDNESS - loudness
    headroom = -20 * math.log10(peak) if peak and peak > 0 else _MOST_BOOST_WITHOUT_PEAK
    return round(max(_MOST_CUT, min(tagged, max(headroom, 0), _MOST_BOOST)), 1)


def track_of(store: Store, song: Song) -> Track:
    levels = store.playback.levels(song.id)
    by_track = by_album = _gain(levels.track_gain, levels.track_peak, song.loudness)
    if levels.album_gain is not None or (levels.track_gain is None and levels.album_loudness is not None):
        by_album = _gain(levels.album_gain, levels.album_peak, levels.album_loudness)
    return Track(song.path, song.start, song.end, song.duration, (by_track, by_album))


def replay_gains(store: Store, song: Song) -> dict[str, float]:
    """For the tags of a copy, by mediafile's names: the source's own, or else by the measured loudness."""
    levels = store.playback.levels(song.id)
    gains = {f"rg_{name}": value for name, value in levels._asdict().items() if name != "album_loudness"}
    for kind, loudness in (("track", song.loudness), ("album", levels.album_loudness)):
        if levels.track_gain is None and gains[f"rg_{kind}_gain"] is None and loudness is not None:
            gains[f"rg_{kind}_gain"] = _gain(None, None, loudness)
    return {name: value for name, value in gains.items() if value is not None}


def new_hearing(store: Store, song: Song, from_start: bool = False) -> Hearing:
    """A long song goes on from where it was left."""
    return Hearing(track_of(store, song), 0.0 if from_start else store.playback.bookmark(song.id))


def leave_bookmark(store: Store, song: Song, position: float) -> None:
    if song.duration > LONG_SECONDS:
        store.playback.set_bookmark(song.id, position if position < song.duration - _AS_GOOD_AS_OVER_SECONDS else 0)


def note_unplayable(store: Store, song: Song, hearing: Hearing) -> str:
    """Stores why the song could not be played, and returns what to tell the listener."""
    if hearing.problem == "no decoder":
        return "Nothing can be played: the decoder could not be started. `playlistgen doctor` shows what is missing."
    if hearing.problem == "unplayable" and within_reach(song.path):
        store.songs.set_status(song.id, Status.FAILED, f"unplayable: {hearing.reason}", ANALYSER)
        return f"“{song.title}” cannot be played: {hearing.reason}."
    store.files.set_online(store.files.of_songs([song.id]), False)
    return f"“{song.title}” cannot be read at the moment: {hearing.reason}."
