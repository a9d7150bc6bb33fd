"""Scans whose work is done in this process and without the model, for tests that scan hundreds of times."""

from playlistgen.app.scanning import scan
from playlistgen.files import worker, worker_pool


def use_quick_scans(monkeypatch):
    monkeypatch.setattr(worker_pool.WorkerPool, "_ask", lambda pool, job: worker.answer(job))
    monkeypatch.setattr(scan, "model_problem", lambda folder: "The model is left out.")
    monkeypatch.setattr(scan, "back_up_if_due", lambda store: None)
