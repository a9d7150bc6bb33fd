"""Using every part of the product once, on generated songs in a library of its own."""

import threading
from contextlib import closing
from pathlib import Path

from playlistgen.app.devices.device import add_device
from playlistgen.app.devices.syncing import sync_device
from playlistgen.app.diagnostics.doctor import Checks
from playlistgen.app.library.indexing import ListingMaker
from playlistgen.app.library.library import Library
from playlistgen.app.map.song_map import SongMap
from playlistgen.app.mixes.renewing import todays_mixes
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.stations.station import Station
from playlistgen.app.wishes.answer import look_for
from playlistgen.app.wishes.vocabulary import vocabulary
from playlistgen.audio.playback.equaliser import PRESETS
from playlistgen.audio.playback.player import Follower, Hearing, Output, Track
from playlistgen.audio.playback.vlc_player import VlcPlayer
from playlistgen.domain import PlaylistgenError, Status
from playlistgen.files.device_formats import TARGETS

_PLAYING_SECONDS = 40


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise PlaylistgenError(otherwise)


class _Listener:
    def __init__(self) -> None:
        self.done = threading.Event()

    def ended(self, hearing: Hearing, follower: Hearing | None) -> None:
        if not follower:
            self.done.set()

    def output_missing(self, missing: bool) -> None:
        self.done.set()

    def mixer_changed(self, volume: int, muted: bool) -> None:
        """A silent output has no mixer."""


class SelfTest:
    """The steps build on the first."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._song = library.find_song

    def checks(self) -> Checks:
        return {
            "Scan": self._scan,
            "Station": self._station,
            "Map": self._map,
            "Shelves": self._shelves,
            "Words": self._words,
            "Mixes": self._mixes,
            "Device": self._device,
            "Playing": self._play,
            "librosa": self._librosa,
        }

    def _scan(self) -> str:
        from playlistgen.audio import generated  # its encoders would slow the window's launch

        suffixes = (*generated.ENCODERS, ".ogg")
        folder = self._library.data_folder / "music"
        for number, suffix in enumerate(suffixes):
            for kind in (generated.calm, generated.drums):
                generated.encode(Path(folder, f"{kind.__name__} {number:02}{suffix}"), kind(number))
        report = self._library.scan([folder], jobs=2)
        ready = self._library.counts()[Status.READY]
        require(ready == 2 * len(suffixes), f"only {ready} songs were analysed: {report.problems}")
        heard = sum(song.energy is not None for song in self._library.songs())
        require(heard == ready, f"the model heard only {heard} of them: {report.model_problem}")
        maker = ListingMaker(self._library, large=0)  # as for a large library
        maker.make("albums")
        maker.rest()
        return f"{ready} songs in {len(suffixes)} formats were analysed, and heard by the model"

    def _station(self) -> str:
        station = Station.create(self._library, "Test")
        station.record(self._song("calm 00"), "skipped")
        station.record(self._song("drums 00"), "played")
        require([song.title[:5] for song in station.upcoming(3)] == ["drums"] * 3, "it did not learn")
        return "it turned away from what was skipped"

    def _map(self) -> str:
        song_map = SongMap(self._library)
        song = self._song("calm 01")
        weights_before = song_map.weights()
        song_map.move(song, cell := song_map.cell_of(self._song("drums 01")))
        require(song_map.cell_of(song) == cell, "a moved song did not stay")
        require(song_map.weights() != weights_before, "the weights did not change")
        song_map.undo()
        return "a moved song stayed, and changed the weights"

    def _shelves(self) -> str:
        shelves = Shelves(self._library)
        for kind in ("calm", "drums"):
            shelves.put(self._library.songs(kind)[:3], kind)
        require(shelves.suggest(self._song("drums 05")) == "drums", "a song was suggested for the wrong shelf")
        return "an unfiled song was placed"

    def _words(self) -> str:
        for words, kind in (("calm, no drums", "calm"), ("like drums 00", "drums")):
            best = self._library.songs_by_id(look_for(self._library, words).song_ids[:1])
            require([song.title.split()[0] for song in best] == [kind], f"“{words}” did not find such a song")
        return f"{len(vocabulary()):,} words and phrases are known, and two wishes were met"

    def _mixes(self) -> str:
        require(mixes := todays_mixes(self._library), "none was made")
        return f"one was made, of {len(mixes[0].song_ids)} songs"

    def _device(self) -> str:
        from playlistgen.audio.encoding import ENCODERS

        library = self._library
        song_ids = tuple(library.song_ids("calm wav"))
        for format in TARGETS:
            folder = library.data_folder / format
            report = sync_device(library, add_device(library, format, folder, format=format, song_ids=song_ids))
            require(
                list(folder.glob(f"*/*/*{ENCODERS[format].suffix}")), f"no {format} was made: {report.copies.left_out}"
            )
        return f"a song was converted to {', '.join(TARGETS)}"

    def _play(self) -> str:
        """The end of a song in each format, each joined to the next."""
        hearings = [Hearing(Track(song.path), song.duration - 0.5) for song in self._library.songs("calm")]
        require(hearings, "there is no song to play")
        listener = _Listener()
        with closing(VlcPlayer(listener, "--aout=adummy")) as player:
            player.set_output(Output(levelling="track", equaliser=PRESETS["More bass"]))
            player.play(hearings[0])
            player.prepare(hearings[0], [Follower(hearing) for hearing in hearings[1:]], None)
            listener.done.wait(_PLAYING_SECONDS)
        for hearing in hearings:
            require(
                hearing.heard, f"no sound came from {hearing.track.path.name}: {hearing.reason or 'libVLC is silent'}"
            )
        return f"{len(hearings)} formats were decoded, joined and played to a silent output"

    def _librosa(self) -> str:
        from playlistgen.audio.features.mfcc import read_mfccs

        calm, drums = (read_mfccs(self._song(title).path)[:, 1].mean() for title in ("calm 01", "drums 01"))
        require(calm > drums, "its MFCCs do not find a chord darker than noise")
        return "it computed the baseline that `evaluate` uses"
