"""A player whose time passes only when a test says so. test_player_contract.py holds it to the real one's behaviour."""

from playlistgen.audio.playback import Output


class FakePlayer:
    def __init__(self, on_end):
        self._on_end = on_end
        self._follower = None
        self.output = Output()
        self.hearing = None
        self.paused = False
        self.has_device = True
        self.unplayable = set()  # paths

    @property
    def sounding(self):
        """The path that is being heard, if any."""
        return self.hearing.track.path if self.hearing and not self.paused else None

    def play(self, hearing, paused=False):
        self.hearing, self.paused, self._follower = hearing, paused, None

    def prepare(self, playing, follower, alternative):
        if playing is self.hearing:
            self._follower = follower

    def pause(self, paused):
        self.paused = paused

    def seek(self, position):
        if self.hearing:
            self.hearing.position = position

    def set_output(self, output):
        self.output = output

    def stop(self):
        self.hearing = self._follower = None

    close = stop

    def advance(self, seconds):
        """Plays for that long, or to the end of the track."""
        if not self.sounding:
            return
        hearing = self.hearing
        if hearing.track.path in self.unplayable or not self.has_device:
            hearing.problem = "unplayable" if self.has_device else "no output"
        else:
            seconds = min(seconds, hearing.track.seconds - hearing.position)
            hearing.audible = self.output.volume > 0 and not self.output.muted
            hearing.position += seconds
            hearing.heard += seconds * hearing.audible
        if hearing.problem or hearing.position >= hearing.track.seconds - 1e-9:
            self.hearing, self._follower = None if hearing.problem else self._follower, None
            self._on_end(hearing, self.hearing)
