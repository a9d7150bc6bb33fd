import pytest

from playlistgen.cli import main


@pytest.fixture
def run(data_folder, capsys):
    """Runs a command on the library of two kinds, checks its exit status, and returns what it printed."""

    def run(*words, status=0):
        try:
            actual = main(["--library", str(data_folder), *map(str, words)])
        except SystemExit as leaving:
            actual = leaving.code
        printed = capsys.readouterr()
        assert actual == status, printed.err
        return printed

    return run
