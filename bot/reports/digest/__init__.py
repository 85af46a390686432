"""The digest: what landed in a month, and who made it."""

from bot.reports.digest.build import DigestWriter
from bot.reports.digest.models import (
    AreaItems as Area,
    Carried,
    Digest,
    Figure,
    Highlights,
    PersonMonth,
    Reviewer,
)

__all__ = [
    "Area",
    "Carried",
    "Digest",
    "DigestWriter",
    "Figure",
    "Highlights",
    "PersonMonth",
    "Reviewer",
]
