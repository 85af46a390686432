"""The model's input features for a change. Training and classification share this code."""

from collections.abc import Collection, Sequence
from math import sqrt

from bot.analysis.kinds.diff_features import DiffFeatures
from bot.analysis.kinds.message_features import MessageFeatures
from bot.analysis.kinds.records import Change

# The keys of some features, and the value that they share.
FeatureGroup = tuple[Collection[int], float]


class Features:
    def __init__(self, change: Change) -> None:
        self.message = message = MessageFeatures(change.subject, change.body)
        self.diff = diff = DiffFeatures(change.files)
        self.has_files = diff.has_files
        self.groups: Sequence[FeatureGroup] = (
            (message.subject_keys, 1.0),
            _scaled_by_length(message.body_keys),
            (diff.size_keys(message.verb_group, message.summary), 1.0),
            _scaled_by_length(diff.path_keys),
        )

    def hashed(self) -> dict[int, float]:
        return {key: value for keys, value in self.groups for key in keys}


def _scaled_by_length(keys: Collection[int]) -> FeatureGroup:
    """Return a group whose value falls with its length.

    Otherwise a long body or list of paths would outweigh the subject.
    """
    return keys, 1.5 / sqrt(len(keys)) if len(keys) > 4 else 0.75
