"""Store the weights of hashed features as plain arrays.

A weight is a complex number: its real part is the log-odds of feature against upkeep, and its
imaginary part those of bug against upkeep. One `sum` then scores all three kinds, at C speed.
"""

import struct
from collections.abc import Mapping
from itertools import repeat
from math import exp
from operator import truediv

Weights = dict[int, complex]

# Sixteen bits hold -32 to 32 in steps of a thousandth.
_STEPS_PER_UNIT = 1000
_MAX_STEPS = 32_767


def pack(weights: Mapping[int, complex]) -> bytes:
    """Return the count, keys, real parts and imaginary parts as little-endian bytes."""
    keys = sorted(weights)
    parts = [weights[key].real for key in keys] + [weights[key].imag for key in keys]
    steps = [max(-_MAX_STEPS, min(_MAX_STEPS, round(part * _STEPS_PER_UNIT))) for part in parts]
    return struct.pack(f"<I{len(keys)}I{len(steps)}h", len(keys), *keys, *steps)


def unpack(data: bytes, start: int = 0) -> tuple[Weights, int]:
    """Return the weights at `start`, and where they end. Raises `struct.error` if cut short."""
    (count,) = struct.unpack_from("<I", data, start)
    keys = struct.unpack_from(f"<{count}I", data, start + 4)
    steps = struct.unpack_from(f"<{2 * count}h", data, start + 4 + 4 * count)
    values = map(truediv, map(complex, steps[:count], steps[count:]), repeat(_STEPS_PER_UNIT))
    return dict(zip(keys, values, strict=True)), start + 4 + 8 * count


def probabilities(score: complex) -> tuple[float, float, float]:
    """Return the probabilities of feature, bug and upkeep."""
    top = max(score.real, score.imag, 0.0)
    feature, bug, upkeep = exp(score.real - top), exp(score.imag - top), exp(-top)
    total = feature + bug + upkeep
    return feature / total, bug / total, upkeep / total
