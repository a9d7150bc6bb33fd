"""The musicnn network as an ONNX graph, rearranged to compute the same with under half the work.

It takes `patches`, (1, frames, 96) log-mel values. It gives `embedding`, (1, 200), and `logits`, (1, 50). In between,
tensors are (frames, channels).
"""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_EPSILON = 1e-3  # of TensorFlow's batch normalisation
_FRAMES, _BANDS = 187, 96
_OPSET, _IR_VERSION = 13, 7
_CHANNELS_AT_ONCE = 17  # which keeps the largest tensors within the processor's cache


def _layer(kind: str, number: int) -> str:
    return f"{kind}_{number}" if number else kind


def _shape(*sizes: int) -> np.ndarray:
    return np.array(sizes, np.int64)


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = weights
        self.nodes = []
        self.constants = []

    def constant(self, value: np.ndarray) -> str:
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self.constants.append(numpy_helper.from_array(value, f"constant {len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str | np.ndarray, output: str = "", **attributes: object) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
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

    def normalise(self, tensor: str, number: int, output: str = "") -> str:
        scale, shift = self.affine(number)
        return self.node("Add", self.node("Mul", tensor, scale), shift, output=output)

    def parameters(self, kind: str, number: int) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{_layer(kind, number)}/kernel"], self._weights[f"{_layer(kind, number)}/bias"]

    def windows(self, tensor: str, frames: int, window_first: bool = False) -> str:
        """(frames, window, values): what lies around each frame. TensorFlow puts the odd one of the padding last."""
        padded = self.node("Pad", tensor, _shape((frames - 1) // 2, 0, frames // 2, 0))
        places = np.arange(_FRAMES)[:, None] + np.arange(frames)
        return self.node("Gather", padded, places.T if window_first else places)

    def across_bands(self, tensor: str, kernel: np.ndarray) -> str:
        """The maximum over bands of a convolution with a (frames, bands, channels) kernel that spans many bands.

        Along the bands it is a product of Fourier transforms, which takes a third of the multiplications.
        """
        node = self.node
        frames, bands, channels = kernel.shape
        bins = _BANDS // 2 + 1
        forward = np.fft.rfft(np.eye(_BANDS))
        spectra = node("MatMul", tensor, np.stack([forward.real, forward.imag], axis=2).reshape(_BANDS, -1))
        around = node("Reshape", self.windows(spectra, frames, window_first=True), _shape(frames * _FRAMES, -1))
        around = node("Reshape", node("Transpose", around), _shape(bins, 2 * frames, _FRAMES))
        filters = np.fft.rfft(kernel, _BANDS, axis=1).conj().transpose(1, 2, 0)
        real = np.concatenate([filters.real, -filters.imag], axis=2)
        imaginary = np.concatenate([filters.imag, filters.real], axis=2)
        units = np.stack([np.eye(bins), 1j * np.eye(bins)], axis=1).reshape(-1, bins)
        backward = self.constant(np.fft.irfft(units, _BANDS)[:, : _BANDS - bands + 1])
        maxima = []
        for first in range(0, channels, _CHANNELS_AT_ONCE):
            some = slice(first, first + _CHANNELS_AT_ONCE)
            products = node("MatMul", np.concatenate([real[:, some], imaginary[:, some]], axis=1), around)
            convolved = node("Gemm", node("Reshape", products, _shape(2 * bins, -1)), backward, transA=1)
            maxima.append(node("ReduceMax", convolved, axes=[1], keepdims=0))
        return node("Transpose", node("Reshape", node("Concat", *maxima, axis=0), _shape(channels, _FRAMES)))

    def within_bands(self, tensor: str, kernel: np.ndarray) -> str:
        """The same for a kernel that spans one band."""
        node = self.node
        around = node("Flatten", self.windows(tensor, len(kernel), window_first=True))
        convolved = node("Reshape", node("MatMul", kernel[:, 0].T, around), _shape(-1, _FRAMES, _BANDS))
        return node("Transpose", node("ReduceMax", convolved, axes=[2], keepdims=0))

    def front_end(self, tensor: str, number: int) -> str:
        """Convolution, ReLU, normalisation, and the maximum over bands.

        The maximum is taken first, which is the same and spares three passes over the largest tensors. A channel
        whose normalisation has a negative scale needs the minimum, so its filter is negated around the maximum.
        """
        kernel, bias = self.parameters("conv2d", number)
        signs = np.where(self.affine(number + 1)[0] < 0, -1.0, 1.0)
        pool = self.across_bands if kernel.shape[1] > 1 else self.within_bands
        pooled = self.node("Add", self.node("Mul", pool(tensor, kernel[:, :, 0] * signs), signs), bias)
        return self.normalise(self.node("Relu", pooled), number + 1)

    def middle(self, tensor: str, number: int) -> str:
        """The checkpoint's kernels span the channels as if they were bands."""
        kernel, bias = self.parameters("conv2d", number)
        around = self.node("Flatten", self.windows(tensor, len(kernel)))
        convolved = self.node("Gemm", around, kernel.reshape(-1, len(bias)), bias)
        return self.normalise(self.node("Relu", convolved), number + 1)


def build_graph(weights: Mapping[str, np.ndarray]) -> onnx.ModelProto:
    graph = _Graph(weights)
    node = graph.node
    patch = graph.normalise(node("Reshape", "patches", _shape(_FRAMES, _BANDS)), 0)
    front = node("Concat", *(graph.front_end(patch, number) for number in range(5)), axis=1)
    first = graph.middle(front, 5)
    second = node("Add", graph.middle(first, 6), first)
    third = node("Add", graph.middle(second, 7), second)
    features = node("Concat", front, first, second, third, axis=1)
    # Each channel's maximum over time, and beside it its mean.
    pooled = node("Concat", node("ReduceMax", features, axes=[0]), node("ReduceMean", features, axes=[0]), axis=0)
    flat = graph.normalise(node("Reshape", node("Transpose", pooled), _shape(1, -1)), 9)
    hidden = node("Relu", node("Gemm", flat, *graph.parameters("dense", 0)))
    embedding = graph.normalise(hidden, 10, output="embedding")
    node("Gemm", embedding, *graph.parameters("dense", 1), output="logits")

    def tensor(name: str, *shape: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, *shape])

    inputs = [tensor("patches", _FRAMES, _BANDS)]
    outputs = [tensor("embedding", 200), tensor("logits", 50)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "MSD_musicnn", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    onnx.checker.check_model(model, full_check=True)
    return model


def tag_layer(weights: Mapping[str, np.ndarray]) -> np.ndarray:
    """(201, 50): the last layer's weights, and below them what they give for the mean embedding of the training music.

    So `embedding @ layer[:-1] - layer[-1]` says by how much each tag's logit exceeds its usual one.
    """
    kernel = weights["dense_1/kernel"]
    return np.vstack([kernel, weights["batch_normalization_10/beta"] @ kernel]).astype(np.float32)
