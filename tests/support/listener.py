"""Somebody at a jukebox whose player has no clock."""

from playlistgen import Station
from playlistgen.app.playback.jukebox import Jukebox

from support.fake_player import FakePlayer


class Listener:
    def __init__(self, library):
        self.library, self.notices, self.states = library, [], []
        self.jukebox = Jukebox(library, self.states.append, self.notices.append, self._make_player)
        self.jukebox.wait()

    def _make_player(self, events):
        self.player = FakePlayer(events)
        return self.player

    def __getattr__(self, command):
        """Gives the jukebox a command, and waits until it is carried out."""

        def run(*arguments, **keywords):
            getattr(self.jukebox, command)(*arguments, **keywords)
            self.jukebox.wait()

        return run

    @property
    def state(self):
        return self.jukebox.state

    @property
    def sounding(self):
        """The id of the song that is being heard, if any."""
        return self.player.sounding and int(self.player.sounding.name) + 1

    def hear(self, seconds=200):
        self.player.advance(seconds)
        self.jukebox.wait()

    def lessons(self, station=None):
        history = (station or Station.my_mix(self.library)).history()
        return [(entry.listen.ending, entry.label) for entry in reversed(history) if entry.listen.ending]


def listen_counts(library, song_ids):
    """Plays and skips here, without those from other players."""
    earlier = library.store.ratings.opinions()
    counts = {}
    for song in library.songs_by_id(song_ids):
        past = earlier.get(song.id)
        counts[song.id] = (song.plays - past.plays, song.skips - past.skips) if past else (song.plays, song.skips)
    return {id_: own for id_, own in counts.items() if any(own)}
