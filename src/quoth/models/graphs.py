"""Running ONNX graphs.

Texts run one at a time, on several threads. A quantized graph scales its activations over the whole batch, so batching
would let a text's neighbours change its result, and with it what is stored. For sentences, it is no slower.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from quoth.models.pieces import WEIGHTS

THREADS = min(os.cpu_count() or 1, 4)

_Given = TypeVar("_Given")
_Result = TypeVar("_Result")

_shipped: dict[str, Any] = {}
_loading = threading.Lock()


def load_graph(path: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    slower = ["SkipLayerNormFusion"]  # on the CPU, the fused kernel costs a tenth more than its parts
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def shipped_graph(name: str) -> Any:
    with _loading:
        if name not in _shipped:
            _shipped[name] = load_graph(WEIGHTS / f"{name}.onnx")
        return _shipped[name]


def run_on_base(name: str, ids: list[int], outputs: list[str] | None = None, **others: list[int]) -> list[Any]:
    """Both models stand on one base: the pieces' vectors and the lowest layers."""
    (base,) = shipped_graph("base").run(None, {"ids": np.array([ids], np.int64)})
    given = {key: np.array([numbers], np.int64) for key, numbers in others.items()}
    return list(shipped_graph(name).run(outputs, {"base": base, **given}))


def on_threads(run: Callable[[_Given], _Result], items: Sequence[_Given]) -> list[_Result]:
    """Each thread takes the next item that is left. A future for every item would cost a fifth more."""
    if len(items) < 2:
        return [run(item) for item in items]
    results: dict[int, _Result] = {}
    left = iter(list(enumerate(items)))

    def drain() -> None:
        try:
            for place, item in left:
                results[place] = run(item)
        finally:
            list(left)  # a failure or an interrupt stops the other threads too

    with ThreadPoolExecutor(THREADS) as pool:
        others = [pool.submit(drain) for _ in range(THREADS - 1)]
        drain()
        for other in others:
            other.result()
    return [results[place] for place in range(len(items))]
