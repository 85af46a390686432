"""What `llm_reads = "descriptions"` stores and sends of pull requests and tickets."""

import time

import pytest

from bot.analysis.descriptions import MAX_LENGTH, description_in
from tests.support import gitlab_standin_data as gitlab
from tests.support.forge import hub_fixture, lab_fixture  # noqa: F401
from tests.support.github_standin_data import Actor, Commit, Pull
from tests.support.model_server import evidence_in, model_server, reply
from tests.support.repos import BEN, Repo
from tests.sync.test_jira_and_linear import both_jiras, jira, linear  # noqa: F401

ON = 'llm_reads = "descriptions"'
CODE = "\n```\nSOURCE_CODE\n```\nSee https://wiki.test/a or kim@elsewhere.test."
WHY, NEED = "Accountants retyped invoices.", "Auditors want a ledger."


@pytest.fixture
def model(monkeypatch):
    with model_server(monkeypatch) as server:
        yield server


@pytest.fixture
def app(hub, repo):
    """A pull request with a description, which names an issue with one."""
    repo.git("remote", "set-url", "origin", f"{hub.origin}/acme/app.git")
    app = hub.add("acme/app")
    app.sha = repo.commit("feat: export invoices (#5)\n\nUpdates #1", {"src/out.py": 90})
    app.add_issue(1, "Billing", body=NEED + CODE)
    merge = Commit(app.sha)
    app.pulls.append(Pull(5, "Export invoices", merge_commit=merge, body=WHY + CODE))
    return app


def sent(contribot, model):
    model.requests.clear()
    contribot("narrate", "Ada")
    assert model.requests
    text = str(list(map(evidence_in, model.requests)))
    assert [each for each in ("_CODE", "@", "wiki") if each in text] == []
    return [each for each in (WHY, NEED) if each in text]


def stored(contribot, *texts):
    backup = contribot.db.with_name(f"{time.monotonic_ns()}.backup")
    contribot("backup", backup)
    return [each for each in texts or (WHY, NEED, "_CODE") if each.encode() in backup.read_bytes()]


def test_they_are_kept_and_sent_only_while_the_setting_asks(contribot, repo, app, hub, model):
    contribot("sync", repo.path)
    assert stored(contribot) == sent(contribot, model) == []
    contribot.configure(ON)
    contribot("sync")
    assert stored(contribot) == sent(contribot, model) == [WHY, NEED]
    hub.calls.clear()
    contribot("sync")
    assert {"Pulls", "Tickets"}.isdisjoint(call.operation for call in hub.calls)
    contribot.configure('llm_model = "another"')
    assert sent(contribot, model) == []
    contribot("sync")
    assert stored(contribot) == []


def test_gitlabs_are_sent(contribot, lab, model):
    contribot.configure(ON)
    project, ada = lab.create("acme/app"), gitlab.User("ada", "Ada Lovelace")
    commits = [gitlab.Commit(lab.git.tip("acme/app", "main"), user=ada)]
    text = f"{WHY}{CODE}\nCloses #1"
    project.merge_requests.append(gitlab.MergeRequest(11, "Export", ada, commits, description=text))
    issue = lab.add_ticket("acme/app/-/issues/1", "Billing", description=NEED + CODE)
    contribot("sync", f"{lab.url}/acme/app")
    assert sent(contribot, model) == [WHY, NEED]
    issue.confidential, issue.updated_at = True, time.time()
    contribot("sync")
    assert stored(contribot) == sent(contribot, model) == [WHY]


@both_jiras
def test_jiras_are_asked_for_and_sent_only_if_set(contribot, repo, jira, model):  # noqa: F811
    jira.add("ENG-7", "Billing", description=NEED, code="SOURCE_CODE")
    repo.commit("ENG-7 Export invoices")
    contribot("sync", repo.path)
    assert "description" not in str(jira.calls)
    contribot.configure(ON)
    contribot("sync")
    assert stored(contribot) == sent(contribot, model) == [NEED]


def test_linears_are_sent(contribot, repo, linear, model):  # noqa: F811
    contribot.configure(ON)
    project = linear.add_project("Accounts")
    project.description = WHY
    for number in (7, 8):
        linear.add(f"ENG-{number}", "Billing", description=NEED + CODE, project=project)
        repo.commit(f"ENG-{number} Export invoices of type {number}")
    contribot("sync", repo.path)
    assert sent(contribot, model) == [WHY, NEED]


def test_one_that_names_a_hidden_person_is_not_sent_and_forgetting_reaches_it(
    contribot, repo, app, model
):
    contribot.configure(ON)
    repo.commit("fix: mend the mill", author=BEN)
    app.pulls[0].body, app.issues[0].body = (f"{each} Ben Okafor said so." for each in (WHY, NEED))
    contribot("sync", repo.path)
    contribot("hide", "Ben Okafor")
    assert sent(contribot, model) == []
    contribot("forget", "Ben Okafor", "--yes")
    assert b"Okafor" not in contribot.db.read_bytes()
    app.pulls[0].updated_at = app.issues[0].updated_at = int(time.time())
    contribot("sync")
    assert stored(contribot, "Okafor", "someone said so") == ["someone said so"]


@pytest.mark.parametrize("is_author", [True, False])
def test_a_hidden_persons_pull_request_is_not_described(is_author, contribot, repo, app, model):
    contribot.configure(ON)
    ben = Actor("benok")
    sha = repo.commit("fix: mend the mill (#6)", author=BEN)
    merge = Commit(sha, email=BEN.partition("<")[2][:-1], user=ben)
    app.pulls.append(Pull(6, author=ben, merge_commit=merge))
    app.pulls[0].author, app.pulls[0].assignees = (ben, []) if is_author else (None, [ben])
    contribot("sync", repo.path)
    contribot("hide", "Ben Okafor")
    assert sent(contribot, model) == [NEED]


def test_the_ticket_of_a_withheld_item_is_not_described(contribot, repo, app, model):
    contribot.configure(ON)
    secret = repo.commit("feat: mend the mill\n\nUpdates #1", {"mill/a.py": 50}, date="2025-03-01")
    contribot("sync", repo.path)
    contribot("item", "withhold", secret)
    assert sent(contribot, model) == [WHY]


def test_a_text_from_a_restricted_ticket_reaches_only_its_audience(
    tmp_path, contribot, repo, app, hub, model, slack, start_bot
):
    plan = Repo(tmp_path / "plan")
    plan.git("remote", "add", "origin", f"{hub.origin}/acme/plan.git")
    plan.commit("Add a plan", author=BEN)
    hub.add("acme/plan").add_issue(1, "Merger", body="Globex needs the mill.")
    repo.commit("feat: add a mill\n\nUpdates acme/plan#1", {"mill/a.py": 90}, date="2025-03-01")
    contribot.configure(f'{ON}\n[repos."acme/plan"]\nmembers = ["{slack.ada.id}"]')
    contribot("sync", repo.path, plan.path)
    model.answer = reply(("Added a mill for Globex.", [2]))
    contribot("narrate", "Ada")
    start_bot()
    cards = [slack.command(m, slack.general, "/profile ada").text for m in (slack.ada, slack.ben)]
    assert ["Globex" in each for each in cards] == [True, False]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "## Why\r\n<!-- Say why -->\r\nIt hung.\r\n- [x] Tested\r\nFixes #12",
            "It hung.",
        ),
        ("It hung ![shot](a.png), see [the log](/log).<br>", "It hung , see [the log]."),
        ("It hung.\n<details>\nstack trace\n</details>\n<pre>CODE", "It hung."),
        ("h2. Why\nIt hung. {noformat}CODE{noformat}\n||a||b||", "It hung."),
        ("It hung.\n@@ -1 +1 @@\n context of a diff", "It hung."),
        ("It hung.\n  seq 9 | sort\n  MODE='fast' run\n  run --all \\", "It hung."),
        ("word " * 118 + "Okafor-Lovelace", "word " * 117 + "word…"),
        ("修" * 700, "修" * (MAX_LENGTH - 1) + "…"),
    ],
)
def test_only_the_opening_prose_is_taken(text, kept):
    assert description_in(text) == kept
