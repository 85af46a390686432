import logging
import socket
from datetime import UTC, datetime, timedelta

import pytest

from bot.core import clock
from bot.llm import rewrite_pending
from bot.service.doctor import check_installation
from bot.settings.loading import load_settings
from bot.store import open_store
from bot.store.narratives import clear_rewrites
from tests.support.model_server import completion, evidence_in, faithful, reply
from tests.support.repos import Repo

KEY = "sk-not-for-logs"
USED_UP = "Today's requests are used up: run this tomorrow, or raise `llm_daily_requests`.\n"


def narrative(contribot):
    return contribot.json("profile", "Ada")["narrative"]


def test_a_reader_never_waits_and_the_next_one_gets_the_marked_text(contribot, model, monkeypatch):
    monkeypatch.setenv("CONTRIBOT_LLM_API_KEY", KEY)
    assert not narrative(contribot)["model_written"]
    assert model.requests == []

    rewrite_pending(load_settings())
    profile = contribot.json("profile", "Ada")
    assert profile["summary"] == (
        "Between January and February 2025, Ada Lovelace made 3 commits to acme/engine. "
        "The work was to add a relay server (#1). The work was to add CSV export (#3)."
    )
    link = {"text": "#1", "url": "https://github.com/acme/engine/pull/1"}
    assert link in profile["narrative"]["spans"]
    [project] = profile["projects"]
    assert (project["name"], project["named_by"]) == ("a relay server work", "model")
    assert (
        project["summary"] == "2 features in January 2025. The work was to add a relay server (#1)."
    )
    for form in ("text", "markdown", "html"):
        assert contribot("profile", "Ada", "--format", form).count("Model-written") == 4

    rewrite_pending(load_settings())
    # The months repeat the summary's texts, since each has all of their items.
    assert len(model.requests) == 2
    assert model.callers == {("/v1/chat/completions", f"Bearer {KEY}")}
    assert "Ada" not in str(model.requests)


def test_a_digests_opening_is_written_from_its_projects_texts(contribot, model):
    contribot("narrate", "--month", "2025-01")
    [account] = evidence_in(model.requests[1])["projects"][0]["account"]
    assert account == {"text": "The work was to add a relay server.", "items": [1]}


@pytest.mark.parametrize("reads", ["titles", "descriptions"])
def test_bodies_are_sent_only_if_set_and_never_code_or_addresses(contribot, model, reads):
    contribot.configure(f'llm_reads = "{reads}"')
    contribot("narrate", "Ada")
    sent = str(model.requests)
    assert ("strict firewalls" in sent) == (reads == "descriptions")
    assert [each for each in ("_CODE", "@", "Signed-off") if each in sent] == []


@pytest.mark.parametrize(
    ("message", "date", "requests"),
    [
        ("fix: close idle relay sockets (#4)\n\nUpdates #40", "2025-01-20", 1),
        ("fix: close idle relay sockets (#4)\n\nUpdates #40", "2025-03-10", 2),
        ("feat: add a dark theme (#4)", "2025-03-10", 2),
    ],
)
def test_a_new_commit_costs_a_request_or_two(repo, contribot, model, message, date, requests):
    contribot("narrate", "Ada")
    model.requests.clear()
    repo.commit(message, {"web/new.py": 100}, date=date)
    contribot("sync", repo.path)
    contribot("narrate", "Ada")
    assert ["#4" in str(evidence_in(each)) for each in model.requests] == [True] * requests
    months = contribot.json("profile", "Ada")["months"]
    assert all(each["narrative"]["model_written"] for each in months)


def test_a_month_keeps_its_text_when_later_work_regroups_its_items(repo, contribot, model):
    for part in ("wheel", "race"):
        repo.commit(f"feat: add a mill {part}", {"mill/a.py": 90 * len(part)}, date="2025-03-01")
    contribot("sync", repo.path)
    contribot("narrate", "Ada")
    before = contribot.json("profile", "Ada")
    for part in ("pond", "sluice", "stone"):
        repo.commit(f"feat: add a mill {part}", {"mill/a.py": 70 * len(part)}, date="2025-04-01")
    contribot("sync", repo.path)
    after = contribot.json("profile", "Ada")
    assert len(after["projects"]) > len(before["projects"])
    assert [each["summary"] for each in after["months"][1:]] == [
        each["summary"] for each in before["months"]
    ]


def test_narrate_writes_every_project_that_a_profile_names(repo, contribot, model):
    for ticket, name in enumerate(("mill", "loom", "press", "kiln", "forge"), 50):
        for part in ("frame", "drive"):
            message = f"feat: add a {name} {part}\n\nUpdates #{ticket}"
            repo.commit(message, {f"{name}/{part}.py": 50}, date="2025-03-10")
    contribot("sync", repo.path)
    contribot("narrate", "Ada")
    projects = contribot.json("profile", "Ada")["projects"]
    assert [each["named_by"] for each in projects] == ["model"] * 6


def test_a_large_project_is_sent_in_part(repo, contribot, model):
    for number in range(50, 80):
        repo.commit(f"feat: add relay mode{number} (#{number})\n\nUpdates #40", date="2025-03-10")
    contribot("sync", repo.path)
    contribot("narrate")
    [project] = evidence_in(model.requests[0])["projects"]
    assert (project["item_count"], len(project["items"])) == (32, 12)


def test_a_false_sentence_gives_way_to_the_template_for_its_project(contribot, model):
    false, true = reply(("The relay made calls faster.", [1])), reply(("Added export to CSV.", [1]))
    model.answer = lambda sent: true if "CSV" in str(sent) else false
    assert "Dropped 1: unstated benefit." in contribot("narrate")
    profile = contribot.json("profile", "Ada")
    assert "Added export to CSV (#3). Another project was " in profile["summary"]
    assert "faster" not in str(profile)
    assert not profile["projects"][0]["narrative"]["model_written"]
    contribot("narrate", "Ada")
    assert contribot("narrate", "Ada") == "Wrote 0 of 0 narratives.\n"


def test_reverted_work_is_left_to_the_template(repo, contribot, model, shas):
    repo.revert(shas[2], date="2025-03-01", author="Ben Ng <ben@engine.test>")
    contribot("sync", repo.path)
    contribot("narrate", "Ada")
    assert "CSV" not in str(model.requests)
    assert contribot.json("profile", "Ada")["summary"].endswith(
        "relay server (#1). “add CSV export” (#3) was later reverted."
    )


def test_a_model_that_ran_out_of_tokens_is_asked_again_with_room(contribot, model):
    model.answer = lambda sent: (
        faithful(sent) if sent["max_tokens"] > 4000 else completion("", "length")
    )
    assert contribot("narrate") == "Wrote 2 of 2 narratives.\n"
    assert len(model.requests) == 4


@pytest.mark.parametrize("text", [None, "Sure! Ada did a lot."])
def test_no_answer_is_cached_for_a_day(contribot, model, text):
    model.answer = completion(text)
    assert "Dropped 2: no answer." in contribot("narrate")
    model.answer = faithful
    assert contribot("narrate") == "Wrote 0 of 0 narratives.\n"
    later = datetime.now(UTC) + timedelta(hours=25)
    with clock.override_clock(lambda: later):
        assert contribot("narrate") == "Wrote 2 of 2 narratives.\n"


def test_a_server_that_takes_no_schema_is_asked_without(contribot, model):
    refusal = (400, "response_format is not supported")
    model.answer = lambda sent: refusal if "response_format" in sent else faithful(sent)
    assert contribot("narrate") == "Wrote 2 of 2 narratives.\n"


def test_the_budget_holds_for_a_day(contribot, model):
    contribot.configure("llm_daily_requests = 1")
    for day in (1, 2):
        with clock.override_clock(lambda day=day: datetime(2025, 5, day, tzinfo=UTC)):
            assert ("used up" in contribot("narrate")) == (day < 2)
            contribot("narrate")
        assert len(model.requests) == day


def test_what_was_withheld_since_it_was_read_is_not_sent(contribot, model, shas):
    narrative(contribot)
    contribot("item", "withhold", shas[0])
    rewrite_pending(load_settings())
    assert model.requests == []


def test_an_address_that_a_long_title_is_cut_in_is_not_sent(repo, contribot, model):
    repo.commit(f"feat: {'send reports ' * 7}to zq.keeper@warehouse.example.com", {"mail/a.py": 90})
    contribot("sync", repo.path)
    contribot("narrate", "ada")
    assert "send reports" in str(model.requests) and "zq.keeper" not in str(model.requests)


def test_a_repository_that_was_removed_since_it_was_read_is_not_sent(contribot, model):
    narrative(contribot)
    contribot("repos", "remove", "acme/engine")
    rewrite_pending(load_settings())
    assert model.requests == []


def test_nothing_read_before_the_cache_was_cleared_comes_back(contribot, model):
    narrative(contribot)
    with open_store(contribot.db) as store:
        clear_rewrites(store)
    rewrite_pending(load_settings())
    assert model.requests == []


def test_a_text_from_a_restricted_repository_reaches_only_its_audience(
    tmp_path, contribot, model, slack, start_bot
):
    vault = Repo(tmp_path / "vault")
    vault.git("remote", "add", "origin", "https://github.com/acme/vault.git")
    vault.commit("feat: add a cipher wheel (#9)", {"src/wheel.py": 900}, date="2025-02-01")
    contribot("sync", vault.path)
    contribot.configure(f'[repos."acme/vault"]\nmembers = ["{slack.ada.id}"]')
    contribot("narrate")
    start_bot()
    own, other = (
        slack.command(m, slack.general, "/profile ada").text for m in (slack.ada, slack.ben)
    )
    assert "Model-written" in own and "The work was to add a cipher wheel" in own
    assert "cipher" not in other


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (faithful, "ok"),
        (reply(("Made everything secure.", [1])), "warning"),
        (completion("Hello"), "failed"),
        ((401, ""), "failed"),
    ],
)
def test_the_doctor_tries_the_model_on_made_up_work(model, answer, status):
    model.answer = answer
    results = check_installation(load_settings(), [])
    assert next(each for each in results if each.check == "language model").status == status
    assert "relay" not in str(model.requests)


@pytest.mark.parametrize(
    ("answer", "cure"),
    [
        ((401, f"Incorrect key {KEY}"), "llm_api_key"),
        ((429, ""), "llm_daily_requests"),
        ((200, f"<html>{KEY}"), "OpenAI-compatible"),
        ((200, '{"choices": []}'), "OpenAI-compatible"),
        ((200, "x" * 1_100_000), "did not finish"),
    ],
    ids=["key", "limit", "page", "empty", "endless"],
)
def test_a_failure_names_its_cure_and_never_the_key(
    contribot, model, caplog, monkeypatch, answer, cure
):
    caplog.set_level(logging.DEBUG)
    model.answer = answer
    monkeypatch.setenv("CONTRIBOT_LLM_API_KEY", KEY)
    complaint = contribot.error("narrate")
    rewrite_pending(load_settings())
    assert cure in complaint
    assert cure in caplog.text
    assert KEY not in complaint + caplog.text
    assert not narrative(contribot)["model_written"]


def test_a_server_that_is_down_costs_no_budget(contribot, model, monkeypatch):
    contribot.configure("llm_daily_requests = 1")
    with socket.socket() as closed, monkeypatch.context() as patched:
        closed.bind(("127.0.0.1", 0))
        patched.setenv("CONTRIBOT_LLM_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        assert "Cannot reach" in contribot.error("narrate")
    assert contribot("narrate") == "Wrote 1 of 1 narrative.\n" + USED_UP


def test_narrate_needs_a_model(contribot, shas):
    assert "llm_url" in contribot.error("narrate")
