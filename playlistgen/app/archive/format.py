"""The file's layout, which docs/files.md describes. A `song` is the `id` of one of the file's songs."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from playlistgen.app.playlists.recipes import Recipe
from playlistgen.domain import (
    Ending,
    Excuse,
    InputError,
    Label,
    Learning,
    LinkEvidence,
    LinkKind,
    NotFoundError,
    Occasion,
    shown_path,
)

VERSION = 3
LARGEST_BYTES = 512 * 2**20

Number = Annotated[int, Meta(ge=0, le=2**31)]
Offset = Annotated[int, Meta(ge=-(10**6), le=10**6)]
Seconds = Annotated[float, Meta(ge=0, le=1e10)]
Time = Annotated[float, Meta(ge=0, le=1e11)]
Weights = list[Annotated[float, Meta(ge=0, le=1e6)]]
NamedWeights = dict[str, Weights]


class SongRecord(Struct):
    id: Number
    folder: str  # paths are percent-encoded, so that any bytes survive
    path: str
    fingerprint: str
    title: str
    artist: str
    album: str
    duration: Seconds
    start: Seconds = 0
    end: Seconds | None = None
    added: Time | None = None
    file_tags: dict[str, str] = {}  # its file's title, artist or album, where one above is a correction
    hidden: bool = False  # such as a song of a removed folder
    file: Number | None = None  # the same for the tracks of one file
    sketch: Annotated[bytes, Meta(max_length=1000)] = b""  # of its waveform, if it has a history


class LinkRecord(Struct):
    songs: tuple[Number, Number]
    kind: LinkKind
    evidence: LinkEvidence
    reason: str


class SeedRecord(Struct):
    song: Number
    added_at: Seconds


class StationRecord(Struct):
    name: str
    seeds: list[SeedRecord]
    adventure: Annotated[float, Meta(ge=0, le=1)]
    learning: Learning
    search: str
    own_weights: NamedWeights | Weights | None  # a plain list in version 1
    turn: Number = 0  # how many songs it has played
    words: Annotated[str, Meta(max_length=1000)] = ""
    passing_since: Annotated[float, Meta(ge=0)] = 0.0


class ListenRecord(Struct):
    """A listen, a listen with the verdict given during it, or a verdict alone."""

    station: str | None
    song: Number
    started_at: Seconds
    ending: str | None  # for a verdict alone, "recorded" or "marked"
    heard: Seconds
    duration: Seconds
    label: Label | None
    unattended: Number
    judged_at: Seconds | None = None
    excuse: Excuse | None = None
    own_label: Label | None = None  # the listen's, where `label` is a verdict's
    source: str = ""

    def __post_init__(self) -> None:
        if self.ending not in (None, *Ending, Occasion.RECORDED, Occasion.MARKED):
            raise ValueError(f"No listen ends as {self.ending!r}")


class RestRecord(Struct):
    song: Number
    until: Seconds | None  # None for ever


class BookmarkRecord(Struct):
    song: Number
    position: Seconds


class CollectionRecord(Struct):
    """A playlist, or a shelf under its path."""

    name: str
    songs: list[Number]


class PlaylistRecord(CollectionRecord):
    recipe: Recipe | None = None


class ShelfRecord(CollectionRecord):
    also: list[Number] = []  # songs that were put on another shelf first
    reach: Annotated[int, Meta(ge=-8, le=8)] = 0


class RatingRecord(Struct):
    song: Number
    stars: Annotated[int, Meta(ge=0, le=5)]  # 0 takes away those of a tag or an import
    given_at: Time = 0


class CorrectionRecord(Struct):
    song: Number
    tags: dict[str, str]  # as they would be typed


class ImportedRecord(Struct):
    song: Number
    rating: Annotated[int, Meta(ge=1, le=5)] | None
    loved: Annotated[int, Meta(ge=-1, le=1)]
    plays: Number
    skips: Number
    added: Time | None
    played: Time | None
    item: Annotated[int, Meta(ge=0, le=2**62)] = 0


class MadeRecord(Struct):
    """A playlist as an import made or changed it."""

    name: str  # in the other player
    playlist: str | None  # its name here, unless it has been deleted
    songs: list[Number]
    before: list[Number] | None


class ImportRecord(Struct):
    source: str
    player: str
    songs: list[ImportedRecord]
    digest: str = ""
    lineage: str = ""
    playlists: list[MadeRecord] = []


class KeptOutRecord(Struct):
    folders: list[str]
    genres: list[str]
    longer_than_minutes: Seconds
    speech: bool = True


class PinRecord(Struct, omit_defaults=True):
    songs: list[Number]
    cell: Number  # a position among the cells
    away_from: list[Number]
    held: list[Number] = []  # up to version 2: other songs that stay in the cell


class CellRecord(Struct):
    place: tuple[Offset, Offset]
    region: Number
    by_hand: bool  # added after the map was laid out
    songs: list[Number]  # up to version 2, only some of them
    shelf: str = ""


class PlotRecord(Struct):
    """In version 2, a cell that a shelf held."""

    place: tuple[Offset, Offset]
    shelf: str
    songs: list[Number]
    seated: list[Number]  # those that were pinned there


class MapRecord(Struct, omit_defaults=True):
    cells: Annotated[list[CellRecord], Meta(min_length=1, max_length=20_000)]
    pins: list[PinRecord]
    weights: NamedWeights | Weights
    start: NamedWeights | Weights
    region_names: dict[Number, str]
    plots: Annotated[list[PlotRecord], Meta(max_length=20_000)] = []

    def __post_init__(self) -> None:
        if any(cell >= len(self.cells) for pin in self.pins for cell in (pin.cell, *pin.away_from)):
            raise ValueError("A pin names a cell that the map lacks")


class WaitingRecord(Struct):
    """A song that a log names and that is not in the library, with the time, source, seconds and end of each listen."""

    artist: str
    title: str
    album: str
    seconds: Seconds
    path: str
    listens: list[tuple[Seconds, str, Seconds, Literal["played", "skipped", "stopped", "unknown"]]]


class _Heading(Struct):
    format: Literal["playlistgen"]
    version: int


class Archive(_Heading):
    songs: list[SongRecord]
    stations: list[StationRecord]
    listens: list[ListenRecord]
    rests: list[RestRecord]
    bookmarks: list[BookmarkRecord]
    playlists: list[PlaylistRecord]
    shelves: list[ShelfRecord]
    boldness: Annotated[float, Meta(ge=0, le=1)] | None
    kept_out: KeptOutRecord
    map: MapRecord | None
    rejections: list[CollectionRecord] = []  # the songs refused for each shelf
    weights: NamedWeights = {}  # if there is no map to hold them
    ratings: list[RatingRecord] = []
    corrections: list[CorrectionRecord] = []
    imports: list[ImportRecord] = []  # oldest first
    unloved: list[Number] = []
    links: list[LinkRecord] = []
    old_encoding: str | None = None
    whole_works: bool | None = None
    waiting: list[WaitingRecord] = []


def encode(archive: Archive) -> bytes:
    return msgspec.json.encode(archive) + b"\n"


def digest(archive: Archive) -> str:
    return hashlib.sha256(encode(archive)).hexdigest()


def read_archive(path: Path) -> Archive:
    name = shown_path(path)
    if not path.is_file():
        raise NotFoundError(f"There is no file at {name}.")
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{name} is larger than an export can be ({LARGEST_BYTES // 2**20} MB).")
    try:
        text = path.read_text("utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Heading).version) > VERSION:
            raise InputError(f"{name} is from a newer playlistgen (format {version}). Install that to restore it.")
        return msgspec.json.decode(text, type=Archive)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not a whole export of playlistgen in UTF-8: {error}") from error
