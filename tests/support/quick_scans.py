"""Scans whose work is done in this process and without the model, for tests that scan hundreds of times."""

import json

from playlistgen.app.scanning import scan
from playlistgen.files import worker, worker_pool


def use_quick_scans(monkeypatch):
    def ask(_, request, time_limit):
        return json.loads(json.dumps(worker._answer(*request)))

    monkeypatch.setattr(worker_pool._Worker, "ask", ask)
    monkeypatch.setattr(scan, "model_problem", lambda folder: "The model is left out.")
    monkeypatch.setattr(scan, "back_up_if_due", lambda store: None)
