"""Hash the name of a feature into the key of its weight.

A name is a letter for its sort and then its parts, with spaces between: `p fix crash`.
"""

from functools import lru_cache
from zlib import crc32


@lru_cache(maxsize=50_000, typed=True)
def key_of(*parts: object) -> int:
    return crc32(" ".join(map(str, parts)).encode("utf-8", "replace"))
