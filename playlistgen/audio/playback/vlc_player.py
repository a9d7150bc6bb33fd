"""The real player: a thread that carries out the commands, feeds a stream, and starts another after a pause."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from playlistgen.audio.playback.mixer import Mixer
from playlistgen.audio.playback.player import Follower, Hearing, Output, PlayerEvents, Track
from playlistgen.audio.playback.speakers import Flow, Speakers
from playlistgen.audio.playback.stream import Stream
from playlistgen.audio.playback.voices import Voice, Voices

_POLL_SECONDS = 0.1
# What libVLC is handed ahead of time. It needs 0.4 s, and the rest bridges a busy computer.
_LEAD_SECONDS = 2.0
_LEAST_LEAD_SECONDS = 0.8
_BLOCK_SECONDS = 0.5
# libVLC cuts off the last of a stream that is stopped, so silence follows the music.
_RUN_OUT_SECONDS = 0.5
_RETRY_SECONDS = 1.0
_BACK_FOR_SURE_SECONDS = 1.0

_CLOSE_SECONDS = 2.0
_AFTER_FAILURE_SECONDS = 1.0


@dataclass
class _Run:
    mixer: Mixer
    stream: Stream
    over_at: float | None = None  # the time of the stream at which its music ended


class Transport:
    """For the player's thread alone, which calls `step` after every command and whenever that asks for it."""

    def __init__(self, speakers: Speakers, events: PlayerEvents, wake: Callable[[], None]) -> None:
        self._speakers = speakers
        self._events = events
        self._voices = Voices(wake)
        self._output = Output()
        self._run: _Run | None = None
        self._paused = False
        self._fade_in = False
        self._missing = False  # the output
        self._retry_at = 0.0
        self._silent_by: Hearing | float | None = None
        self.seeks_waiting: deque[float] = deque()  # any thread may add one, and then has `seek` called

    def play(self, hearing: Hearing | None, paused: bool = False) -> None:
        # From silence, a file's first samples are left as they are.
        self._fade_in = bool(hearing and (self._voices.current or hearing.position or hearing.track.start))
        self._voices.begin(hearing)  # first, so that it is decoded during the fade
        self._halt()
        self.pause(paused or not hearing)

    def prepare(self, playing: Hearing, followers: Sequence[Follower], alternative: Track | None) -> None:
        current = self._voices.current
        if current and current.hearing is playing and self._voices.line_up(followers, alternative):
            self._interrupt(report_ends=False)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._retry_at = 0.0
        if paused:
            self._interrupt()
            self._set_missing(False)

    def seek(self) -> None:
        position = self.seeks_waiting.popleft()
        if current := self._voices.current:
            current.hearing.position = self.seeks_waiting[-1] if self.seeks_waiting else position
            self._voices.rewind()
            self._fade_in = True
            self._halt()

    def set_output(self, output: Output) -> None:
        before = self._output
        self._output = output
        self._speakers.set_output(output)
        if (output.levelling, output.equaliser) != (before.levelling, before.equaliser):
            self._interrupt()  # or the change would be heard two seconds later

    def fade_out(self, by: Hearing | float | None) -> None:
        self._silent_by = by

    def close(self) -> None:
        self._halt()
        self._voices.close()
        self._speakers.close()

    def step(self) -> float | None:
        """Returns the seconds until the next step is due, or None if only a command or a decoder brings one."""
        if self._run:
            self._watch(self._run)
        self._voices.move_windows()
        current = self._voices.current
        if not self._run and current and not self._paused:
            if (wait := self._retry_at - time.monotonic()) > 0:
                return wait
            if current.ready:
                self._start(current)
        if not (run := self._run):
            return None
        now = run.stream.seconds()
        self._feed(run.mixer, run.stream, now)
        next_end = run.mixer.timeline.next_end
        return next_end - now if next_end is not None and 0 < next_end - now < _POLL_SECONDS else _POLL_SECONDS

    def _start(self, voice: Voice) -> None:
        if not voice.source.rate:
            self._end(voice)
            return
        mixer = Mixer(voice, self._output, self._fade_in)
        self._aim_fade(mixer, 0.0)
        self._run = _Run(mixer, self._speakers.open(mixer.rate, mixer.mix(_LEAST_LEAD_SECONDS)))

    def _feed(self, mixer: Mixer, stream: Stream, now: float) -> None:
        self._aim_fade(mixer, now)
        while mixer.seconds - now < _LEAD_SECONDS:
            before = mixer.seconds
            stream.write(mixer.mix(_BLOCK_SECONDS))
            if mixer.seconds == before:
                break
        if (short := _LEAST_LEAD_SECONDS - (mixer.seconds - now)) > 0:
            stream.write(mixer.pad(short + _POLL_SECONDS))

    def _aim_fade(self, mixer: Mixer, now: float) -> None:
        by = self._silent_by
        mixer.silent_by = by - time.monotonic() + now if isinstance(by, float) else by

    def _watch(self, run: _Run) -> None:
        now = run.stream.seconds()
        if run.over_at is not None:
            if now > run.over_at + _RUN_OUT_SECONDS:
                self._close_run()
            return
        flow = self._speakers.flow()
        if flow is Flow.LOST:
            self._show_positions(run, run.mixer.timeline.counted_until)
            self._lose_output()
            return
        if self._missing and (flow is Flow.UNSURE or now < _BACK_FOR_SURE_SECONDS):
            return
        self._show_positions(run, now)
        if flow is Flow.SOUNDING:
            self._set_missing(False)
            self._follow_mixer()
            self._count(run, now)
        if self._speakers.on_wrong_device():
            self._interrupt()

    def _show_positions(self, run: _Run, now: float) -> None:
        if not self.seeks_waiting:  # whoever asked for it shows its position already
            run.mixer.timeline.show_positions(now)

    def _count(self, run: _Run, now: float) -> None:
        for _ in run.mixer.timeline.count(now, self._output.audible):
            assert self._voices.current
            self._end(self._voices.current)
            if not self._voices.current:
                run.over_at = now
            elif not self._voices.current.mixed:  # it has another rate, or came too late
                self._fade_in = False
                self._close_run()

    def _end(self, voice: Voice) -> None:
        if voice.broke_off and (fault := voice.source.fault):
            voice.hearing.problem = fault.problem
            voice.hearing.reason = str(fault)
            voice.follower = None
        self._voices.advance()
        self._events.ended(voice.hearing, voice.follower.hearing if voice.follower else None)

    def _interrupt(self, report_ends: bool = True) -> None:
        """Ends the stream where it is. Unless paused, the next step goes on from there."""
        if not (run := self._run) or run.over_at is not None:
            return
        if not self._missing:
            now = run.stream.seconds()
            self._show_positions(run, now)
            if report_ends and self._speakers.flow() is Flow.SOUNDING:
                self._count(run, now)
        self._halt()
        self._voices.rewind()
        self._fade_in = True

    def _halt(self) -> None:
        if self._run and self._run.over_at is None:
            self._follow_mixer()
            self._speakers.fade()
        self._close_run()

    def _close_run(self) -> None:
        self._run = None
        self._speakers.close_stream()
        if self._missing:
            self._speakers.disconnect()

    def _lose_output(self) -> None:
        self._set_missing(True)
        self._close_run()
        self._voices.rewind()
        self._fade_in = True
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        if current := self._voices.current:
            current.hearing.audible = False

    def _set_missing(self, missing: bool) -> None:
        if missing != self._missing:
            self._missing = missing
            self._events.output_missing(missing)

    def _follow_mixer(self) -> None:
        if changed := self._speakers.changed_in_mixer():
            volume, muted = changed
            self.set_output(replace(self._output, volume=volume, muted=muted))
            self._events.mixer_changed(volume, muted)


class VlcPlayer:
    def __init__(self, events: PlayerEvents, *libvlc_options: str) -> None:
        self._commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._transport = Transport(Speakers(*libvlc_options), events, lambda: self._commands.put(_nothing))
        self._thread = threading.Thread(target=self._run, name="player", daemon=True)
        self._thread.start()

    def play(self, hearing: Hearing, paused: bool = False) -> None:
        self._commands.put(lambda: self._transport.play(hearing, paused))

    def prepare(self, playing: Hearing, followers: Sequence[Follower], alternative: Track | None) -> None:
        self._commands.put(lambda: self._transport.prepare(playing, followers, alternative))

    def pause(self, paused: bool) -> None:
        self._commands.put(lambda: self._transport.pause(paused))

    def seek(self, position: float) -> None:
        self._transport.seeks_waiting.append(position)
        self._commands.put(self._transport.seek)

    def set_output(self, output: Output) -> None:
        self._commands.put(lambda: self._transport.set_output(output))

    def fade_out(self, by: Hearing | float | None) -> None:
        self._commands.put(lambda: self._transport.fade_out(by))

    def stop(self) -> None:
        self._commands.put(lambda: self._transport.play(None))

    def close(self) -> None:
        self._commands.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        wait: float | None = None
        while True:
            try:
                command = self._commands.get(timeout=wait)
            except queue.Empty:
                command = _nothing
            if command is None:
                break
            try:
                command()
                # Of several seeks in a row, only the last needs to sound.
                wait = self._transport.step() if self._commands.empty() else 0
            except Exception:
                logging.getLogger(__name__).exception("A playback command failed")
                wait = _AFTER_FAILURE_SECONDS
        self._transport.close()


def _nothing() -> None:
    """Makes the player's thread take a step."""
