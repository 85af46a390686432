"""The buttons of `0.1/buttons.toml` still do what they did."""

import pytest

from bot.playground import ErrorCode
from tests.release.posted import press, read_controls

BUTTONS = read_controls("buttons.toml")


def addresses_with(terminal, address):
    return next(each["emails"] for each in terminal.json("people") if address in each["emails"])


def undone(terminal):
    return {event["id"] for event in terminal.json("history") if event["undone_at"]}


def subscription(terminal, channel):
    found = [each for each in terminal.json("subscriptions") if each["channel"] == channel.id]
    return found[0] if found else None


@pytest.mark.parametrize("kind", ["feature", "bug", "upkeep"])
def test_tag(kind, bot, released, slack):
    card = press(slack, BUTTONS[f"tag-{kind}"])
    item = released.json("item", "show", "9e24358c")
    assert (item["kind"], item["kind_source"]) == (kind, "tag")
    assert "February 2025" in card.text


def test_tag_in_a_digest(bot, released, slack):
    # The digest's first message, whose totals the bot then updates, is not in this workspace.
    slack.fail("chat.update", ErrorCode("message_not_found"))
    part = press(slack, BUTTONS["tag-in-a-digest"], on="message")
    assert part.edited and "lookups" in part.text
    assert released.json("item", "show", "9e24358c")["kind"] == "bug"


def test_confirm_kinds(bot, released, slack):
    assert "Rework" in press(slack, BUTTONS["confirm"]).text
    for commit in ("e6232236", "1ddda618", "676f1fa7", "4aa17036", "6380b0c5"):
        item = released.json("item", "show", commit)
        assert (item["kind"], item["kind_source"]) == ("upkeep", "tag")


@pytest.mark.parametrize(
    ("label", "by", "decision"),
    [("undo-tags", "ada", 3), ("withdraw", "ben", 4), ("undo-as-admin", "admin", 5)],
)
def test_undo(label, by, decision, bot, released, slack):
    press(slack, BUTTONS[label], getattr(slack, by))
    assert undone(released) == {decision}


def test_details(bot, slack):
    modal = press(slack, BUTTONS["details"])
    assert modal.type == "modal" and "Index titles" in modal.text


def test_share(bot, slack):
    card = press(slack, BUTTONS["share"])
    assert not card.ephemeral and "Ada Lovelace" in card.text and "February 2025" in card.text


def test_tab(bot, slack):
    history = press(slack, BUTTONS["tab"])
    assert "lockfile" in history.text and "quince" not in history.text


def test_export(bot, slack):
    press(slack, BUTTONS["export"])
    sent = slack.wait_for(lambda: [m for m in slack.messages(slack.dm(slack.ada)) if m.files])
    text = next(file.content.decode() for file in sent[0].files if file.name.endswith(".md"))
    assert "Ben Okafor" in text and "March 2025" in text and "gauges" in text
    assert "rounding" not in text


def test_claim(bot, released, slack):
    cho = slack.add_member("Cho Min-seo", "cho@home.test")
    press(slack, BUTTONS["claim"], cho)
    claims = {each["member_id"]: each["email"] for each in released.json("people", "claims")}
    assert claims[cho.id] == "cho@loom.test"


def test_disown(bot, released, slack):
    press(slack, BUTTONS["disown"])
    latest = released.json("history")[0]
    assert (latest["action"], latest["by"]) == ("disown", "Ada Lovelace")
    assert "ada@old.test" in latest["deed"]


@pytest.mark.parametrize(("label", "action"), [("approve", "link"), ("refuse", "refuse_claim")])
def test_answer_a_claim(label, action, bot, released, slack):
    press(slack, BUTTONS[label], slack.admin)
    assert released.json("people", "claims") == []
    latest = released.json("history")[0]
    assert latest["action"] == action and "dara@loom.test" in latest["deed"]


@pytest.mark.parametrize(("label", "are_one"), [("join", True), ("dismiss", False)])
def test_answer_a_suggested_join(label, are_one, bot, released, slack):
    assert "x0@home0.test" in released("people", "suggestions")
    press(slack, BUTTONS[label], slack.admin)
    assert "x0@home0.test" not in released("people", "suggestions")
    assert ("x0@home0.test" in addresses_with(released, "dara@loom.test")) == are_one


def test_split_a_person(bot, released, slack):
    press(slack, BUTTONS["split"], slack.admin)
    assert addresses_with(released, "wen+01@loom.test") == ["wen+01@loom.test"]


def test_change_a_subscription(bot, slack):
    modal = press(slack, BUTTONS["change"])
    assert modal.type == "modal" and slack.general.id in modal.text


def test_pause_resume_and_unsubscribe(bot, released, slack):
    press(slack, BUTTONS["pause"])
    assert subscription(released, slack.general)["paused"]
    press(slack, BUTTONS["resume"])
    assert not subscription(released, slack.general)["paused"]
    press(slack, BUTTONS["unsubscribe"])
    assert subscription(released, slack.general) is None


def test_start_and_stop_notes(bot, slack):
    def shown():
        return slack.command(slack.ada, slack.general, "/profile subscriptions").text

    slack.command(slack.ada, slack.general, "/profile subscribe me")
    started = shown()
    press(slack, BUTTONS["stop-notes"])
    assert shown() != started
    press(slack, BUTTONS["start-notes"])
    assert shown() == started
