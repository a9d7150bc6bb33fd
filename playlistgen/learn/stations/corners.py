"""Where to try next, while the listener has skipped everything that this spell has offered."""

import numpy as np

from playlistgen.domain import Ints
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.stations.moods import closeness
from playlistgen.learn.stations.svm import Examples

_LIKED_SHARE = 0.95  # of the hope, at first, that lies in what was liked before
_NEVER_LIKED = 0.7  # the skip of a song that was never liked says less about the mood
_RULED_OUT_AT = 0.07  # the closeness to skips that halves the hope for a song


def next_corner(metric: Metric, liked: Ints, others: Ints, skips: Examples) -> Ints:
    """The one song that stands for the most that may still be wanted, or none if there are no songs.

    `others` are a sample of the library. They take over as the skips rule out what was liked.
    """
    rows = np.concatenate([liked, others])
    if not len(rows):
        return rows
    is_liked = np.arange(len(rows)) < len(liked)
    hope = np.where(is_liked, _LIKED_SHARE / max(1, len(liked)), (1 - _LIKED_SHARE) / max(1, len(others)))
    left = 0.5 ** (closeness(metric, rows, skips.rows) @ np.abs(skips.weights) / _RULED_OUT_AT)
    # The root, so that a tight knot of songs, such as one album, does not outweigh a whole kind of music.
    reach = np.sqrt(closeness(metric, rows, rows))
    np.fill_diagonal(reach, 0)
    worth = left * (reach @ (hope * left)) * np.where(is_liked, 1, _NEVER_LIKED)
    return rows[[worth.argmax()]]
