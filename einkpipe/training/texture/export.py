"""From trained networks to a model file of ONNX graphs, which runs without torch."""

import hashlib
import io
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import onnx
import onnxruntime
import torch
from torch import Tensor, nn

from einkpipe.files import StrPath
from einkpipe.methods.texture.model import FORMAT_VERSION, KIND
from einkpipe.modelfile import write_model
from einkpipe.training.texture.colour import planes_of_inputs, saturation_of, to_ycc
from einkpipe.training.texture.encoder import Encoder
from einkpipe.training.texture.objective import Autoencoder

_HATCH_HALO = 32


class _FromPicture(nn.Module):
    """An exit, behind the inputs that `render` can make most cheaply."""

    def __init__(self, encoder: Encoder, exit_at: int | nn.Module) -> None:
        super().__init__()
        self.encoder, self.exit_at = encoder, exit_at

    def forward(self, tone: Tensor, colour: Tensor, strength: Tensor) -> Tensor:
        tone = tone[None, None]
        saturation = (
            saturation_of(to_ycc(colour.permute(2, 0, 1)[None].float() * (1 / 255))) * strength
        )
        features = self.encoder.pre_encode(tone, saturation)
        if isinstance(self.exit_at, int):
            return self.encoder.descend(features, tone, self.exit_at).to(torch.uint8)
        maps: Tensor = self.exit_at(
            self.encoder.cell_features(features), planes_of_inputs(tone, saturation)
        )
        return maps


def export(network: Autoencoder, hatch: nn.Module, name: str, path: StrPath) -> None:
    encoder, decoder = network.encoder.cpu(), network.decoder.cpu()
    picture = {
        "tone": torch.rand(64, 96),
        "colour": torch.zeros(32, 48, 3, dtype=torch.uint8),
        "strength": torch.ones(1),
    }
    frame = {"frame": torch.rand(1, 1, 64, 96), "depth": torch.tensor([1])}
    exits: dict[str, int | nn.Module] = {f"encoder-{depth}": depth for depth in network.depths}
    members = {
        f"{graph}.onnx": _folded(_graph(_FromPicture(encoder, exit_at), picture))
        for graph, exit_at in (exits | {"hatch": hatch.cpu()}).items()
    }
    members["decoder.onnx"] = _graph(decoder, frame)
    # Frames name their model by its decoder, which is what `restore` needs of it.
    facts = {
        "id": f"{name}@{hashlib.sha256(members['decoder.onnx']).hexdigest()[:12]}",
        "depths": network.depths,
        "halos": {
            "encoder": encoder.halo,
            "hatch": [max(_HATCH_HALO, reach) for reach in encoder.halo],
            "decoder": [decoder.halo] * 2,
        },
        "recipe": network.recipe.model_dump(),
    }
    write_model(path, KIND, FORMAT_VERSION, facts, members)


def _folded(graph: bytes) -> bytes:
    """With its constants worked out now, and not at each start. The result suits any processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(path := Path(folder, "graph.onnx"))
        onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        folded = onnx.load(path)
    del folded.opset_import[1:]  # unused extensions, which an older runtime might not know
    return bytes(folded.SerializeToString())


def _graph(module: nn.Module, example: Mapping[str, Tensor]) -> bytes:
    sized = {"tone": [0, 1], "colour": [0, 1], "frame": [2, 3]}
    axes = {name: {axis: f"{name}{axis}" for axis in sized.get(name, [])} for name in example}
    graph = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, and far quicker
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=["result"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    return graph.getvalue()
