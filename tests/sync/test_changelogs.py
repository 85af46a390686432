"""The entry that a commit adds to a changelog, or its changeset, gives its kind."""

import pytest

from bot.store import open_store

SUBJECT = "Round totals to cents"
CODE = "shop/totals.py"
LOG = "# Changelog\n\n## Unreleased\n\n{}\n## 1.0\n\n### Added\n\n- Invoices\n"
FIXED = "### Fixed\n\n- Dates\n"


def stated_kinds(contribot, *options):
    items = contribot.json("items", *options)
    return {each["title"]: each["kind"] for each in items if each["kind_source"] == "changelog"}


def add_entry(repo, before, after, subject=SUBJECT, path="CHANGELOG.md", code=CODE):
    repo.commit("Begin the log (#1)", {path: before})
    repo.commit(subject, {path: after, code: 9})


@pytest.mark.parametrize(
    ("before", "added", "kind"),
    [
        (FIXED, "- Totals are rounded\n  to cents\n", "bug"),
        ("", "### :bug: Bug fixes\n\n* Totals\n", "bug"),
        ("**New features:**\n", "- Totals\n", "feature"),
        (FIXED, "\n### Added\n\n- Totals\n", "feature"),
        ("Bugfixes\n^^^^^^^^\n\n", "- Totals\n", "bug"),
        ("", "- `[shop]` Fixed totals\n", "bug"),
        ("", "- feat(shop): totals\n", "feature"),
        ("", "- Add rounding\n", None),
        ("", "- Fixtures for totals\n", None),
        ("### Changed\n", "- Fix totals\n", None),
        ("### Fixes and features\n", "- Totals\n", None),
        ("### Features\n", "- Fix totals\n", None),
        (FIXED, "- Totals\n\n### Added\n\n- Cents\n", None),
        ("", "## 1.1\n\n### Fixed\n\n- Totals\n", None),
        (FIXED, "- Totals\n" * 13, None),
        pytest.param(FIXED + "- Dates\n" * 1100, "- Totals\n", None, id="far down"),
    ],
)
def test_the_heading_or_the_first_word_decides(repo, contribot, before, added, kind):
    add_entry(repo, LOG.format(before), LOG.format(before + added))
    contribot("sync", repo.path)
    assert stated_kinds(contribot).get(SUBJECT) == kind


def test_a_long_changelog_saved_on_windows_is_read(repo, contribot):
    before, after = (
        (LOG.format(entries) + "- Écrans\n" * 3000).replace("\n", "\r\n").encode("utf-8-sig")
        for entries in (FIXED, FIXED + "- Totals\n")
    )
    add_entry(repo, before, after, path="docs/changes.md")
    contribot("sync", repo.path)
    assert stated_kinds(contribot) == {SUBJECT: "bug"}
    assert 'it adds a fix entry to "docs/changes.md"' in contribot.json("items")[0].values()


@pytest.mark.parametrize(
    ("after", "options"),
    [
        (LOG.format(FIXED + "- Totals\n"), {"subject": f"feat: {SUBJECT}"}),
        (LOG.format(FIXED + "- Totals\n"), {"code": "README.md"}),
        (LOG.format(FIXED + "- Totals\n"), {"path": "docs/totals.md"}),
        (LOG.format(FIXED + "- Totals\n") + "- Cents\n", {}),
        (LOG.format("### Fixed\n\n- Dates and times\n"), {}),
    ],
    ids=["prefix", "no code", "no changelog", "two places", "reworded"],
)
def test_what_is_not_this_changes_own_entry_says_nothing(repo, contribot, after, options):
    add_entry(repo, LOG.format(FIXED), after, **options)
    contribot("sync", repo.path)
    assert stated_kinds(contribot) == {}


def test_a_changeset_is_read_by_its_text_and_not_its_version_step(repo, contribot):
    for number, (step, text) in enumerate(
        [
            ("patch", "fix: round totals"),
            ("patch", "Added rounding."),
            ("minor", "Fixes totals"),
            ("patch", "chore: tidy totals"),
            ("patch", "Totals are rounded"),
            ("minor", "Totals are rounded"),
        ]
    ):
        changeset = f'---\n"@shop/cart": {step}\n---\n\n{text}\n'
        repo.commit(
            f"Case {number} (#{number + 1})", {f".changeset/{number}.md": changeset, CODE: 9}
        )
    contribot("sync", repo.path)
    expected = {"Case 0": "bug", "Case 1": "feature", "Case 2": "bug", "Case 3": "upkeep"}
    assert stated_kinds(contribot) == expected


@pytest.mark.parametrize(("prefix", "kind"), [("", "bug"), ("feat: ", "feature")])
def test_an_entry_in_its_own_commit_speaks_for_the_pull_request(repo, contribot, prefix, kind):
    repo.commit("Begin the log", {"CHANGELOG.md": LOG.format(FIXED)})
    repo.branch("cents")
    repo.commit(f"{prefix}Support cents", {CODE: 90})
    repo.commit("Update the changelog", {"CHANGELOG.md": LOG.format(FIXED + "- Totals\n")})
    repo.merge("cents", f"Merge pull request #7 from ada/cents\n\n{SUBJECT}")
    contribot("sync", repo.path)
    assert {each["title"]: each["kind"] for each in contribot.json("items")}[SUBJECT] == kind


def test_syncs_a_rebuild_and_an_upgrade_read_the_same_entries(repo, contribot):
    entries = FIXED
    repo.commit("Begin the log", {"CHANGELOG.md": LOG.format(entries)})
    for number, added in enumerate(["- Totals\n", "### Added\n- Cents\n", "- Euros\n"], start=1):
        entries += added
        repo.commit(f"Case {number} (#{number})", {"CHANGELOG.md": LOG.format(entries), CODE: 9})
        contribot("sync", repo.path)
    expected = {"Case 1": "bug", "Case 2": "feature", "Case 3": "feature"}
    assert stated_kinds(contribot) == expected
    contribot("sync", repo.path, "--db", "fresh.db")
    assert contribot.json("items") == contribot.json("items", "--db", "fresh.db")

    # As format 1 stored them.
    with open_store(contribot.db) as store, store.writing():
        store.execute("DELETE FROM file_contents")
    contribot("sync", "--rebuild")
    assert stated_kinds(contribot) == {}
    with open_store(contribot.db) as store, store.writing():
        store.execute("UPDATE commits SET committer_id = NULL")
        store.execute("UPDATE repos SET needs_reread = 1")
    contribot("sync")
    assert stated_kinds(contribot) == expected
