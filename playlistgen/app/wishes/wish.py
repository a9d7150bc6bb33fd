"""Reading a phrase as a wish: a row of chips, each of which says what some of its words mean."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from playlistgen.app.library.library import Library
from playlistgen.app.wishes.names import LibraryNames, quoted
from playlistgen.app.wishes.numbers import read_number
from playlistgen.app.wishes.vocabulary import WORD, Entry, Key, Sense, key_of, vocabulary, word_key
from playlistgen.domain import InputError, Ints, is_unicode, one_line
from playlistgen.store import LONGEST_SEARCH, SEARCH_KEYWORDS

MOST_WORDS = 40
_LONGEST_NAME = 10  # words
_SHORTEST_SLIP = 5  # letters
_NEAR, _SURE_SLIP = 0.7, 0.85  # how alike a word is that is offered, and one that is taken for it
_MOST_TAUGHT_BY_TITLES = 5000
_QUOTED = r'["“„][^"“”]*["“”]?'
_TOKEN = re.compile(
    rf"(?P<exact>(?<![^\s(])-?(?:{'|'.join(SEARCH_KEYWORDS)}):(?:{_QUOTED}|\S+)|{_QUOTED})|(?P<word>{WORD})|[,;]",
    re.IGNORECASE,
)
_ONLY_EXACT = re.compile(rf"(?<![^\s)])OR(?![^\s(])|\(-?(?i:{'|'.join(SEARCH_KEYWORDS)}):")
_ENDINGS = ("y", "ish", "ing", "ed", "ly")
_SMALL = (Sense.NEGATION, Sense.LIKE, Sense.EITHER, Sense.FILLER)


class Meaning(Enum):
    SOUND = auto()  # it ranks, by a recipe or by examples or both
    LIKE = auto()  # the same, and comparatives start from its examples
    LIMIT = auto()
    TEXT = auto()  # a limit by what the tags say
    LENGTH = auto()
    UNKNOWN = auto()


class Offer(NamedTuple):
    label: str
    text: str  # in place of the chip's


@dataclass(frozen=True)
class Chip:
    meaning: Meaning
    label: str
    start: int = 0  # in the text
    end: int = 0
    entry: Entry | None = None
    examples: Ints = field(default_factory=lambda: np.empty(0, np.int64), compare=False)  # the ids of songs
    search: str = ""
    minutes: float = 0
    songs: int = 0
    is_negated: bool = False
    is_comparative: bool = False
    is_alternative: bool = False  # to the chip before it
    offers: tuple[Offer, ...] = ()


@dataclass(frozen=True)
class Wish:
    text: str
    chips: tuple[Chip, ...] = ()

    def having(self, *meanings: Meaning) -> list[Chip]:
        return [chip for chip in self.chips if chip.meaning in meanings]

    @property
    def is_text(self) -> bool:
        """Whether it is a plain search, which ranks nothing."""
        return len(self.having(Meaning.TEXT)) == len(self.chips)

    @property
    def search(self) -> str:
        """Of a wish that is text."""
        return " ".join(chip.search for chip in self.chips)

    @property
    def is_usable(self) -> bool:
        return len(self.having(Meaning.UNKNOWN)) < len(self.chips)

    @property
    def is_anything(self) -> bool:
        return all(chip.meaning is Meaning.LIMIT and not chip.search for chip in self.chips)

    @property
    def minutes(self) -> float:
        return sum(chip.minutes for chip in self.chips)

    @property
    def songs(self) -> int:
        return sum(chip.songs for chip in self.chips)

    @property
    def understood(self) -> str:
        """The phrase without the words that were not."""
        text = self.text
        for chip in reversed(self.having(Meaning.UNKNOWN)):
            text = f"{text[: chip.start]} {text[chip.end :]}"
        return " ".join(one_line(text).split()).strip(",; ")

    def with_text(self, chip: Chip, text: str) -> str:
        """The phrase with other words for a chip, or none."""
        return " ".join(f"{self.text[: chip.start]} {text} {self.text[chip.end :]}".split()).strip(",; ")

    def not_understood(self) -> str:
        """In a sentence, with near words. Empty if all were."""
        if not (unknown := self.having(Meaning.UNKNOWN)):
            return ""
        named = ", ".join(f"“{one_line(chip.label)}”" for chip in unknown)
        near = list(dict.fromkeys(offer.text for chip in unknown for offer in chip.offers if offer.text == offer.label))
        return f"Not understood: {named}." + (f" Did you mean {' or '.join(near[:3])}?" if near else "")

    def check(self) -> None:
        if not self.is_usable:
            advice = "Try a style, a mood or an occasion, such as “calm jazz”, or “like” an artist."
            raise InputError(f"{self.not_understood() or 'Say what you want to hear.'} {advice}")


class _Token(NamedTuple):
    key: str  # empty for a comma or an exact term
    start: int
    end: int
    is_exact: bool


class _Reader:
    """At each word it takes the longest phrase that it knows. Of equally long ones, a sound comes before a name."""

    def __init__(self, text: str, names: LibraryNames) -> None:
        self._text = text
        self._names = names
        self._tokens = [
            _Token(word_key(found["word"] or ""), *found.span(), bool(found["exact"]))
            for found in _TOKEN.finditer(text)
        ]
        self._chips: list[Chip] = []
        self._marks: dict[str, int] = {}  # small words that wait for their chip, and where each began

    def __len__(self) -> int:
        return len(self._tokens)

    def _key(self, at: int, count: int) -> Key:
        return tuple(token.key for token in self._tokens[at : at + count])

    def _words(self, at: int, count: int) -> str:
        return self._text[self._tokens[at].start : self._tokens[at + count - 1].end]

    def _counts(self, at: int) -> range:
        """The lengths of the phrases that begin here, the longest first."""
        keys = self._key(at, _LONGEST_NAME)
        return range(keys.index("") if "" in keys else len(keys), 0, -1)

    def _add(self, chip: Chip, at: int, count: int) -> int:
        marks, self._marks = self._marks, {}
        if chip.meaning is Meaning.UNKNOWN and "not" in marks:  # as in "without the thumping beat"
            self._marks = {"not": marks.pop("not")} if self._key(at + count, 1) not in ((), ("",)) else {}
        before = self._chips[-1] if self._chips else None
        is_either = "either" in marks and before is not None and _are_of_a_kind(before, chip)
        goes_on_negating = bool(before and before.is_negated and "or" in marks)
        is_negated = "not" in marks or goes_on_negating
        is_comparative = chip.is_comparative or ("than" in marks and chip.meaning is Meaning.SOUND)
        said = marks.get("than", marks.get("not"))
        lead = "not" * is_negated if said is None else self._text[said:].split()[0].lower().replace("anything", "not")
        self._chips.append(
            replace(
                chip,
                label=f"{lead} {chip.label}".strip() if chip.meaning is not Meaning.UNKNOWN else chip.label,
                start=min([self._tokens[at].start, *(marks[name] for name in marks.keys() & {"not", "than", "like"})]),
                end=self._tokens[at + count - 1].end,
                is_negated=is_negated,
                is_comparative=is_comparative,
                is_alternative=is_either and not is_negated and not (before and before.is_negated),
            )
        )
        return count

    def _mark(self, sense: Sense, at: int) -> None:
        token = self._tokens[at]
        names = {Sense.NEGATION: ["not"], Sense.LIKE: ["like"], Sense.EITHER: ["either"]}.get(sense, [])
        names += ["than"] * (token.key in ("more", "less", "fewer") and sense is not Sense.LIKE)
        self._marks |= dict.fromkeys(names + ["or"] * (token.key == "or"), token.start)

    def _sound(self, entry: Entry | None, key: Key, words: str) -> Chip:
        """The listener's own shelf, playlist or genre of that name gives it examples."""
        names = self._names
        examples = names.group(key)
        if not entry or entry.sense is not Sense.MOOD:
            keys = dict.fromkeys([key, key_of(entry.name)] if entry and entry.sense is Sense.STYLE else [key])
            examples = next(
                (own for each in keys if len(own := np.append(examples, names.genre(each, not entry)))), examples
            )
        if entry and entry.sense is Sense.GUESS and not len(examples) and names.matches(f"title:{quoted(words)}"):
            examples = names.matching(f"title:{quoted(words)}")[:_MOST_TAUGHT_BY_TITLES]
        offers = (Offer(f"Songs named “{words}”", quoted(words)),) * names.matches(quoted(words))
        is_comparative = bool(entry and entry.is_comparative)
        return Chip(Meaning.SOUND, words, entry=entry, examples=examples, offers=offers, is_comparative=is_comparative)

    def _known(self, at: int, count: int) -> Chip | Entry | None:
        """An Entry for a word such as "not" or "like", which gets no chip of its own."""
        key, words = self._key(at, count), self._words(at, count)
        entry = vocabulary().get(key)
        if entry and entry.sense in _SMALL:
            return entry
        if entry and entry.sense is Sense.LIMIT:
            return Chip(Meaning.LIMIT, entry.name, search=entry.search)
        if entry or self._names.is_own(key):
            return self._sound(entry, key, words)
        return None

    def _is_plain(self, at: int, count: int) -> bool:
        """Whether every word is in the vocabulary, as in "rainy sunday", which some song is sure to be called."""
        return all((key,) in vocabulary() for key in self._key(at, count))

    def _name(self, at: int, count: int) -> Chip | None:
        words = self._words(at, count)
        field_name, song_ids = self._names.called(words)
        if "like" in self._marks:
            if not len(song_ids) and not self._is_plain(at, count) and self._names.is_in_a_name(words):
                song_ids = self._names.matching(_by_name(words))
            return Chip(Meaning.LIKE, f"like {words}", examples=song_ids) if len(song_ids) else None
        if field_name == "artist" and count > 1:
            return _text_chip(words, f"artist:{quoted(words)}")
        if self._is_plain(at, count):
            return None
        if field_name and (count > 1 or field_name == "artist"):
            return _text_chip(words, f"{field_name}:{quoted(words)}")
        is_all_new = not any((key,) in vocabulary() for key in self._key(at, count))
        return _text_chip(words, _by_name(words)) if is_all_new and self._names.is_in_a_name(words) else None

    def _unknown(self, at: int) -> Chip:
        word, (key,) = self._words(at, 1), self._key(at, 1)
        if "like" in self._marks and self._names.matches(quoted(word)):
            return Chip(Meaning.LIKE, f"like {word}", examples=self._names.matching(quoted(word)))
        known = {" ".join(own): entry for own, entry in vocabulary().items() if entry.sense not in _SMALL}
        stems = [key.removesuffix(ending) for ending in _ENDINGS if key.endswith(ending) and len(key) >= _SHORTEST_SLIP]
        alike = [own for own in known if own[0] == key[0] and abs(len(own) - len(key)) <= 2]
        slips = get_close_matches(key, alike, 1, _SURE_SLIP) if len(key) >= _SHORTEST_SLIP else []
        for meant in (own for own in (*stems, *slips) if own in known):
            entry = known[meant]
            if entry.sense is Sense.LIMIT:
                return Chip(Meaning.LIMIT, entry.name, search=entry.search)
            chip = self._sound(entry, key_of(meant), entry.name)
            return replace(
                chip, offers=(Offer(f"Songs named “{word}”", quoted(word)),) * self._names.matches(quoted(word))
            )
        offers = [Offer(f"Songs named “{word}”", quoted(word))] * self._names.matches(quoted(word))
        near = [own.capitalize() for own in self._names.near_words(word) if not offers]
        near += [] if near or offers else get_close_matches(key, alike, 2, _NEAR)
        return Chip(Meaning.UNKNOWN, word, offers=(*offers, *(Offer(own, own) for own in dict.fromkeys(near))))

    def _step(self, at: int) -> int:
        """Returns how many tokens it has read."""
        token = self._tokens[at]
        if token.is_exact:
            term = self._words(at, 1)
            chip = _text_chip(term.strip('"“”„'), term) if ":" not in term else Chip(Meaning.TEXT, term, search=term)
            return self._add(chip, at, 1)
        if not token.key:
            self._marks = {"either": token.start}
            return 1
        counts = self._counts(at)
        reading, length = read_number(" ".join(self._key(at, counts[0]))) or (None, 0)
        for count in counts:
            named = self._name(at, count) if "like" in self._marks else None
            if known := named or self._known(at, count):
                if isinstance(known, Chip):
                    return self._add(known, at, count)
                if count > length:
                    self._mark(known.sense, at)
                    return count
            if reading and count == length:
                meaning = Meaning.LIMIT if reading.search else Meaning.LENGTH
                era = Entry(reading.label, Sense.STYLE, {reading.tag: 1}) if reading.tag else None
                chip = Chip(meaning, reading.label, entry=era, search=reading.search)
                return self._add(replace(chip, minutes=reading.minutes, songs=reading.songs), at, count)
            if count > length and "like" not in self._marks and (named := self._name(at, count)):
                return self._add(named, at, count)
        return self._add(self._unknown(at), at, 1)

    def has_strange_word(self) -> bool:
        """One that is no part of any known phrase. It is quick, since every keystroke of a search asks."""
        at = 0
        while at < len(self._tokens):
            counts = self._counts(at) or range(1, 2)
            _, length = read_number(" ".join(self._key(at, counts[0]))) or (None, 0)
            keys = (self._key(at, count) for count in counts)
            known = (len(key) for key in keys if key == ("",) or key in vocabulary() or self._names.is_own(key))
            if not (step := max(length, next(known, 0))):
                return True
            at += step
        return False

    def read(self) -> tuple[Chip, ...]:
        at = 0
        while at < len(self._tokens):
            at += self._step(at)
        # As in "play me anything".
        anything = [Chip(Meaning.LIMIT, "anything", 0, len(self._text))] * any(token.key for token in self._tokens)
        return tuple(self._chips or anything)


def _by_name(words: str) -> str:
    """The plain term lets the index narrow it."""
    return f"{quoted(words)} (artist:{quoted(words)} OR composer:{quoted(words)})"


def _text_chip(words: str, search: str) -> Chip:
    entry = vocabulary().get(key_of(words))
    offers = [Offer(f"Songs that sound {words}", words)] if entry and entry.recipe else []
    offers.append(Offer(f"Songs like “{words}”", f"like {words}"))
    return Chip(Meaning.TEXT, f"“{words}”", search=search, offers=tuple(offers))


def _are_of_a_kind(one: Chip, other: Chip) -> bool:
    """So that "jazz and blues" means either, and "calm and happy" both."""
    if one.meaning is not other.meaning:
        return False
    if one.meaning is Meaning.SOUND:
        return not any(chip.entry and chip.entry.sense is Sense.MOOD for chip in (one, other))
    return one.meaning is not Meaning.LIMIT or all(chip.search.startswith("year:") for chip in (one, other))


def understand(library: Library, text: str) -> Wish:
    """Text that has other words than those of a wish, and that some song matches as it stands, is a plain search."""
    if len(text) > LONGEST_SEARCH:
        raise InputError(f"A wish can be at most {LONGEST_SEARCH:,} characters long.")
    if not is_unicode(text):
        raise InputError("The words hold bytes that are not valid Unicode text. Type them in UTF-8.")
    as_text = Wish(text, (Chip(Meaning.TEXT, text.strip(), 0, len(text), search=text),) if text.strip() else ())
    names = LibraryNames(library)
    reader = _Reader(text, names)
    if _ONLY_EXACT.search(text) or len(reader) > MOST_WORDS:
        return as_text
    matches = names.matches(text)
    if matches and reader.has_strange_word():
        return as_text
    wish = Wish(text, reader.read())
    return as_text if matches and (wish.is_text or not wish.is_usable or wish.is_anything) else wish
