import io
import sys
from contextlib import redirect_stdout

from playlistgen.cli.terminal import printable_output


def test_a_library_that_kept_the_output_sees_when_it_is_closed():
    """On Windows, numba has colorama keep it, and write to it at exit unless it is closed."""
    output = io.StringIO()
    with redirect_stdout(output), printable_output():
        kept = sys.stdout
    assert not kept.closed
    output.close()
    assert kept.closed
