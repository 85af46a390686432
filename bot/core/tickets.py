"""The record of a ticket, as any forge or tracker yields it."""

import re
from typing import NamedTuple

# The type of a ticket that is only a step of its parent.
SUB_TASK = "Sub-task"
PROJECT_KEY = r"[A-Z][A-Z0-9_]*"
_TRACKER_KEY = re.compile(rf"({PROJECT_KEY})-[0-9]{{1,9}}")


class Ticket(NamedTuple):
    """An issue, an epic or a milestone."""

    # `acme/plan#7` for a forge's issue, with the path in lower case, and `ENG-7` for a tracker's.
    # A milestone has a key that no commit names, such as `acme/plan%3`.
    key: str
    # Empty if it may not be shown.
    title: str = ""
    url: str = ""
    # As its tracker calls it: "Bug", "Story", "Epic". Several are on a line each.
    type: str = ""
    is_closed: bool = False
    # The keys of its epic or parent, and of its milestone.
    parent: str = ""
    milestone: str = ""
    # Trackers need give it only where a language model is to read it.
    description: str = ""


def project_key(key: str) -> str:
    """Return `ENG` for a tracker's key such as `ENG-7`, and "" for any other key."""
    match = _TRACKER_KEY.fullmatch(key)
    return match[1] if match else ""
