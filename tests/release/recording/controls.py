"""Record the slash syntax, the screens' fields, and the buttons and forms of each example step."""

import json
import re
from contextlib import ExitStack
from datetime import UTC, datetime
from typing import Literal, get_args, get_origin

from bot.core.clock import override_clock
from bot.playground import View
from bot.slack.runtime.command_parser import RESERVED
from bot.slack.runtime.router import Router
from bot.slack.runtime.screens import Screens
from tests.release.posted import press
from tests.release.recording.sources import (
    EARLIER,
    EXAMPLES,
    require_examples,
    shapes_text,
    toml_table,
    watched,
)
from tests.release.steps import close_modals, form_in_front, take_step
from tests.release.versions import FOLDER, read_toml

# Forms offer months up to today's.
_TODAY = datetime(2025, 6, 15, tzinfo=UTC)
_TYPES = {str: "str", int: "int", tuple[str, ...]: "[str]", tuple[int, ...]: "[int]"}
_ID = re.compile(r"""(?:action|callback)_id"?\s*[:=] ["']([\w-]+)""")


def files(request, sample, slack, opener):
    phrases = [typed for each in EARLIER for typed in read_toml(each, "slash_syntax.toml")]
    words = {typed.partition(" ")[0] for typed in [*phrases, *EXAMPLES["slash_syntax"]]}
    require_examples("slash_syntax", RESERVED, words)

    with override_clock(lambda: _TODAY):
        handled, screens = _start_bot(request)
        steps = {}
        for label, example in EXAMPLES["steps"].items():
            steps[label] = _recorded(slack, example)
            take_step(steps[label], sample, slack, opener)
    lines = (f"  {json.dumps(label)}: {json.dumps(step)}" for label, step in steps.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    earlier = "".join(
        path.read_text()
        for each in EARLIER
        for path in (FOLDER / each).iterdir()
        if path.suffix in (".json", ".toml")
    )
    require_examples("steps", handled, _ID.findall(earlier + text))
    return {
        "slash_syntax.toml": toml_table(EXAMPLES["slash_syntax"]),
        "screen_fields.txt": shapes_text({each.name: _fields(each) for each in screens}),
        "steps.json": text,
    }


def _start_bot(request):
    """Start the bot, and return the ids that it handles and the classes of its screens."""
    with ExitStack() as watching:
        *handlers, added = [
            watching.enter_context(watched(owner, name))
            for owner, name in (
                (Router, "action"),
                (Router, "form"),
                (Router, "message_shortcut"),
                (Screens, "add"),
            )
        ]
        request.getfixturevalue("bot")
    handled = {call.args[1] for each in handlers for call in each.call_args_list}
    return handled, [screen for call in added.call_args_list for screen in call.args[1:]]


def _fields(screen):
    fields = {}
    for name, field in screen.model_fields.items():
        hint = field.annotation
        if get_origin(hint) is Literal:
            kind = "|".join(get_args(hint))
        else:
            kind = _TYPES.get(hint) or _TYPES[get_args(hint)[0]]
        fields[name] = kind + "!" * field.is_required()
    return fields


def _recorded(slack, example):
    """Follow the example's path, and return it with the last control or form in place of that."""
    step = dict(example)
    if "shortcut" in step:
        return {"callback_id": slack.manifest.shortcuts[step.pop("shortcut")]} | step
    member, (start, *names) = getattr(slack, step.get("by", "ada")), step.pop("path")
    last = None if "entries" in step else names.pop()
    if start.startswith("/"):
        shown = slack.command(member, slack.general, start)
    elif start == "direct message":
        shown = slack.messages(slack.dm(member))[-1]
    else:
        shown = press(slack, {"action_id": "show", "value": start}, member)
    for name in names:
        shown = slack.click(member, shown, _control(shown, name))

    found = {}
    if isinstance(shown, View):
        found["modal"] = _modal(form_in_front(slack, member), dict(step.pop("entries", {})))
    if last:
        control = _control(shown, last)
        chosen = {"value": control.value} if control.value else {"choice": control.options[last]}
        found = {"action_id": control.action_id} | chosen | found
    close_modals(slack)
    return found | step


def _control(shown, name):
    """Return the first control with this label, action id or option, or this id and value."""
    exact = [each for each in shown.buttons if f"{each.action_id} {each.value}" == name]
    found = shown.find(name) or exact
    assert found, f"No {name} among {[(each.label, *each.options) for each in shown.controls]}."
    return found[0]


def _modal(view, entries):
    """Return what the app gets back from a modal: its id, its state and, if entered, its inputs."""
    state = re.sub(r'http://[^"]+', "RESPONSE_URL", view.definition["private_metadata"])
    state = re.sub(r"\b\d{10}\.\d{6}\b", "1.000001", re.sub(r"\bV\d{10}\b", "VIEW_ID", state))
    controls = [each for each in view.controls if entries and each.block["type"] == "input"]
    inputs = {each.block_id: _input(each, entries.pop(each.action_id, None)) for each in controls}
    assert not entries, f"The form has no input for {entries}."
    return {"callback_id": view.definition["callback_id"], "state": state, "inputs": inputs}


def _input(control, entry):
    """Return an input's element, with only the options that it starts with or that are entered."""
    kept = {
        key: value
        for key, value in control.element.items()
        if key in ("type", "action_id") or key.startswith("initial_")
    }
    if control.options:
        initial = [kept.pop("initial_option")] if "initial_option" in kept else []
        kept["initial"] = [each["value"] for each in kept.pop("initial_options", initial)]
        # Options are entered by their labels. One that is left alone is kept, as a menu needs one.
        labels = [entry] if isinstance(entry, str) else entry or []
        entry = [control.options[label] for label in labels]
        kept["options"] = sorted({*kept["initial"], *entry}) or [*control.options.values()][:1]
    return kept | ({"entry": entry} if entry else {})
