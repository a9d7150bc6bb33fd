import os
import signal
import sys
from contextlib import closing

import pytest

from playlistgen.files.worker_pool import ListJob, WorkerPool

from support.music import calm, write
from support.speakers import wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a FIFO")


@pytest.fixture
def blocking(tmp_path):
    os.mkfifo(tmp_path / "never.mp3")
    return tmp_path / "never.mp3"


def test_a_hang_costs_one_file(tmp_path, blocking):
    with closing(WorkerPool(1, time_limit=3)) as pool:
        assert "took more than 3 seconds" in pool.submit(ListJob(blocking, False)).result().reason
        assert pool.submit(ListJob(write(tmp_path / "a.flac", calm(0), title="A"), False)).result().tags[0].title == "A"


def test_a_crash_costs_one_file_and_workers_have_low_priority(tmp_path, blocking):
    song = write(tmp_path / "a.flac", calm(0), title="A")
    with closing(WorkerPool(1)) as pool:
        pool.submit(ListJob(song, False)).result()
        pid = pool._workers[0]._process.pid
        assert os.getpriority(os.PRIO_PROCESS, pid) >= 15
        doomed = pool.submit(ListJob(blocking, False))
        with open(blocking, "wb"):  # returns once the worker has the file open
            os.kill(pid, signal.SIGSEGV)
            wait_until(doomed.done)
        assert "crashed" in doomed.result().reason
        assert pool.submit(ListJob(song, False)).result().tags[0].title == "A"
