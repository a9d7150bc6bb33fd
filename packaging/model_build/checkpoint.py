"""Reading a TensorFlow checkpoint without TensorFlow.

Its index is a LevelDB table from each tensor's name to a protocol buffer, which gives the tensor's shape and its
place among the raw floats of the data file.
"""

from collections.abc import Iterator
from io import BytesIO

import numpy as np

_FOOTER_BYTES = 48
_VARINT, _LENGTH_FIRST, _FIXED_32 = 0, 2, 5  # protocol buffers' wire types
_TYPE, _SHAPE, _OFFSET = 1, 2, 4  # fields of BundleEntryProto
_FLOAT_32 = 1


def _varint(stream: BytesIO) -> int:
    value = shift = 0
    while True:
        (byte,) = stream.read(1)
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value


def _fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    stream = BytesIO(message)
    while stream.tell() < len(message):
        number, wire_type = divmod(_varint(stream), 8)
        if wire_type == _VARINT:
            yield number, _varint(stream)
        else:
            yield number, stream.read(_varint(stream) if wire_type == _LENGTH_FIRST else {_FIXED_32: 4}[wire_type])


def _block(table: bytes, handle: BytesIO) -> Iterator[tuple[bytes, bytes]]:
    """The keys and values of the block whose offset and size come next in `handle`."""
    offset = _varint(handle)
    block = table[offset : offset + _varint(handle)]
    restart_points = int.from_bytes(block[-4:], "little")
    end = len(block) - 4 * (restart_points + 1)
    stream = BytesIO(block)
    key = b""
    while stream.tell() < end:
        shared, own, value_length = (_varint(stream) for _ in range(3))
        key = key[:shared] + stream.read(own)
        yield key, stream.read(value_length)


def read_checkpoint(index: bytes, data: bytes) -> dict[str, np.ndarray]:
    """Its float tensors, by name."""
    footer = BytesIO(index[-_FOOTER_BYTES:])
    list(_block(index, footer))  # the meta index comes first, and is empty
    tensors = {}
    for _, handle in _block(index, footer):
        for name, value in _block(index, BytesIO(handle)):
            entry = dict(_fields(value))
            if name and entry[_TYPE] == _FLOAT_32:  # the entry without a name is the header
                shape = [dict(_fields(dimension))[1] for _, dimension in _fields(entry[_SHAPE])]
                values = np.frombuffer(data, "<f4", int(np.prod(shape)), entry.get(_OFFSET, 0))
                tensors[name.decode()] = values.reshape(shape)
    return tensors
