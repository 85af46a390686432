"""A few new commits amend their month in place, and leave what a rebuild would."""

import random

import pytest

from bot.store import open_store
from bot.sync import publication
from tests.support.repos import ADA, BEN, CHO

SUBJECTS = [
    *("Add the query cache", "Speed up the login form", "Update README", "fixup! Tune search"),
    *("Tune search", "Fix the crash since #3", f"Rework it\n\nCo-authored-by: {CHO}"),
    "Draft the importer\n\nAssisted-by: Claude",
]
# An id is compared by the month and position that it stands for.
PLACE = "(SELECT month FROM live_batches WHERE id = {0} >> 24), {0} & 0xFFFFFF"
DERIVED = {
    "entries": "{id}, commit_id, landed_at, via, {item_id}",
    "items": "{id}, title, kind, reason, grouped_by, area, lines, commit_count, landed_at",
    "credits": "{item_id}, {entry_id}, identity_id, helped_id, lines, facets, item_title",
    "item_shapes": "{item_id}, author_id, components",
    "batch_shapes": "first_written_at, last_written_at, last_landed_at, counts",
    "ai_entries": "{entry_id}",
    "blames": "{item_id}, target",
    "item_fates": "{item_id}, fate",
    "item_decisions": "{item_id}, decision_id, position",
    "item_edits": "{item_id}, kind, title",
    "batch_topics": "topic, sort, length(commit_ids)",
    "reversals": "*",
    "activity": "*",
    "people": "*",
}


def derived(contribot):
    places = {column: PLACE.format(f"t.{column}") for column in ("id", "item_id", "entry_id")}
    with open_store(contribot.db) as store:
        return {
            table: sorted(
                map(repr, store.execute(f"SELECT {shown.format(**places)} FROM {table} t"))
            )
            for table, shown in DERIVED.items()
        }


def batch_ids(contribot):
    with open_store(contribot.db) as store:
        return store.column("SELECT id FROM batches")


def message(rng, repo):
    """Reverts and re-lands, of commits and of merges, by SHA, by subject or by both."""
    sha, subject = rng.choice(repo.git("log", "-8", "--format=%H %s").splitlines()).split(" ", 1)
    return rng.choice(
        [
            *rng.sample(SUBJECTS, 4),
            f'Revert "{subject}"\n\nThis reverts commit {sha}.',
            f'Revert "{subject}"',
            f"Take it out again\n\nThis reverts commit {sha[:9]}.",
            f'Reland "{subject}"',
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_amendments_leave_the_rows_of_a_rebuild(seed, repo, contribot):
    rng = random.Random(seed)
    contribot.configure("learn = false")
    repo.commit("Begin")
    contribot("sync", repo.path)
    for step in range(24):
        author = rng.choice([ADA, ADA, BEN])
        if rng.random() < 0.3:
            title = message(rng, repo).partition("\n")[0]
            repo.pull_request(step, title, [message(rng, repo) for _ in "12"], author=author)
        else:
            repo.commit(message(rng, repo), {f"src/{rng.choice('ab')}/code.py": 2}, author=author)
        if rng.random() < 0.7:
            contribot("sync")
            sha = repo.git("rev-list", "-1", "--no-merges", "HEAD")
            contribot(*rng.choice([["tag", sha, "bug"], ["item", "title", sha, f"Title {step}"]]))
    contribot("sync")
    amended = derived(contribot)
    assert amended["reversals"] and amended["item_fates"] and amended["item_edits"]
    contribot("sync", "--rebuild")
    assert derived(contribot) == amended


def test_many_new_commits_are_staged_instead(repo, contribot, monkeypatch):
    monkeypatch.setattr(publication, "MAX_AMENDED", 1)
    repo.commit("Add search")
    contribot("sync", repo.path)
    repo.commit("Add export")
    contribot("sync")
    assert batch_ids(contribot) == [1]
    repo.commit("Add import")
    repo.commit("Add backups")
    contribot("sync")
    assert batch_ids(contribot) == [2] and len(contribot.json("items")) == 4


def fates(contribot):
    """Of the items that have one, by title. A rebuild must change nothing."""
    amended = derived(contribot)
    with open_store(contribot.db) as store:
        found = dict(store.execute("SELECT title, fate FROM live_items WHERE fate != ''"))
    contribot("sync", "--rebuild")
    assert derived(contribot) == amended
    return found


def test_a_change_is_relanded_after_a_name_in_its_subject_was_forgotten(repo, contribot):
    repo.commit("Add search", author=BEN)
    revert = repo.revert(repo.commit("Add the parser that Ben Okafor designed"), date="2025-02-10")
    contribot("sync", repo.path)
    contribot("forget", "ben@engine.test", "--yes")
    repo.revert(revert, date="2025-03-10")
    contribot("sync")
    assert fates(contribot) == {"Add the parser that someone designed": "relanded"}


def test_an_item_with_a_reland_is_reverted_a_commit_at_a_time(repo, contribot):
    repo.revert(repo.commit("Add the query cache"), date="2025-02-10")
    repo.at("2025-03-01")
    reland, other = repo.pull_request(1, "Caching", ['Reland "Add the query cache"', "Tune search"])
    repo.revert(reland, date="2025-04-10")
    contribot("sync", repo.path)
    repo.revert(other, date="2025-05-10")
    contribot("sync")
    assert fates(contribot)["Caching"] == "reverted"


def test_a_copy_lands_after_a_revert_that_did_not_quote_it(repo, contribot):
    sha = repo.commit("Add the query cache", date="2025-01-10")
    repo.commit(f"Take it out again\n\nThis reverts commit {sha}.", date="2025-02-10")
    contribot("sync", repo.path)
    repo.commit("Add the query cache", date="2025-03-10", written="2025-01-10")
    contribot("sync")
    assert fates(contribot) == {"Add the query cache": "relanded"}


def test_a_pairing_by_subject_ends_when_the_subject_proves_common(repo, contribot):
    repo.commit("Add the query cache")
    repo.commit(f'Revert "Add the query cache"\n\nThis reverts {"1" * 40}.', date="2025-02-10")
    contribot("sync", repo.path)
    assert fates(contribot) == {"Add the query cache": "reverted"}
    repo.commit("Add the query cache", date="2025-03-10")
    repo.commit("Add the query cache")
    contribot("sync")
    assert fates(contribot) == {}


def test_a_commit_is_dated_before_a_revert_that_landed_first(repo, contribot):
    repo.commit("Begin")
    repo.branch("cache")
    sha = repo.commit("Add the query cache")
    repo.git("checkout", "-q", "main")
    repo.commit(f"Take it out again\n\nThis reverts commit {sha}.", date="2025-03-10")
    contribot("sync", repo.path)
    repo.merge("cache", "Merge branch 'cache'", date="2025-02-10")
    contribot("sync")
    assert list(fates(contribot).values()) == ["reverted"]


def test_an_item_that_grows_keeps_the_fate_of_a_merge_in_another(repo, contribot):
    repo.commit("Begin")
    _, moved = repo.pull_request(1, "Add the query cache", ["Add a cache", "Tune the planner"])
    repo.revert("HEAD", "-m", "1")
    other = repo.commit("Speed up the login form", author=BEN)
    contribot("sync", repo.path)
    contribot("item", "split", moved)
    contribot("item", "join", moved, other)
    contribot("item", "title", moved, "Tuning")
    repo.commit("fixup! Speed up the login form", author=BEN)
    contribot("sync")
    assert fates(contribot)["Tuning"] == "partly reverted"


def test_a_decision_leaves_a_rebased_copy_when_its_own_commit_lands_again(repo, contribot):
    repo.commit("Begin")
    original = repo.commit("Add the query cache", date="2025-01-10")
    contribot("sync", repo.path)
    contribot("item", "title", original, "Caching")
    repo.git("reset", "-q", "--hard", "HEAD^")
    # It changes other files, so both commits count.
    repo.commit("Add the query cache", {"cache.py": 1}, date="2025-02-10", written="2025-01-10")
    contribot("sync")
    repo.merge(original, "Merge the first version", date="2025-03-10")
    contribot("sync")
    with open_store(contribot.db) as store:
        titled = store.column("SELECT landed_month FROM live_items WHERE title = 'Caching'")
    assert titled == ["2025-03"]
