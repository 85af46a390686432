import pytest

from bot.analysis.items.revert_messages import revert_targets
from bot.analysis.items.subjects import read_subject
from bot.analysis.kinds.areas import names_area
from bot.analysis.kinds.prefixes import is_revert, read_labels, read_type
from bot.analysis.projects.titles import read_title
from bot.core.records import FileChange


@pytest.mark.parametrize(
    "subject",
    [
        "fix(cart): wrong totals",
        "fix(cart):wrong totals",
        "Fix (cart)!: wrong totals",
        "fix[cart]: wrong totals",
        "fix（cart）：wrong totals",
        "修复(cart): wrong totals",
    ],
)
def test_kinds_grouping_and_titles_read_a_prefix_alike(subject):
    title, grouped = read_title(subject), read_subject(subject)
    assert read_type(subject).kind == "bug"
    assert (title.statement, title.scope, title.is_fix) == ("wrong totals", "cart", True)
    assert (grouped.tokens, grouped.area) == (("wrong", "totals"), "cart")


@pytest.mark.parametrize(
    "subject", ["https://x.test is down", "HTML export", "Cart::total is wrong", "UTF-8 names"]
)
def test_a_statement_has_no_labels(subject):
    assert read_labels(subject) == ()


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ('Revert "Add drafts"', True),
        ("Revert the draft button", True),
        ("Revert button colour change", True),
        ("Reverted button for drafts", True),
        ("Revert button for drafts", False),
        ("Revert changes dialog (#7)", False),
        ("Revert command fails on merges", False),
    ],
)
def test_revert_as_a_noun_undoes_nothing(subject, expected):
    assert is_revert(subject) == expected
    assert (revert_targets(subject, "") is not None) == expected


@pytest.mark.parametrize(
    ("subject", "path", "expected"),
    [
        ("release: sign packages", "dist/sign.go", True),
        ("release(dist): sign packages", "dist/sign.go", False),
        ("style: space the lines evenly", "core/add.py", False),
        ("style: inherit margins", "components/style/margins.rs", True),
        ("docs: explain retries", "client/retry.go", False),
        ("docs: render tables", "cmd/docs.go", True),
        ("test: cover retries", "client/retry_test.go", False),
    ],
)
def test_among_areas_a_type_may_name_the_changed_code(subject, path, expected):
    assert names_area(read_type(subject), [FileChange(path, 9, 0)], among_areas=True) == expected
