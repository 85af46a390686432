import pytest

from bot.analysis.kinds import Change, Classifier, TeamRule, strip_signal
from bot.core.errors import ContribotError
from bot.core.records import FileChange

classify = Classifier().classify


@pytest.mark.parametrize(
    ("subject", "kind", "stripped"),
    [
        ("feat: dark mode", "feature", "dark mode"),
        ("perf(db)!: batch writes", "feature", "batch writes"),
        ("Fix: add a dark mode", "bug", "add a dark mode"),
        ("fix(deps): update httpx", "upkeep", "update httpx"),
        ("chore: fix a crash", "upkeep", "fix a crash"),
        ("[BugFix] empty join", "bug", "empty join"),
        ("[Bug Fix] empty join", "bug", "empty join"),
        ("[BUGFIX beta] empty join", "bug", "empty join"),
        ("ENH: sparse input", "feature", "sparse input"),
        ("MNT drop a helper", "upkeep", "drop a helper"),
        ("BUG/MINOR: ssl: a leak", "bug", "ssl: a leak"),
        ("✨ Dark mode", "feature", "Dark mode"),
        ("♻️ Split the parser", "upkeep", "Split the parser"),
        (":bug: Empty join", "bug", "Empty join"),
        ("🔧 fix: empty join", "bug", "empty join"),
        ("PAY-12 feat: refunds", "feature", "PAY-12 refunds"),
        ("[core] fix: empty join", "bug", "[core] empty join"),
        ("fix：空指针", "bug", "空指针"),
        ("fix:", "bug", "fix:"),
        ("fix:empty join", "bug", "empty join"),
        ("parser: fix: empty join", "bug", "parser: empty join"),
        (":new: Dark mode", "feature", "Dark mode"),
        ('Revert "feat: dark mode"', "upkeep", 'Revert "feat: dark mode"'),
    ],
)
def test_prefix(subject, kind, stripped):
    verdict = classify(Change(f"{subject}\n\nfeat: not the subject"))
    assert (verdict.kind, verdict.source) == (kind, "prefix")
    assert strip_signal(subject) == stripped


@pytest.mark.parametrize(
    "subject",
    [
        "parser: accept tabs",
        "Bug 1234 - Add a menu",
        "BUG 1234 add a menu",
        "ref: follow links",
        "cli: build: add a flag",
        "[Fix #12] Add a menu",
        "Revert button for drafts",
        "Revert to draft option (#4)",
    ],
)
def test_areas_and_tickets_are_no_signal(subject):
    assert classify(Change(subject)).source == "model"
    assert strip_signal(subject) == subject


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (["Bug"], "bug"),
        (["type: feature request"], "feature"),
        (["kind/cleanup"], "upkeep"),
        (["C-bug", "documentation"], "bug"),
        ([":bug: bug"], "bug"),
        (["bug", "enhancement"], None),
        (["not a bug", "needs tests", "release"], None),
    ],
)
def test_labels(labels, kind):
    verdict = classify(Change("Login page", labels=labels))
    assert (verdict.kind if verdict.source == "label" else None) == kind


@pytest.mark.parametrize(
    ("branch", "kind"),
    [
        ("fix/login", "bug"),
        ("ana/hotfix-login", "bug"),
        ("Feature/PAY-12", "feature"),
        ("dependabot/pip/httpx-1", "upkeep"),
        ("fixtures", None),
        ("build-cache", None),
        ("release/2.1", None),
    ],
)
def test_branches(branch, kind):
    verdict = classify(Change("Login page", branch=branch))
    assert (verdict.kind if verdict.source == "branch" else None) == kind


def test_order_of_authority():
    change = Change("docs: login", branch="feature/login", labels=["bug"])
    assert Classifier([TeamRule("feature", subject="login")]).classify(change).source == "rule"
    assert classify(change) == ("bug", 0.95, "label", 'it is labelled "bug"')
    assert classify(change._replace(labels=[])).reason == 'the subject starts with "docs:"'


def test_an_upkeep_label_yields_to_a_prefix():
    assert classify(Change("feat: login", labels=["documentation"])).kind == "feature"


def test_a_rule_needs_all_its_conditions():
    rule = TeamRule("feature", subject="^guide", path="docs/", label="Public", branch="^web/")
    classifier = Classifier([rule, TeamRule("bug", subject="guide")])
    page = FileChange("docs/a/b.md", 1, 0)
    change = Change("Guide to billing", [page], "web/billing", ["public"])
    assert classifier.classify(change).kind == "feature"
    for miss in (
        {"message": "A guide"},
        {"files": [page, FileChange("app.py", 1, 0)]},
        {"files": []},
        {"branch": ""},
        {"labels": ["publicity"]},
    ):
        assert classifier.classify(change._replace(**miss)).kind == "bug"


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        (TeamRule("bug"), "no condition"),
        (TeamRule("bug", subject="[oops"), "not a regular expression"),
        (TeamRule("bug", path="docs\\"), "gitignore"),
        (TeamRule("chore", label="x"), "feature, bug or upkeep"),
    ],
)
def test_a_bad_rule_is_refused(rule, problem):
    with pytest.raises(ContribotError, match=problem):
        Classifier([rule])


@pytest.mark.parametrize(
    ("entries", "kind"),
    [
        ([("changelog/123.bugfix.rst", 1, 0)], "bug"),
        ([("docs/changelog/9.feature.md", 2, 0), ("docs/changelog/8.feature.md", 2, 0)], "feature"),
        ([("changelog/new_cart_total.md", 1, 0)], "feature"),
        ([("changelog.d/fixed/cart.md", 1, 0)], "bug"),
        ([("news/7.removal.rst", 1, 0)], "upkeep"),
        ([("news/7.bugfix.rst", 1, 0), ("news/7.feature.rst", 1, 0)], None),
        ([("changelog/123.bugfix.rst", 0, 1)], None),
        ([("changelog/123.bugfix.rst", 1, 1)], None),
        ([("src/news/feed.test.ts", 9, 0)], None),
        ([("src/news/new_post.py", 9, 0)], None),
        ([(".changeset/brave-owls.md", 5, 0)], None),
    ],
)
def test_a_new_changelog_entry_names_the_kind(entries, kind):
    files = [FileChange("src/cart.py", 9, 2), *map(FileChange._make, entries)]
    verdict = classify(Change("Cart totals", files, branch="chore/cart"))
    assert (verdict.kind if verdict.source == "changelog" else None) == kind
    assert classify(Change("perf: cart totals", files)).source == "prefix"
