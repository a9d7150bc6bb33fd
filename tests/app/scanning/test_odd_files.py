import os
import sys
from contextlib import closing

import av
import mutagen.flac
import numpy as np
import pytest
from PIL import Image

from playlistgen import Library
from playlistgen.audio.excerpts import RATE, read_excerpts
from playlistgen.files import covers
from playlistgen.files.worker_pool import ListJob, WorkerPool

from support.music import calm, drums, retag, tone, write


def patched(path, change):
    data = bytearray(path.read_bytes())
    change(data)
    path.write_bytes(data)


def scribble(data):
    data[len(data) // 2 : len(data) // 2 + 6000] = np.random.default_rng(0).bytes(6000)


def set_flac_length(samples):
    def change(data):
        data[22:26] = samples.to_bytes(4)

    return change


def no_wav_length(data):
    at = data.index(b"data")
    data[4:8] = data[at + 4 : at + 8] = b"\xff" * 4


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))


def three_hours(path):
    """A sparse file of 8-bit samples, in which zero is not silence."""
    write(path, calm(0, 1, 8000), 8000, codec="pcm_u8")
    patched(path, no_wav_length)
    os.truncate(path, 3 * 3600 * 8000)


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    root, spare = tmp_path_factory.mktemp("odd"), tmp_path_factory.mktemp("spare")
    Image.new("RGB", (64, 64), "red").save(spare / "cover.jpg")
    write(root / "steady.flac", tone(440, 4))
    write(root / "blip.flac", tone(440, 0.1))
    (root / "no samples.wav").write_bytes(
        write(spare / "a.wav", tone(440, 1)).read_bytes().split(b"data")[0] + b"data\0\0\0\0"
    )
    write(root / "32 bits.wav", calm(1), codec="pcm_s32le")
    write(
        root / "huge floats.wav",
        np.where(np.arange(132_300) % 9000, calm(2), np.nan).astype("f4") * 1e30,
        codec="pcm_f32le",
    )
    three_hours(root / "three hours.wav")
    patched(write(root / "unknown length.flac", calm(3, 6)), set_flac_length(0))
    patched(write(root / "too long a length.flac", calm(4, 6)), set_flac_length(44_100 * 3000))
    patched(write(root / "streamed.wav", calm(5, 6)), no_wav_length)
    write(root / "unindexed.aac", calm(6, 70, 8000), 8000)
    stereo = write(spare / "b.aac", np.stack([tone(880, 3, 22_050)] * 2), 22_050, "stereo")
    joined(root / "changes midway.aac", write(spare / "a.aac", tone(440, 3)), stereo)
    joined(root / "chained.ogg", write(spare / "a.ogg", calm(7)), write(spare / "b.ogg", drums(0, 3, 22_050), 22_050))
    for number, suffix in enumerate((".mp3", ".flac", ".m4a", ".ogg")):
        retag(write(root / f"cover{suffix}", drums(number + 1)), art=(spare / "cover.jpg").read_bytes())
        patched(write(root / f"junk after{suffix}", drums(number + 11)), lambda data: data.extend(b"junk" * 5000))
        patched(write(root / f"damaged{suffix}", drums(number + 21, 8)), scribble)
    for name, container, codec in (
        ("flac in.oga", "ogg", "flac"),
        ("mp3 in.wav", "wav", "libmp3lame"),
        ("opus in.mka", "matroska", "libopus"),
        ("opus in.ogg", "ogg", "libopus"),
    ):
        with av.open(str(root / name), "w", container) as file:
            stream, frame = (
                file.add_stream(codec, 48_000, layout="mono"),
                av.AudioFrame.from_ndarray(drums(len(name) + len(codec))[None], "flt", "mono"),
            )
            frame.sample_rate, frame.pts = 48_000, 0
            file.mux([*stream.encode(frame), *stream.encode(None)])
    several = mutagen.flac.FLAC(write(root / "tags.flac", calm(8)))
    several.update(artist=["AC/DC", "<b>Björk</b>"], date="1997-09-22", tracknumber="B2")
    several.save()
    several = mutagen.flac.FLAC(write(root / "of twelve.flac", calm(9)))
    several.update(tracknumber="3/12")
    several.save()
    with Library(spare / "data") as library:
        library.scan([root], jobs=1)
        yield library, {song.path.name: song for song in library.songs()}


def test_every_odd_file_gets_a_finite_descriptor_or_a_reason(odd):
    library, songs = odd
    assert len(songs) == 30
    assert {name: song.status for name, song in songs.items() if song.status != "ready"} == {
        "blip.flac": "unanalysable",
        "no samples.wav": "unanalysable",
    }
    assert np.isfinite(library.catalog().metric.vectors).all()
    assert songs["three hours.wav"].duration == pytest.approx(10_800, abs=1)
    assert songs["streamed.wav"].duration == pytest.approx(6, abs=0.1)


def test_both_sides_of_a_change_of_rate_or_a_damaged_stretch_are_kept(odd):
    ((_, (excerpt, _)),) = read_excerpts(odd[1]["changes midway.aac"].path)
    pitches = [np.abs(np.fft.rfft(second)).argmax() for second in (excerpt[RATE : 2 * RATE], excerpt[-RATE:])]
    assert pitches == pytest.approx([440, 880], abs=3)
    for suffix in (".mp3", ".flac", ".m4a", ".ogg"):
        assert sum(sound.shape[1] for _, sound in read_excerpts(odd[1][f"damaged{suffix}"].path)) > 5.5 * RATE, suffix


def test_tags_as_people_write_them(odd):
    song = odd[1]["tags.flac"]
    assert (song.artist, song.year, song.disc, song.track) == ("AC/DC; <b>Björk</b>", 1997, 2, 2)
    assert odd[1]["of twelve.flac"].track == 3


def test_a_cover_past_the_limit_is_refused_without_being_decoded(tmp_path, monkeypatch):
    song = write(tmp_path / "a.flac", calm(0))
    Image.new("1", (covers.LARGEST_SIDE + 1, 10)).save(tmp_path / "cover.png")
    monkeypatch.setattr(Image.Image, "convert", None)
    assert covers.read_cover(song, 32) is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file that not even root may read")
def test_no_permission_is_named_and_tried_again(empty, tmp_path):
    (tmp_path / "music").mkdir()
    (locked := tmp_path / "music/locked.flac").symlink_to("/proc/sys/vm/drop_caches")
    with closing(WorkerPool(1)) as pool:
        assert pool.submit(ListJob(locked, False)).result().trouble == "unreachable"
    assert empty.scan([tmp_path / "music"]).problems == [(locked, "permission denied")]
    locked.unlink()
    write(locked, calm(0))
    empty.scan()
    assert [song.status for song in empty.songs()] == ["ready"]
