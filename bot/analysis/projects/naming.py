"""Find what a project's titles have in common, and the phrase that names it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from bot.analysis.patterns import word_set
from bot.analysis.projects.series import number_value
from bot.analysis.projects.terms import stem, stems_in
from bot.analysis.projects.titles import read_title
from bot.analysis.projects.verbs import is_action, verb_of
from bot.analysis.projects.word_lists import FILLER, FOREIGN, FUNCTION_WORDS, PRAISE

_TOKEN = re.compile(r"`[^`]+`|-{0,2}\w+(?:[./-]\w+)*(?:\(\))?|\S")
_WORD_START = re.compile(r"..|\d")
_NOT_FIRST = re.compile(r"v\d.*|todo|readme")
# Of a phrase, in words.
_LENGTHS = range(1, 5)
# Among n titles, one of a phrase's words stands in this many times the root of n.
_MIN_WORD_FACTOR = 1.15
# A name of one word says less, and so needs more.
_MIN_NAME_SHARE, _MIN_NAME_TITLES = 0.55, 4
_LENGTH_WEIGHTS = (0.3, 1, 1.15, 1.2)
_GENERIC_STEMS = frozenset(map(stem, FILLER))
# Nouns that name nothing alone, but end a phrase well: "OAuth support".
_WEAK_ENDINGS = word_set(
    """support handling command commands messages types keys tests docs documentation examples
    errors options events functions methods files modules features"""
)
_VERBS_FOLLOW = word_set("and to , don t not when by")

Key = tuple[str, ...]


@lru_cache(maxsize=32_768)
def subject_stems(title: str) -> frozenset[str]:
    """Return the stems of what a title is about, without its verb and generic words."""
    read = read_title(title)
    first, _, rest = read.statement.partition(" ")
    statement = rest if verb_of(first.lower()) else read.statement
    return frozenset(stems_in(statement)) - _GENERIC_STEMS


def have_a_subject(titles: Sequence[str]) -> bool:
    """Return whether enough of the titles share a word or a prefix for a reader to see it."""
    counts = Counter(each for title in titles for each in subject_stems(title))
    counts.update(f"{scope}:" for title in titles if (scope := read_title(title).scope))
    return max(counts.values(), default=0) >= _MIN_WORD_FACTOR * math.sqrt(len(titles))


def word_pairs(title: str) -> list[str]:
    """Return the title's noun phrases of two words, as stems."""
    return [" ".join(key) for key in _phrases(read_title(title).statement, range(2, 3))]


def telling_phrase(
    titles: Sequence[str], not_names: Collection[str], repos: Sequence[str] = ()
) -> str:
    """Return the noun phrase that best stands for these titles, or an empty string.

    `not_names`, in lower case, name nothing alone: folders and names in use. The words of the
    `repos` are in many titles, and say nothing.
    """
    titles = list(dict.fromkeys(titles))
    ignored = set(stems_in(" ".join(repos)))
    with_stem = Counter(each for title in titles for each in subject_stems(title) - ignored)
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    for title in titles:
        for key, spelling in _phrases(read_title(title).statement).items():
            spellings[key][spelling] += 1
    # "Shard 2" does not stand for titles that are also about shard 1 and shard 3.
    numbered = {
        key: counts.total()
        for key, counts in spellings.items()
        if number_value(next(iter(counts)).split()[-1]) is not None
    }
    series = Counter[Key]()
    for key, count in numbered.items():
        series[key[:-1]] += count
    best, best_score = "", 0.0
    for key, counts in spellings.items():
        if counts.total() < 2 or (key in numbered and 2 * numbered[key] <= series[key[:-1]]):
            continue
        spelling, share = counts.most_common(1)[0][0], counts.total() / len(titles)
        word_shares = [with_stem[each] / len(titles) for each in stems_in(spelling)] or [0]
        is_common = max(word_shares) >= _MIN_WORD_FACTOR / math.sqrt(len(titles))
        # Two titles among a few share a phrase by chance, unless the others echo it.
        is_echoed = counts.total() > 2 or max(word_shares) * len(titles) >= min(len(titles), 5)
        is_whole = len(key) > 1 or (share >= _MIN_NAME_SHARE and counts.total() >= _MIN_NAME_TITLES)
        words = spelling.lower().split()
        is_taken = " ".join(words) in not_names or all(w in not_names or w in FILLER for w in words)
        score = share * max(word_shares) * _LENGTH_WEIGHTS[len(key) - 1]
        if is_common and is_echoed and is_whole and not is_taken and score > best_score:
            best, best_score = spelling, score
    return best


@lru_cache(maxsize=4096)
def _phrases(statement: str, lengths: range = _LENGTHS) -> dict[Key, str]:
    """Return the noun phrases of an English title and their parts, by their stems."""
    if not statement.isascii() or FOREIGN.intersection(statement.lower().split()):
        return {}
    found: dict[Key, str] = {}
    for run in _noun_runs(statement):
        for start in range(len(run)):
            for stop in range(start + lengths.start, min(start + lengths.stop, len(run) + 1)):
                # "Plan 9" and "Python 3.12" are not cut before their numbers.
                is_cut = stop < len(run) and run[stop][0].isdigit()
                if not is_cut and _is_phrase(words := run[start:stop]):
                    found.setdefault(tuple(map(stem, words)), " ".join(words))
    return found


def _noun_runs(statement: str) -> Iterator[list[str]]:
    """Yield the runs of words between the verbs, function words and punctuation."""
    run: list[str] = []
    is_verb_expected = True
    for position, token in enumerate(_TOKEN.findall(statement)):
        word = token.strip("`")
        lower = word.lower()
        is_verb = token == word and (verb_of(lower) if is_verb_expected else is_action(word))
        is_verb_expected = lower in _VERBS_FOLLOW
        if is_verb or lower in FUNCTION_WORDS or lower in PRAISE or not _WORD_START.match(word):
            yield run
            run = []
        else:
            # A capital at the start of a title is no part of the word.
            run.append(lower if position == 0 and word.istitle() else word)
    yield run


def _is_phrase(words: Sequence[str]) -> bool:
    first, last = words[0].lower(), words[-1].lower()
    if first in FILLER or first[0].isdigit() or _NOT_FIRST.fullmatch(first):
        return False
    if len(words) == 1:
        return not words[0].islower() and words[0].replace("-", "").isalnum()
    if last.isalpha() and number_value(last) is not None:
        return False
    return last in _WEAK_ENDINGS or not (last in FILLER or last.endswith(("ed", "ly", "able")))
