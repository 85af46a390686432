"""A text that a person keeps or edits may repeat what only some readers may see."""

import time

import pytest

from tests.slack.profile.test_projects import form_of, once_it_says, open_project, profile
from tests.support.forge import hub_fixture  # noqa: F401
from tests.support.model_server import model_server, reply
from tests.support.repos import BEN, Repo

GOAL = "Takeover of Globex"


@pytest.fixture
def plan(tmp_path, repo, contribot, hub, monkeypatch):
    """Ada's open work names an issue of acme/plan, and the model repeats its title."""
    plan = Repo(tmp_path / "plan")
    for name, each in (("engine", repo), ("plan", plan)):
        each.git("config", "remote.origin.url", f"{hub.origin}/acme/{name}.git")
    hub.add("acme/engine")
    plan.issue = hub.add("acme/plan").add_issue(1, GOAL)
    plan.sha = plan.commit("Add a ledger", author=BEN)
    plan.open_shas = [
        repo.commit(f"feat: add {each}\n\nUpdates acme/plan#1", {f"src/{each}.py": 90})
        for each in ("imports", "accounts")
    ]
    contribot("sync", repo.path, plan.path)
    with model_server(monkeypatch) as model:
        model.answer = reply((f"Added imports for the {GOAL}.", [1]))
        yield plan


def restrict(contribot, slack):
    contribot.configure(f'[repos."acme/plan"]\nmembers = ["{slack.ada.id}"]')


def who_reads(slack, words):
    return [each for each in (slack.ada, slack.ben) if words in profile(slack, each).text]


@pytest.mark.parametrize("source", ["ticket", "name"])
def test_a_kept_summary_reaches_only_those_who_may_see_its_sources(
    contribot, plan, slack, start_bot, source
):
    if source == "name":
        contribot("project", "start", plan.sha, GOAL)
        for sha in plan.open_shas:
            contribot("project", "add", plan.sha, sha)
    contribot("narrate", "Ada")
    contribot("summary", "keep", "Ada")
    contribot("summary", "keep", "Ada", "--text", f"I prepared the {GOAL}.")
    start_bot()
    assert who_reads(slack, "I prepared") == [slack.ada, slack.ben]
    restrict(contribot, slack)
    start_bot()
    assert who_reads(slack, "I prepared") == who_reads(slack, "Globex") == [slack.ada]


def test_a_kept_summary_goes_with_its_tickets_title(contribot, hub, plan):
    contribot("narrate", "Ada")
    contribot("summary", "keep", "Ada")
    assert "Globex" in contribot.json("profile", "Ada")["summary"]
    plan.issue.title, plan.issue.updated_at = "", time.time()
    contribot("sync")
    assert "Globex" not in contribot("profile", "Ada", "--full")


def test_a_name_edited_from_a_tickets_title_stays_with_its_audience(
    contribot, plan, slack, start_bot
):
    restrict(contribot, slack)
    start_bot()
    project = open_project(slack, slack.ada, profile(slack, slack.ada), GOAL)
    slack.submit(slack.ada, form_of(slack, slack.ada, project, "Edit"), {"name": f"{GOAL}, part 1"})
    once_it_says(slack, project, "part 1")
    assert who_reads(slack, "Globex") == [slack.ada]
