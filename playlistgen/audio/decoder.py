"""The process that decodes for playing. Each request is a line of JSON, and so is its answer, which samples follow."""

import json
import sys
from pathlib import Path
from typing import Any

from playlistgen.audio.processes import claim_stdout
from playlistgen.audio.samples import SampleReader
from playlistgen.domain import AudioError, long_path


class _OpenFile:
    def __init__(self) -> None:
        self._reader: SampleReader | None = None

    def answer(self, name: str, start: int, count: int, rate: int) -> tuple[dict[str, Any], bytes]:
        """With no name, it only closes the file."""
        path = long_path(Path(name))
        try:
            if self._reader and self._reader.path != path:
                self._reader.close()
                self._reader = None
            if not name:
                return {}, b""
            self._reader = self._reader or SampleReader(path)
            return {"rate": self._reader.rate}, self._reader.read(start, count, rate).tobytes() if count else b""
        except AudioError as error:
            return {"problem": "unplayable", "reason": str(error)}, b""
        except OSError as error:
            return {"problem": "unreachable", "reason": (error.strerror or str(error)).lower()}, b""
        except Exception as error:  # parsers of untrusted files raise anything
            return {"problem": "unplayable", "reason": f"the file could not be read ({error})"}, b""


def serve() -> None:
    answers = claim_stdout()
    file = _OpenFile()
    answers.write(b"{}\n")
    answers.flush()
    for line in sys.stdin:
        facts, samples = file.answer(*json.loads(line))
        answers.write(json.dumps(facts | {"bytes": len(samples)}).encode() + b"\n" + samples)
        answers.flush()


if __name__ == "__main__":
    serve()
