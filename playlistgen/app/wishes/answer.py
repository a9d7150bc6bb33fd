"""Answering a wish: its limits let some songs through, and its sounds rank them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.library import Library
from playlistgen.app.wishes.hearing import Ear
from playlistgen.app.wishes.vocabulary import Sense
from playlistgen.app.wishes.wish import Chip, Meaning, Wish, understand
from playlistgen.domain import Floats, InputError, Ints, Mask
from playlistgen.learn.sampling import smallest, stable_random

# The lead, in standard deviations, from which a song fits a word.
_THRESHOLDS = {Sense.STYLE: 1.3, Sense.GUESS: 1.3, Sense.MOOD: 0.5}
_STEP = 0.4  # of a comparative
_SHARPNESS = 2.5  # log odds for each standard deviation
_ALIKE_FROM, _SHARPNESS_OF_LIKENESS = 0.6, 5.0
_OF_AN_EXAMPLE = 3.0  # added to the log odds of the listener's own examples
_EXAMPLES_LIKE_A_RECIPE = {Sense.STYLE: 12, Sense.GUESS: 2, Sense.MOOD: 8}  # so many count as much as it
_UNHEARD, _BOUND = -6.0, 6.0
_FEWEST_LISTED = 12

LogOdds = Callable[[], Floats]


@dataclass(frozen=True)
class WishAnswer:
    """Arrays have an entry for each row of the catalog."""

    wish: Wish
    catalog: Catalog
    allowed: Mask  # by the limits
    scores: Floats  # the logarithm of how well each fits, so 0 at best
    fits: Mask  # allowed, and fitting every word
    notes: tuple[str, ...]

    @property
    def remark(self) -> str:
        """All that the listener should be told."""
        return " ".join(filter(None, [self.wish.not_understood(), *self.notes]))

    @property
    def is_void(self) -> bool:
        """No song fits, and none is nearer than another."""
        return not self.fits.any() and not self.scores.any()

    @property
    def closeness(self) -> Floats:
        """The log odds of fitting, within bounds, for adding to other scores."""
        return np.asarray((self.scores - np.log(-np.expm1(self.scores) + 1e-6)).clip(-_BOUND, _BOUND) / _SHARPNESS)

    def narrowed(self, songs: Mask, unheard: Mask, fewest: int = _FEWEST_LISTED) -> Mask:
        """Those of the songs that fit, or else the nearest, so that there are at least `fewest` that are `unheard`."""
        if not (songs & self.allowed).any():
            return songs
        songs = songs & self.allowed
        if (songs & self.fits & unheard).sum() >= fewest:
            return songs & self.fits
        left = self.scores[songs & unheard]
        return np.asarray(songs & (self.fits | (self.scores >= left[smallest(-left, fewest)].min(initial=0))))

    def best_rows(self, among: Mask, fewest: int = _FEWEST_LISTED) -> Ints:
        """The best first. Songs that fit equally come in an order that is random but lasting."""
        rows = np.flatnonzero(self.narrowed(among & self.allowed, among, fewest))
        return rows[np.argsort(1e-4 * stable_random(self.catalog.ids[rows], 0) - self.scores[rows])]


def _groups(chips: Sequence[Chip]) -> Iterator[list[Chip]]:
    """Of alternatives."""
    starts = [at for at, chip in enumerate(chips) if not chip.is_alternative or not at]
    return (list(chips[start:end]) for start, end in zip(starts, [*starts[1:], len(chips)], strict=False))


def _log_odds(chip: Chip, ear: Ear, catalog: Catalog, anchor: Ints) -> LogOdds | None:
    """That a song fits the chip. None if it can be neither heard nor learned."""
    entry = chip.entry
    rows = catalog.rows(chip.examples)
    leads = ear.leads(entry.recipe) if entry and entry.recipe else None
    likeness = ear.likeness(rows) if len(rows) else None
    if not leads and not len(rows):
        return None
    sense = entry.sense if entry else Sense.STYLE
    learned = (len(rows) / (len(rows) + _EXAMPLES_LIKE_A_RECIPE[sense]) if leads else 1) if likeness else 0
    sign = -1 if chip.is_negated else 1

    def answer() -> Floats:
        odds = np.zeros(len(catalog.ids), np.float32)
        if leads:
            odds += (1 - learned) * _SHARPNESS * (leads() - _THRESHOLDS[sense])
        if likeness:
            odds += learned * _SHARPNESS_OF_LIKENESS * (likeness() - _ALIKE_FROM)
        odds[np.isnan(odds) | ~catalog.described] = sign * _UNHEARD
        odds[rows] = np.maximum(odds[rows], 0) + _OF_AN_EXAMPLE * (chip.meaning is not Meaning.LIKE)
        odds *= sign
        if chip.is_comparative and len(anchor):
            # Beyond the songs that it starts from. A word such as "piano" is asked for itself too.
            beyond = odds - np.median(odds[anchor]) - _SHARPNESS * _STEP
            return np.asarray(beyond if sense is Sense.MOOD else np.minimum(beyond.clip(odds - 2 * _SHARPNESS), odds))
        return odds

    return answer


def _limited(library: Library, catalog: Catalog, wish: Wish) -> tuple[Mask, list[Chip], list[str]]:
    """The songs that the limits let through, the decades that are judged by ear, and what is to be said of both."""
    finder = library.store.finder
    allowed = np.ones(len(catalog.ids), bool)
    by_ear: list[Chip] = []
    notes: list[str] = []
    for chips in _groups(wish.having(Meaning.TEXT, Meaning.LIMIT)):
        matches = [finder.matching(chip.search) for chip in chips]
        narrower = allowed & (catalog.mask(np.concatenate(matches)) != chips[0].is_negated)
        named = " or ".join(f"“{chip.label}”" for chip in chips)
        if all(chip.entry for chip in chips) and narrower.sum() < _FEWEST_LISTED:
            undated = allowed & ~catalog.mask(finder.matching("year:1-"))
            if undated.any() or not narrower.any():
                by_ear += [replace(chip, examples=own) for chip, own in zip(chips, matches, strict=True)]
                notes.append(f"Few songs are tagged {named}, so that is judged by ear.")
                narrower = (narrower | undated) if undated.any() else allowed
        if narrower.any() or wish.is_text:
            allowed = narrower
        else:
            notes.append(f"No song is {named}, so that is left out.")
    return allowed, by_ear, notes


def answer_wish(library: Library, catalog: Catalog, wish: Wish, anchor_ids: Sequence[int] = ()) -> WishAnswer:
    """A comparative starts from what the wish is like, or else from `anchor_ids`."""
    allowed, by_ear, notes = _limited(library, catalog, wish)
    chips = sorted([*wish.having(Meaning.SOUND, Meaning.LIKE), *by_ear], key=lambda chip: chip.start)
    models = [id_ for chip in wish.having(Meaning.LIKE) if not chip.is_negated for id_ in chip.examples.tolist()]
    anchor = catalog.teachable_rows(models or anchor_ids)
    ear = Ear(catalog)
    asked = [[own for chip in group if (own := _log_odds(chip, ear, catalog, anchor))] for group in _groups(chips)]
    scores = np.zeros(len(catalog.ids), np.float32)
    fits = allowed.copy()
    for group in filter(None, asked):
        odds = np.maximum.reduce([own() for own in group])
        scores += np.minimum(odds, 0) - np.log1p(np.exp(-np.abs(odds)))
        fits &= odds >= 0
    if not all(asked):
        notes.append(library.why_unheard("energy:1-") or "The sound of these songs is not known yet.")
        fits &= any(asked) or bool(wish.having(Meaning.TEXT, Meaning.LIMIT))
    elif not (fits & catalog.teachable).any() and asked:
        notes.append("Nothing really fits, so these are the nearest.")
    guesses = [chip for chip in chips if chip.entry and chip.entry.sense is Sense.GUESS and not len(chip.examples)]
    notes += [f"“{chip.label}” is a rough guess: a shelf of that name would teach it." for chip in guesses]
    return WishAnswer(wish, catalog, allowed, scores, fits, tuple(notes))


class WishedSongs(NamedTuple):
    wish: Wish
    song_ids: list[int]  # the best first
    remark: str = ""


def songs_for(library: Library, wish: Wish) -> WishedSongs:
    if wish.is_text:
        song_ids = library.song_ids(wish.search)
        return WishedSongs(wish, song_ids, "" if song_ids else library.why_unheard(wish.search))
    if not wish.is_usable:
        return WishedSongs(wish, [], wish.not_understood())
    answer = answer_wish(library, library.catalog(), wish)
    if answer.is_void:
        return WishedSongs(wish, [], answer.remark)
    return WishedSongs(wish, answer.catalog.ids[answer.best_rows(answer.allowed)].tolist(), answer.remark)


def look_for(library: Library, text: str) -> WishedSongs:
    """As a search box does, so words that cannot be used only find nothing."""
    return songs_for(library, understand(library, text))


def ask(library: Library, text: str, anchor_ids: Sequence[int] = (), catalog: Catalog | None = None) -> WishAnswer:
    """It refuses only a phrase with nothing usable."""
    wish = understand(library, text)
    wish.check()
    answer = answer_wish(library, catalog or library.catalog(), wish, anchor_ids)
    if not answer.allowed.any():
        raise InputError(library.why_unheard(wish.search) or f"No song matches “{text.strip()}”.")
    if answer.is_void:
        raise InputError(answer.remark)
    return answer
