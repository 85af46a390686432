"""The modals of `0.1/forms.json`, left open during an upgrade, still work.

They keep their controls and a few options of each menu. RESPONSE_URL stands for the address at
which Slack takes answers to the message that opened the modal.
"""

import json

import pytest

from tests.release.posted import put_in_front
from tests.release.versions import read_text

FORMS = json.loads(read_text("0.1", "forms.json"))
SEARCH, INDEXING, LOOKUPS = "bc47a556", "9e24358c", "daf80585"


@pytest.fixture
def reopen(opener, bot, slack):
    """Call it to put one of the release's modals in front of Ada."""
    return lambda name: put_in_front(slack, slack.ada, FORMS[name], opener)


def test_subscribe(reopen, opener, released, slack):
    entries = {"repos": "acme/loom", "team": "core", "day": "4", "time": "10:30"}
    assert slack.submit(slack.ada, reopen("subscribe"), entries | {"zone": "Asia/Tokyo"}) is None
    assert "acme/loom" in opener.answer()
    [saved] = [s for s in released.json("subscriptions") if s["channel"] == slack.general.id]
    assert (saved["repos"], saved["team"], saved["day"]) == (["acme/loom"], "core", 4)
    assert saved["time"].startswith("10:30") and saved["timezone"] == "Asia/Tokyo"


def test_an_error_goes_under_its_input(reopen, slack):
    form = slack.submit(slack.ada, reopen("subscribe"), {"zone": "Nowhere"})
    assert list(form.errors) == ["zone"]


def test_edit_an_item(reopen, opener, released, slack):
    entries = {"title": "Find things", "note": "Long wanted", "flags": ["highlight", "withhold"]}
    assert slack.submit(slack.ada, reopen("item"), entries) is None
    assert "Find things" in opener.answer()
    item = released.json("item", "show", SEARCH)
    assert (item["title"], item["note"]) == ("Find things", "Long wanted")
    assert item["highlight"] and item["withheld"]


@pytest.mark.parametrize(
    ("field", "commits"), [("split", {SEARCH}), ("join", {SEARCH, INDEXING, LOOKUPS})]
)
def test_regroup_an_item(field, commits, reopen, opener, released, slack):
    form = reopen("item")
    first = next(iter(form.find(field)[0].options))
    assert slack.submit(slack.ada, form, {field: first}) is None
    opener.answer()
    assert {sha[:8] for sha in released.json("item", "show", SEARCH)["commits"]} == commits


@pytest.mark.parametrize("kind", ["feature", "bug", "upkeep"])
def test_tag_in_the_modal(kind, reopen, opener, released, slack):
    slack.click(slack.ada, reopen("item"), f"details_tag {kind}")
    assert "February 2025" in opener.answer()
    item = released.json("item", "show", SEARCH)
    assert (item["kind"], item["kind_source"]) == (kind, "tag")


def test_undo_in_the_modal(reopen, opener, released, slack):
    slack.click(slack.ada, reopen("tagged-item"), "details_undo")
    assert "overflow" in opener.answer()
    assert released.json("item", "show", "7b1f8f23")["kind_source"] != "tag"
