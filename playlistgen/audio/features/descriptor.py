"""From excerpts to the facets of `facets.FACETS`, with tempo and loudness for display."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy.fft

from playlistgen.audio.excerpts import RATE
from playlistgen.audio.features import rhythm, spectra
from playlistgen.audio.features.rhythm import tempo
from playlistgen.domain import Floats, Ints

# Bins of a short frame and of a long one, for eight bands.
_EDGES = np.geomspace(4, spectra.FRAME // 2, 9).astype(int)
_FINE_EDGES = np.array([4, *(4 * _EDGES[1:])])
_CONTOUR_EDGES = np.unique(np.geomspace(4, spectra.PITCH_FRAME // 2, 33).astype(int))  # from 20 Hz
_HERTZ = np.maximum(np.fft.rfftfreq(spectra.PITCH_FRAME, 1 / RATE), 1)
# One turn for each semitone, so that notes on one scale add up, whatever it is tuned to.
_SEMITONE_TURNS = np.exp(2j * np.pi * 12 * np.log2(_HERTZ)).astype(np.complex64)
_CHORD_LAGS = (1, 2, 4, 8, 16)


@dataclass(frozen=True)
class Description:
    vector: Floats
    tempo: float | None  # beats a minute; None without a pulse
    loudness: float  # dB, RMS against full scale


def _bands(values: Floats, edges: Ints) -> Floats:
    return np.add.reduceat(values, edges, axis=1)[:, :-1]


def band_flatness(power: Floats, edges: Ints = _EDGES) -> Floats:
    """(frames, bands): the log of geometric over arithmetic mean; 0 for noise, far below for a note."""
    floored = power + np.float32(1e-8)
    widths = np.diff(edges)
    return np.asarray(_bands(np.log(floored), edges) / widths - np.log(_bands(floored, edges) / widths), np.float32)


class _Excerpt:
    """Its measures, a row for each frame."""

    def __init__(self, middle: Floats, side: Floats) -> None:
        power = np.square(spectra.spectrogram(middle))
        self.decibels = spectra.mel_decibels(power)
        self.cepstra = spectra.cepstra(self.decibels)
        self.changes = np.diff(self.cepstra, axis=0)
        self.flatness = band_flatness(power[::2])

        fine = spectra.spectrogram(middle, spectra.PITCH_FRAME, spectra.PITCH_FRAME // 2)
        power = np.square(fine)
        bands = _bands(power, _FINE_EDGES) + 1e-9
        self.contour = np.log(_bands(power, _CONTOUR_EDGES) + 1e-5)
        self.sustain = _bands(fine[2:] * fine[:-2], _FINE_EDGES) / np.sqrt(bands[2:] * bands[:-2])
        self.chroma = spectra.chromagram(fine)
        self.fine_flatness = band_flatness(power[::2], _FINE_EDGES)
        self.in_tune = np.abs(_bands(power[::2] * _SEMITONE_TURNS, _FINE_EDGES) / bands[::2])[:, 2:]

        sides = _bands(np.square(spectra.spectrogram(side, spectra.PITCH_FRAME, spectra.PITCH_FRAME)), _FINE_EDGES)
        self.width = np.log(sides / (bands[::2] + sides) + 1e-3)

        squares = np.square(middle)
        self.energy = float(squares.mean()) + 1e-12
        peak = float(squares.max()) + 1e-12
        spikiness = float(squares @ squares) / len(squares) / self.energy**2 + 1e-3
        self.levels = np.log([[peak / self.energy, spikiness, self.energy, peak]])


def _log_covariance(frames: Floats) -> Floats:
    """The matrix logarithm, in which straight-line distance suits covariances."""
    values, axes = np.linalg.eigh(np.cov(frames.T) + 1e-2 * np.eye(frames.shape[1]))
    return np.asarray(((axes * np.log(values)) @ axes.T)[np.triu_indices(len(values))], np.float32)


def _outline(frames: Floats) -> Floats:
    """The mean and the spread of (frames, bands), each as four smooth shapes, since neighbouring bands agree."""
    return np.asarray(scipy.fft.dct([frames.mean(axis=0), frames.std(axis=0)], norm="ortho")[:, :4].ravel(), np.float32)


def _harmony(chromas: list[Floats]) -> Floats:
    """Transposing rotates a chroma vector, which leaves the magnitudes of its DFT alone."""
    chords = np.abs(scipy.fft.rfft(np.concatenate(chromas)))[:, 1:]
    scales = np.abs(scipy.fft.rfft([chroma.mean(axis=0) for chroma in chromas]))[:, 1:]
    return np.concatenate([chords.mean(axis=0), chords.std(axis=0), scales.mean(axis=0)])


def _chord_changes(chromas: list[Floats]) -> list[float]:
    return [np.concatenate([np.abs(c[lag:] - c[:-lag]) for c in chromas]).mean() for lag in _CHORD_LAGS]


def describe(sounds: list[Floats], further_sounds: Iterable[Floats] = ()) -> Description:
    """From the sounds of excerpts. The further ones are asked for only if the beat is in doubt."""
    excerpts = [_Excerpt(*sound) for sound in sounds]

    def every(measure: str) -> Floats:
        return np.concatenate([getattr(excerpt, measure) for excerpt in excerpts])

    decibels = [e.decibels for e in excerpts]
    chromas = [e.chroma for e in excerpts]
    facets = [
        [every("cepstra").mean(axis=0), scipy.fft.dct(every("contour").mean(axis=0), norm="ortho")[1:21]],
        [_log_covariance(every("cepstra")[:, :14]), _log_covariance(every("changes")[:, :12])],
        [_outline(every("sustain")), _chord_changes(chromas)],
        [np.log(np.mean(list(map(rhythm.modulation, decibels)), axis=0) + 1e-3).ravel(), rhythm.pulse(decibels)],
        [_outline(every("flatness")), _outline(every("fine_flatness"))],
        [_harmony(chromas), _outline(every("in_tune"))],
        [_outline(every("width"))],
        [every("levels").mean(axis=0), every("levels").max(axis=0)[2:]],
    ]
    energy = np.average([excerpt.energy for excerpt in excerpts], weights=[sound.shape[1] for sound in sounds])
    vector = np.concatenate([part for facet in facets for part in facet], dtype=np.float32)
    further = (spectra.mel_decibels(np.square(spectra.spectrogram(middle))) for middle, _ in further_sounds)
    return Description(vector, tempo(decibels, further), float(10 * np.log10(energy)))
