"""A virtual environment for each system, and one local copy of the encoder for them all."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download

CHECKOUT = Path(__file__).parents[2]
ENCODER = "Xenova/all-MiniLM-L6-v2"
GRAPH = "onnx/model_quantized.onnx"
ENCODER_FILES = (
    GRAPH,
    "config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)
RUNTIME = ["onnxruntime==1.32.0", "tokenizers==0.23.3"]  # MemPalace's Chroma fails on tokenizers 1
PINS = {
    "mem0": ["mem0ai==2.2.1", "fastembed==0.10.0", "qdrant-client==1.21.0", "spacy==3.8.21", *RUNTIME],
    "MemPalace": ["mempalace==3.11.0", "chromadb==1.5.9", *RUNTIME],
}
SYSTEMS = ["Quoth", *PINS]
SPACY_WHEEL = (
    "https://github.com/explosion/spacy-models/releases/download/en_core_web_sm-3.8.0/"
    "en_core_web_sm-3.8.0-py3-none-any.whl"
)


@dataclass
class Environment:
    system: str
    work: Path

    def __post_init__(self) -> None:
        self.folder = self.work / self.system.lower()
        self.python = self.folder / "bin" / "python"

    def prepare(self) -> None:
        """A peer's environment is reused while its pins stand. Quoth's is always made anew from this checkout."""
        wanted, installed = PINS.get(self.system, [str(CHECKOUT)]), self.folder / "installed.txt"
        if self.system in PINS and installed.exists() and installed.read_text().splitlines() == wanted:
            return
        uv("venv", "--clear", "--python", sys.executable, self.folder)
        uv("pip", "install", "--python", self.python, "--refresh-package", "quoth", *wanted)
        if self.system == "mem0":
            self._add_spacy_model()
        installed.write_text("\n".join(wanted))

    def _add_spacy_model(self) -> None:
        """It is not on PyPI, so it comes from conda-forge where there is micromamba, or else from its makers."""
        if not shutil.which("micromamba"):
            uv("pip", "install", "--python", self.python, SPACY_WHEEL)
            return
        with tempfile.TemporaryDirectory() as folder:
            create = ["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge", "-p", f"{folder}/model"]
            subprocess.run([*create, "spacy-model-en_core_web_sm=3.8.0"], check=True, stdout=sys.stderr)
            details = next(Path(folder).rglob("en_core_web_sm-*.dist-info"))
            for part in (details, details.with_name("en_core_web_sm")):
                shutil.copytree(part, self._packages() / part.name)

    def _packages(self) -> Path:
        return next(self.folder.glob("lib/*/site-packages"))

    def megabytes(self) -> float:
        """Without bytecode, which depends on what has been run, and without the encoder, which all three need."""
        return sum(p.stat().st_size for p in self._packages().rglob("*") if p.is_file() and p.suffix != ".pyc") / 1e6


def uv(*arguments: str | Path) -> None:
    program = shutil.which("uv") or shutil.which("uv", path=Path(sys.executable).parent)
    if not program:
        raise SystemExit("the environments are made with uv: pip install uv")
    subprocess.run([program, "--quiet", *arguments], check=True)


def offline_variables(home: Path) -> dict[str, str]:
    """The variables of a process with an empty home of its own, where each system finds the encoder in its place."""
    hub, chroma = home / ".cache/huggingface/hub", home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    model = hub / f"models--{ENCODER.replace('/', '--')}"
    files = {name: Path(hf_hub_download(ENCODER, name)) for name in ENCODER_FILES}
    revision = files["config.json"].parent.name
    for folder in (chroma, model / "refs", model / "snapshots" / revision / "onnx"):
        folder.mkdir(parents=True)
    (model / "refs" / "main").write_text(revision)
    for name, path in files.items():
        shutil.copyfile(path, model / "snapshots" / revision / name)
        shutil.copyfile(path, chroma / ("model.onnx" if name == GRAPH else name))
    return {
        "HOME": str(home),
        "PATH": os.defpath,
        "FASTEMBED_CACHE_PATH": str(hub),
        "HF_HUB_OFFLINE": "1",
        "MEM0_TELEMETRY": "False",
        "ANONYMIZED_TELEMETRY": "False",  # Chroma's
    }
