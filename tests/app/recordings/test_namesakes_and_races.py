"""Songs that are easily taken for each other, and changes that arrive in an awkward order."""

import shutil

import numpy as np
import pytest

from playlistgen import Library, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.playlists.generate import Length, playlist_from_seeds
from playlistgen.app.playlists.moving_in import move_in
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.scanning.folder_diff import FolderDiff
from playlistgen.domain import ForeignLibrary, ForeignSong, PastUse

from support.music import calm, drums, write

pytestmark = pytest.mark.usefixtures("quick_scans")
INTRO = {"title": "Intro", "artist": "Oda"}


def tune(number, seconds=3):
    return calm(number, seconds) + drums(number, seconds) / 8


def history(library):
    return sorted((song.title, song.album, song.rating, song.plays) for song in library.songs() if song.playable)


def from_itunes(library, folder, *songs, playlists=()):
    """Each song is its path, title, artist, album, seconds, stars and plays."""
    foreign = [
        ForeignSong(path and f"file:///C:/m/{path}", *tags, PastUse(rating=stars, plays=plays))
        for path, *tags, stars, plays in songs
    ]
    move_in(library, ForeignLibrary("iTunes", "id", foreign, list(playlists)), folder)


@pytest.fixture
def music(empty, tmp_path):
    write(tmp_path / "m/x.flac", tune(9), title="X", artist="Oda")
    empty.scan([tmp_path / "m"])
    return tmp_path / "m"


X = ("x.flac", "X", "Oda", "", 3, None, 1)


def test_an_imported_song_does_not_join_two_namesakes_that_arrive_together(empty, music):
    from_itunes(empty, music, X, ("One/01.mp3", "Intro", "Oda", "One", 3, 5, 40))
    write(music / "One/01.flac", calm(1, 3), album="One", **INTRO)
    write(music / "Two/01.flac", drums(2, 4), album="Two", **INTRO)
    empty.scan()
    assert history(empty)[:2] == [("Intro", "One", 5, 40), ("Intro", "Two", None, 0)]


@pytest.mark.parametrize("import_first", [True, False])
def test_namesakes_on_two_albums_each_get_their_own_history(empty, music, import_first):
    songs = [("One/01.mp3", "Intro", "Oda", "One", 3, 5, 40), ("Two/01.mp3", "Intro", "Oda", "Two", 4, 1, 2)]
    if import_first:
        from_itunes(empty, music, X, *songs)
    write(music / "One/01.flac", calm(1, 3), album="One", **INTRO)
    empty.scan()
    if not import_first:
        from_itunes(empty, music, X, *songs)
    write(music / "Two/01.flac", drums(2, 4), album="Two", **INTRO)
    empty.scan()
    assert history(empty)[:2] == [("Intro", "One", 5, 40), ("Intro", "Two", 1, 2)]


def test_part_of_a_name_is_another_artist(empty, music):
    write(music / "a.flac", tune(1), title="Intro", artist="Queen Latifah")
    empty.scan()
    from_itunes(empty, music, X, ("z.mp3", "Intro", "Queen", "", 3, 5, 136))
    assert history(empty)[0] == ("Intro", "", None, 0)


def test_a_lost_song_is_not_another_artists_of_the_same_title_beside_it(empty, tmp_path):
    write(tmp_path / "m/Album/0.flac", tune(0), **INTRO)
    lost = write(tmp_path / "m/Album/0.mp3", tune(1), title="Intro", artist="Finn")
    empty.new_scan([tmp_path / "m"]).run(analyse=False)
    lost.unlink()
    empty.new_scan().run(analyse=False)
    assert len(set(empty.store.recordings.of([1, 2]).values())) == 2


def test_other_audio_at_a_path_inherits_nothing_when_a_copy_of_it_is_scanned_first(empty, music, tmp_path):
    empty.opinions.rate(empty.song_ids(), 5)
    write(music / "x.flac", tune(3), title="Gamma", artist="Z")
    shutil.copytree(music, tmp_path / "n")
    empty.scan([tmp_path / "n"])
    empty.scan()
    assert history(empty) == [("Gamma", "", None, 0)] * 2


def test_a_ban_of_one_track_stays_on_it_when_a_copy_of_its_file_is_divided_too(empty, tmp_path):
    tracks = "".join(f'TRACK {n + 1} AUDIO\nTITLE "T{n}"\nINDEX 01 0:{4 * n}:0\n' for n in range(3))
    write(tmp_path / "m/a/w.flac", np.concatenate([tune(n, 4) for n in range(3)]), title="Whole", artist="Oda")
    shutil.copytree(tmp_path / "m/a", tmp_path / "m/b")
    empty.scan([tmp_path / "m"])
    Station.my_mix(empty).record(empty.songs()[0], "played")
    for folder in "ab":
        (tmp_path / "m" / folder / "w.cue").write_text(f'FILE "w.flac" WAVE\n{tracks}')
        empty.scan()
        empty.rest(empty.songs("title:T0")[0], for_ever=True)
    assert {song.title for song in empty.songs_by_id(empty.banned())} == {"T0"}


def test_songs_without_files_survive_a_restore_and_are_not_doubled(empty, music, tmp_path):
    streams = [("", "Home", "Bo", "One", 200, 5, 40), ("", "Home", "Al", "", 100, None, 7)]
    from_itunes(empty, music, X, *streams, playlists=[("P", [0, 1, 2])])
    export_library(empty, tmp_path / "e.json")
    with Library(tmp_path / "new") as new:
        for library in (empty, new, new):
            restore_library(library, tmp_path / "e.json")
            library.scan([music])
            assert (library.store.column("SELECT count(DISTINCT recording) FROM songs"), history(library)) == (
                [3],
                [("X", "", None, 1)],
            )


def test_an_imported_playlist_waits_for_its_songs(empty, music):
    from_itunes(empty, music, X, ("y.flac", "Y", "Bo", "", 3, None, 7), playlists=[("P", [0, 1]), ("Q", [1])])
    write(music / "y.flac", tune(3), title="Y", artist="Bo")
    empty.scan()
    assert [[song.title for song in playlist.songs] for playlist in Playlist.all(empty)] == [["X", "Y"], ["Y"]]


def test_a_scan_survives_its_missing_song_being_forgotten_meanwhile(empty, music, tmp_path, monkeypatch):
    write(music / "stays.flac", tune(1))
    (music / "x.flac").rename(tmp_path / "away.flac")
    empty.scan()
    (tmp_path / "away.flac").rename(music / "back.flac")
    store = FolderDiff.store
    monkeypatch.setattr(
        FolderDiff, "store", lambda *given: (empty.forget(empty.forgettable(empty.problems())), store(*given))
    )
    empty.scan()
    assert sorted(song.path.name for song in empty.songs()) == ["back.flac", "stays.flac"]


def test_a_folder_that_is_removed_during_its_scan_stays_hidden(empty, tmp_path):
    for number in range(20):
        write(tmp_path / f"m/{number}.flac", tune(number))
    empty.new_scan([tmp_path / "m"], 1, lambda _: empty.remove_folder(tmp_path / "m")).run(analyse=False)
    assert (empty.folders(), empty.songs()) == ([], [])


def test_a_kept_song_shapes_a_playlist_after_its_file_was_converted(empty, music):
    (song,) = empty.songs()
    song.path.unlink()
    new = write(music / "x.mp3", tune(9), title="X", artist="Oda")
    empty.scan()
    assert [own.path for own in playlist_from_seeds(empty, [song], Length(5))] == [new]


def test_the_length_of_an_mp3_of_varying_bit_rate_without_a_header_is_counted(empty, music):
    lean = write(music / "lean.mp3", tune(1, 2), bit_rate=32_000)
    rich = write(music / "rich.mp3", tune(2, 20), bit_rate=256_000)
    frames = [path.read_bytes().split(b"\xff\xfb", 2)[2] for path in (lean, rich)]  # from the one after the header
    lean.write_bytes(b"".join(b"\xff\xfb" + part for part in frames))
    empty.scan()
    assert empty.songs_at(lean)[0].duration == pytest.approx(22, abs=0.3)
