"""A queued prompt is not sent once a sync has made any of it hidden or withheld."""
# ruff: noqa: F811

import time

import pytest

from bot.llm import rewrite_pending
from bot.settings.loading import load_settings
from tests.llm.test_descriptions import NEED, ON, WHY, app, model  # noqa: F401
from tests.support.forge import hub_fixture  # noqa: F401
from tests.support.github_standin_data import Actor, Commit, Pull
from tests.support.repos import BEN
from tests.sync.test_jira_and_linear import linear  # noqa: F401

ALIAS = "Night Owl <owl@home.test>"


@pytest.fixture
def sent_after_sync(contribot, model):
    def queue_sync_and_send(name):
        contribot("profile", name)
        contribot("sync")
        rewrite_pending(load_settings())
        return str(model.requests)

    return queue_sync_and_send


@pytest.mark.parametrize("is_joined", [True, False])
def test_an_alias_joins_a_hidden_person(is_joined, repo, contribot, sent_after_sync):
    repo.commit("fix: mend the mill", author=BEN)
    repo.commit("feat: add a cipher wheel", {"src/wheel.py": 90}, author=ALIAS)
    contribot("sync", repo.path)
    contribot("hide", "Ben Okafor")
    repo.commit("chore: tidy up", {".mailmap": f"{BEN} {ALIAS}\n" * is_joined})
    assert ("cipher" in sent_after_sync("Night Owl")) != is_joined


@pytest.mark.parametrize("is_reworded", [True, False])
def test_a_withheld_item_gets_a_title_that_another_repeats(
    is_reworded, repo, contribot, sent_after_sync
):
    repo.commit("feat: document the Initech importer (#1)", {"docs/a.md": 90})
    secret = repo.commit("feat: add a mill (#2)", {"mill/a.py": 90}, author=BEN)
    contribot("sync", repo.path)
    contribot("item", "withhold", secret)
    subject = "feat: add the Initech importer (#2)" if is_reworded else "feat: add a mill (#2)"
    repo.at().git("commit", "-q", "--amend", "-m", subject)
    assert ("Initech" in sent_after_sync("Ada")) != is_reworded


@pytest.mark.parametrize("is_assigned", [True, False])
def test_a_hidden_person_is_assigned_to_the_pull_request(
    is_assigned, repo, contribot, app, sent_after_sync
):
    contribot.configure(ON)
    ben, sha = Actor("benok"), repo.commit("fix: mend the mill (#6)", author=BEN)
    merge = Commit(sha, email=BEN.partition("<")[2][:-1], user=ben)
    app.pulls.append(Pull(6, author=ben, merge_commit=merge))
    contribot("sync", repo.path)
    contribot("hide", "Ben Okafor")
    app.pulls[0].assignees, app.pulls[0].updated_at = [ben] * is_assigned, int(time.time())
    assert (WHY in sent_after_sync("Ada")) != is_assigned


@pytest.mark.parametrize("is_moved", [True, False])
def test_a_withheld_items_ticket_gets_a_parent(is_moved, repo, contribot, linear, sent_after_sync):
    contribot.configure(ON)
    parent, child = linear.add("ENG-7", "Billing", description=NEED), linear.add("ENG-8", "Mill")
    repo.commit("ENG-7 Export invoices")
    secret = repo.commit("ENG-8 Add a mill", {"mill/a.py": 90}, author=BEN)
    contribot("sync", repo.path)
    contribot("item", "withhold", secret)
    child.change(parent=parent if is_moved else None)
    assert (NEED in sent_after_sync("Ada")) != is_moved
