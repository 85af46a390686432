"""What people wrote on an item outlasts a join, a hidden name and a reworded commit."""

from contextlib import contextmanager

import pytest

from bot.actions.corrections.hidden_names import restore_hidden_names
from bot.core.errors import ContribotError
from bot.sync.publication import Publication
from tests.support.repos import BEN, Repo


@pytest.fixture
def pair(repo, contribot):
    shas = repo.commit("feat: add export (#1)"), repo.commit("feat: add import (#2)")
    contribot("sync", repo.path)
    return shas


def edits(contribot, sha):
    item = contribot.json("item", "show", sha)
    return item["title"], item["note"], item["highlight"], item["withheld"]


def test_a_join_keeps_both_titles_and_notes_until_they_are_edited(pair, contribot):
    a, b = pair
    contribot("item", "title", a, "A draft")
    for sha, title, note in ((a, "CSV export", "Saves a day."), (b, "CSV import", "Long wanted")):
        contribot("item", "title", sha, title)
        contribot("item", "note", sha, note)
    contribot("item", "join", a, b)
    joined = ("CSV export; CSV import", "Saves a day. Long wanted", False, False)
    assert edits(contribot, b) == joined
    contribot("sync", "--rebuild")
    assert edits(contribot, b) == joined

    contribot("item", "title", b, "CSV")
    contribot("item", "note", b, "")
    assert edits(contribot, a)[:2] == ("CSV", "")
    [join] = [each["id"] for each in contribot.json("history") if each["action"] == "join_items"]
    contribot("undo", join)
    assert edits(contribot, b)[:2] == ("CSV import", "Long wanted")


def test_what_was_removed_from_one_part_stays_on_the_other(pair, contribot):
    a, b = pair
    for sha in pair:
        contribot("item", "title", sha, "CSV")
        contribot("item", "note", sha, "Long wanted")
        contribot("item", "highlight", sha)
        contribot("item", "withhold", sha)
    for arguments in (("title", ""), ("note", ""), ("highlight", "--off"), ("withhold", "--off")):
        contribot("item", arguments[0], b, arguments[1])
    contribot("item", "join", a, b)
    assert edits(contribot, a) == ("CSV", "Long wanted", True, True)
    contribot("item", "withhold", b, "--off")
    contribot("item", "highlight", b, "--off")
    assert edits(contribot, a)[2:] == (False, False)


def test_a_half_that_is_still_withheld_withholds_the_rejoined_item(repo, contribot):
    repo.commit("Start")
    a, b = repo.pull_request(7, "Add export", ["Add writer", "Add reader"])
    contribot("sync", repo.path)
    contribot("item", "withhold", a)
    contribot("item", "title", a, "Old")
    contribot("item", "split", b)
    contribot("item", "withhold", a, "--off")
    contribot("item", "title", a, "New")
    contribot("item", "join", a, b)
    assert edits(contribot, a) == ("New", "", False, True)


def test_the_form_opens_on_two_full_notes(pair, contribot, slack, start_bot):
    for sha, letter in zip(pair, "xy", strict=True):
        contribot("item", "note", sha, letter * 300)
        contribot("item", "title", sha, letter * 200)
    contribot("item", "join", *pair)
    start_bot()
    form = slack.click(slack.ada, slack.command(slack.ada, slack.general, "/profile"), "Details")
    assert slack.submit(slack.ada, form, {"flags": ["highlight"]}) is None
    title, note, highlight, _ = edits(contribot, pair[0])
    assert (len(title), len(note), highlight) == (402, 602, True)


def test_an_edit_keeps_the_name_of_a_hidden_person(repo, contribot, slack, start_bot):
    sha = repo.commit("feat: add export for Ben Okafor")
    repo.commit("fix: mend the loom", author=BEN)
    contribot("sync", repo.path)
    contribot("item", "note", sha, "Paired with Ben Okafor on it")
    contribot("hide", "ben@engine.test")
    start_bot()
    form = slack.click(slack.ada, slack.command(slack.ada, slack.general, "/profile"), "Details")
    assert "Okafor" not in str(form.definition)
    entries = {"note": "Paired with someone on it all week", "title": "CSV export for someone"}
    assert slack.submit(slack.ada, form, entries) is None
    contribot("item", "note", sha, "Paired with someone for a month")
    assert "Okafor" not in contribot("item", "show", sha)
    contribot("unhide", "ben@engine.test")
    kept = ("CSV export for Ben Okafor", "Paired with Ben Okafor for a month")
    assert edits(contribot, sha)[:2] == kept


def mask(text):
    for name, masked in (("Ben Okafor", "someone"), ("Cho Min", "someone"), ("@bo", "@someone")):
        text = text.replace(name, masked)
    return text


@pytest.mark.parametrize(
    ("stored", "entered", "saved"),
    [
        (
            "By Ben Okafor and Cho Min",
            "Made by someone and someone",
            "Made by Ben Okafor and Cho Min",
        ),
        ("By Ben Okafor, for Cho Min", "Built for someone", "Built for Cho Min"),
        (
            "By Ben Okafor",
            "By someone, so someone can export",
            "By Ben Okafor, so someone can export",
        ),
        ("Helps someone, says Cho Min", "Helps someone, said someone", None),
        (
            "Helps someone, says Cho Min",
            "It helps someone, says someone",
            "It helps someone, says Cho Min",
        ),
        ("Ben Okafor helped", "Someone helped a lot", "Ben Okafor helped a lot"),
        ("Thanks @bo", "Many thanks @someone", "Many thanks @bo"),
        ("By Ben Okafor", "Long wanted", "Long wanted"),
        ("Long wanted", "Wanted by someone", "Wanted by someone"),
        # It could be the name or the word.
        ("By Ben Okafor", "Lets someone export", None),
        # Without its @, the handle would show.
        ("Ask @bo today", "Ask someone today", None),
    ],
)
def test_a_name_is_put_back_only_where_it_is_certain(stored, entered, saved):
    if saved:
        assert restore_hidden_names(entered, mask(stored), stored, mask) == saved
    else:
        with pytest.raises(ContribotError, match="hidden person"):
            restore_hidden_names(entered, mask(stored), stored, mask)


def decided(contribot, sha):
    item = contribot.json("item", "show", sha)
    return item["kind_source"] == "tag", item["note"], item["withheld"]


def test_decisions_follow_a_reworded_commit(pair, repo, contribot):
    contribot("tag", pair[1], "bug")
    contribot("item", "note", pair[1], "Long wanted")
    contribot("item", "withhold", pair[1])
    for subject in ("feat: add the importer (#2)", "feat: read CSV (#2)"):
        repo.at().git("commit", "-q", "--amend", "-m", subject)
        assert "no longer" not in contribot.run("sync").err
        assert decided(contribot, repo.head()) == (True, "Long wanted", True)
    contribot("sync", "--rebuild")
    assert decided(contribot, repo.head()) == (True, "Long wanted", True)
    assert decided(contribot, pair[0]) == (False, "", False)


@pytest.mark.parametrize(
    "step",
    [
        "bot.sync.publication.Publication.publishing",
        "bot.store.rewording.name_reworded_commits",
        "bot.store.rewording.cover_reworded_commits",
    ],
)
def test_decisions_follow_a_rewording_whose_sync_was_cut_short(
    step, pair, repo, contribot, monkeypatch, tmp_path
):
    def interrupt(*_):
        raise KeyboardInterrupt

    contribot("item", "withhold", pair[1])
    repo.at().git("commit", "-q", "--amend", "-m", "feat: read CSV (#2)")
    with monkeypatch.context() as patch:
        patch.setattr(step, interrupt)
        assert contribot.run("sync").status == 130
    other = Repo(tmp_path / "other")
    other.commit("feat: add a loom", author=BEN, date="2024-01-01")
    contribot("sync", other.path)
    contribot("sync")
    assert decided(contribot, repo.head()) == (False, "", True)


@pytest.mark.parametrize("is_joined", [False, True])
def test_a_rewording_is_published_together_with_its_decisions(
    is_joined, pair, repo, contribot, monkeypatch
):
    publishing = Publication.publishing

    @contextmanager
    def publish_and_stop(*arguments):
        with publishing(*arguments):
            yield
        raise KeyboardInterrupt

    # With the join, the reworded commit is withheld only as a part of the other's item.
    contribot("item", "withhold", pair[0] if is_joined else pair[1])
    if is_joined:
        contribot("item", "join", *pair)
    contribot("tag", pair[1], "bug")
    repo.at().git("commit", "-q", "--amend", "-m", "feat: read CSV (#2)")
    monkeypatch.setattr(Publication, "publishing", publish_and_stop)
    assert contribot.run("sync").status == 130
    assert decided(contribot, repo.head()) == (True, "", True)


def test_a_join_follows_a_reworded_commit(pair, repo, contribot):
    contribot("item", "join", *pair)
    repo.at().git("commit", "-q", "--amend", "-m", "feat: read CSV (#2)")
    contribot("sync")
    assert [item["commits"] for item in contribot.json("items")] == [[pair[0], repo.head()]]


def test_sync_says_once_which_decisions_lost_their_commits(pair, repo, contribot):
    contribot("tag", pair[0], "bug")
    contribot("tag", pair[1], "bug")
    contribot("item", "note", pair[1], "Long wanted")
    repo.git("reset", "-q", "--hard", pair[0])
    other = repo.commit("feat: add something else (#3)")
    said = contribot.run("sync").err
    assert "2 decisions no longer apply" in said and f"note 3 on {pair[1][:7]}" in said
    assert decided(contribot, other) == (False, "", False)
    assert "no longer" not in contribot.run("sync").err
