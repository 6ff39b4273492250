"""Finding an ONNX model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import os
from pathlib import Path

from quoth.errors import EncoderError

TOKENIZER = "tokenizer.json"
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


def _in_folder(folder: Path) -> tuple[Path, Path] | None:
    graph = next((folder / name for name in GRAPHS if (folder / name).is_file()), None)
    return (folder / TOKENIZER, graph) if graph and (folder / TOKENIZER).is_file() else None


def _cached(repo: str) -> tuple[Path, Path] | None:
    # The cache's documented layout is read directly, because importing the hub client slows every cold start.
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "huggingface"
    hub = Path(os.environ.get("HF_HUB_CACHE") or Path(home) / "hub").expanduser()
    folder = hub / f"models--{repo.replace('/', '--')}"
    try:
        return _in_folder(folder / "snapshots" / (folder / "refs" / "main").read_text().strip())
    except OSError:
        return None


def _download(repo: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        tokenizer = Path(hf_hub_download(repo, TOKENIZER))
        for name in GRAPHS:
            try:
                return tokenizer, Path(hf_hub_download(repo, name))
            except RemoteEntryNotFoundError:
                continue
    except Exception as error:  # noqa: BLE001  (the client passes on its transport's errors, of no common base)
        raise EncoderError(f"cannot download the encoder {repo} ({type(error).__name__}): {ADVICE}") from None
    raise EncoderError(f"the model {repo} has no ONNX graph: {ADVICE}")
