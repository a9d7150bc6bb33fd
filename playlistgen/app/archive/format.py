"""The file's layout, which docs/files.md describes. A `song` is the `id` of one of the file's songs."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from playlistgen.domain import Ending, InputError, Label, Learning, NotFoundError, shown_path

VERSION = 1
LARGEST_BYTES = 512 * 2**20

Number = Annotated[int, Meta(ge=0, le=2**31)]
Offset = Annotated[int, Meta(ge=-(10**6), le=10**6)]
Seconds = Annotated[float, Meta(ge=0, le=1e10)]
Values = list[Annotated[float, Meta(ge=-1e30, le=1e30)]]
Weights = list[Annotated[float, Meta(ge=0, le=1e6)]]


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


class SeedRecord(Struct):
    song: Number
    added_at: Seconds


class StationRecord(Struct):
    name: str
    seeds: list[SeedRecord]
    adventure: Annotated[float, Meta(ge=0, le=1)]
    learning: Learning
    search: str
    own_weights: Weights | None


class ListenRecord(Struct):
    station: str | None
    song: Number
    started_at: Seconds
    ending: Ending | None
    heard: Seconds
    duration: Seconds
    label: Label | None
    unattended: Number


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


class KeptOutRecord(Struct):
    folders: list[str]
    genres: list[str]
    longer_than_minutes: Seconds


class PinRecord(Struct):
    songs: list[Number]
    cell: Number
    companions: list[Number]
    away_from: list[Number]
    held: list[Number]


class CellRecord(Struct):
    place: tuple[Offset, Offset]
    region: Number
    by_hand: bool
    prototype: Values
    songs: list[Number]


class MapRecord(Struct):
    descriptor_version: Number
    fitted_on: Number
    mean: Values
    spread: list[Annotated[float, Meta(gt=0, le=1e30)]]
    cells: Annotated[list[CellRecord], Meta(min_length=1, max_length=10_000)]
    pins: list[PinRecord]
    weights: Weights
    start: Weights
    region_names: dict[Number, str]

    def __post_init__(self) -> None:
        if any(len(values) != len(self.mean) for values in (self.spread, *(cell.prototype for cell in self.cells))):
            raise ValueError("The map's vectors differ in length")
        if any(cell >= len(self.cells) for pin in self.pins for cell in (pin.cell, *pin.away_from)):
            raise ValueError("A pin names a cell that the map lacks")


class _Heading(Struct):
    format: Literal["playlistgen"]
    version: int


class Archive(_Heading):
    songs: list[SongRecord]
    stations: list[StationRecord]
    listens: list[ListenRecord]
    rests: list[RestRecord]
    bookmarks: list[BookmarkRecord]
    playlists: list[CollectionRecord]
    shelves: list[CollectionRecord]
    boldness: Annotated[float, Meta(ge=0, le=1)] | None
    kept_out: KeptOutRecord
    map: MapRecord | None


def encode(archive: Archive) -> bytes:
    return msgspec.json.encode(archive) + b"\n"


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
