"""Cut titles, commit bodies and paths into the stems by which items are compared."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from bot.analysis.patterns import word_set

# A word, a part of a camelCase name, or two neighbouring characters of a script without spaces.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]+\d*|[à-ɏͰ-ۿ]{3,}|[぀-鿿가-힣]{2,}")
_IGNORED = word_set(
    """a add added adds all also an and are as at be but by can chore do does don feat fix fixed
    fixes for from has have if in into is it its make more new no not now of on only or out refactor
    remove should so some than that the then there this to up update updates use was we when which
    will with would"""
)
_ENDINGS = ("ing", "ed", "es", "s", "e")
_FIRST_UNSPACED = "぀"


def stems_in(text: str) -> tuple[str, ...]:
    """Return the distinct stems of the text's words, in order."""
    return tuple(dict.fromkeys(chain.from_iterable(map(_stems, _WORD.findall(text)))))


def path_terms(paths: Sequence[str]) -> tuple[str, ...]:
    """Return the distinct stems in the names of these files and their folders."""
    return tuple(dict.fromkeys(chain.from_iterable(map(_path_stems, paths))))


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    """Return a key that is the same for `Relays`, `relayed` and `relay`."""
    word = word.lower()
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


@lru_cache(maxsize=65_536)
def _stems(word: str) -> tuple[str, ...]:
    if word >= _FIRST_UNSPACED:
        return tuple(word[start : start + 2] for start in range(len(word) - 1))
    return () if len(word) < 2 or word.lower() in _IGNORED else (stem(word),)


@lru_cache(maxsize=16_384)
def _path_stems(path: str) -> tuple[str, ...]:
    return stems_in(path.rpartition(".")[0] or path)
