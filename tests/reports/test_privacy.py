import json
import random

import pytest

from bot.core.records import Identity
from bot.reports.privacy import PrivacyFilter
from bot.reports.privacy.hidden_names import HiddenNames
from bot.reports.privacy.withheld_titles import WithheldTitles
from tests.support.repos import BEN, Repo

MARK = "Mark Quillfeather <mquill@engine.test>"
NAMES = HiddenNames(
    [
        Identity("Mark Quillfeather", "mquill@engine.test"),
        Identity("Mark Quillfeather", "billing@home.test"),
        Identity("Jürgen van Öst", "7+inkwell@users.noreply.github.com"),
        Identity("王小明", "wxm@engine.test"),
    ],
    ["nibsmith"],
)
TITLES = WithheldTitles(
    ["feat(deals): add the Initech merger dashboard (#7)", "Fix typo"],
    ["Load prices from the data room", "fix tests", "Tune parser"],
    ["feature/project-nightingale", "main"],
)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Thank Mark Quillfeather", "Thank someone"),
        ("Thank QUILLFEATHER, Mark", "Thank someone"),
        ("Add MarkQuillfeather to owners", "Add someone to owners"),
        ("Write to billing@home.test", "Write to someone"),
        ("Give mquill, inkwell and nibsmith access", "Give someone, someone and someone access"),
        ("Thank Juergen Oest", "Thank someone"),
        ("感谢王小明的帮助", "感谢someone的帮助"),
        ("Update users/mark/notes.md", "Update users/someone/notes.md"),
        ("Update quillfeather.md", "Update someone.md"),
        ("Merge branch 'mark/fix-login'", "Merge branch 'someone/fix-login'"),
        ("feat(quillfeather): add a notebook", "feat(someone): add a notebook"),
        ('Revert "quillfeather: add a notebook"', 'Revert "someone: add a notebook"'),
    ],
)
def test_a_hidden_person_reads_someone(text, shown):
    assert NAMES.replace(text) == shown


def test_the_quick_look_at_a_title_misses_no_name(monkeypatch):
    parts = "mark Mark QUILLFEATHER mquill ink well nib smith Oest add X 2 from github.com billing"
    gaps = ["", "", " ", " ", "/", ": ", ":", "-", " - ", "_", ".", "@", "'", " <", ">", ".md "]
    rng = random.Random(1)
    texts = [
        "".join(rng.choice(parts.split()) + rng.choice(gaps) for _ in range(rng.randint(1, 4)))
        for _ in range(5_000)
    ]
    texts += ["from ink-well/topic", "see github.com/nib.smith", "merge - nib-smith:topic"]
    shown = list(map(NAMES.replace, texts))
    assert all("someone" in each for each in shown[-3:])
    masked = list(map(NAMES.is_in_term, texts))

    monkeypatch.setattr(HiddenNames, "_is_plainly_unrelated", lambda *_: False)
    monkeypatch.setattr(NAMES, "_known_terms", {})
    assert list(map(NAMES.is_in_term, texts)) == masked
    assert list(map(NAMES.replace, texts)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Mark stale sessions as expired",
        "fix: Mark stale sessions as expired.",
        "Apply Quillfeather's idea",
        "Add mark/unmark buttons",
        "Speed up billing",
        "Update docs/markdown.md",
    ],
)
def test_a_lone_name_stays_as_a_word_in_a_title(text):
    assert NAMES.replace(text) == text


def test_a_lone_name_is_masked_as_a_term():
    named = ["mark", "people/Quillfeather", "quillfeather2", "QuillfeatherTest", "jurgen", "mquill"]
    named += ["users/mquillfeather", "quillfeatherm"]
    others = ["markdown", "bookmarks", "billing", "van", "engine", "jost", ""]
    assert [each for each in named + others if NAMES.is_in_term(each)] == named


@pytest.mark.parametrize(
    ("text", "gives_away"),
    [
        ('Revert "feat(deals): add the Initech merger dashboard (#7)" (#9)', True),
        ("Reland: Add the INITECH merger-dashboard", True),
        ("Remove the Initech merger dashboard", True),
        ("Follow-up to load prices from the data room", True),
        ("Merge pull request #9 from acme/revert-7-feature/project-nightingale", True),
        ('Revert "Fix typo"', True),
        ("Fix typo in the installer", False),
        ("Fix tests", False),
        ("Tune parser limits", False),
        ("Add the billing dashboard", False),
        ("Merge main", False),
        ("", False),
    ],
)
def test_what_gives_a_withheld_item_away(text, gives_away):
    assert TITLES.is_in(text) == gives_away


def test_a_revert_that_does_not_quote_a_withheld_item_is_withheld_with_it(repo, contribot):
    secret = repo.commit("feat: add the Initech merger dashboard")
    repo.commit(f"fix: stop showing the Initech deal\n\nThis reverts commit {secret}.", author=BEN)
    repo.commit("fix: mend the loom", author=BEN)
    contribot("sync", repo.path)
    contribot("item", "withhold", secret)

    digest = contribot("digest", "--month", "2025-01", "--format", "json")
    assert "Initech" not in digest and "mend the loom" in digest
    assert contribot.json("digest", "--month", "2025-01")["totals"]["items"] == 3
    assert contribot("items").count("Initech") == 2

    contribot("item", "withhold", secret, "--off")
    assert "Initech deal" in contribot("digest", "--month", "2025-01")


@pytest.mark.parametrize("loss", ["repository removed", "commit dropped"])
def test_a_withheld_subject_stays_withheld_without_its_item(repo, contribot, tmp_path, loss):
    first = repo.commit("feat: add a cart")
    lifted = repo.commit("feat: add a paper tray")
    secret = repo.commit("feat: add the Initech merger dashboard")
    manual = Repo(tmp_path / "manual")
    manual.commit("feat: link to the Initech merger dashboard", author=BEN)
    manual.commit("feat: draw a paper tray", author=BEN)
    contribot("sync", repo.path)
    contribot("sync", manual.path, "--name", "acme/manual")
    contribot("item", "withhold", lifted)
    contribot("item", "withhold", lifted, "--off")
    contribot("item", "withhold", secret)

    if loss == "repository removed":
        contribot("repos", "remove", "engine")
    else:
        repo.git("reset", "--hard", first)
        contribot("sync")
    digest = contribot("digest", "--month", "2025-01", "--format", "json")
    assert "Initech" not in digest and "draw a paper tray" in digest

    contribot("undo", str(max(each["id"] for each in contribot.json("history"))))
    assert "Initech" in contribot("digest", "--month", "2025-01", "--format", "json")


def test_a_title_is_judged_again_after_each_hiding(repo, contribot):
    repo.commit("feat: add a notebook", author=MARK)
    repo.commit("feat: add an inkpot", author=BEN)
    repo.commit("feat: add a desk for Mark Quillfeather")
    contribot("sync", repo.path)

    def is_described():
        return "desk" in json.loads(contribot("profile", "Ada", "--format", "json"))["summary"]

    contribot("hide", "Ben")
    assert is_described()
    contribot("hide", "Mark")
    assert not is_described()
    contribot("unhide", "Mark")
    assert is_described()


def test_hiding_a_mark_withholds_no_title_with_that_word(repo, contribot):
    repo.commit("feat: add export", author=MARK)
    repo.commit("Mark stale sessions as expired", author=BEN)
    contribot("sync", repo.path)
    contribot("hide", "Mark")
    assert "Mark stale sessions as expired" in contribot("digest", "--month", "2025-01")
    assert "stale sessions" in str(contribot.json("profile", "Ben")["narrative"])


def test_a_correction_does_not_echo_a_hidden_name(repo, contribot):
    export = repo.commit("feat: add export", author=MARK)
    thanks = repo.commit("docs: thank Mark Quillfeather", author=BEN, date="2025-03-01")
    contribot("sync", repo.path)
    contribot("hide", "Mark")
    assert "thank someone" in contribot("tag", thanks, "upkeep")
    assert "thank someone" in contribot.error("item", "split", thanks)
    assert "thank someone" in contribot.error("item", "join", thanks, export)


def test_a_search_for_a_hidden_person_reads_like_one_for_an_unknown_word(repo, contribot):
    repo.commit("feat: add export", author=MARK)
    repo.commit("feat: add import", author="Julia Inkwell <xq77@engine.test>")
    repo.commit("docs: thank Mark Quillfeather", {"quillfeather/notes.txt": 1}, author=BEN)
    repo.commit("feat: send reports to xq77@engine.test", {"src/report.py": 5}, author=BEN)
    repo.commit("feat: add a solver", {"src/solver.jl": 5}, author=BEN)
    contribot("sync", repo.path)
    topics = ["Quillfeather", "quillfeathers", "mark", "quillfeather/", "xq77"]
    assert all("Ben" in contribot("experts", topic) for topic in topics)

    contribot("hide", "Mark")
    contribot("hide", "Julia")
    unknown = contribot.run("experts", "zzyzx")
    for topic in topics:
        answer = contribot.run("experts", topic)
        assert repr(answer).replace(topic, "zzyzx") == repr(unknown)
    assert "Ben" in contribot("experts", "reports") and "Ben" in contribot("experts", "julia")


def test_a_refused_title_is_judged_once(repo, contribot, monkeypatch):
    repo.commit("fix: mend the loom", author="Ottoline Vasseur <ov@engine.test>")
    repo.commit("feat: give Ottoline Vasseur an account")
    contribot("sync", repo.path)
    contribot("hide", "Ottoline")
    judged, judge = [], PrivacyFilter._judge_title
    monkeypatch.setattr(
        PrivacyFilter, "_judge_title", lambda *each: judged.append(each[1]) or judge(*each)
    )
    for _ in range(2):
        assert "account" not in contribot.json("profile", "Ada")["summary"]
    assert judged == ["feat: give Ottoline Vasseur an account"]
