"""History that is imported from another repository is not new work."""

import pytest

from tests.support.repos import BEN, CHO, Repo


@pytest.fixture
def library(repo, tmp_path):
    repo.commit("Begin", {"README.md": 3}, date="2025-01-06")
    library = Repo(tmp_path / "library")
    library.commit("Write the decoder (#1)", {"src/inflate.c": 500}, author=CHO, date="2020-02-01")
    library.commit("Check the length (#2)", {"src/check.c": 30}, author=CHO, date="2020-05-01")
    return library


def subtree(repo, library, action, folder, *options, date):
    repo.at(date).git(
        "subtree", action, "-q", *options, "--prefix", folder, library.path, "main", author=BEN
    )


def merge_unrelated(repo, library, date):
    repo.git("fetch", "-q", library.path, "main")
    message = "Merged PR 9: Move the library in"
    repo.at(date).git("merge", "--allow-unrelated-histories", "-m", message, "FETCH_HEAD")


def counted(contribot):
    items = contribot.json("items")
    return sorted((i["landed_month"], i["title"], i["lines"], i["pull_number"]) for i in items)


def test_a_squashed_subtree_is_upkeep_without_lines(repo, contribot, library):
    repo.commit("feat: search", {"src/search.py": 20}, author=BEN, date="2025-03-04")
    subtree(repo, library, "add", "libs/squeeze", "--squash", date="2025-03-10")
    library.commit("Add a mode", {"src/mode.c": 70}, author=CHO, date="2025-03-11")
    subtree(repo, library, "pull", "libs/squeeze", "--squash", date="2025-04-10")
    contribot("sync", repo.path)
    profile = contribot.json("profile", "ben@engine.test")
    assert (profile["totals"]["lines"], profile["totals"]["features"]) == (20, 1)
    assert [each["name"] for each in profile["languages"]] == ["Python"]


def test_an_imported_pull_request_is_said_to_be_another_repository_s(repo, contribot, library):
    merge_unrelated(repo, library, "2025-03-10")
    contribot("sync", repo.path)
    assert "a pull request in another repository" in contribot("item", "show", library.head())


@pytest.mark.parametrize("how", ["subtree", "pull request", "unrelated"])
@pytest.mark.parametrize("syncs_before", [False, True])
def test_old_history_counts_in_its_own_months(repo, contribot, library, how, syncs_before):
    if syncs_before:
        contribot("sync", repo.path)
    if how == "unrelated":
        merge_unrelated(repo, library, "2025-03-10")
    elif how == "subtree":
        subtree(repo, library, "add", "libs/squeeze", date="2025-03-10")
    else:
        repo.branch("import")
        subtree(repo, library, "add", "libs/squeeze", date="2025-03-10")
        repo.merge("import", "Merge pull request #5 from ben/import", date="2025-03-11")
    repo.commit("Tune the window (#2)", {"src/window.c": 5}, author=CHO, date="2025-03-20")
    contribot("sync", repo.path)
    assert counted(contribot) == [
        ("2020-02", "Write the decoder", 500, None),
        ("2020-05", "Check the length", 30, None),
        ("2025-01", "Begin", 3, None),
        ("2025-03", "Tune the window", 5, 2),
    ]
    digest = contribot.json("digest", "--month", "2025-03")
    assert (digest["totals"]["commits"], digest["first_time_contributors"]) == (1, [])


def test_a_vendored_subtree_adds_no_lines_however_often_it_is_pulled(repo, contribot, library):
    subtree(repo, library, "add", "vendor/squeeze", date="2025-03-10")
    contribot("sync", repo.path)
    library.commit("Add a mode", {"src/mode.c": 70}, author=CHO, date="2025-04-11")
    subtree(repo, library, "pull", "vendor/squeeze", date="2025-08-10")
    contribot("sync")
    incremental = counted(contribot)
    assert incremental[-1] == ("2025-04", "Add a mode", 0, None)
    assert contribot.json("profile", "cho@loom.test")["totals"]["lines"] == 0
    contribot("sync", "--rebuild")
    assert counted(contribot) == incremental


def test_a_rewritten_import_and_its_source_count_once(repo, contribot, library):
    moved = Repo(contribot.folder / "moved")
    moved.commit(
        "Write the decoder (#1)", {"lib/src/inflate.c": 500}, author=CHO, date="2020-02-01"
    )
    merge_unrelated(repo, moved, "2025-03-10")
    contribot("sync", repo.path, library.path)
    assert [each for each in counted(contribot) if each[0] == "2020-02"] == [
        ("2020-02", "Write the decoder", 500, 1)
    ]
