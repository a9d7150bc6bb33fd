"""The model's part in a scan: with it, without it, and when it comes later."""

import hashlib
import json
import shutil

import mutagen
import numpy as np
import pytest

from playlistgen import Library, SongMap, Station
from playlistgen.app.catalog.scaling import refit_if_due
from playlistgen.app.diagnostics.doctor import examine, usual_checks
from playlistgen.app.scanning.saving import save_analysis
from playlistgen.app.scanning.scan import ScanCancelledError
from playlistgen.audio.features.facets import ANALYSER, STYLE
from playlistgen.audio.features.model_folder import BUILT_IN_MODEL, model_problem
from playlistgen.domain import ModelError
from playlistgen.files.worker_pool import Answer

from support.music import calm, drums, retag, write


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(BUILT_IN_MODEL, tmp_path / "model")


def facets(library):
    return [facet.name for facet in library.catalog().facets]


def test_a_scan_hears_style_and_reads_the_tags_as_facets(two_kinds):
    assert facets(two_kinds)[8:] == ["Style", "Energy", "Mood", "Voice", "Genre", "Era"]
    energies = {kind: [song.energy for song in two_kinds.songs(f"title:{kind}")] for kind in ("calm", "drums")}
    assert max(energies["calm"]) < min(energies["drums"])
    assert {song.genre for song in two_kinds.songs(f"energy:{min(energies['drums'])}-")} == {"drums"}
    weights = SongMap(two_kinds).weights()
    assert np.mean(list(weights.values())) == pytest.approx(1)
    assert weights["Style"] > weights["Tone"] > weights["Genre"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.onnx", None, "there is no model.onnx"),
        ("model.onnx", b"cut", "does not match its checksum"),
        ("manifest.json", b"[]", "cannot be understood"),
        ("manifest.json", b"\xff", "cannot be understood"),
        ("manifest.json", b'{"model": "other", "sha256": ""}', "is not MSD_musicnn"),
    ],
)
def test_a_damaged_model_is_named_and_cannot_be_chosen(empty, model, name, content, cause):
    empty.choose_model_folder(model)
    assert (empty.model_folder, empty.model_problem()) == (model, "")
    (model / name).unlink()
    if content:
        (model / name).write_bytes(content)
    assert cause in empty.model_problem()
    empty.choose_model_folder(None)
    with pytest.raises(ModelError, match=cause):
        empty.choose_model_folder(model)
    assert empty.model_folder == BUILT_IN_MODEL


def test_a_model_that_cannot_be_run_costs_no_song(scanned, model, tmp_path):
    (model / "model.onnx").write_bytes(b"no network")
    manifest = {"model": "MSD_musicnn", "sha256": hashlib.sha256(b"no network").hexdigest()}
    (model / "manifest.json").write_text(json.dumps(manifest))
    assert not model_problem(model)
    with Library(tmp_path / "data", model) as library:
        assert "cannot be run" in library.scan([scanned / "music"], jobs=1).model_problem
        assert library.counts()["ready"] == 20
        assert library.scan(jobs=1).analysed <= 3  # enough to find that out
    (finding,) = examine({"Model": usual_checks(tmp_path / "data", model)["Model"]})
    assert not finding.well
    assert "cannot be run" in finding.detail


def test_style_comes_later_in_one_step_and_keeps_what_was_taught(scanned, tmp_path):
    with Library(tmp_path / "data", tmp_path / "no model") as library:
        assert "is missing" in library.scan([scanned / "music"], jobs=1).model_problem
        assert library.scan(jobs=1).analysed == 0
        assert "is missing" in library.why_unheard("mood:calm")
        song = library.find_song
        song_map = SongMap(library)
        song_map.move(song("calm 1"), song_map.cell_of(song("drums 1")))
        before = song_map.weights()
        station = Station.create(library, "Drums", [song("drums 2")])
        library.choose_model_folder(None)
        scan = library.new_scan(jobs=1, on_progress=lambda progress: progress.done >= 5 and scan.cancel())
        with pytest.raises(ScanCancelledError):
            scan.run()
        heard = len(library.store.descriptors.song_ids(STYLE))
        assert 0 < heard < 20
        assert (song_map.weights(), library.counts()["ready"]) == (before, 20)
        assert f"not known for {20 - heard} songs" in library.why_unheard("mood:calm")
        assert library.scan(jobs=1).analysed == 20 - heard
        after = song_map.weights()
        assert "Style" in after
        shrunk = sum(after[name] for name in before) / sum(before.values())
        assert {name: after[name] / shrunk for name in before} == pytest.approx(before, abs=1e-4)
        assert song_map.cell_of(song("calm 1")) == song_map.cell_of(song("drums 1"))
        assert {upcoming.genre for upcoming in station.upcoming(3)} == {"drums"}


def test_new_audio_without_the_model_keeps_nothing_that_was_heard_in_the_old(tmp_path):
    path = write(tmp_path / "music/one.flac", calm(0))
    with Library(tmp_path / "data") as library:
        library.scan([path.parent], jobs=1)
    write(path, drums(0, 4))
    with Library(tmp_path / "data", tmp_path / "no model") as library:
        library.scan(jobs=1)
        assert [(song.status, song.energy, song.heard) for song in library.songs()] == [("ready", None, "")]
        assert not library.store.descriptors.song_ids(STYLE)


def test_a_bpm_tag_wins_and_retagging_changes_the_facets_without_analysis(empty, tmp_path):
    path = write(tmp_path / "music/one.flac", drums(0, 6, bpm=100), artist="Someone")
    empty.scan([path.parent], jobs=1)
    assert empty.catalog().has_source.all()
    retag(path, artist=None, artists=None)
    for tag, tempo in (("87,5", 87.5), ("0", 100), ("140 BPM", 140)):
        file = mutagen.File(path)
        file["bpm"] = tag
        file.save()
        assert empty.scan(jobs=1).analysed == 0
        assert empty.songs()[0].tempo == pytest.approx(tempo, abs=1 if tag == "0" else 0)
    assert len(empty.songs("bpm:140")) == 1
    assert empty.catalog().has_source.tolist() == [[True, True, False]]


def test_an_analysed_song_survives_one_failure_of_its_worker(two_kinds):
    for status in ("ready", "failed"):
        save_analysis(two_kinds.store, two_kinds.sources, two_kinds.song(1), Answer("failed", "crashed"))
        assert two_kinds.song(1).status == status
        assert bool(two_kinds.store.songs.to_analyse([STYLE], ANALYSER)) == (status == "ready")


def test_style_waits_while_most_songs_are_away(plant):
    library = plant(2, 10)
    for heard, in_force in ((4, False), (12, True)):
        for song_id in range(1, heard + 1):
            library.store.descriptors.save(song_id, STYLE, np.random.default_rng(song_id).random(STYLE.size))
        refit_if_due(library.store, [*library.sources, STYLE], scan_finished=True)
        assert ("Style" in facets(library)) == in_force
