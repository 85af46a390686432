import sqlite3

import pytest

from tests.slack.profile.test_projects import once_it_says
from tests.support.repos import BEN

EDITED = "I built the relay (#1), which Ben Ng had asked for, and an export (#3)."


@pytest.fixture
def kept(contribot, model):
    contribot("narrate")
    contribot("summary", "keep", "Ada", "--text", EDITED)


def summary(contribot, *options):
    return contribot.json("profile", "Ada", *options)["summary"]


def test_the_subject_edits_the_summary_and_turns_the_model_off(contribot, model, slack, start_bot):
    contribot("narrate")
    start_bot()
    assert not slack.command(slack.ben, slack.general, "/profile ada").find("Edit summary")
    card = slack.command(slack.ada, slack.general, "/profile me")
    assert "relay server work*\nJanuary 2025 · 2 features · _Model-written name_" in card.text

    def submit(values):
        form = slack.click(slack.ada, slack.latest(card), "Edit summary")
        slack.submit(slack.ada, once_it_says(slack, form, "Who writes it"), values)

    submit({"text": "I built the relay (#1) <!here>."})
    shown = once_it_says(slack, card, "In their own words: I built the relay (").text
    assert "pull/1|#1>) &lt;!here&gt;." in shown
    assert not contribot.json("profile", "Ada")["narrative"]["model_written"]

    submit({"choice": "Use no model-written text on this profile"})
    once_it_says(slack, card, "The main project was")
    assert "odel" not in contribot("profile", "Ada", "--full")
    assert not contribot.json("digest", "--month", "2025-02")["people"][0]["narrative"][
        "model_written"
    ]
    contribot("summary", "on", "Ada")
    assert contribot.json("profile", "Ada")["narrative"]["model_written"]


def test_a_long_summary_loses_links_in_slack_and_no_words(contribot, model, slack, start_bot):
    contribot("narrate")
    contribot("summary", "keep", "Ada", "--text", "I built the relay (#1). " * 60 + "The end (#3).")
    start_bot()
    card = slack.command(slack.ada, slack.general, "/profile me").text
    assert "pull/1|#1>" in card and "The end (#3)." in card


def test_a_kept_summary_outlasts_new_work_and_the_model(repo, contribot, kept, monkeypatch):
    repo.commit("feat: add a dark theme (#8)", date="2025-03-10")
    contribot("sync", repo.path)
    monkeypatch.delenv("CONTRIBOT_LLM_URL")
    assert summary(contribot).endswith(f"4 commits to acme/engine. As edited by an admin: {EDITED}")


def test_it_shows_only_with_all_of_its_items(contribot, kept, shas):
    assert "I built" not in summary(contribot, "--until", "2025-01")
    contribot("item", "withhold", shas[2])
    assert "I built" not in summary(contribot) + contribot("history")
    assert "summary" not in contribot("item", "show", shas[0])


def test_it_says_what_was_reverted_since(repo, contribot, kept, shas):
    repo.revert(shas[2], author=BEN, date="2025-03-10")
    contribot("sync", repo.path)
    assert summary(contribot).endswith(f"{EDITED} #3 was later reverted.")


def test_it_obeys_hiding_and_forgetting(repo, contribot, kept):
    repo.commit("fix: mend the mill", author="Ben Ng <ben@engine.test>", date="2025-03-10")
    contribot("sync", repo.path)
    contribot("hide", "ben@engine.test")
    assert "I built" not in summary(contribot)
    contribot("forget", "ben@engine.test", "--yes")
    assert "which someone had asked for" in summary(contribot)
    contribot("forget", "ada@engine.test", "--yes")
    with sqlite3.connect(contribot.db) as database:
        assert "I built" not in "".join(database.iterdump())


def test_there_is_nothing_to_keep_before_the_model_writes(contribot, model):
    assert "contribot narrate" in contribot.error("summary", "keep", "Ada")
