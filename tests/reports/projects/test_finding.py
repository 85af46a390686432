import re

import pytest

from bot.core.tickets import Ticket
from bot.store import open_store
from tests.reports.projects.conftest import BILLING, RELAY
from tests.support.repos import BEN, Repo


def projects(contribot, *arguments):
    return {each["name"]: each for each in contribot.json("profile", *arguments)["projects"]}


def describe(contribot, *tickets):
    with open_store(contribot.db) as store:
        store.db.table("tickets").insert_all(ticket._asdict() for ticket in tickets)


def test_projects_come_from_tickets_and_from_likeness(contribot, shas):
    found = projects(contribot, "Ada")
    assert found.keys() == {"peer relay", "Send invoices as PDF"}
    relay, billing = found["peer relay"], found["Send invoices as PDF"]
    assert relay["commits"] == [shas[title] for _, title, _ in reversed(RELAY)]
    assert (relay["first_month"], relay["last_month"]) == ("2025-01", "2025-03")
    assert (relay["repos"], relay["people"]) == (["acme/engine"], ["Ada Lovelace"])
    assert relay["summary"].startswith("3 features and 1 fix from January to March 2025, including")
    assert set(billing["commits"]) == {shas[title] for _, title, _ in BILLING}
    assert billing["url"] == "https://github.com/acme/engine/issues/12"


def test_the_summary_and_the_months_speak_of_projects(contribot, shas):
    profile = contribot.json("profile", "Ada")
    summary = re.sub(r"[0-9a-f]{7}", "SHA", profile["summary"])
    assert summary.startswith(
        "Between January and June 2025, Ada Lovelace made 14 commits to acme/engine; routine work "
        "included 3 releases and 2 dependency updates. The main project was "
    )
    assert "peer relay (4 items, such as “Add a peer relay server”, SHA)" in summary
    assert summary.endswith(
        "Notable single changes were “Add a dark theme” (SHA) and "
        "“Fix a crash on empty search terms” (SHA)."
    )
    february = next(each for each in profile["months"] if each["month"] == "2025-02")
    assert february["summary"].startswith("Ada Lovelace worked on peer relay: “")
    assert [each["text"] for each in profile["routine"]] == ["3 releases", "2 dependency updates"]


def test_a_highlight_puts_its_project_first(contribot, shas):
    for title, name in ((RELAY[3][1], "peer relay"), (BILLING[0][1], "Send invoices as PDF")):
        contribot("item", "highlight", shas[title])
        assert next(iter(projects(contribot, "Ada"))) == name
        contribot("undo", str(contribot.json("history")[-1]["id"]))


def test_a_tickets_title_names_its_project_and_an_epic_gathers_tickets(repo, contribot, shas):
    describe(contribot, Ticket("acme/engine#12", "Bill customers in Europe", parent="acme/plan#7"))
    assert len(projects(contribot, "Ada")["Bill customers in Europe"]["commits"]) == 3
    repo.commit("Add VAT numbers\n\nCloses #13", {"tax/vat.py": 50}, date="2025-07-01")
    contribot("sync")
    epic = Ticket("acme/plan#7", "Launch in Europe", "https://github.com/acme/plan/issues/7")
    describe(contribot, epic, Ticket("acme/engine#13", "VAT", parent=epic.key))
    launch = projects(contribot, "Ada")["Launch in Europe"]
    assert (len(launch["commits"]), launch["url"]) == (4, epic.url)


def test_a_ticket_joins_repositories_and_people(repo, contribot, shas, tmp_path):
    web = Repo(tmp_path / "web")
    web.git("remote", "add", "origin", "https://github.com/acme/web.git")
    web.commit("Ask for a card\n\nPart of acme/engine#12", {"a.ts": 9}, date="2025-05-01")
    repo.commit("Refund charges\n\nUpdates #12", {"r.py": 9}, author=BEN, date="2025-07-01")
    contribot("sync", web.path)
    contribot("sync")
    own = next(each for each in projects(contribot, "Ada").values() if each["ticket"])
    assert (own["repos"], len(own["commits"])) == (["acme/engine", "acme/web"], 4)
    whole = next(
        each for each in projects(contribot, "--repo", "engine").values() if each["ticket"]
    )
    assert whole["people"] == ["Ada Lovelace", "Ben Okafor"]


def test_a_catch_all_ticket_makes_no_project(repo, contribot):
    things = ["themes", "exports", "search", "avatars", "backups", "quotas", "webhooks", "audits"]
    things += ["imports", "sessions", "invoices", "comments"]
    for month, thing in enumerate(things, 1):
        repo.commit(f"Add {thing}\n\nUpdates #1", {f"{thing}/a.py": 9}, date=f"2025-{month:02}-01")
    contribot("sync", repo.path)
    assert projects(contribot, "Ada") == {}


def test_a_ticket_titled_as_a_catch_all_makes_no_project(contribot, shas):
    describe(contribot, Ticket("acme/engine#12", "Misc cleanup"))
    assert list(projects(contribot, "Ada")) == ["peer relay"]


def test_someone_whose_work_is_all_one_project_has_it(repo, contribot):
    for date, title, path in RELAY:
        repo.commit(title, {path: 50}, date=date)
    contribot("sync", repo.path)
    assert list(projects(contribot, "Ada")) == ["peer relay"]


def test_withheld_and_reverted_items_are_in_no_project(repo, contribot, shas):
    contribot("item", "withhold", shas["Send invoices as PDF"])
    repo.revert(shas["Add peer relay metrics"], author=BEN, date="2025-07-01")
    contribot("sync")
    found = contribot.json("profile", "Ada")["projects"]
    assert sorted(len(each["commits"]) for each in found) == [2, 3]
    assert not re.search("invoices|metrics", str(found))


def test_projects_after_syncs_equal_those_of_a_rebuild(repo, contribot, shas):
    for day, verb in enumerate(("Limit", "Log", "Retry"), 6):
        repo.commit(f"{verb} peer relay dials", {f"net/{verb}.go": 30}, date=f"2025-03-{day:02}")
        contribot("sync")
    before = contribot.json("profile", "Ada")["projects"]
    contribot("sync", "--rebuild")
    assert contribot.json("profile", "Ada")["projects"] == before


def test_a_subject_that_returns_joins_its_project_unless_years_have_passed(repo, contribot):
    work = [
        ("2022-01-10", "Implement heredoc syntax", "lexer/a.go"),
        ("2022-01-20", "Fix a heredoc crash", "fuzz/d.go"),
        ("2022-02-01", "Trim heredoc padding", "format/e.go"),
        ("2022-06-01", "Loosen heredoc markers", "parser/b.go"),
        ("2025-06-01", "Highlight heredoc bodies", "editor/c.ts"),
    ]
    shas = [repo.commit(title, {path: 50}, date=date) for date, title, path in work]
    contribot("sync", repo.path)
    (project,) = projects(contribot, "Ada").values()
    assert set(project["commits"]) == set(shas[:4])


@pytest.mark.parametrize(
    ("detail", "lines"),
    [("Add IsVirtualNetworkGuestNode", 200), ("Add a virtual network node", 20)],
)
def test_a_detail_does_not_name_a_large_project(repo, contribot, detail, lines):
    work = [
        ("Simulate a virtual network", 120),
        (detail, lines),
        ("Give each guest a clock", 40),
        ("Log what a node drops", 40),
        ("Make the firewall virtual", 40),
        ("Let a node leave its network", 40),
    ]
    for month, (title, size) in enumerate(work, 1):
        repo.commit(f"{title}\n\nUpdates #7", {f"lab/{month}.go": size}, date=f"2025-{month:02}-01")
    contribot("sync", repo.path)
    assert list(projects(contribot, "Ada")) == ["Simulate a virtual network"]


def test_edits_that_only_name_a_file_make_no_project(repo, contribot):
    for day in range(1, 28, 4):
        repo.commit("Update README.md", {"README.md": day}, date=f"2025-03-{day:02}")
    contribot("sync", repo.path)
    assert projects(contribot, "Ada") == {}
    assert "7 changes to documentation" in contribot.json("profile", "Ada")["summary"]
