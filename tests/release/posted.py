"""Put what a release posted back into the workspace, and use it as a member would."""

import json

from slack_sdk import WebClient

from tests.release.versions import read_toml

LABEL = {"type": "plain_text", "text": "Posted"}


def read_controls(file_name):
    """Return {label: button or menu}, as version 0.1 posted them."""
    return read_toml("0.1", file_name)


def client_of(slack):
    return WebClient(slack.bot_token, slack.api_url)


def press(slack, control, member=None, on="ephemeral"):
    """Post the button or menu on a surface, use it, and return the bot's first answer."""
    member, client = member or slack.ada, client_of(slack)
    if "choice" in control:
        options = [{"text": LABEL, "value": control["choice"]}]
        element = {"type": "static_select", "options": options}
    else:
        element = {"type": "button", "text": LABEL, "value": control["value"]}
    blocks = [{"type": "actions", "elements": [element | {"action_id": control["action_id"]}]}]

    if on == "home":
        client.views_publish(user_id=member.id, view={"type": "home", "blocks": blocks})
        source = slack.home(member)
    else:
        message = {"channel": slack.general.id, "text": "Posted", "blocks": blocks}
        if on == "ephemeral":
            client.chat_postEphemeral(user=member.id, **message)
        else:
            client.chat_postMessage(**message)
        source = slack.messages(slack.general, member)[-1]
    return slack.click(member, source, source.controls[0], control.get("choice"))


def put_in_front(slack, member, view, opener):
    """Show a recorded modal to the member, and return it."""
    # Only a click can open a modal, so one of today's is opened and then replaced.
    details = read_controls("buttons.toml")["details"]
    text = json.dumps(view).replace("RESPONSE_URL", opener.url)
    if "VIEW_ID" in text:
        # It redraws the modal beneath it, and any that stays open will do.
        text = text.replace("VIEW_ID", press(slack, details, slack.ben).id)
    client_of(slack).views_update(view_id=press(slack, details, member).id, view=json.loads(text))
    return slack.modal(member)


def assert_right_work(control, text):
    assert [name for name in control["shows"] if name not in text] == [], (control, text)
    assert [name for name in control.get("hides", []) if name in text] == [], (control, text)
