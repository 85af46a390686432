import json

import pytest

from bot.settings import Settings
from bot.store import batches, open_store
from bot.sync import learning, reanalyse
from bot.sync.progress import Progress

PLACES = ["north", "south", "east", "west", "harbour", "valley"]
PLACES += ["forest", "desert", "island", "canyon", "glacier", "meadow"]


@pytest.fixture
def shas(repo, contribot):
    """Twelve items in a house style that the shipped model cannot know."""
    shas = [
        repo.commit(f"Rewind the {place} sprocket (#{number})", {f"sprockets/{place}.py": 9})
        for number, place in enumerate(PLACES, start=1)
    ]
    contribot("sync", repo.path)
    return shas


def guesses(contribot, *options):
    items = contribot.json("items", *options)
    return [(item["kind"], item["confidence"]) for item in items if item["kind_source"] != "tag"]


def generation(contribot):
    with open_store(contribot.db) as store:
        return batches.generation(store)


def teach(contribot, shas, *options):
    for sha in shas:
        contribot("tag", sha, "bug", *options)


def test_tags_change_similar_items_until_they_are_undone_or_learning_is_off(contribot, shas):
    line = json.dumps(
        {"message": "Rewind the lagoon sprocket", "files": [{"path": "sprockets/l.py", "added": 9}]}
    )
    shipped, shipped_line = guesses(contribot), contribot("classify", stdin=line)
    assert "bug" not in {kind for kind, _ in shipped} | {json.loads(shipped_line)["kind"]}
    assert "Nothing new" in contribot("learn")

    teach(contribot, shas[:9])
    assert "Learned from 9 tagged items" in contribot("learn")
    assert [kind for kind, _ in guesses(contribot)] == ["bug"] * 3
    assert json.loads(contribot("classify", stdin=line))["kind"] == "bug"
    published = generation(contribot)
    assert "Nothing new" in contribot("learn") and generation(contribot) == published

    with open_store(contribot.db) as store:
        store.set_meta("adaptation", b"damaged")
    assert "Learned" in contribot("learn") and guesses(contribot)[0][0] == "bug"

    contribot.configure("learn = false")
    assert "Learning is off" in contribot("learn")
    contribot("sync")
    assert guesses(contribot) == shipped[:3] and contribot("classify", stdin=line) == shipped_line
    contribot.configure("")
    for decision in contribot.json("history"):
        contribot("undo", decision["id"])
    contribot("learn")
    assert guesses(contribot) == shipped


def test_the_order_of_tags_and_a_crash_make_no_difference(repo, contribot, shas, monkeypatch):
    contribot("sync", repo.path, "--db", "other.db")
    teach(contribot, shas[5::-1], "--db", "other.db")
    contribot("learn", "--db", "other.db")
    teach(contribot, shas[:2])
    contribot("learn")
    teach(contribot, shas[2:6])

    def crash(*_):
        raise KeyboardInterrupt

    before = guesses(contribot)
    with open_store(contribot.db) as store:
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(reanalyse, "refresh_outdated", crash)
            learning.learn_from_new_tags(store, Settings(), Progress())
        assert guesses(contribot) == before
        learning.learn_from_new_tags(store, Settings(), Progress())
        assert before != guesses(contribot) == guesses(contribot, "--db", "other.db")
        monkeypatch.setattr(learning, "learn", crash)
        learning.learn_from_new_tags(store, Settings(), Progress())


def test_signals_are_learned_in_steps_and_not_from_bots(repo, contribot, monkeypatch):
    monkeypatch.setattr(learning, "SIGNAL_STEP", 3)
    repo.commit("chore: bump x (#99)", author="dependabot[bot] <support@github.com>")
    answers = []
    for number in range(1, 6):
        repo.commit(f"fix: rewind the {PLACES[number]} sprocket (#{number})")
        contribot("sync", repo.path)
        answers.append(contribot("learn"))
    assert [each.startswith("Learned") for each in answers] == [False, True, False, False, True]
    assert "5 items with a signal" in answers[-1]


def test_a_first_sync_with_enough_signals_suggests_learning(repo, contribot):
    def suggests(db):
        return "`contribot learn`" in contribot.run("sync", repo.path, "--db", db).err

    for number in range(1, learning.SIGNAL_STEP):
        repo.commit(f"fix: repair part {number} (#{number})")
    assert not suggests("few.db")
    repo.commit("fix: repair the last part (#99)")
    assert [suggests("enough.db"), suggests("enough.db")] == [True, False]
    contribot.configure("learn = false")
    assert not suggests("off.db")
