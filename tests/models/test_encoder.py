"""The real encoder: its files, its pooling, and its threads."""

import json
import subprocess
import sys

import numpy as np
import pytest

from quoth.models.encoder import encoder_for, onnx_encoder
from quoth.models.encoder.files import POOLING, REVISIONS, model_files
from quoth.settings import DEFAULT_ENCODER, Settings

TEXTS = [f"Crate {n} holds {'very ' * (n * 7 % 11)}old {thing}." for n, thing in enumerate(["maps", "nets", "jam"] * 9)]


def test_a_texts_vector_does_not_depend_on_what_it_is_encoded_with():
    encoder = onnx_encoder()
    alone = np.concatenate([encoder.encode([text]) for text in TEXTS])
    assert len(np.unique(alone, axis=0)) == len(TEXTS)
    assert np.array_equal(encoder.encode(TEXTS), alone)
    assert np.array_equal(encoder.encode(TEXTS[::-1]), alone[::-1])


@pytest.mark.parametrize("length", [1, 40, 400])
def test_a_failure_on_any_thread_reaches_the_caller(length):
    with pytest.raises(TypeError):
        onnx_encoder().encode([*TEXTS, b"x" * length])


def link_default_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        (folder / file.name).symlink_to(file)


def test_the_default_is_read_at_its_pinned_revision_when_main_has_moved(tmp_path, monkeypatch):
    repo = tmp_path / f"models--{DEFAULT_ENCODER.replace('/', '--')}"
    for revision in ("newer", REVISIONS[DEFAULT_ENCODER]):
        link_default_files(repo / "snapshots" / revision, model_files(DEFAULT_ENCODER))
    (repo / "refs").mkdir()
    (repo / "refs" / "main").write_text("newer")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert {file.parent.name for file in model_files(DEFAULT_ENCODER)} == {REVISIONS[DEFAULT_ENCODER]}


def test_a_model_is_pooled_as_its_folder_says_unless_the_setting_differs(tmp_path):
    def vector(**settings):
        return encoder_for(Settings(**settings)).encode(TEXTS[:1])

    link_default_files(tmp_path, model_files(DEFAULT_ENCODER))
    (tmp_path / POOLING).parent.mkdir()
    (tmp_path / POOLING).write_text(json.dumps({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}))
    assert not np.allclose(vector(encoder=str(tmp_path)), vector(), atol=0.01)
    assert np.array_equal(vector(encoder=str(tmp_path)), vector(encoder_pooling="cls"))
    assert np.array_equal(vector(encoder=str(tmp_path), encoder_pooling="mean"), vector())


def test_telemetry_is_off_before_onnxruntime_loads():
    script = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def check(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        os._exit(0 if os.environ.get("ORT_DISABLE_TELEMETRY") == "1" else 1)
sys.addaudithook(check)
from quoth.models.encoder import onnx_encoder
onnx_encoder().load()
sys.exit("onnxruntime was never imported")
"""
    subprocess.run([sys.executable, "-c", script], check=True)
