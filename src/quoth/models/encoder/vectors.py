"""Unit vectors, and the byte-per-dimension form in which messages keep them."""

import numpy as np

from quoth.records.extraction import Vector


def unit(rows: Vector) -> Vector:
    scaled: Vector = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-9))
    return scaled


def pack(rows: Vector) -> bytes:
    """Each row is scaled to fill int8. Only its direction matters, so the scale is not kept."""
    if not rows.size:
        return b""
    peak = np.maximum(np.abs(rows).max(axis=-1, keepdims=True), 1e-9)
    return bytes(np.rint(rows / peak * 127).astype(np.int8).tobytes())


def unpack(blob: bytes, count: int) -> Vector:
    return unit(np.frombuffer(blob, dtype=np.int8).reshape(count, -1).astype(np.float32))
