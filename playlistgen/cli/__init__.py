"""The command line. Slow libraries are imported only by the commands that need them."""

import os
import re
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """0 when done, 1 when failed, 2 for wrong usage."""
    # Before NumPy loads, or its threads spin after every product, on cores that the window and the player need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    from playlistgen.cli.terminal import printable_output

    with printable_output():
        return _run(sys.argv[1:] if arguments is None else arguments)


def _run(arguments: Sequence[str]) -> int:
    from playlistgen.cli.parser import parse
    from playlistgen.domain import PlaylistgenError, shown_path

    # argparse would take a search such as -genre:jazz for a flag, unless it has a space in it.
    words = [re.sub(r"^(?=-[A-Za-z]{3,}:)", " ", word) for word in arguments]
    options = parse(words)
    try:
        status = int(options.run(options) or 0)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `playlistgen songs | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except PlaylistgenError as error:
        print(f"playlistgen: {error}", file=sys.stderr)
    except OSError as error:
        place = f"{shown_path(error.filename)}: " if error.filename else ""
        print(f"playlistgen: {place}{error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nplaylistgen: interrupted. What was finished is kept.", file=sys.stderr)
    return 1
