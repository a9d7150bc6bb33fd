"""Keeping samples within full scale by turning down around a peak. Sound that fits passes untouched."""

import numpy as np

from playlistgen.domain import Floats

_HOP_SECONDS = 0.005
_RECOVERY_A_SECOND = 0.5  # of full gain; slow enough not to follow the waves of a bass note


class Limiter:
    """It looks one hop ahead, so the last frames of a block come out with the next."""

    def __init__(self, rate: int) -> None:
        self._hop = round(rate * _HOP_SECONDS)
        self._waiting = np.empty((0, 2), np.float32)
        self._gain: float | None = None

    def process(self, block: Floats) -> Floats:
        samples: Floats = np.concatenate([self._waiting, block])
        hops = max(len(samples) // self._hop - 1, 0)
        due = samples[: hops * self._hop]
        self._waiting = samples[len(due) :]
        if not hops:
            return due
        peaks = np.abs(samples[: (hops + 1) * self._hop]).reshape(hops + 1, -1).max(axis=1)
        allowed = 1 / np.maximum(peaks, 1)
        # The gain at each border between hops must suit both of them.
        gains = np.concatenate([[self._gain or allowed[0]], np.minimum(allowed[:-1], allowed[1:])])
        recovery = np.arange(hops + 1) * _RECOVERY_A_SECOND * _HOP_SECONDS
        if gains.min() == 1:
            self._gain = 1.0
            return due
        gains = np.minimum(np.minimum.accumulate(gains - recovery) + recovery, 1)
        self._gain = float(gains[-1])
        envelope = np.interp(np.arange(len(due)) / self._hop, np.arange(hops + 1), gains)
        return np.asarray((due * envelope[:, None]).clip(-1, 1), np.float32)
