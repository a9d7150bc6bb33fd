"""Generated songs of two unmistakable kinds, in every format."""

import struct

import av
import mediafile
import numpy as np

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


def tone(hertz, seconds, rate=RATE, level=0.3):
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def calm(seed, seconds=3.0, rate=RATE):
    random = np.random.default_rng(seed)
    root = random.uniform(180, 300)
    chord = sum(tone(root * ratio, seconds, rate, random.uniform(0.08, 0.14)) for ratio in (1, 1.25, 1.5, 2))
    swell = 0.8 + tone(random.uniform(0.3, 0.6), seconds, rate, 0.2)
    return (chord * swell + random.normal(0, 3e-4, len(chord))).astype(np.float32)


def drums(seed, seconds=3.0, rate=RATE, bpm=None):
    random = np.random.default_rng(seed)
    beat = 60 / (bpm or random.uniform(120, 170))
    decay = np.exp(-(np.arange(round(seconds * rate)) / rate % beat) * random.uniform(14, 22))
    return (random.normal(0, 0.2, len(decay)) * (decay + 0.01)).astype(np.float32)


def write(path, samples, rate=RATE, layout="mono", codec=None, **tags):
    """`samples` is (samples,) or (channels, samples)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = np.atleast_2d(samples)
    suffix = ".alac.m4a" if path.name.endswith(".alac.m4a") else path.suffix.lower()
    if suffix == ".ogg":
        import soundfile

        with soundfile.SoundFile(path, "w", rate, len(samples)) as file:
            for start in range(0, samples.shape[1], 16_384):  # libvorbis overflows its stack on long writes
                file.write(samples[:, start : start + 16_384].T)
    else:
        with av.open(f"file:{path}", "w") as container:
            stream = container.add_stream(
                codec or ENCODERS[suffix], 48_000 if suffix == ".opus" else rate, layout=layout
            )
            stream.bit_rate = 128_000
            for start in range(0, samples.shape[1], 65_536):
                packed = np.ascontiguousarray(samples[:, start : start + 65_536].T).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
                frame.sample_rate, frame.pts = rate, start
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
    if tags:
        retag(path, **tags)
    return path


def retag(path, **tags):
    file = mediafile.MediaFile(path)
    file.update(tags)
    file.save()


def write_ape(path, seconds=3, rate=8000):
    """Monkey's Audio 3.99 has no free encoder, so this range-codes random residuals, which decode to noise."""
    low, span, shifts, recent = 0, 1 << 31, 0, 16 << 10

    def put(value, total):
        nonlocal low, span, shifts
        while span <= 1 << 23:
            low, span, shifts = low << 8, span << 8, shifts + 1
        span //= total
        low += span * value

    for residual in np.random.default_rng(0).integers(0, 2000, seconds * rate).tolist():
        pivot = max(recent >> 5, 1)
        for word in (0xFFFF, 0, residual // pivot):  # the escape code, then the quotient in 32 bits
            put(word, 1 << 16)
        put(residual % pivot, pivot)
        recent += (residual + 1) // 2 - ((recent + 16) >> 5)
    frame = bytes(5) + (low << 1).to_bytes(4 + shifts) + bytes(8)
    frame = np.frombuffer(frame + bytes(-len(frame) % 4), ">u4").astype("<u4").tobytes()
    descriptor = b"MAC " + struct.pack("<HH7I16x", 3990, 0, 52, 24, 4, 0, len(frame), 0, 0)
    header = struct.pack("<HH3IHHI", 1000, 0, 73_728, seconds * rate, 1, 16, 1, rate)
    path.write_bytes(descriptor + header + struct.pack("<I", 80) + frame)
    return path
