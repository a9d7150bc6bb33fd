"""The one place that loads onnxruntime. The package's __init__.py has turned its telemetry off by then."""

from typing import Any


def open_session(model: bytes) -> Any:
    """An `onnxruntime.InferenceSession` on one thread, since its callers share out the cores themselves."""
    import onnxruntime

    # For its builds that report through Windows, and for a program that loaded it before importing playlistgen.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
