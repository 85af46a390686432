"""Verdicts that would be plainly wrong, whatever else the commit holds."""

import pytest

from bot.analysis.kinds import UNSURE_BELOW, Change, Classifier
from bot.core.records import FileChange

classify = Classifier().classify
SMALL = [FileChange("src/cli.py", 4, 2), FileChange("tests/test_cli.py", 30, 0)]
LARGE = [FileChange("src/cli.py", 500, 12), FileChange("tests/test_cli.py", 90, 0)]
FAULTS = "It was broken: invalid input caused a crash, a wrong error or a hang. This fixes the bug."
TIDYING = "Refactor and clean up the tests, rename unused helpers, update docs and lint comments."


@pytest.mark.parametrize("files", [[], SMALL, [FileChange("src/cli.py", 20, 400)]])
@pytest.mark.parametrize("body", ["", TIDYING])
@pytest.mark.parametrize(
    "subject",
    [
        "Fixed a small bug in parse(). Test now passes.",
        "Fix the leak in the pool. Docs and tests updated.",
        "Fix a bug by removing unused, redundant code",
    ],
)
def test_a_fixed_bug_is_a_bug(subject, body, files):
    assert classify(Change(f"{subject}\n\n{body}", files)).kind == "bug"


@pytest.mark.parametrize("files", [[], SMALL])
@pytest.mark.parametrize("body", ["", FAULTS])
@pytest.mark.parametrize(
    "subject",
    [
        "Deprecate the retry option",
        "Deprecate passing null when the list is empty",
        "Mark the timeout as deprecated",
        "cli: remove the --skip-check option",
        "Drop support for the ignore setting",
    ],
)
def test_deprecating_or_removing_an_option_is_no_bug(subject, body, files):
    assert classify(Change(f"{subject}\n\n{body}", files)).kind != "bug"


@pytest.mark.parametrize("body", ["", FAULTS])
@pytest.mark.parametrize(
    "subject",
    [
        "Add a flag to skip the check when the cache is empty",
        "cli: --strict, to reject missing or duplicate keys",
    ],
)
def test_much_new_code_for_a_flag_is_a_feature(subject, body):
    assert classify(Change(f"{subject}\n\n{body}", LARGE)).kind == "feature"


@pytest.mark.parametrize(
    ("subject", "kind"),
    [("Support placeholders in host names", "feature"), ("Rename the check helper", "upkeep")],
)
def test_a_description_of_faults_does_not_outweigh_a_plain_verb(subject, kind):
    assert classify(Change(f"{subject}\n\n{FAULTS}", SMALL)).kind == kind


@pytest.mark.parametrize("path", ["tests/test_cli.py", ".github/workflows/ci.yml"])
@pytest.mark.parametrize("subject", ["Fix a bug that caused a crash", "Add support for Windows"])
def test_a_change_to_tests_or_ci_alone_is_upkeep(subject, path):
    assert classify(Change(subject, [FileChange(path, 12, 1)])).kind == "upkeep"


def test_much_new_code_is_a_sure_bug_only_if_the_subject_says_fix():
    guessed = classify(Change(f"Don't retry when the flag is off\n\n{FAULTS}", LARGE))
    stated = classify(Change(f"Fix a crash on empty input\n\n{FAULTS}", LARGE))
    assert guessed.kind == stated.kind == "bug"
    assert guessed.confidence < UNSURE_BELOW <= stated.confidence


@pytest.mark.parametrize(
    "subject", ["Remove the flag that caused a crash", "Rename the file before it is closed twice"]
)
def test_a_subject_that_describes_a_fault_stays_a_bug(subject):
    verdict = classify(Change(f"{subject}\n\n{FAULTS}", SMALL))
    assert (verdict.kind, verdict.source) == ("bug", "model")


@pytest.mark.parametrize("subject", ["订单详情页面", "Страница заказа"])
def test_a_guess_from_unread_words_is_unsure(subject):
    files = [FileChange(f"shop/{name}.py", 300, 0) for name in "abcde"]
    assert classify(Change(subject, files)).confidence < UNSURE_BELOW


@pytest.mark.parametrize("files", [[], SMALL])
@pytest.mark.parametrize(
    "subject",
    [
        "fix codacy",
        "cli: resolve staticcheck issues (#12)",
        "Fix a go vet failure on BSD",
        "Fixed CircleCI",
        "Fix failing Windows tests",
    ],
)
def test_fixing_a_check_is_upkeep(subject, files):
    assert classify(Change(f"{subject}\n\n{FAULTS}", files)).kind == "upkeep"


@pytest.mark.parametrize(
    ("subject", "is_sure"),
    [
        ("Fix a leak found by Coverity", True),
        ("Fix the linter crash on empty files", True),
        ("Fix wrong dates in exports; add tests", True),
        ("Fix the wrong timeout in integration tests", False),
        ("Fix wrong line numbers from the linter", False),
    ],
)
def test_a_fault_beside_a_check_stays_a_bug(subject, is_sure):
    verdict = classify(Change(f"{subject}\n\n{FAULTS}", SMALL))
    assert (verdict.kind, verdict.confidence >= UNSURE_BELOW) == ("bug", is_sure)
