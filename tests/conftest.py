import os
import shutil
import sys
from contextlib import ExitStack
from importlib.resources import files

import hypothesis
import pytest

from playlistgen import Library
from playlistgen.evaluation.libraries import library_from_vectors

from support import music, planted
from support.quick_scans import use_quick_scans
from support.silent_output import use_silent_output
from support.speakers import CAN_LISTEN, private_pulseaudio

# The tests already run on every core, where BLAS threads would only wait for each other.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["QT_QPA_PLATFORM"] = os.environ.get("PLAYLISTGEN_TEST_PLATFORM", "offscreen")
if sys.platform == "win32":  # where the offscreen platform knows no font
    os.environ["QT_QPA_FONTDIR"] = str(files("matplotlib") / "mpl-data/fonts/ttf")
# Tests must reach neither the developer's speakers nor their desktop.
os.environ["PULSE_SERVER"] = "unix:/nonexistent"
os.environ["ALSA_CONFIG_PATH"] = os.devnull
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=/nonexistent"

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pulseaudio():
    if not CAN_LISTEN:
        pytest.skip("listening tests need PulseAudio")
    with private_pulseaudio() as address:
        yield address


@pytest.fixture
def speakers(request, monkeypatch):
    if CAN_LISTEN:
        monkeypatch.setenv("PULSE_SERVER", request.getfixturevalue("pulseaudio"))


@pytest.fixture(autouse=True)
def _never_the_real_speakers(monkeypatch):
    if not CAN_LISTEN:
        use_silent_output(monkeypatch)


@pytest.fixture(scope="session")
def scanned(tmp_path_factory):
    """Ten calm songs and ten of drums, of three seconds each. Tests must not change the files."""
    root = tmp_path_factory.mktemp("two kinds")
    for number in range(10):
        for kind in (music.calm, music.drums):
            title = f"{kind.__name__} {number}"
            path = root / "music" / kind.__name__ / f"{title}.flac"
            music.write(path, kind(number), title=title, genres=[kind.__name__], year=1960 + number)
    with Library(root / "data") as library:
        library.scan([root / "music"], jobs=1)
    return root


@pytest.fixture
def data_folder(scanned, tmp_path):
    return shutil.copytree(scanned / "data", tmp_path / "data")


@pytest.fixture
def two_kinds(data_folder):
    with Library(data_folder) as library:
        yield library


@pytest.fixture
def empty(tmp_path):
    with Library(tmp_path / "empty") as library:
        yield library


@pytest.fixture
def plant():
    """plant(kinds, each) makes a library of clusters."""
    with ExitStack() as stack:

        def make(kinds, each, tags=(), **options):
            vectors = planted.clusters(kinds, each, **options)
            return stack.enter_context(library_from_vectors(vectors, planted.FACETS, tags))

        yield make


@pytest.fixture
def quick_scans(monkeypatch):
    use_quick_scans(monkeypatch)
