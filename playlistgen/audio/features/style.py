"""From the tagger's output to the facets of `facets.STYLE`, and to words.

Every threshold is on the model's own scale, so a song gets the same words in any library.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.special import expit

from playlistgen.audio.features.facets import TAGS
from playlistgen.audio.features.tagger import Tagger, Tagging, mel_patch
from playlistgen.domain import Floats

_MOOD_TAGS = ("happy", "sad", "beautiful", "sexy", "catchy", "chill")
_VOICE_TAGS = ("instrumental", "female vocalists", "male vocalists")

_CALM_BELOW, _ENERGETIC_ABOVE = -3.0, 0.0  # of `_energy`; they are 30 and 70 on the listener's scale
_SAD_BELOW, _HAPPY_ABOVE = -1.9, -0.2  # the logit of happy less that of sad
_SUNG_BELOW, _INSTRUMENTAL_ABOVE = 0.0, 1.5  # the logit of instrumental less that of vocalists
_MAYBE_SUNG_BELOW = 0.5  # the same, for one patch
_MALE_BELOW, _FEMALE_ABOVE = 0.8, 2.7  # taggers seldom bother to say that a singer is male
# The least probability of a style, which must also be likelier than each of `_RIVALS`.
_STYLES = {"blues": 0.3, "country": 0.15, "electronic": 0.3, "hip-hop": 0.15, "jazz": 0.3, "metal": 0.2, "rock": 0.25}
_RIVALS = ("blues", "country", "electronic", "hip-hop", "jazz", "metal", "folk", "soul", "indie")
_FEELS = {"acoustic": ("acoustic", 0.05), "danceable": ("dance", 0.08), "atmospheric": ("ambient", 0.25)}
# The model has no tag for classical music. It calls it instrumental, and often jazz.
_CLASSICAL_INSTRUMENTAL, _CLASSICAL_ELECTRONIC = 0.2, 0.15
_JAZZ_OVER_INSTRUMENTAL = 7

ByTag = dict[str, float]


@dataclass(frozen=True)
class Style:
    vector: Floats
    words: list[str]  # see `domain.heard`
    energy: int


def _energy(logits: ByTag) -> float:
    def mean(*tags: str) -> float:
        return sum(logits[tag] for tag in tags) / len(tags)

    driving = (logits["party"] + mean("dance", "punk", "hard rock")) / 2
    return driving - mean("mellow", "easy listening", "beautiful", "acoustic")


def _out_of_100(energy: float) -> int:
    between = (energy - _CALM_BELOW) / (_ENERGETIC_ABOVE - _CALM_BELOW)
    odds = (7 / 3) ** (2 * between - 1)
    return max(1, round(100 * odds / (1 + odds)))


def _either(value: float, below: float, low_word: str, above: float, high_word: str) -> Iterator[str]:
    if value <= below:
        yield low_word
    elif value >= above:
        yield high_word


def _by_tag(values: Floats) -> ByTag:
    return dict(zip(TAGS, values.tolist(), strict=True))


def _without_singer(logits: ByTag) -> float:
    return logits["instrumental"] - (logits["female vocalists"] + logits["male vocalists"]) / 2


def _voice(logits: ByTag, every_patch: Iterable[Floats]) -> Iterator[str]:
    if _without_singer(logits) >= _INSTRUMENTAL_ABOVE:
        if all(_without_singer(_by_tag(patch)) > _MAYBE_SUNG_BELOW for patch in every_patch):
            yield "voice:none"
    elif _without_singer(logits) <= _SUNG_BELOW:
        female_over_male = logits["female vocalists"] - logits["male vocalists"]
        yield from _either(female_over_male, _MALE_BELOW, "voice:male", _FEMALE_ABOVE, "voice:female")


def _styles(chances: ByTag) -> Iterator[str]:
    chances = chances | {"metal": chances["metal"] + chances["heavy metal"]}
    strongest_rival = max(chances[tag] for tag in _RIVALS)
    for style, least in _STYLES.items():
        may_be_classical = style == "jazz" and chances[style] < _JAZZ_OVER_INSTRUMENTAL * chances["instrumental"]
        if chances[style] >= max(least, strongest_rival) and not may_be_classical:
            yield f"sounds:{style}"
    if chances["instrumental"] >= _CLASSICAL_INSTRUMENTAL and chances["electronic"] < _CLASSICAL_ELECTRONIC:
        yield "sounds:classical"


def style_of(tagging: Tagging, further_logits: Iterable[Floats] = ()) -> Style:
    """The further patches are asked for only while the song still seems to have no singer."""
    logits = _by_tag(tagging.logits.mean(axis=0))
    chances = _by_tag(expit(tagging.logits).mean(axis=0))
    energy = _energy(logits)
    words = [
        *_either(energy, _CALM_BELOW, "mood:calm", _ENERGETIC_ABOVE, "mood:energetic"),
        *_either(logits["happy"] - logits["sad"], _SAD_BELOW, "mood:sad", _HAPPY_ABOVE, "mood:happy"),
        *_styles(chances),
        *_voice(logits, chain(tagging.logits, further_logits)),
        *(f"feel:{feel}" for feel, (tag, least) in _FEELS.items() if chances[tag] >= least),
    ]
    tagged = [energy, *(logits[tag] for tag in (*_MOOD_TAGS, *_VOICE_TAGS))]
    vector = np.concatenate([tagging.embeddings.mean(axis=0), tagged], dtype=np.float32)
    return Style(vector, words, _out_of_100(energy))


def hear_style(tagger: Tagger, sounds: list[Floats], further_sounds: Iterable[Floats] = ()) -> Style:
    """From the sounds of excerpts."""
    further_logits = (tagger.run([mel_patch(middle)]).logits[0] for middle, _ in further_sounds)
    return style_of(tagger.run([mel_patch(middle) for middle, _ in sounds]), further_logits)
