"""Take one step of a version's `steps.json`: press a control, submit a form or use a shortcut.

Ada takes it, unless `by` names another member. The answer then `shows` and `hides` some text or,
with `check`, that command's JSON does. `notifies` names a member who gets a direct message.

A `modal` has the `state` and the `inputs` that the release gave it, each with its `entry`. In the
state, RESPONSE_URL stands for the opener's address, and VIEW_ID for the modal beneath.
"""

import json

from bot.playground import View
from tests.release.posted import LABEL, assert_right_work, press, put_in_front


def take_step(step, sample, slack, opener):
    member = getattr(slack, step.get("by", "ada"))
    inbox = slack.dm(getattr(slack, step.get("notifies", "admin")))
    received = len(slack.messages(inbox))

    text = _answer(step, slack, member, opener)
    if "notifies" in step:
        slack.wait_for(lambda: len(slack.messages(inbox)) > received, what="a direct message")
    close_modals(slack)
    if "check" in step:
        text = json.dumps(sample.json(*step["check"].split()))
    assert_right_work(step, text)


def _answer(step, slack, member, opener):
    if "callback_id" in step:
        names = {callback_id: name for name, callback_id in slack.manifest.shortcuts.items()}
        message = slack.say(member, slack.general, step["message"])
        return slack.shortcut(member, message, names[step["callback_id"]]).text
    if "modal" not in step:
        answer = press(slack, step, member)
    else:
        modal = put_in_front(slack, member, _view(step), opener)
        if "action_id" not in step:
            inputs = step["modal"]["inputs"].values()
            entries = {each["action_id"]: each["entry"] for each in inputs if "entry" in each}
            left = slack.submit(member, modal, entries)
            assert left is None, left.errors
            return opener.answer()
        answer = slack.click(member, modal, step["action_id"])
    if isinstance(answer, View):
        return json.dumps(form_in_front(slack, member).blocks)
    return answer.text


def form_in_front(slack, member):
    """Return the member's modal once it is a form, since some are filled after they open."""
    slack.wait_for(lambda: slack.modal(member).definition.get("callback_id"), what="a form")
    return slack.modal(member)


def close_modals(slack):
    for member in (slack.ada, slack.ben, slack.admin):
        while modal := slack.modal(member):
            slack.close_modal(member, modal)


def _view(step):
    modal, frame = step["modal"], {"type": "input", "label": LABEL, "optional": True}
    blocks = [
        frame | {"block_id": block_id, "element": _element(each)}
        for block_id, each in modal["inputs"].items()
    ]
    if "action_id" in step:
        button = {"type": "button", "text": LABEL} | {k: step[k] for k in ("action_id", "value")}
        blocks.append({"type": "actions", "elements": [button]})
    view = {"type": "modal", "title": LABEL, "submit": LABEL, "blocks": blocks}
    return view | {"callback_id": modal["callback_id"], "private_metadata": modal["state"]}


def _element(recorded):
    element = {key: value for key, value in recorded.items() if key not in ("entry", "initial")}
    if "options" in recorded:
        options = {value: {"text": LABEL, "value": value} for value in recorded["options"]}
        element["options"] = list(options.values())
        if initial := [options[value] for value in recorded["initial"]]:
            is_single = recorded["type"] == "static_select"
            element |= {"initial_option": initial[0]} if is_single else {"initial_options": initial}
    return element
