"""Reading any stretch of a file exactly."""

import itertools
import struct

import mutagen.id3
import mutagen.mp4
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.audio.excerpts import read_excerpts
from playlistgen.audio.features.descriptor import describe
from playlistgen.audio.samples import SampleReader

from support.music import ENCODERS, RATE, read_tags, tone, write, write_ape


def whole(path):
    reader = SampleReader(path)
    return reader.read(0, 10**9, reader.rate)


def murmur(seconds, rate=RATE):
    """Low noise, which every encoder keeps and which never repeats."""
    noise = np.random.default_rng(0).normal(0, 1, round(seconds * rate))
    return np.convolve(noise, np.hanning(31) / 30, "same").astype(np.float32)


def lag(samples, within, expected):
    """In samples, against where they are expected."""
    reach = 3000
    return int(np.correlate(within[expected - reach : expected + reach + len(samples)], samples).argmax()) - reach


@pytest.mark.parametrize("suffix", [*ENCODERS, ".ogg", ".ape"])
def test_every_format_is_analysed_and_seeks_land_within_two_milliseconds(tmp_path, suffix):
    path = tmp_path / f"song{suffix}"
    write_ape(path, 3) if suffix == ".ape" else write(path, murmur(3))
    assert read_tags(path).duration == pytest.approx(3, abs=0.4)
    assert describe([excerpt.sound for excerpt in read_excerpts(path)]).loudness > -40
    reference = whole(path)[:, 0]
    reader = SampleReader(path)
    for seconds in (2.2, 0.5, 1.3):
        start = round(seconds * reader.rate)
        assert abs(lag(reader.read(start, 2000, reader.rate)[:, 0], reference, start)) <= reader.rate / 500
    assert not len(reader.read(20 * reader.rate, 100, reader.rate))


def mp3_frames(path):
    """Without the tag and the first frame, which holds the index and the padding."""
    data = path.read_bytes()
    first = data.index(b"\xff\xfb")
    return data[data.index(b"\xff\xfb", data.index(b"Info", first) + 150) :]


def test_a_variable_rate_mp3_without_an_index_is_sought_exactly(tmp_path):
    sound = murmur(24)
    parts = [
        write(tmp_path / f"{rate}.mp3", part, bit_rate=rate)
        for rate, part in zip((32_000, 320_000), np.split(sound, 2), strict=True)
    ]
    (path := tmp_path / "variable.mp3").write_bytes(b"".join(map(mp3_frames, parts)))
    reference = whole(path)[:, 0]
    reader = SampleReader(path)
    assert [lag(reader.read(s * RATE, 2000, RATE)[:, 0], reference, s * RATE) for s in (20, 5, 14)] == [0, 0, 0]


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".opus", ".ogg"])
def test_a_lossy_album_has_no_padding_and_no_hole_at_its_joins(tmp_path, suffix):
    rate = 48_000 if suffix == ".opus" else RATE
    sound = tone(440, 6, rate) + murmur(6, rate) / 4
    parts = np.split(sound, [90_011, 181_237])
    decoded = [whole(write(tmp_path / f"{n}{suffix}", part, rate))[:, 0] for n, part in enumerate(parts)]
    assert list(map(len, decoded)) == list(map(len, parts))
    joined = np.concatenate(decoded)
    for join in (90_011, 181_237):
        around = slice(join - 100, join + 100)
        assert np.std(joined[around] - sound[around]) < np.std(sound[around]) / 4


def test_padding_that_itunes_noted_is_removed(tmp_path):
    sound = murmur(1)
    note = " 00000000 {:08X} 00000100 " + f"{40_000:016X} 00000000"
    (mp3 := tmp_path / "a.mp3").write_bytes(mp3_frames(write(mp3, sound)))
    tags = mutagen.id3.ID3()
    tags.add(mutagen.id3.COMM(encoding=0, lang="eng", desc="iTunSMPB", text=note.format(576)))
    tags.save(mp3)
    mp4 = mutagen.mp4.MP4(m4a := write(tmp_path / "a.m4a", sound))
    mp4["----:com.apple.iTunes:iTunSMPB"] = note.format(1024).encode()
    mp4.save()
    for path in (mp3, m4a):
        decoded = whole(path)[:, 0]
        assert (len(decoded), lag(decoded[20_000:22_000], sound, 20_000)) == (40_000, 0)


def crc(data, polynomial, bits):
    value = 0
    for byte in data:
        value ^= byte << (bits - 8)
        for _ in range(8):
            value = (value << 1) ^ (polynomial | 1 << bits if value >> (bits - 1) else 0)
    return value.to_bytes(bits // 8)


def test_a_flac_with_variable_blocks_in_the_older_notation_is_whole_and_can_be_sought(tmp_path):
    """Its frames are numbered by sample, but lack the flag that says so."""
    sizes = [2304, 1152] * 12
    sound = (murmur(1)[: sum(sizes)] * 30_000).astype(">i2")
    data = b"fLaC\x80\0\0\x22" + struct.pack(">HH6xQ16x", 1152, 2304, RATE << 44 | 15 << 36 | len(sound))
    for start, size in zip(itertools.accumulate(sizes, initial=0), sizes, strict=False):
        header = bytes([0xFF, 0xF8, (2 + size // 1152) << 4 | 9, 8]) + chr(start).encode()
        frame = header + crc(header, 0x07, 8) + b"\x02" + sound[start : start + size].tobytes()
        data += frame + crc(frame, 0x8005, 16)
    (path := tmp_path / "old.flac").write_bytes(data)
    assert np.array_equal(whole(path)[:, 0], sound / 2**15)
    assert np.array_equal(SampleReader(path).read(30_000, 500, RATE)[:, 0], sound[30_000:30_500] / 2**15)


@pytest.fixture(scope="module")
def flac(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("flac") / "a.flac", np.stack([murmur(3), tone(300, 3)]), layout="stereo")
    return SampleReader(path), whole(path)


@given(st.lists(st.tuples(st.integers(0, 4 * RATE), st.integers(1, 9000)), max_size=4))
def test_any_stretch_of_a_lossless_file_is_exact(flac, stretches):
    reader, reference = flac
    for start, count in stretches:
        assert np.array_equal(reader.read(start, count, RATE), reference[start : start + count])


def test_the_centre_of_surround_sound_reaches_both_sides(tmp_path):
    channels = np.zeros((6, RATE), np.float32)
    channels[2] = tone(440, 1)
    assert whole(write(tmp_path / "a.flac", channels, layout="5.1")).max(axis=0) == pytest.approx(
        [0.21, 0.21], abs=0.01
    )
