"""The promise that neither the app nor anything that it loads uses the network, or leaves files elsewhere."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import music
from support.sealed import Sealed, can_seal, x_server
from support.speakers import Recording, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not can_seal(), reason="needs a network namespace")
# The variable names an installed program, to try in place of the source.
PROGRAM = shlex.split(os.environ.get("PLAYLISTGEN_TEST_PROGRAM", "")) or [sys.executable, "-m", "playlistgen"]
DATA = ".local/share/playlistgen"
# As docs/files.md lists them.
SHARED_WITH_OTHER_PROGRAMS = (".config/pulse", ".cache/fontconfig")
# From a song in the leftmost of three cells into the middle one.
DRAG = (
    "mousemove 422 345 mousedown 1 mousemove 460 345 sleep 0.2 mousemove 570 345 sleep 0.2 mousemove 577 350 mouseup 1"
)


def strays(sealed):
    places = [Path("/dev"), sealed.temporary, *(sealed.home / own for own in (DATA, *SHARED_WITH_OTHER_PROGRAMS))]
    on_the_way = {parent for place in places for parent in place.parents}
    return {path for path in sealed.written() - on_the_way if not any(map(path.is_relative_to, places))}


def test_scanning_playing_and_dragging_stay_on_this_computer(tmp_path, speakers):
    for number in range(4):
        for kind in (music.calm, music.drums):
            song = music.write(tmp_path / "music" / f"{kind.__name__} {number}.flac", kind(number))
    with x_server() as display:
        sealed = Sealed(PROGRAM, tmp_path, DISPLAY=display, PULSE_SERVER=os.environ["PULSE_SERVER"])

        def xdotool(words):
            subprocess.run(["xdotool", *words.split()], env=os.environ | {"DISPLAY": display}, check=True, timeout=60)

        def dragged():
            xdotool(f"key 0 sleep 0.6 {DRAG}")  # a try that comes too early pans the map, and 0 brings it back
            return "drums" in sealed.run("map", "pins")[1]

        assert sealed.run("scan", song.parent)[0] == 0
        with Recording() as recording, sealed.started("play", song) as window:
            xdotool("search --sync --onlyvisible --name .playlistgen$ windowmove 0 0 windowfocus --sync key ctrl+3")
            wait_until(dragged, 60)
            xdotool("key ctrl+q")
            assert window.wait(60) == 0
    assert recording.seconds_of_sound > 0.5
    assert sealed.network_attempts() == []
    assert strays(sealed) == set()
    assert list(sealed.temporary.iterdir()) == []
    assert list((sealed.home / DATA).glob("*.backup")) == []


@pytest.mark.parametrize(
    "misdeed",
    [
        "socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)",
        "socket.getaddrinfo('localhost', 80)",
        "open('identifier', 'w').close(); os.remove('identifier')",
        "os.makedirs('.cache/maker')",
    ],
)
def test_the_watch_catches_what_a_child_process_does(tmp_path, misdeed):
    sealed = Sealed(["sh", "-c", '"$@"; true', "sh", sys.executable, "-c"], tmp_path)
    sealed.run("import os, socket")
    assert not sealed.network_attempts()
    assert not strays(sealed)
    sealed.run(f"import os, socket; {misdeed}")
    assert sealed.network_attempts() or strays(sealed)
