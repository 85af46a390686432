import pytest

from bot.analysis.items.revert_messages import revert_targets
from bot.analysis.items.subjects import read_subject
from bot.analysis.kinds.prefixes import is_revert, read_labels, read_type
from bot.analysis.projects.titles import read_title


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
