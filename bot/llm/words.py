"""Compare the words of two English texts, whatever their endings."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from bot.analysis.projects.verbs import verb_of
from bot.analysis.projects.word_lists import FUNCTION_WORDS
from bot.llm.word_classes import NUMBERS

WORD = re.compile(r"[^\W\d_]+")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?<=...)(?:ation|ing|able|ment|ion|ed|er|or|ly|e)$")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*(?:%|x\b)?")


def stem(word: str) -> str:
    word = word.lower()
    word = verb.base if (verb := verb_of(word)) else re.sub("ies$", "y", word)
    return re.sub(r"(?<=..)(.)\1$", r"\1", _ENDING.sub("", re.sub(r"(?<=..[^s])s$", "", word)))


_FUNCTION_STEMS = frozenset(map(stem, FUNCTION_WORDS))


def stems(text: str) -> set[str]:
    """Return the stems of its words, and of the parts of words in camel case."""
    words = WORD.findall(text)
    parts = (part for word in words if word.isascii() for part in _WORD_PART.findall(word))
    return set(map(stem, (*words, *parts)))


@cache
def stems_of_class(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(stem, words))


def has_any_form(text: str, words: frozenset[str]) -> bool:
    """Return whether the text has one of the words. Chinese is written without spaces."""
    has_english = not stems(text).isdisjoint(stems_of_class(words))
    return has_english or any(word in text for word in words if not word.isascii())


def stems_of_exact(text: str, words: frozenset[str]) -> set[str]:
    """Return the stems of those words that stand in the text as they are, or with -s or -ly."""
    found = WORD.findall(text.lower())
    return {stem(w) for w in found if words & {w, w.removesuffix("s"), w.removesuffix("ly")}}


def is_among(wanted: str, known: Iterable[str]) -> bool:
    """Return whether a stem is there, or a longer or shorter form: "cert" for "certificate"."""
    return any(
        wanted == each
        or (len(wanted) >= 4 and wanted in each)
        or (len(each) >= 3 and wanted.startswith(each) and each not in _FUNCTION_STEMS)
        or (len(wanted) >= 6 and wanted[:6] == each[:6])
        for each in known
    )


def spelled_out(text: str, source: str) -> set[str]:
    """Return the stems of the text's phrases for which the source has an acronym, such as CD."""
    found, acronyms = WORD.findall(text.lower()), set(WORD.findall(source.lower())) - FUNCTION_WORDS
    phrases = (found[n : n + size] for size in (2, 3) for n in range(len(found) - size + 1))
    known = (each for each in phrases if "".join(word[0] for word in each) in acronyms)
    return {stem(word) for each in known if FUNCTION_WORDS.isdisjoint(each) for word in each}


def has_name(text: str, name: str) -> bool:
    wanted = re.escape(name.removesuffix("s") if len(name) > 3 else name)
    # "JSON" and "RPC" are both in `jsonrpc2`.
    pattern = rf"(?<![a-z]){wanted}" + (rf"|{wanted}(?![a-z])" if len(name) > 2 else "")
    # Python is in `py3`.
    pattern += rf"|\b{re.escape(name[:2])}\d\b"
    return bool(re.search(pattern, text, re.IGNORECASE)) or stem(name) in stems(text)


def numbers(text: str) -> set[str]:
    """Return its numbers in digits, also those written as English words or Chinese numerals."""
    spelled = {NUMBERS.get(word, "1") for word in WORD.findall(text.lower())}
    spelled |= {f"{unicodedata.numeric(each, 1):g}" for each in text if each.isalpha()}
    # "One" is more often a pronoun than a count.
    return {each.replace(",", "") for each in _NUMBER.findall(text)} | (spelled - {"1"})
