import pytest

from playlistgen.app.stations.labels import (
    ListenEnd,
    implicit_weights,
    lesson_of,
    unwitnessed,
)
from playlistgen.domain import Ending, Excuse, Label, Learning, Listen
from playlistgen.learn.stations.parameters import Parameters

DAY = 86_400
USUAL = Parameters()


def listen(label, heard=0, at=0, unattended=0):
    return Listen(1, 1, at, Ending.NEXT, heard, 100, label, unattended)


@pytest.mark.parametrize(
    ("ending", "heard", "audible", "label"),
    [
        (Ending.FINISHED, 100, True, "played"),
        (Ending.NEXT, 90, True, "played"),
        (Ending.NEXT, 89, True, "skipped"),
        (Ending.NEXT, 0, True, "skipped"),
        (Ending.NEXT, 30, False, Excuse.SILENT),
        (Ending.FINISHED, 20, True, Excuse.PASSED_OVER),
    ],
)
def test_labels(ending, heard, audible, label):
    assert lesson_of(ListenEnd(ending, heard, audible), 100, Learning.EVERYTHING) == label


@pytest.mark.parametrize("ending", [Ending.QUIT, Ending.STOPPED, Ending.OTHER_SONG, Ending.PREVIOUS])
def test_nine_tenths_is_a_full_play_however_it_ends_and_less_is_no_skip(ending):
    assert [lesson_of(ListenEnd(ending, heard), 100, Learning.EVERYTHING) for heard in (89, 90)] == [None, "played"]


@pytest.mark.parametrize("ending", [Ending.NOT_NOW, Ending.FAILED])
def test_other_endings_teach_nothing(ending):
    assert {lesson_of(ListenEnd(ending, heard), 100, Learning.EVERYTHING) for heard in (5, 95)} == {None}


def test_learning_modes():
    def labels(mode):
        return [lesson_of(ListenEnd(Ending.NEXT, heard, True), 100, mode) for heard in (5, 95)]

    assert (labels(Learning.SKIPS), labels(Learning.PAUSED)) == (["skipped", Excuse.SKIPS_ONLY], [Excuse.PAUSED] * 2)


def test_an_early_skip_counts_more_than_a_late_one_and_less_than_a_dislike():
    early, late = (next(implicit_weights([listen(Label.SKIPPED, heard)], 0, USUAL)) for heard in (2, 80))
    assert -USUAL.deliberate_weight < -USUAL.most_implicit_weight < early < late < 0


def test_old_listens_fade():
    assert next(implicit_weights([listen(Label.PLAYED, 100)], 360 * DAY, USUAL)) == pytest.approx(0.25)


def unattended(count):
    return [listen(Label.PLAYED, 100, unattended=run) for run in range(count, 0, -1)]


def test_a_whole_night_weighs_about_ten_songs_and_hardly_ages_what_came_before():
    *weights, earlier_skip = implicit_weights([*unattended(150), listen(Label.SKIPPED)], 0, USUAL)
    assert 8 < sum(weights) < 10
    assert earlier_skip < -0.95


def test_only_a_long_run_is_unwitnessed_and_not_its_first_song():
    listens = [*unattended(6), listen(Label.SKIPPED), *unattended(5)]
    assert list(unwitnessed(listens, USUAL.trusted_run)) == [True] * 5 + [False] * 7
