"""A graphic equaliser: a smooth curve through ten bands, as one minimum-phase filter."""

from collections.abc import Sequence

import numpy as np

from playlistgen.domain import Floats

BANDS = (31, 63, 125, 250, 500, 1000, 2000, 4000, 8000, 16000)  # Hz
MOST_DECIBELS = 12
PRESETS: dict[str, tuple[float, ...]] = {
    "More bass": (6, 6, 4, 2, 0, 0, 0, 0, 0, 0),
    "Less bass": (-9, -8, -5, -2, 0, 0, 0, 0, 0, 0),
    "Brighter": (0, 0, 0, 0, 0, 0, 1, 3, 5, 5),
    "Softer": (0, 0, 0, 0, 0, 0, -1, -3, -5, -6),
    "Voices": (-5, -4, -2, 0, 1, 3, 4, 3, 0, -1),
    "Late at night": (5, 4, 2, 0, -1, -1, -1, 0, 2, 3),
    "Small speakers": (-9, -4, 3, 4, 2, 0, 0, 1, 1, 0),
}
_RESPONSE_SECONDS = 0.15  # enough to tell the two lowest bands apart


def _impulse_response(decibels: Sequence[float], rate: int) -> Floats:
    """By folding the cepstrum (Oppenheim and Schafer), so that nothing rings before a drum beat."""
    size = 2 ** int(np.ceil(np.log2(_RESPONSE_SECONDS * rate)))
    octaves = np.log2(np.maximum(np.fft.rfftfreq(2 * size, 1 / rate), 1))
    curve = np.interp(octaves, np.log2(BANDS), decibels)
    cepstrum = np.fft.irfft(curve * np.log(10) / 20)
    cepstrum[1:size] *= 2
    cepstrum[size + 1 :] = 0
    return np.asarray(np.fft.irfft(np.exp(np.fft.rfft(cepstrum)))[:size], np.float32)


class Equaliser:
    """The whole curve is lowered by its highest boost, to leave room for it."""

    def __init__(self, decibels: Sequence[float], rate: int) -> None:
        headroom = max(0, *decibels)
        response = _impulse_response([band - headroom for band in decibels], rate)
        self._size = 4 * len(response)
        self._step = self._size - len(response)
        self._spectrum = np.fft.rfft(response, self._size)[:, None]
        self._earlier = np.zeros((len(response), 2), np.float32)

    def process(self, block: Floats) -> Floats:
        """Overlap-save."""
        taps = len(self._earlier)
        joined = np.concatenate([self._earlier, block])
        self._earlier = joined[-taps:]
        result = np.empty_like(block)
        for at in range(0, len(block), self._step):
            spectrum = np.fft.rfft(joined[at : at + self._size], self._size, axis=0) * self._spectrum
            part = result[at : at + self._step]
            part[:] = np.fft.irfft(spectrum, axis=0)[taps : taps + len(part)]
        return result
