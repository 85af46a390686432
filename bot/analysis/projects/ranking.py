"""Order projects, and the items within one, by what mattered. Lines only break ties."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from bot.analysis.projects.naming import have_a_subject, subject_stems
from bot.analysis.projects.records import Candidate, Group
from bot.analysis.projects.routine import chore_of, routine_of
from bot.analysis.projects.titles import chore_of_scope, read_title
from bot.analysis.projects.word_lists import FILLER

_EFFORT = {"feature": 1.0, "bug": 0.8, "upkeep": 0.75}
# For an item in the documentation, the tests or the build.
_CHORE_EFFORT = 0.45
_INTEREST = {"feature": 1.0, "bug": 0.7, "upkeep": 0.5}
# A project that rests on similarity counts for less, and less again below this cohesion.
_SIMILARITY_WEIGHT, _CERTAIN_COHESION = 0.6, 0.3
_NO_SUBJECT_WEIGHT = 0.6
_MIN_FEATURE_SHARE, _NO_FEATURE_WEIGHT = 0.15, 0.8
_SLIGHT = re.compile(
    r"\b(?:typos?|wip|oops|nits?|fixup|merged?|attempt|review|minor|spelling|whitespace|revert\w*"
    r"|flak\w+|deflake|comments?|unused|todos?|tweaks?|rename[ds]?|lint\w*|tests?|docstrings?)\b"
)
_NEW = re.compile(
    r"(?:add(?:ed|s)?|implement(?:ed|s)?|introduce[ds]?|support|new|initial|start|create|rewrite) "
)
_GRAVE = re.compile(r"security|vulnerab|cve-|deadlock|data (?:loss|race)|crash|panic|corrupt|leak")
_RAMBLING_LENGTH = 120
_MAX_COUNTED_LINES = 1500
_MAX_COUNTED_COMMITS = 8
# Only this many of a project's items are read to choose its key items and its name.
_MAX_READ = 150
# Below this an item is cited only for lack of a better one.
MIN_NOTABLE = 0.4
_MIN_KEY_INTEREST = 0.2
# A name of three words or more. One of two, such as "VideoPlayer", is often that of a product.
_IDENTIFIER = re.compile(r"\b[A-Za-z][A-Z]*+[a-z\d]*+(?:[A-Z]++[a-z\d]++){2,}+[A-Z]*+\b")
_MIN_ITEMS_WITH_DETAILS, _MAX_DETAIL_LINES, _DETAIL_WEIGHT = 6, 20, 0.6


def project_order(group: Group) -> tuple[int, float, int, str]:
    """Return a sort key: what people marked, then new capability and sustained effort."""
    effort = sum(map(_effort, group.items))
    if group.grouped_by == "similarity":
        effort *= _SIMILARITY_WEIGHT * math.sqrt(min(group.cohesion / _CERTAIN_COHESION, 1))
        if not have_a_subject([item.title for item in group.items]):
            effort *= _NO_SUBJECT_WEIGHT
        features = sum(item.kind == "feature" for item in group.items)
        if features < _MIN_FEATURE_SHARE * len(group.items):
            effort *= _NO_FEATURE_WEIGHT
    is_marked = bool(group.outcome) or any(item.highlight for item in group.items)
    return -is_marked, -round(effort, 3), -group.items[-1].written_at, group.items[0].title


def _effort(item: Candidate) -> float:
    # Unlike `is_chore`, this holds for any kind: a feature of the docs is none of the product.
    is_beside_product = chore_of_scope(item.area) or item.area.startswith(("example", "sample"))
    weight = _CHORE_EFFORT if is_beside_product else _EFFORT[item.kind]
    return weight * math.pow(min(item.commits, _MAX_COUNTED_COMMITS), 0.75)


def interest_of(item: Candidate) -> float:
    """Return how much the item deserves a mention, from about 0 to 2."""
    statement = read_title(item.title).statement.lower()
    interest = _INTEREST[item.kind] * math.log10(3 + min(item.lines, _MAX_COUNTED_LINES)) / 2
    interest *= 1 + (min(item.commits, _MAX_COUNTED_COMMITS) - 1) / 15
    says_little = FILLER.issuperset(statement.split()[1:]) and statement.isascii()
    if says_little or len(statement) > _RAMBLING_LENGTH or _SLIGHT.search(statement):
        interest *= 0.3
    elif _NEW.match(statement) or _GRAVE.search(statement):
        interest *= 1.3
    elif statement.startswith(("fix #", "also ", "don't ", "better ")):
        # These lean on something that the reader has not seen.
        interest *= 0.6
    if "!:" in item.title:
        interest *= 1.3
    if routine_of(item.title):
        return interest * 0.1
    return interest * 0.6 if chore_of(item.title, item.kind, item.area) else interest


def readable_part(items: Sequence[Candidate]) -> Sequence[Candidate]:
    """Return the items whose titles are read: all of them, or an even sample and the highlights."""
    step = len(items) // _MAX_READ + 1
    return [item for n, item in enumerate(items) if n % step == 0 or item.highlight]


def key_items(items: Sequence[Candidate], most: int) -> list[Candidate]:
    """Return up to `most` items that best show what a project was, the best first.

    Highlights lead, then work that is interesting, typical of the project and early in it. No title
    repeats, and an item counts for less the more words it shares with one already chosen.
    """
    read = readable_part(items)
    titled = {item.title: item for item in reversed(read)}
    items = [item for item in read if titled[item.title] is item or item.highlight]
    stems = [subject_stems(item.title) for item in items]
    counts = Counter(each for held in stems for each in held)
    typicality = [
        sum((counts[each] - 1) ** 1.5 for each in held) / math.sqrt(len(held) + 2) for held in stems
    ]
    interests = list(map(interest_of, items))
    top = max(typicality) or 1
    # Of a few items, any may be the point of the project.
    details = _details(items) if len(items) >= _MIN_ITEMS_WITH_DETAILS else set()
    scores = {
        # The earliest items tend to state the goal, and later ones its details.
        n: interests[n] ** 0.7
        * (0.5 + typicality[n] / top)
        * (1 + 0.5 * 0.7**n)
        * (1.2 - 0.2 * n / len(items))
        * (_DETAIL_WEIGHT if item.id in details else 1)
        + 10 * item.highlight
        for n, item in enumerate(items)
    }
    chosen: list[Candidate] = []
    while scores and len(chosen) < most:
        best = max(scores, key=scores.__getitem__)
        del scores[best]
        chosen.append(items[best])
        for n in list(scores):
            overlap = len(stems[n] & stems[best]) / (len(stems[n] | stems[best]) or 1)
            is_slight = interests[n] < _MIN_KEY_INTEREST and not items[n].highlight
            if is_slight or items[n].title == items[best].title:
                del scores[n]
            elif not items[n].highlight:
                scores[n] *= 1 - 0.7 * overlap
    return chosen


def _details(items: Sequence[Candidate]) -> set[int]:
    """Return the ids of the tiny items, and of those about an identifier that no other names.

    The words of one identifier, as in `IsRelayPeer`, make a title look more typical than it is.
    """
    names = [set(_IDENTIFIER.findall(read_title(item.title).statement)) for item in items]
    counts = Counter(name for held in names for name in held)
    return {
        item.id
        for item, held in zip(items, names, strict=True)
        if item.lines <= _MAX_DETAIL_LINES or (held and all(counts[name] == 1 for name in held))
    }
