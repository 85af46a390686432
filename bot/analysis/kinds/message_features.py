"""Turn a message into the model's features."""

import re
from functools import cache, lru_cache
from itertools import chain, combinations
from string import ascii_letters
from typing import NamedTuple
from zlib import crc32

from bot.analysis.kinds.feature_keys import key_of
from bot.analysis.kinds.prefixes import statement_start
from bot.analysis.kinds.synonyms import SYNONYM_GROUPS, UPKEEP_GROUPS

MAX_SUBJECT_WORDS = 24
MAX_BODY_WORDS = 32

_MAX_AREA_WORDS = 4
_MAX_BYTES_PER_CHARACTER = 1.3
_MAX_BODY_LENGTH = 8 * MAX_BODY_WORDS
_FILLER = re.compile(r".|[#\d].*|an|and|as|at|be|by|for|from|in|is|it|of|on|or|that|the|to|with")
_NOISE = re.compile(r"https?://\S+|\(#\d+\)")
# A literal first character is found much faster than the start of a line.
_TRAILER = re.compile(r"\n(?:\w++(?:-\w++)+: |\(cherry picked ).*")
_TICKET = re.compile(r"[a-z]+-\d+")
# The end of a sentence of at least three words, with another after it.
_SENTENCE = re.compile(r"(?:\S+ +){2,}?\S\S+(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)\. +(?=[A-Z])")
_WORD = re.compile(r"[a-z][a-z0-9']*|#?\d+")
# Lowers letters and blanks the rest, in a fraction of a pattern's time.
_ONLY_LETTERS = bytes(
    ord(chr(byte).lower()) if chr(byte) in ascii_letters + "'" else 32 for byte in range(256)
)
_FIX = re.compile(r"fix(?:e[ds]|ing)?\b( +(?:#|issue|bug))?")
_CODE = re.compile(r"[A-Z](?<=[a-z].)|_(?<=\w.)\w|\(\)|`")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|e|y|(?<!s)s)$")


def stem(word: str) -> str:
    """Return a crude stem, which is the same for "stop", "stops" and "stopped"."""
    if word[0] == "#" or word[0].isdigit():
        return "#0" if word[0] == "#" else "0"
    root = _ENDING.sub("", word)
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


SYNONYM_GROUP_OF = {
    stem(word): group for group, words in SYNONYM_GROUPS.items() for word in words.split()
}


class _Word(NamedTuple):
    stem: bytes
    group: str
    key: int
    # Hashing the next word's stem on from this gives the key of the pair.
    pair_start: int
    # Its keys as the first word, as the last, and in an area.
    first: int
    last: int
    area: int


_NO_WORDS = ((),) * len(_Word._fields)


class MessageFeatures:
    """The words of a message. The names of its features begin with a small letter.

    Only the first sentence of a subject counts as the subject, since the rest is often an aside:
    "Fix the parser. Tests pass now."
    """

    def __init__(self, subject: str, body: str) -> None:
        start = statement_start(subject)
        area, statement = subject[:start], _without_noise(subject[start:])
        if ". " in statement and (sentence := _SENTENCE.match(statement)):
            statement, body = sentence[0], f"{statement[sentence.end() :]}\n{body}"
        self.statement = statement
        self.words: list[str] = _WORD.findall(statement.lower())[:MAX_SUBJECT_WORDS]
        self.is_english = statement.isascii() or (
            # A letter of another script takes two bytes or more.
            len(statement.encode("utf-8", "replace")) < _MAX_BYTES_PER_CHARACTER * len(statement)
        )
        self.area_words, area_groups, area_keys = _read_area(area)
        self.body_keys, body_fix = _read_body(body) if body else (set(), 0)

        stems, groups, own, pair_starts, firsts, lasts, _ = (
            zip(*map(_word, self.words), strict=True) if self.words else _NO_WORDS
        )
        # The synonym groups of the subject's words, in order, and that of its first word.
        self.groups: tuple[str, ...] = tuple(dict.fromkeys(filter(None, area_groups + groups)))
        self.verb_group: str = groups[0] if groups else ""
        self.summary, group_keys = _read_groups(self.verb_group, self.groups)
        style_keys = _style_keys(
            min(len(stems), 12) // 2,
            _CODE.search(statement) is not None,
            subject[:1].isupper(),
            statement.rstrip().endswith("."),
            bool(stems) and self.words[0].endswith("ed"),
            "fix" in self.groups,
            body_fix,
            bool(self.body_keys),
        )
        pairs = map(crc32, stems[1:], pair_starts)
        self.subject_keys: set[int] = set(
            chain(group_keys, style_keys, area_keys, own, pairs, firsts[:1], lasts[-1:])
        )


def keys_of_word(word: str, is_first: bool) -> tuple[int, ...]:
    """Return the features that a word of the subject gives alone, to explain a verdict."""
    if _FILLER.fullmatch(word):
        return ()
    read = _word(word)
    keys = (read.key, key_of("t", read.group))
    return (*keys, read.first, key_of("o", read.group)) if is_first else keys


def _without_noise(text: str) -> str:
    return _NOISE.sub("", text) if "://" in text or "(#" in text else text


@lru_cache(maxsize=50_000)
def _word(word: str) -> _Word:
    root = stem(word)
    encoded = root.encode()
    return _Word(
        encoded,
        SYNONYM_GROUP_OF.get(root, ""),
        crc32(b"w " + encoded),
        crc32(b"p %s " % encoded),
        crc32(b"v " + encoded),
        crc32(b"z " + encoded),
        crc32(b"a " + encoded),
    )


@lru_cache(maxsize=10_000)
def _read_area(area: str) -> tuple[list[str], tuple[str, ...], tuple[int, ...]]:
    """Return the words of a subject's prefix, their synonym groups and their features."""
    words = _WORD.findall(_TICKET.sub("", area.lower()))[:_MAX_AREA_WORDS]
    read = list(map(_word, words))
    keys = tuple(key for word in read for key in (word.key, word.area))
    return words, tuple(word.group for word in read), keys


@lru_cache(maxsize=10_000)
def _read_groups(verb_group: str, groups: tuple[str, ...]) -> tuple[str, tuple[int, ...]]:
    """Return whether the groups speak of a fix, a fault and upkeep, and their features."""
    summary = f"{'fix' in groups:d} {'fault' in groups:d} {not UPKEEP_GROUPS.isdisjoint(groups):d}"
    return summary, (
        *[key_of("t", group) for group in groups],
        *[key_of("x", a, b) for a, b in combinations(groups[:4], 2)],
        key_of("f", summary),
        key_of("o", verb_group),
    )


@cache
def _style_keys(
    length: int,
    has_code: bool,
    is_sentence: bool,
    has_stop: bool,
    is_past: bool,
    says_fix: bool,
    body_fix: int,
    has_body: bool,
) -> tuple[int, ...]:
    return (
        key_of("n", length, has_code),
        # Authors of full sentences nearly always write "fix" for a fix, so its absence says more.
        key_of("s", is_sentence, says_fix),
        key_of("e", has_stop, is_past),
        key_of("g", says_fix, body_fix, has_body),
    )


def _read_body(body: str) -> tuple[set[int], int]:
    """Return the body's features, and how it says "fix".

    That is 1 for "fixes #12", which closes issues of any kind, 2 for any other "fix", or 0.
    """
    body = _without_noise(_TRAILER.sub("\n", f"\n{body}"))
    words = body[:_MAX_BODY_LENGTH].encode("ascii", "replace").translate(_ONLY_LETTERS).split()
    fix = _FIX.search(body.lower())
    keys = set(chain.from_iterable(map(_body_keys, words[:MAX_BODY_WORDS])))
    return keys, (1 if fix[1] else 2) if fix else 0


@lru_cache(maxsize=50_000)
def _body_keys(word: bytes) -> tuple[int, ...]:
    if _FILLER.fullmatch(word.decode()):
        return ()
    root = stem(word.decode())
    key = crc32(f"b {root}".encode())
    return (key, key_of("c", SYNONYM_GROUP_OF[root])) if root in SYNONYM_GROUP_OF else (key,)
