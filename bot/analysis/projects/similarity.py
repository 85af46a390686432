"""Cluster work items by the likeness of their words, files and time.

Each item is a TF-IDF vector. Similarity is the cosine, damped by the time between the two items.
The weights were chosen with benchmarks/projects.py; see docs/measurements.md#projects.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.analysis.projects.linkage import Matrix, average_linkage
from bot.analysis.projects.naming import subject_stems, word_pairs
from bot.analysis.projects.records import ItemText
from bot.analysis.projects.terms import path_terms, stems_in
from bot.analysis.projects.titles import read_title

Positions = NDArray[np.int64]

_BODY_WEIGHT = _PATH_WORD_WEIGHT = 0.8
# A field with more terms than this weighs less for each.
_USUAL_TERMS = 6
# The subjects of titles are weighed as if there were this many more items without them.
_IMAGINED_ITEMS = 30
_DAY = 86_400
# Similarity falls with this many days between two items, but never below this share of itself.
_FADING_DAYS, _MIN_SHARE = 30, 0.15
# Items within a few days of each other that have anything in common gain up to this much.
_NEARBY_DAYS, _NEARBY_GAIN = 8, 0.03
_OTHER_AUTHOR_SHARE = 0.4
# The mean similarity at which two clusters still join, among the usual number of items. Among
# fewer, rare words say less, and it is higher.
_MIN_SIMILARITY, _USUAL_ITEMS = 0.03, 100
# Of a cluster of n items, this many times the root of n share a subject, and hold this share of
# all the items that have it.
_MIN_SUBJECT_FACTOR, _MIN_OWN_SHARE = 1.0, 0.35
# If not, its threshold is raised by this factor, until its items are alike beyond doubt.
_STRICTER, _MAX_THRESHOLD = 1.4, 0.15
# Joining a project that a ticket or a person defined takes this many times as much.
_FIXED_FACTOR = 5
_TRAILER = re.compile(r"^(?:\w+(?:-\w+)+:|\w+:? *(?:\S*(?:#|https?://)\S+)?$).*", re.MULTILINE)


class Cluster(NamedTuple):
    # Positions among the items that were compared.
    members: tuple[int, ...]
    # The mean similarity of two members.
    cohesion: float
    # The position of the fixed group that it extends, if any.
    extends: int | None


class _Subjects:
    """What each item is about: the words of its title, its prefix and its files."""

    def __init__(self, texts: Sequence[ItemText]) -> None:
        self._of_item = [
            {*subject_stems(text.title), read_title(text.title).scope, *text.paths} - {""}
            for text in texts
        ]
        self._counts = Counter(chain.from_iterable(self._of_item))

    def is_shared_by(self, members: Positions) -> bool:
        """Return whether enough of these items have a subject that is mostly theirs."""
        counts = Counter(chain.from_iterable(self._of_item[n] for n in members))
        needed = max(_MIN_SUBJECT_FACTOR * len(members) ** 0.5, 2)
        return any(
            count >= needed and count >= _MIN_OWN_SHARE * self._counts[subject]
            for subject, count in counts.items()
        )


@lru_cache(maxsize=48)
def find_clusters(
    texts: tuple[ItemText, ...], fixed: tuple[tuple[int, ...], ...]
) -> tuple[Cluster, ...]:
    """Return the clusters of the items that are in no `fixed` group.

    The result is cached, since each page of a profile in Slack asks for it again.
    """
    similarity = _similarities(texts)
    threshold = _MIN_SIMILARITY * max(_USUAL_ITEMS / len(texts), 1) ** 0.3
    loose = np.delete(np.arange(len(texts)), [n for group in fixed for n in group])
    to_fixed = np.zeros((len(texts), len(fixed) + 1), np.float32)
    # The last column wins where no fixed group is close enough.
    to_fixed[:, -1] = _FIXED_FACTOR * threshold
    for column, group in enumerate(fixed):
        if group:
            to_fixed[:, column] = similarity[list(group)].mean(axis=0)
    clusters = []
    for members in _clusters_with_a_subject(_Subjects(texts), similarity, loose, threshold):
        pairs = max(len(members) * (len(members) - 1), 1)
        cohesion = float(similarity[np.ix_(members, members)].sum()) / pairs
        nearest = int(to_fixed[members].mean(axis=0).argmax())
        extends = nearest if nearest < len(fixed) else None
        clusters.append(Cluster(tuple(members.tolist()), cohesion, extends))
    return tuple(clusters)


def _clusters_with_a_subject(
    subjects: _Subjects, similarity: Matrix, among: Positions, threshold: float
) -> Iterator[Positions]:
    """Yield the clusters. One that is about nothing in particular is split again, more strictly."""
    for positions in average_linkage(similarity[np.ix_(among, among)], threshold):
        members = among[sorted(positions)]
        if len(members) < 2 or threshold > _MAX_THRESHOLD or subjects.is_shared_by(members):
            yield members
        else:
            yield from _clusters_with_a_subject(
                subjects, similarity, members, threshold * _STRICTER
            )


def _similarities(texts: Sequence[ItemText]) -> Matrix:
    vectors = _vectors(texts)
    cosines = vectors @ vectors.T
    start = texts[0].written_at
    days = np.array([(text.written_at - start) / _DAY for text in texts], np.float32)
    apart = np.abs(days[:, None] - days)
    similarity: Matrix = cosines * (_MIN_SHARE + (1 - _MIN_SHARE) * np.exp(-apart / _FADING_DAYS))
    similarity += np.minimum(2 * cosines, _NEARBY_GAIN) * np.exp(-apart / _NEARBY_DAYS)
    authors = np.array([text.author for text in texts])
    similarity[authors[:, None] != authors] *= _OTHER_AUTHOR_SHARE
    np.fill_diagonal(similarity, 0)
    return similarity


def _vectors(texts: Sequence[ItemText]) -> Matrix:
    """Return a unit vector for each item, without the columns of terms that only one item has."""
    terms: list[str] = []
    sizes: list[int] = []
    weights: list[float] = []
    pairs = [word_pairs(text.title) for text in texts]
    for text, own_pairs in zip(texts, pairs, strict=True):
        fields = (
            ((*stems_in(text.title), *own_pairs), 1.0),
            (stems_in(_TRAILER.sub("", text.body)), _BODY_WEIGHT),
            (text.paths, 1.0),
            (path_terms(text.paths), _PATH_WORD_WEIGHT),
        )
        for position, (field, weight) in enumerate(fields):
            terms += field
            sizes.append(len(field))
            is_long = position > 0 and len(field) > _USUAL_TERMS
            weights.append(weight * (_USUAL_TERMS / len(field)) ** 0.25 if is_long else weight)
    numbers = {term: number for number, term in enumerate(dict.fromkeys(terms))}
    width = max(len(numbers), 1)
    rows = np.repeat(np.arange(len(sizes)) // 4, sizes)
    term_numbers = np.fromiter(map(numbers.__getitem__, terms), np.int64, len(terms))
    cells, cell_of_term = np.unique(rows * width + term_numbers, return_inverse=True)
    rows, columns = np.divmod(cells, width)
    items_with_term = np.bincount(columns, minlength=width)
    summed = np.bincount(cell_of_term, np.repeat(weights, sizes), len(cells))
    # What most of a few titles are about is their project, and must not pass for a common word.
    subjects = frozenset().union(*(subject_stems(text.title) for text in texts), *pairs)
    is_subject = np.fromiter(map(subjects.__contains__, numbers or [""]), bool, width)
    all_items = len(texts) + np.where(is_subject, _IMAGINED_ITEMS, 2)
    weighted = summed * np.log(all_items / (items_with_term + 0.5))[columns]
    values = weighted / np.sqrt(np.bincount(rows, weighted**2))[rows]

    is_shared = items_with_term > 1
    kept = is_shared[columns]
    vectors = np.zeros((len(texts), int(is_shared.sum())), np.float32)
    vectors[rows[kept], (np.cumsum(is_shared) - 1)[columns[kept]]] = values[kept]
    return vectors
