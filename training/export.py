"""Write a checkpoint into the package as int8 ONNX."""

import argparse
import tempfile
from pathlib import Path

import loop
import onnx
import onnxruntime
import torch
from backbone import FROZEN, WIDTH, Backbone, write_tokenizer
from note_network import STATE, NoteNetwork, Pointer
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from train_judge import JudgeNetwork

from quoth.models.note_taker.labels import LINKS
from quoth.models.note_taker.reading import OUTPUTS
from quoth.models.pieces import WEIGHTS

CHOICES = 3


class PointerStep(nn.Module):
    """One step's likeliest choices, each with its form and role, in a single call."""

    def __init__(self, pointer: Pointer) -> None:
        super().__init__()
        self.pointer = pointer

    def forward(self, states: Tensor, position: Tensor, used: Tensor, memory: Tensor) -> tuple[Tensor, ...]:
        scores, intent, memory = self.pointer(states, position, used, memory)
        probability, choice = scores[:, 0].softmax(-1).topk(CHOICES)
        form, role = self.pointer.form_and_role(states, intent.expand(-1, CHOICES, -1), choice)
        probability = probability * torch.where(choice < len(LINKS), 1.0, form.softmax(-1).amax(-1))
        return torch.stack([choice, form.argmax(-1), role.argmax(-1)], -1)[0], probability[0], memory


class Base(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(FROZEN, traits=1)

    def forward(self, ids: Tensor) -> Tensor:
        return self.backbone.base(ids)


def export_base() -> None:
    write_tokenizer(WEIGHTS / "tokenizer.json")
    _write("base", Base().eval(), {"ids": torch.ones(1, 20, dtype=torch.long)}, {"ids": 1}, ["base"])


def export_notes(checkpoint: Path) -> None:
    network = NoteNetwork()
    loop.load(network, checkpoint)
    ids = torch.ones(1, 20, dtype=torch.long)
    given = {"base": torch.zeros(1, 20, WIDTH), "traits": ids, "places": torch.arange(12)[None]}
    _write("reader", network.reader, given, {"base": 1, "traits": 1, "places": 1}, OUTPUTS)
    given = {
        "states": torch.zeros(1, 12, 2 * STATE),
        "position": torch.ones(1, 1, 5, dtype=torch.long),
        "used": torch.zeros(1, 1, 12),
        "memory": torch.zeros(1, 1, STATE),
    }
    step = PointerStep(network.pointer).eval()
    _write("pointer", step, given, {"states": 1, "used": 2}, ["chosen", "probability", "next_memory"])


class JudgeFirst(JudgeNetwork):
    def forward(self, base: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        scores, states = self.first_look(base, traits, None)
        return scores.softmax(-1), states


class JudgeRest(JudgeNetwork):
    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        verdicts, grades = self.closer_look(states, None)
        return verdicts.softmax(-1), grades.softmax(-1)


def export_judge(checkpoint: Path) -> None:
    first, rest = JudgeFirst(), JudgeRest()
    loop.load(first, checkpoint)
    loop.load(rest, checkpoint)
    given = {"base": torch.zeros(1, 20, WIDTH), "traits": torch.ones(1, 20, dtype=torch.long)}
    _write("judge_first", first, given, {"base": 1, "traits": 1}, ["chances", "states"])
    _write("judge_rest", rest, {"states": torch.zeros(1, 20, WIDTH)}, {"states": 1}, ["chances", "grades"])


def _write(name: str, module: nn.Module, given: dict[str, Tensor], varying: dict[str, int], outputs: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        traced, folded = f"{folder}/traced.onnx", f"{folder}/folded.onnx"
        axes = {name: {axis: f"{name}_length"} for name, axis in varying.items()}
        names = {"input_names": list(given), "output_names": outputs}
        torch.onnx.export(
            module, tuple(given.values()), traced, dynamo=False, dynamic_axes=axes, opset_version=17, **names
        )
        # Folding works out each layer's table of distances once, ahead of time.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = folded
        onnxruntime.InferenceSession(traced, options)
        graph = onnx.load(folded).graph
        matrices = {weight.name for weight in graph.initializer if len(weight.dims) == 2}
        nodes = [node.name for node in graph.node if node.op_type == "MatMul" and node.input[1] in matrices]
        # Seven bits, because eight overflow on processors without VNNI, and results would differ by machine.
        quantize_dynamic(
            folded,
            WEIGHTS / f"{name}.onnx",
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=nodes,
            per_channel=True,
            reduce_range=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["notes", "judge"])
    parser.add_argument("checkpoint", type=Path)
    arguments = parser.parse_args()
    export_base()
    {"notes": export_notes, "judge": export_judge}[arguments.model](arguments.checkpoint)
