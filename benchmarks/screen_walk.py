"""Find the buttons and menus that lead from a profile's card to each kind of screen."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.core import clock
from bot.playground import Control, Message
from bot.slack.runtime.screens import PICK, SHOW

_POSITIONS = {"skip", "start", "month"}


class Step(NamedTuple):
    # The same for screens that are drawn in the same way, such as the lists of two skills.
    kind: str
    source: Message
    control: Control
    choice: str | None

    @property
    def screen(self) -> str:
        return self.kind.partition(",")[0]

    @property
    def is_variant(self) -> bool:
        """Return whether it is another page or period of a screen, and so leads nowhere new."""
        return self.kind.endswith(("later page", "last year"))


def steps_from(message: Message, person_key: str) -> Iterator[Step]:
    """Yield the steps to the other screens of this person's profile."""
    for control in message.controls:
        for choice, name, fields in _targets(control):
            if fields.get("who") != person_key:
                continue
            figure, _, which = fields.get("only", "").partition(":")
            parts = [name, figure, which if figure.endswith("counted") else ""]
            parts += [fields.get("listed"), fields.get("what")]
            variant = "later page" if any(map(fields.get, _POSITIONS)) else ""
            if "period" in control.action_id.split()[:2]:
                if choice != str(clock.now().year - 1):
                    continue
                variant = "last year"
            if not (figure and variant):
                yield Step(", ".join(filter(None, [*parts, variant])), message, control, choice)


def _targets(control: Control) -> Iterator[tuple[str | None, str, dict[str, Any]]]:
    """Yield each choice of the control, with the name and fields of the screen that it shows."""
    action, _, rest = control.action_id.partition(" ")
    if action == SHOW and control.value:
        name, fields = control.value.split(" ", 1)
        yield None, name, json.loads(fields)
    elif action == PICK:
        field, name, fields = rest.split(" ", 2)
        for label, value in control.options.items():
            yield label, name, json.loads(fields) | {field: value}
