"""A player whose time passes only when a test says so. test_player_contract.py holds it to the real one's behaviour."""

from playlistgen.audio.playback.player import Output


class FakePlayer:
    def __init__(self, events):
        self.events = events
        self.followers = []
        self.output = Output()
        self.hearing = None
        self.paused = False
        self.silent_by = None
        self.has_device = True
        self.unplayable = set()  # paths
        self._missing = False

    @property
    def sounding(self):
        """The path that is being heard, if any."""
        return self.hearing.track.path if self.hearing and not self.paused else None

    def play(self, hearing, paused=False):
        self.hearing, self.paused, self.followers = hearing, paused, []

    def prepare(self, playing, followers, alternative):
        if playing is self.hearing:
            self.followers = list(followers)

    def pause(self, paused):
        self.paused = paused
        if paused:
            self._report(missing=False)

    def seek(self, position):
        if self.hearing:
            self.hearing.position = position

    def set_output(self, output):
        self.output = output

    def fade_out(self, by):
        self.silent_by = by

    def stop(self):
        self.play(None)
        self._report(missing=False)

    close = stop

    def _report(self, missing):
        if missing != self._missing:
            self._missing = missing
            self.events.output_missing(missing)

    def advance(self, seconds):
        """Plays for that long, or to the end of the track."""
        if not self.sounding:
            return
        hearing = self.hearing
        self._report(missing=not self.has_device)
        hearing.audible = self.has_device and self.output.audible
        if hearing.track.path in self.unplayable:
            hearing.problem, hearing.reason, hearing.audible = "unplayable", "it is noise", False
        elif self.has_device:
            seconds = min(seconds, hearing.track.seconds - hearing.position)
            hearing.position += seconds
            hearing.heard += seconds * hearing.audible
        if hearing.problem or hearing.position >= hearing.track.seconds - 1e-9:
            self.hearing = self.followers.pop(0).hearing if self.followers and not hearing.problem else None
            self.events.ended(hearing, self.hearing)
