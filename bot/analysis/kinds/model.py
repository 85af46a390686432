"""The trained model: logistic regression over hashed features."""

import struct
from functools import cache, lru_cache, partial
from itertools import repeat
from pathlib import Path

from bot.analysis.kinds.features import Features
from bot.analysis.kinds.message_features import keys_of_word
from bot.analysis.kinds.records import Verdict
from bot.analysis.kinds.weights import Weights, probabilities, unpack
from bot.core.records import KINDS

MODEL_FILE = Path(__file__).with_name("model.bin")

# Log-odds below which a word, the description or the files are not worth naming as a reason.
_MIN_REASON_LOG_ODDS = 0.25
_MAX_WORDS = 3
_MAX_WORD_LENGTH = 30
# The model never claims to be as sure as a person.
_MAX_CONFIDENCE = 0.99
# Multiplying a score by one of these leaves that kind's log-odds as the real part.
_AXES = (1 + 0j, -1j, 0j)
_ZEROS = repeat(0j)


@cache
def shipped_weights(has_files: bool) -> Weights:
    """Return the shipped weights for changes with files, or for messages alone.

    Messages alone have their own weights, since their words are the only evidence.
    """
    return _section(0 if has_files else 1)


@cache
def common_features() -> frozenset[int]:
    """Return the features that are found in every team's commits."""
    return frozenset(_section(2))


def _section(index: int) -> Weights:
    data = MODEL_FILE.read_bytes()
    start = 0
    for _ in range(index):
        start += 4 + 8 * struct.unpack_from("<I", data, start)[0]
    return unpack(data, start)[0]


class _Table:
    """The weights for changes with files, or for messages alone."""

    def __init__(self, has_files: bool, learned: Weights) -> None:
        shipped = shipped_weights(has_files)
        adapted = {key: shipped.get(key, 0j) + weight for key, weight in learned.items()}
        self._weight = (shipped | adapted if adapted else shipped).get
        self.of_word = lru_cache(maxsize=50_000)(self._of_word)

    def scores(self, features: Features) -> list[complex]:
        """Return the score of each group of features."""
        weight = self._weight
        return [sum(map(weight, keys, _ZEROS), 0j) * value for keys, value in features.groups]

    def _of_word(self, word: str, is_first: bool) -> complex:
        return sum(map(self._weight, keys_of_word(word, is_first), _ZEROS), 0j)


class Model:
    """The shipped weights plus what was learned from a team."""

    def __init__(self, learned: Weights) -> None:
        self._table = cache(partial(_Table, learned=learned))

    def score(self, features: Features) -> complex:
        return sum(self._table(features.has_files).scores(features), 0j)

    def verdict(self, features: Features) -> Verdict:
        table = self._table(features.has_files)
        subject, body, sizes, paths = table.scores(features)
        by_kind = probabilities(subject + body + sizes + paths)
        _, second, best = sorted(range(3), key=by_kind.__getitem__)

        # A reason is what most favours the kind over the next most likely one.
        axis = _AXES[best] - _AXES[second]
        message, of_word = features.message, table.of_word
        contributions = {
            word: contribution
            for index, word in enumerate(message.words + message.area_words)
            if (contribution := (of_word(word, not index) * axis).real) >= _MIN_REASON_LOG_ODDS
        }
        words = sorted(contributions, key=contributions.__getitem__, reverse=True)[:_MAX_WORDS]
        reasons = []
        if words:
            quoted = _listed([f'"{word[:_MAX_WORD_LENGTH]}"' for word in words])
            reasons.append(f"the word{'s' * (len(words) > 1)} {quoted}")
        if (body * axis).real >= _MIN_REASON_LOG_ODDS:
            reasons.append("its description")
        if ((sizes + paths) * axis).real >= _MIN_REASON_LOG_ODDS:
            by_path = (paths * axis).real > (sizes * axis).real
            reasons.append("the paths it changes" if by_path else features.diff.phrase())
        reason = "nothing in it points clearly to another kind"
        if reasons:
            reason = f"of {_listed(reasons, ', and ' if len(words) > 1 else ' and ')}"
        return Verdict(KINDS[best], round(min(by_kind[best], _MAX_CONFIDENCE), 3), "model", reason)


def _listed(parts: list[str], last: str = " and ") -> str:
    return parts[0] if len(parts) == 1 else ", ".join(parts[:-1]) + last + parts[-1]
