"""Titles when the obvious one says nothing."""

import pytest

from tests.analysis.items.histories import BEN, Month


@pytest.mark.parametrize(
    ("branch", "given", "subjects", "title"),
    [
        ("csv", "[WIP] Export to CSV (#3)", ["Write rows"], "Export to CSV"),
        ("csv", "address comments", ["wip", "Add tests", "Write rows"], "Write rows"),
        ("patch-1", "Patch 1", ["Write rows", "nit"], "Write rows"),
        ("csv", "Write rows and…", ["Write rows and headers"], "Write rows and headers"),
        ("feature/csv-export", "", ["wip", "fix"], "Csv export"),
        ("patch-1", "", ["wip"], "wip"),
    ],
)
def test_a_merged_pull_request(branch, given, subjects, title):
    month = Month()
    commits = [month.commit(subject) for subject in subjects]
    month.merge(f"Merge pull request #7 from ada/{branch}", *commits, body=given)
    assert month.outline() == [(title, len(subjects))]


@pytest.mark.parametrize(
    ("subject", "body", "title"),
    [
        ("wip (#7)", "* wip\n\n* Write rows\n\n* nit", "Write rows"),
        ("Fix lint (#7)", "* Write rows", "Write rows"),
        ("Fix lint (#7)", "* Fix lint\n\n* clippy", "Fix lint"),
        ("Bump ruff from 0.1 to 0.2 (#7)", "- [Release notes](x)", "Bump ruff from 0.1 to 0.2"),
        ("Update mypy to 1.2 (#7)", "* Silence two warnings", "Update mypy to 1.2"),
        ("fixup! Write rows", "", "Write rows"),
        ("", "Write rows\nand more", "Write rows"),
        (" ", "", "Change export.py"),
        ("(#7)", "", "Change export.py"),
        ("x" * 9999, "", "x" * 249 + "…"),
    ],
    ids=range(10),
)
def test_a_single_commit(subject, body, title):
    month = Month()
    month.commit(subject, "export.py", body=body)
    assert month.outline() == [(title, 1)]


@pytest.mark.parametrize("proposed", ["", "chore: rename the build folder"])
def test_the_title_is_that_of_a_commit_of_the_item_s_kind(proposed):
    month = Month()
    commits = month.commit("chore: rename the build folder"), month.commit("feat: build installers")
    month.merge("Merge pull request #7 from ada/patch-1", *commits, body=proposed)
    assert month.outline() == [("feat: build installers", 2)]


def test_a_pull_request_moved_from_another_repository_keeps_its_title():
    month = Month()
    subject = "Merge pull request acme/old#7 from ada/csv"
    month.merge(subject, month.commit("Write rows"), body="Export orders as CSV")
    assert month.outline() == [("Export orders as CSV", 1)]


def test_a_moved_pull_request_is_not_taken_for_this_repository_s_of_the_same_number():
    month = Month()
    moved = [month.commit("Write rows"), month.commit("Quote commas", author=BEN)]
    month.merge("Merge pull request acme/old#7 from ada/csv", *moved, body="Export orders as CSV")
    month.merge("Merge pull request #7 from ada/csv", month.commit("Read rows"), body="Import CSV")
    assert [(item.title, item.pull_number, len(item.commits)) for item in month.items()] == [
        ("Export orders as CSV", None, 2),
        ("Import CSV", 7, 1),
    ]
