"""The musicnn network as an ONNX graph.

It takes `patches`, (patches, frames, 96) log-mel values. It gives `embedding`, (patches, 200), and `logits`,
(patches, 50). In between, tensors are (patches, channels, frames, bands), while TensorFlow kept channels last.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_EPSILON = 1e-3  # of TensorFlow's batch normalisation
_BANDS = 96
_OPSET, _IR_VERSION = 13, 7


def _layer(kind: str, number: int) -> str:
    return f"{kind}_{number}" if number else kind


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = weights
        self.nodes = []
        self.constants = []

    def node(self, operator: str, *inputs: str | np.ndarray, output: str = "", **attributes: object) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"constant {len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        output = output or f"{operator} {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def affine(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """The scale and shift of each channel that a batch normalisation comes down to."""
        layer = _layer("batch_normalization", number)
        gamma, beta, mean, variance = (
            self._weights[f"{layer}/{part}"] for part in ("gamma", "beta", "moving_mean", "moving_variance")
        )
        scale = gamma / np.sqrt(variance + np.float32(_EPSILON))
        return scale, beta - mean * scale

    def normalise(self, tensor: str, number: int, shape: tuple[int, ...] = (-1, 1, 1), output: str = "") -> str:
        scale, shift = self.affine(number)
        return self.node("Add", self.node("Mul", tensor, scale.reshape(shape)), shift.reshape(shape), output=output)

    def parameters(self, kind: str, number: int) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{_layer(kind, number)}/kernel"], self._weights[f"{_layer(kind, number)}/bias"]

    def convolve(self, tensor: str, kernel: np.ndarray, bias: np.ndarray) -> str:
        """As many frames come out as go in. TensorFlow puts the odd one of the padding at the end."""
        frames = kernel.shape[2]
        return self.node("Conv", tensor, kernel, bias, pads=[(frames - 1) // 2, 0, frames // 2, 0])

    def front_end(self, tensor: str, number: int) -> str:
        """Convolution, ReLU, normalisation, and the maximum over bands.

        The maximum is taken first, which is the same and spares two passes over the largest tensors. A channel
        whose normalisation has a negative scale needs the minimum, so its filter is negated around the maximum.
        """
        kernel, bias = self.parameters("conv2d", number)
        signs = np.where(self.affine(number + 1)[0] < 0, -1, 1).astype(np.float32)
        convolved = self.convolve(tensor, (kernel * signs).transpose(3, 2, 0, 1), bias * signs)
        pooled = self.node("MaxPool", convolved, kernel_shape=[1, _BANDS - kernel.shape[1] + 1])
        return self.normalise(self.node("Relu", self.node("Mul", pooled, signs.reshape(-1, 1, 1))), number + 1)

    def middle(self, tensor: str, number: int) -> str:
        """The checkpoint's kernels span the channels as if they were bands."""
        kernel, bias = self.parameters("conv2d", number)
        return self.normalise(self.node("Relu", self.convolve(tensor, kernel.transpose(3, 1, 0, 2), bias)), number + 1)


def build_graph(weights: Mapping[str, np.ndarray]) -> onnx.ModelProto:
    graph = _Graph(weights)
    node = graph.node
    patches = graph.normalise(node("Unsqueeze", "patches", np.array([1], np.int64)), 0)
    front = node("Concat", *(graph.front_end(patches, number) for number in range(5)), axis=1)
    first = graph.middle(front, 5)
    second = node("Add", graph.middle(first, 6), first)
    third = node("Add", graph.middle(second, 7), second)
    features = node("Concat", front, first, second, third, axis=1)
    # Each channel's maximum over time, and beside it its mean.
    pooled = node("Concat", node("ReduceMax", features, axes=[2]), node("ReduceMean", features, axes=[2]), axis=3)
    flat = graph.normalise(node("Flatten", pooled), 9, (-1,))
    hidden = node("Relu", node("Gemm", flat, *graph.parameters("dense", 0)))
    embedding = graph.normalise(hidden, 10, (-1,), output="embedding")
    node("Gemm", embedding, *graph.parameters("dense", 1), output="logits")

    def tensor(name: str, *shape: int | str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["patches", *shape])

    inputs = [tensor("patches", "frames", _BANDS)]
    outputs = [tensor("embedding", 200), tensor("logits", 50)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "MSD_musicnn", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    onnx.checker.check_model(model, full_check=True)
    return model
