"""Decide whether work is a feature, a bug fix or upkeep, and say why."""

from bot.analysis.kinds.classifier import Classifier
from bot.analysis.kinds.prefixes import strip_signal
from bot.analysis.kinds.records import UNSURE_BELOW, Change, Example, Source, TeamRule, Verdict
from bot.analysis.kinds.team_learning import adapt

__all__ = [
    "UNSURE_BELOW",
    "Change",
    "Classifier",
    "Example",
    "Source",
    "TeamRule",
    "Verdict",
    "adapt",
    "strip_signal",
]
