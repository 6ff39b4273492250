"""Finding an ONNX model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import json
import os
from pathlib import Path

from quoth.errors import EncoderError
from quoth.settings import DEFAULT_ENCODER

# The ranker was fitted to these very weights, and stores hold their vectors.
REVISIONS = {DEFAULT_ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9"}
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
ADVICE = f"set QUOTH_ENCODER to a folder that holds {TOKENIZER} and {GRAPHS[0]}"


def model_files(name: str) -> tuple[Path, Path]:
    """The tokenizer and the graph. The network is touched only if they are nowhere on disk."""
    folder = Path(name).expanduser()
    if folder.is_dir() or folder.is_absolute() or name.startswith("."):
        if found := _in_folder(folder):
            return found
        raise EncoderError(f"no encoder in {folder}: {ADVICE}")
    return _cached(name) or _download(name)


def pooling_in(folder: Path) -> str:
    """As sentence-transformers records it, in its older or its newer layout."""
    config = json.loads((folder / POOLING).read_bytes()) if (folder / POOLING).is_file() else {}
    return "cls" if config.get("pooling_mode_cls_token") or config.get("pooling_mode") == "cls" else "mean"


def _in_folder(folder: Path) -> tuple[Path, Path] | None:
    graph = next((folder / name for name in GRAPHS if (folder / name).is_file()), None)
    return (folder / TOKENIZER, graph) if graph and (folder / TOKENIZER).is_file() else None


def _cached(repo: str) -> tuple[Path, Path] | None:
    # The cache's documented layout is read directly, because importing the hub client slows every cold start.
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "huggingface"
    hub = Path(os.environ.get("HF_HUB_CACHE") or Path(home) / "hub").expanduser()
    folder = hub / f"models--{repo.replace('/', '--')}"
    try:
        revision = REVISIONS.get(repo) or (folder / "refs" / "main").read_text().strip()
        return _in_folder(folder / "snapshots" / revision)
    except OSError:
        return None


def _download(repo: str) -> tuple[Path, Path]:
    try:
        tokenizer = _fetch(repo, TOKENIZER)
        if repo not in REVISIONS:
            _fetch(repo, POOLING)  # before the graph, whose presence marks the download as whole
        graph = next((found for name in GRAPHS if (found := _fetch(repo, name))), None)
    except Exception as error:  # noqa: BLE001  (the client passes on its transport's errors, of no common base)
        raise EncoderError(f"cannot download the encoder {repo} ({type(error).__name__}): {ADVICE}") from None
    if tokenizer is None or graph is None:
        raise EncoderError(f"the model {repo} has no {'ONNX graph' if tokenizer else TOKENIZER}: {ADVICE}")
    return tokenizer, graph


def _fetch(repo: str, name: str) -> Path | None:
    """None if the model has no such file."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    try:
        return Path(hf_hub_download(repo, name, revision=REVISIONS.get(repo)))
    except LocalEntryNotFoundError:  # the hub is out of reach
        raise
    except EntryNotFoundError:
        return None
