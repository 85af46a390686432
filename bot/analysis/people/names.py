"""Reduce the spellings of a name to forms that can be compared."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from bot.analysis.people.common_names import common_words, is_placeholder_name

Words = tuple[str, ...]

_WORD = re.compile(r"[a-z0-9]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# Chinese and Korean names have no space after the family name, which is one character.
# It is slow to compile and seldom needed.
_UNSPACED = r"(?<!\w)([\u3400-\u9fff\uac00-\ud7a3])([\u3400-\u9fff\uac00-\ud7a3]{1,2})(?!\w)"
# A remark in brackets, a Windows domain, or the rest of an address that was given as a name.
_NON_NAME_TEXT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|^[^\\]*\\|(?<=\S)@\S+")
_TITLES = frozenset({"dr", "mr", "mrs", "ms", "prof", "phd"})
_GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv"})


def fold(text: str) -> str:
    """Return the text in lower-case ASCII, whatever its script."""
    if text.isascii():
        return text.lower()
    from anyascii import anyascii

    text = unicodedata.normalize("NFKC", text)
    if max(text) >= "\u3400":
        text = re.sub(_UNSPACED, r"\1 \2", text)
    return anyascii(text).lower()


def words(text: str) -> Words:
    return tuple(_WORD.findall(fold(text).replace("'", "")))


def without_separators(handle: str) -> str:
    return handle if handle.isalnum() else handle.replace(".", "").replace("-", "").replace("_", "")


def spell_out_umlauts(name: str) -> str:
    """Return the name in lower case with umlauts spelled out: Müller gives mueller."""
    return unicodedata.normalize("NFC", name).lower().translate(_UMLAUTS)


def name_words(name: str) -> Words:
    """Return the words that name a person, given name first. Empty for a placeholder."""
    if name.isascii() and name.replace(" ", "").isalnum():
        found = tuple(name.lower().split())
    else:
        last, _, first = (_NON_NAME_TEXT.sub(" ", name).strip() or name).partition(",")
        found = words(f"{first} {last}")
    if len(found) > 2:
        # A mailing list rewrites a sender as "Jide Okafor via dev".
        if "via" in found[1:-1]:
            found = found[: found.index("via", 1)]
        found = tuple(word for word in found if word not in _TITLES)
    return () if is_placeholder_name(found) else found


def is_full_name(name: str, words: Words) -> bool:
    """Return whether a name has two words that are more than an initial or a number.

    A login such as `ana-dev` is not a full name.
    """
    count = 0
    for word in words:
        count += len(word) > 1 and word.isalpha()
    return count > 1 and (" " in name or "," in name or " " in fold(name))


def is_latin(name: str) -> bool:
    return name.isascii() or all(
        character < "\u0370" or "\u1e00" <= character <= "\u1eff" or not character.isalpha()
        for character in name
    )


def could_be_same_name(first: Words, second: Words) -> bool:
    """Return whether one name may abbreviate the other: J. Okafor, jokafor, Jide A. Okafor."""
    if first == second or "".join(first) == "".join(second):
        return True
    if not first or not second:
        return False
    if _GENERATIONS.intersection(first) != _GENERATIONS.intersection(second):
        return False
    short, long = sorted((first, second), key=lambda name: (len(name), name))
    if len(short) == 1 and _is_handle_of(short[0], long):
        return True
    unmatched = list(long)
    for word in sorted(short, key=len, reverse=True):
        match = word if word in unmatched else next((w for w in unmatched if _alike(word, w)), "")
        if not match:
            return False
        unmatched.remove(match)
    return True


def are_related(first: Words, second: Words) -> bool:
    """Return whether two names share a word or are spelled alike.

    This is looser than `could_be_same_name`: it allows a nickname or a new family name.
    """
    if any(len(word) > 1 and word in second for word in first) or could_be_same_name(first, second):
        return True
    from rapidfuzz import fuzz

    # Two transliterations of one name.
    return fuzz.ratio(" ".join(sorted(first)), " ".join(sorted(second))) >= 70


@lru_cache(maxsize=16_384)
def sort_key(name: str) -> str:
    """Return a key for alphabetical order that ignores case, accents, script and punctuation."""
    return " ".join(words(name)) or name


def _is_handle_of(handle: str, name: Sequence[str]) -> bool:
    given, family = name[0], name[-1]
    return len(name) > 1 and handle.rstrip("0123456789") in {
        given + family,
        family + given,
        given[0] + family,
        given + family[0],
    }


def _alike(first: str, second: str) -> bool:
    if first.startswith(second) or second.startswith(first):
        return True
    if min(len(first), len(second)) < 5 or {first, second} <= common_words():
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(first, second, score_cutoff=1) <= 1
