"""A database that a release wrote opens whole. `released/` holds a sample of each format."""

import gzip
from pathlib import Path

import pytest

from bot.store import migrations, open_store
from tests.support.repos import BEN, CHO

SAMPLES = Path(__file__).with_name("released")


@pytest.fixture
def shas(repo):
    """The same on every run, as the samples need."""
    export = repo.commit("feat: add export")
    _, tests = repo.pull_request(7, "Speed up search", ["Index titles", "Test it"], author=BEN)
    repo.commit("Add dark mode", author=CHO)
    repo.commit("Fix the footer", author="B. O. <bo@home.test>")
    repo.revert(export, author=BEN, date="2025-02-05")
    return export, tests


def decide(contribot, export, tests):
    contribot("tag", export, "bug")
    contribot("item", "title", export, "Export invoices")
    contribot("item", "split", tests)
    contribot("people", "join", "ben@engine.test", "bo@home.test")
    contribot("hide", "cho@loom.test")
    contribot("subscribe", "C0123456789", "--day", "3")


def assert_whole(contribot, export, tests):
    item = contribot.json("item", "show", export)
    assert (item["title"], item["kind"], item["fate"]) == ("Export invoices", "bug", "reverted")
    assert contribot.json("item", "show", tests)["commits"] == [tests]
    commits = {person["name"]: person["commits"] for person in contribot.json("people")}
    assert commits == {"Ada Lovelace": 1, "Ben Okafor": 4}
    assert len(contribot.json("history")) == 5
    assert "C0123456789" in contribot("subscriptions")
    assert "Ben Okafor" in contribot("experts", "footer")


def schema_of(path):
    with open_store(path, create=True) as store:
        return set(store.execute("SELECT type, name, sql FROM sqlite_master"))


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.db.gz")), ids=lambda path: path.name)
def test_a_released_database_opens_whole(sample, shas, repo, contribot, tmp_path):
    contribot.db.write_bytes(gzip.decompress(sample.read_bytes()))
    assert_whole(contribot, *shas)
    assert schema_of(contribot.db) == schema_of(tmp_path / "new.db"), "a released format changed"
    contribot("sync", repo.path, "--rebuild")
    assert_whole(contribot, *shas)


def test_the_latest_format_has_a_sample(shas, repo, contribot, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "maintainer")
    contribot("sync", repo.path)
    decide(contribot, *shas)
    assert_whole(contribot, *shas)
    with open_store(contribot.db) as store:
        store.execute("UPDATE repos SET source = '/srv/engine'")
        store.execute("VACUUM")
    made = tmp_path / f"{migrations.latest_version()}.db.gz"
    made.write_bytes(gzip.compress(contribot.db.read_bytes()))
    assert (SAMPLES / made.name).exists(), f"copy {made} into {SAMPLES}"
