"""A scan: songs are first listed from their tags, then analysed, taking the albums in turn."""

import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random

from playlistgen.app.catalog.scaling import refit_if_due
from playlistgen.app.recordings.folder_rules import follow_folders
from playlistgen.app.recordings.joining import Joiner
from playlistgen.app.recordings.logs import adopt_waiting
from playlistgen.app.scanning.folder_diff import FolderDiff, checked_paths
from playlistgen.app.scanning.saving import FileChange, save_analysis
from playlistgen.audio.features.facets import ANALYSER, STYLE
from playlistgen.audio.features.model_folder import BUILT_IN_MODEL, model_problem
from playlistgen.domain import FeatureSource, Identity, InputError, Song, Status, counted, long_time
from playlistgen.files.text import ENCODING_ADVICE, USUAL_ENCODING
from playlistgen.files.walk import VIDEO
from playlistgen.files.worker_pool import (
    AnalyseJob,
    Answer,
    CompareJob,
    Job,
    ListJob,
    SketchJob,
    WorkerPool,
    core_count,
    on_battery,
)
from playlistgen.store import Store, back_up_if_due

MOST_JOBS = 64
_FIRST_BATCH, _LARGEST_BATCH = 16, 256
# Once listing has taken this long, some analysis is done between batches so that stations can start.
_LISTING_ALONE_SECONDS = 20
_TICK_SECONDS = 0.2
_MOST_SOUGHT_AT_ONCE = 300
# Reading audio makes listing six times as slow, so a first scan leaves the later fingerprints to the analysis.
_FINGERPRINTED_AT_FIRST = 500


@dataclass(frozen=True)
class ScanProgress:
    listing: bool
    done: int
    total: int | None  # unknown while folders are first walked
    seconds_left: float | None = None
    paused: bool = False

    @property
    def summary(self) -> str:
        amount = f"{self.done:,}" + ("" if self.total is None else f" of {self.total:,}")
        text = f"Finding songs: {amount}" if self.listing else f"Analysing: {amount}"
        if self.paused:
            return f"{text}, paused"
        if self.seconds_left is None:
            return text
        return f"{text}, {long_time(self.seconds_left) if self.seconds_left > 30 else 'under a minute'} left"


@dataclass
class ScanReport:
    found: int = 0  # music files in the folders scanned
    listed: int = 0  # of them, new or changed
    moved: int = 0
    analysed: int = 0
    failed: int = 0  # of them, now or in an earlier scan
    problems: list[tuple[Path, str]] = field(default_factory=list)  # each with its reason
    model_problem: str = ""  # why style, mood and voice were left out
    left_out: Counter[str] = field(default_factory=Counter)  # what is not music, by reason
    garbled: int = 0  # files with letters that "Text in old files" has no meaning for
    in_cloud: int = 0  # placeholders, which are listed as offline

    @property
    def notes(self) -> list[str]:
        """On what was left out or could not be read."""
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self.left_out.most_common())
        garbled = f"Some text in {counted(self.garbled, 'file')} could not be read. {ENCODING_ADVICE}"
        in_cloud = f"Only in the cloud, and offline until you download them: {counted(self.in_cloud, 'file')}."
        notes = ((reasons, f"Left out – {reasons}."), (self.garbled, garbled), (self.in_cloud, in_cloud))
        return [note for applies, note in notes if applies]


OnScanProgress = Callable[[ScanProgress], None]


class ScanCancelledError(Exception):
    pass


def round_robin(songs: Iterable[tuple[int, str]]) -> list[int]:
    """One song from each album, then a second from each, and so on."""
    albums = defaultdict(list)
    for song_id, album in songs:
        albums[album].append(song_id)
    shuffled = list(albums.values())
    Random(0).shuffle(shuffled)
    rounds = sorted((place, turn, id_) for turn, ids in enumerate(shuffled) for place, id_ in enumerate(ids))
    return [id_ for _, _, id_ in rounds]


class Scan:
    """`run` blocks; `pause` and `cancel` are for other threads. Whatever is done is kept for the next scan."""

    def __init__(
        self,
        store: Store,
        sources: Sequence[FeatureSource],
        paths: Sequence[Path] = (),
        jobs: int | None = None,
        on_progress: OnScanProgress = lambda progress: None,
        model_folder: Path = BUILT_IN_MODEL,
        encoding: str = USUAL_ENCODING,
    ) -> None:
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise InputError(f"The number of jobs must be between 1 and {MOST_JOBS}, not {jobs}.")
        self._store = store
        self._sources = sources
        self._model_folder = model_folder
        self._encoding = encoding
        self._paths = paths
        self._pool = WorkerPool(jobs or min(core_count(), MOST_JOBS))
        self._spares_battery = jobs is None
        self._on_progress = on_progress
        self._paused = False
        self._cancelled = threading.Event()
        self._report = ScanReport()
        self._running: dict[Future[Answer], Song] = {}
        self._tried: set[int] = set()
        self._joiner = Joiner(store, self._likeness)

    def pause(self, paused: bool) -> None:
        """Songs that a station is waiting for are still analysed."""
        self._paused = paused

    def cancel(self) -> None:
        """Makes `run` raise ScanCancelledError."""
        self._cancelled.set()
        self._pool.abandon()

    def run(self, analyse: bool = True, unasked: bool = False) -> ScanReport:
        """An `unasked` scan leaves files that are still being written for the next one."""
        with closing(self._pool):
            diff = FolderDiff(self._store, checked_paths(self._paths), settled_only=unasked)
            self._report.model_problem = model_problem(self._model_folder)
            self._list(diff)
            if self._settle_links() or self._report.listed:
                follow_folders(self._store)
            adopt_waiting(self._store)
            if analyse:
                self._sketch_taught_songs()
                self._analyse_all()
                if self._report.analysed:
                    follow_folders(self._store)
                refit_if_due(self._store, self._sources, scan_finished=True)
                back_up_if_due(self._store)
        report = self._report
        file_ids = diff.file_ids()
        failed = self._store.songs.get(self._store.songs.failed_among(file_ids))
        videos = len(set(self._store.files.without_songs()).intersection(file_ids))
        report.left_out = diff.left_out + Counter({VIDEO: videos})
        report.in_cloud = len(diff.placeholders)
        report.found = diff.files_found - videos + report.in_cloud
        report.moved = diff.moved
        report.failed = len(failed)
        report.problems = [
            *diff.vanished_folders().items(),
            *diff.unreadable.items(),
            *diff.unused_sheets().items(),
            *((song.path, song.reason) for song in failed),
            *report.problems,
        ]
        return report

    def _check(self) -> None:
        if self._cancelled.is_set():
            raise ScanCancelledError

    def _answers(self, asked: Sequence[Future[Answer]]) -> list[Answer]:
        wait(asked)
        self._check()  # cancelling kills the workers, which is no file's fault
        return [future.result() for future in asked]

    def _do(self, jobs: Sequence[Job]) -> list[Answer]:
        return self._answers(list(map(self._pool.submit, jobs)))

    def run_after_restore(self) -> None:
        """Listens for the songs of a backup, as far as that is quick. The next scan goes on."""
        with closing(self._pool):
            if self._settle_links(_MOST_SOUGHT_AT_ONCE):
                follow_folders(self._store)

    def _likeness(self, one: Identity, other: Identity) -> float | None:
        """Of one's sketch with the other's file."""
        table = self._store.identities
        if one.present and other.present and not (table.sketch(one.id) or table.sketch(other.id)):
            self._sketch([one])
        for sketched, heard in ((one, other), (other, one)):
            if heard.present and (sketch := table.sketch(sketched.id)):
                for song in self._store.songs.as_stored([heard.id]):
                    (answer,) = self._do([CompareJob(song.path, heard.fingerprint, song.start, song.duration, sketch)])
                    if answer.likeness is not None:
                        return answer.likeness
        return None

    def _sketch(self, songs: Sequence[Identity]) -> None:
        fingerprints = {song.id: song.fingerprint for song in songs}
        stored = self._store.songs.as_stored(fingerprints)
        answers = self._do([SketchJob(song.path, fingerprints[song.id], song.start, song.end) for song in stored])
        with self._store.transaction():
            for song, answer in zip(stored, answers, strict=True):
                if answer.trouble != "unreachable":
                    self._store.identities.save_sketch(song.id, answer.sketch)

    def _sketch_taught_songs(self) -> None:
        """Those that an earlier release analysed, so that their sound too is known when their files are gone."""
        table = self._store.identities
        song_ids = table.without_sketch(self._store.recordings.all_taught())
        for first in range(0, len(song_ids), _FIRST_BATCH):
            self._on_progress(ScanProgress(False, first, len(song_ids), None, self._paused))
            while self._paused:
                self._step(deque())
            self._sketch(table.get(song_ids[first : first + _FIRST_BATCH]))

    def _settle_links(self, most: int | None = None) -> bool:
        """Looks once for each song whose file has gone, and hears the guesses about those that are back."""
        table = self._store.identities
        lost = table.unsought()
        taught = self._store.recordings.taught(lost)
        lost = sorted(lost, key=lambda song_id: song_id not in taught)[:most]
        for first in range(0, len(lost), _LARGEST_BATCH):
            self._check()
            batch = lost[first : first + _LARGEST_BATCH]
            links = [link for song_id in batch for link in self._joiner.seek(song_id, by_sound=song_id in taught)]
            with self._store.transaction():
                self._joiner.store(links)
                table.set_sought(batch)
        for song_id in table.joined_unheard()[:most]:
            self._joiner.store(self._joiner.hear(song_id))
        return bool(lost)

    def _checked(self, changes: Iterable[FileChange]) -> Iterable[FileChange]:
        for change in changes:
            self._check()
            yield change

    def _list(self, diff: FolderDiff) -> None:
        changes = self._checked(diff.changes())
        total = None
        if not diff.first_time:  # a file can be known to have moved only after the whole walk
            changes = sorted(changes, key=lambda change: change.known is None)
            total = len(changes)
        waiting = iter(changes)
        size = _FIRST_BATCH
        started = time.monotonic()
        while batch := list(islice(waiting, size)):
            identify = not diff.first_time or self._report.listed < _FINGERPRINTED_AT_FIRST
            jobs = [
                ListJob(
                    change.path, identify and not change.tags_only, [*map(Path, change.found.sheets)], self._encoding
                )
                for change in batch
            ]
            answers = self._do(jobs)
            diff.store(list(zip(batch, answers, strict=True)))
            self._report.listed += sum(not answer.is_video for answer in answers)
            self._report.garbled += sum(any(tags.garbled for tags in answer.tags) for answer in answers)
            size = min(2 * size, _LARGEST_BATCH)
            meanwhile: deque[int] = deque()
            if time.monotonic() - started > _LISTING_ALONE_SECONDS:
                for change in batch[:: _LARGEST_BATCH // 4]:
                    meanwhile += self._store.songs.in_file(change.folder.id, change.found.relative)
            while True:
                self._on_progress(ScanProgress(True, self._report.listed, total, None, self._paused))
                self._step(meanwhile, blocking=bool(meanwhile) or self._paused)
                if not meanwhile and not self._paused:
                    break
        diff.finish()

    def _to_analyse(self) -> list[int]:
        missing = [STYLE] if self._report.model_problem else []
        heard = [source for source in self._sources if not source.from_tags and source not in missing]
        song_ids = round_robin(self._store.songs.to_analyse(heard, ANALYSER))
        at_risk = self._store.recordings.taught(self._store.songs.without_fingerprint())
        return sorted(song_ids, key=lambda song_id: song_id not in at_risk)

    def _analyse_all(self) -> None:
        waiting = deque(self._to_analyse())
        model_problem = self._report.model_problem
        self._tried = {song.id for song in self._running.values()}
        total = len(waiting)
        recent: deque[tuple[float, int]] = deque(maxlen=200)
        while self._step(waiting, outdated_too=True):
            if self._report.model_problem != model_problem:  # only a worker finds out that it cannot be run
                model_problem = self._report.model_problem
                waiting = deque(self._to_analyse())
            done = min(total, len(self._tried) - len(self._running))
            if self._paused:
                recent.clear()
            elif done and (not recent or done > recent[-1][1]):
                recent.append((time.monotonic(), done))
            left = None
            if len(recent) >= 10:
                left = (total - done) * (recent[-1][0] - recent[0][0]) / (recent[-1][1] - recent[0][1])
            self._on_progress(ScanProgress(False, done, total, left, self._paused))

    def _step(self, waiting: deque[int], outdated_too: bool = False, blocking: bool = True) -> bool:
        """Keeps the workers busy and stores what they finish. False when there is nothing to do."""
        self._check()
        urgent = deque(id_ for id_ in self._store.songs.needed_by_stations() if id_ not in self._tried)
        # One more than there are workers, so that none waits while an answer is stored.
        most = 1 if self._spares_battery and on_battery() else self._pool.size + 1
        while len(self._running) < most and (urgent or (waiting and not self._paused)):
            song_id = (urgent or waiting).popleft()
            for song in self._store.songs.as_stored({song_id} - self._tried):
                if song.status is Status.PENDING or (outdated_too and song.status is not Status.OFFLINE):
                    self._tried.add(song.id)
                    model = None if self._report.model_problem else self._model_folder
                    self._running[self._pool.submit(AnalyseJob(song.path, song.start, song.end, model))] = song
        if not self._running:
            if self._paused:
                self._cancelled.wait(_TICK_SECONDS)
            return bool(waiting)
        for finished in wait(self._running, _TICK_SECONDS if blocking else 0, FIRST_COMPLETED).done:
            song = self._running.pop(finished)
            (answer,) = self._answers([finished])
            save_analysis(self._store, self._sources, song, answer)
            if answer.vectors:
                self._joiner.store(self._joiner.hear(song.id))
            self._report.analysed += bool(answer.vectors)
            self._report.model_problem = self._report.model_problem or answer.model_problem
            if answer.trouble == "unanalysable":
                self._report.problems.append((song.path, answer.reason))
            if answer.vectors and (self._report.analysed < 16 or self._report.analysed % 16 == 0):
                refit_if_due(self._store, self._sources, scan_finished=False)
        return True
