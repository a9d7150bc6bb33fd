"""Generated songs of two unmistakable kinds, for `doctor` and the tests."""

from pathlib import Path

import av
import numpy as np
import soundfile

from playlistgen.domain import Floats

RATE = 44_100
ENCODERS = {
    ".mp3": "libmp3lame",
    ".flac": "flac",
    ".opus": "libopus",
    ".m4a": "aac",
    ".alac.m4a": "alac",
    ".aac": "aac",
    ".wav": "pcm_s16le",
    ".aiff": "pcm_s16be",
    ".wma": "wmav2",
    ".wv": "wavpack",
}


def tone(hertz: float, seconds: float, rate: int = RATE, level: float = 0.3) -> Floats:
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def calm(seed: int, seconds: float = 3.0, rate: int = RATE) -> Floats:
    random = np.random.default_rng(seed)
    root = random.uniform(180, 300)
    chord = np.sum([tone(root * step, seconds, rate, random.uniform(0.08, 0.14)) for step in (1, 1.25, 1.5, 2)], 0)
    swell = 0.8 + tone(random.uniform(0.3, 0.6), seconds, rate, 0.2)
    return np.asarray(chord * swell + random.normal(0, 3e-4, len(chord)), np.float32)


def drums(seed: int, seconds: float = 3.0, rate: int = RATE, bpm: float | None = None) -> Floats:
    random = np.random.default_rng(seed)
    beat = 60 / (bpm or random.uniform(120, 170))
    decay = np.exp(-(np.arange(round(seconds * rate)) / rate % beat) * random.uniform(14, 22))
    return np.asarray(random.normal(0, 0.2, len(decay)) * (decay + 0.01), np.float32)


def encode(
    path: Path,
    samples: Floats,
    rate: int = RATE,
    layout: str = "mono",
    codec: str | None = None,
    bit_rate: int = 128_000,
) -> None:
    """`samples` is (samples,) or (channels, samples)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = np.atleast_2d(samples)
    suffix = ".alac.m4a" if path.name.endswith(".alac.m4a") else path.suffix.lower()
    if suffix == ".ogg":
        with soundfile.SoundFile(path, "w", rate, len(samples)) as file:
            for start in range(0, samples.shape[1], 16_384):  # libvorbis overflows its stack on long writes
                file.write(samples[:, start : start + 16_384].T)
    else:
        with av.open(f"file:{path}", "w") as container:
            stream = container.add_stream(
                codec or ENCODERS[suffix], 48_000 if suffix == ".opus" else rate, layout=layout
            )
            assert isinstance(stream, av.AudioStream)
            stream.bit_rate = bit_rate
            for start in range(0, samples.shape[1], 65_536):
                packed = np.ascontiguousarray(samples[:, start : start + 65_536].T).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
                frame.sample_rate, frame.pts = rate, start
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
