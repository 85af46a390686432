"""Learn a small correction to the shipped weights from a team's tags and explicit signals."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from math import log, sqrt
from typing import NamedTuple
from zlib import crc32

from bot.analysis.kinds.features import Features
from bot.analysis.kinds.model import Model, common_features
from bot.analysis.kinds.multi_commit import squashed
from bot.analysis.kinds.prefixes import strip_signal
from bot.analysis.kinds.records import Example
from bot.analysis.kinds.weights import Weights, pack, probabilities, unpack
from bot.core.errors import ContribotError
from bot.core.records import KINDS

MAX_TAGS = 2000
MAX_SIGNALS = 1000

_HEADER = b"kinds-1\n"
_PASSES = 4
# Learning rates. The weights of features common to all teams are well trained, so they move less.
_RATE = 0.15
_COMMON_RATE = 0.02
_DAMPING = 1.0
_SIGNAL_WEIGHT = 0.5
# Trust in a tagger falls from 1 to 0 as either of two measures crosses its range.
# The mean log loss of the shipped model on their tags:
_LOG_LOSS_RANGE = (1.15, 1.6)
# How much more often they choose some kind than the shipped model expects for the same items:
_BIAS_RANGE = (0.25, 0.4)
# Everyone starts as if with this many tags that the model expected.
_PRIOR_TAGS = 2
# How often a distrusted person must give a feature one kind, uncontradicted, for it to count.
_MIN_REPEATS = 3
# And in what fraction of their tags, since among many tags some words repeat by chance.
_MIN_REPEATED_FRACTION = 0.15
_TARGETS = (1 + 0j, 1j, 0j)


class _TrainingRow(NamedTuple):
    features: dict[int, float]
    # The features of the subject that are not common to all teams.
    team_words: set[int]
    # The shipped model's score.
    score: complex
    kind: int
    tagger: str | None
    weight: float = 1.0


def adapt(examples: Iterable[Example]) -> bytes:
    """Return the learned weights, which `Classifier` takes as `adaptation`.

    The order of the examples makes no difference.
    """
    by_tagger: dict[str | None, list[Example]] = defaultdict(list)
    for example in examples:
        by_tagger[example.tagger].append(example)
    model = Model({})
    signals = _training_rows(model, [by_tagger.pop(None, [])], MAX_SIGNALS)
    tags = _training_rows(model, [by_tagger[name] for name in sorted(by_tagger, key=str)], MAX_TAGS)
    # Tags come last, so that they override the signals.
    return _HEADER + pack(_fit(_without_base_rate(signals) + _weighted_by_trust(tags, signals)))


def read_adaptation(data: bytes) -> Weights:
    try:
        weights, end = unpack(data, len(_HEADER))
    except struct.error:
        weights, end = {}, -1
    if end != len(data) or not data.startswith(_HEADER):
        raise ContribotError(
            "What the classifier learned from this team is damaged or from another version. "
            "Run `contribot learn` to learn it again; no tag is lost."
        )
    return weights


def _training_rows(
    model: Model, groups: Sequence[Sequence[Example]], limit: int
) -> list[_TrainingRow]:
    """Return up to `limit` rows, taken from the groups in turn.

    Their order depends only on their content.
    """
    shuffled = [sorted(group, key=_shuffle_key) for group in groups]
    in_turn = (example for example in chain(*zip_longest(*shuffled)) if example is not None)
    rows = []
    for example in islice(in_turn, limit):
        change = squashed(example.title, example.commits)
        # The items that need the model have no prefix to learn from.
        message = f"{strip_signal(change.subject)}\n{change.body}"
        features = Features(change._replace(message=message))
        kind = KINDS.index(example.kind)
        team_words = set(features.message.subject_keys) - common_features()
        rows.append(
            _TrainingRow(features.hashed(), team_words, model.score(features), kind, example.tagger)
        )
    return rows


def _shuffle_key(example: Example) -> tuple[int, str, str, list[tuple[str, tuple[object, ...]]]]:
    commits = [(commit.message, tuple[object, ...](commit.files)) for commit in example.commits]
    first = commits[0][0][:100] if commits else ""
    return (
        crc32((example.title[:100] + first).encode(errors="replace")),
        example.title,
        example.kind,
        commits,
    )


def _error(score: complex, kind: int) -> complex:
    feature, bug, _ = probabilities(score)
    return _TARGETS[kind] - complex(feature, bug)


def _without_base_rate(signals: Sequence[_TrainingRow]) -> list[_TrainingRow]:
    """Shift the scores to the signals' own mix of kinds, so that the mix is not learned.

    A team that labels only its bugs does not write only bugs.
    """
    shift = 0j
    for _ in range(30 if signals else 0):
        errors = sum(_error(row.score + shift, row.kind) for row in signals)
        shift += 4 * errors / len(signals)
    return [row._replace(score=row.score + shift, weight=_SIGNAL_WEIGHT) for row in signals]


def _weighted_by_trust(
    tags: Sequence[_TrainingRow], signals: Sequence[_TrainingRow]
) -> list[_TrainingRow]:
    """Return the tags with their features scaled by the trust in each tagger.

    Someone who keeps contradicting the shipped model is either wrong or has a convention.
    A convention is consistent, so such a person teaches only what nobody contradicts, and
    nothing but the team's own words until a second person agrees.
    """
    by_tagger: dict[str | None, list[_TrainingRow]] = defaultdict(list)
    for tag in tags:
        by_tagger[tag.tagger].append(tag)
    trust = {tagger: _trust(theirs) for tagger, theirs in by_tagger.items()}
    consistent = (
        _consistent_features([*tags, *signals]) if min(trust.values(), default=1) < 1 else set()
    )

    rows = []
    for tag in tags:
        tagger_trust = trust[tag.tagger]
        features = {
            key: value if key in consistent else value * tagger_trust
            for key, value in tag.features.items()
            if tagger_trust or key in consistent
        }
        rows.append(tag._replace(features=features))
    return rows


def _trust(tags: Sequence[_TrainingRow]) -> float:
    count = len(tags) + _PRIOR_TAGS
    log_loss = sum(-log(max(0.01, probabilities(tag.score)[tag.kind])) for tag in tags) / count
    excess = sum(_error(tag.score, tag.kind) for tag in tags) / count
    bias = max(excess.real, excess.imag, -excess.real - excess.imag)
    measures = ((log_loss, _LOG_LOSS_RANGE), (bias, _BIAS_RANGE))
    return max(0.0, min(1.0, *((high - x) / (high - low) for x, (low, high) in measures)))


def _consistent_features(rows: Sequence[_TrainingRow]) -> set[int]:
    totals = Counter(row.tagger for row in rows)
    having: dict[int, list[_TrainingRow]] = defaultdict(list)
    for row in rows:
        for key in row.features:
            having[key].append(row)
    keys = set()
    for key, found in having.items():
        first = found[0]
        if len(found) < _MIN_REPEATS or any(row.kind != first.kind for row in found):
            continue
        is_confirmed = any(row.tagger != first.tagger for row in found)
        is_frequent = (
            key in first.team_words and len(found) >= _MIN_REPEATED_FRACTION * totals[first.tagger]
        )
        if is_confirmed or is_frequent:
            keys.add(key)
    return keys


def _fit(rows: Sequence[_TrainingRow]) -> Weights:
    """Return the corrections that a few passes of AdaGrad make to the shipped weights.

    Stopping early is the regulariser.
    """
    weights: Weights = dict.fromkeys(chain(*(row.features for row in rows)), 0j)
    steps = dict.fromkeys(weights, _DAMPING)
    rates = {key: _COMMON_RATE if key in common_features() else _RATE for key in weights}
    for _ in range(_PASSES):
        for features, _team_words, score, kind, _tagger, weight in rows:
            score += sum([weights[key] * value for key, value in features.items()])
            error = _error(score, kind) * weight
            # Scores are relative to upkeep, so what upkeep gains the other two lose.
            step = error + (error.real + error.imag) * (1 + 1j)
            size = abs(error) ** 2
            for key, value in features.items():
                steps[key] += size
                weights[key] += step * (rates[key] * value / sqrt(steps[key]))
    return {key: weight for key, weight in weights.items() if abs(weight) >= 0.005}
