import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies as st

from bot.analysis.kinds import UNSURE_BELOW, Change, Classifier, TeamRule
from bot.analysis.kinds.feature_keys import key_of
from bot.analysis.kinds.features import Features
from bot.analysis.kinds.model import MODEL_FILE
from bot.analysis.kinds.weights import pack, unpack
from bot.core.records import KINDS, FileChange

classify = Classifier().classify
CODE = [FileChange("src/app/orders.py", 14, 3)]


@pytest.mark.parametrize("files", [[], CODE], ids=["message alone", "with files"])
@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Add tests", "upkeep"),
        ("Added more unit tests (#12)", "upkeep"),
        ("Update dependencies", "upkeep"),
        ("Bump httpx from 0.27 to 0.28", "upkeep"),
        ("Fix typo in a comment", "upkeep"),
        ("Refactor the order service", "upkeep"),
        ("Fix compile warnings", "upkeep"),
        ("Minor changes", "upkeep"),
        ("Fix crash when the cart is empty", "bug"),
        ("Login didn't work after a reset", "bug"),
        ("Fixed wrong totals on invoices", "bug"),
        ("Add support for gift cards", "feature"),
        ("Implement CSV export", "feature"),
        ("SHOP-12 Add a CSV reader", "feature"),
    ],
)
def test_plain_messages(message, kind, files):
    assert classify(Change(message, files)).kind == kind


@pytest.mark.parametrize("subject", ["Add test mode to payments", "Update dependencies view"])
def test_keywords_leave_longer_subjects_to_the_model(subject):
    assert classify(Change(subject)).source == "model"


def test_files_decide_a_vague_message():
    tests = classify(Change("Gift cards", [FileChange("tests/test_cards.py", 200, 0)]))
    code = classify(Change("Gift cards", [FileChange(f"shop/{n}.py", 200, 0) for n in "abc"]))
    assert (tests.kind, code.kind) == ("upkeep", "feature")
    assert "only to tests" in tests.reason
    assert "mostly new code" in code.reason


def test_the_reason_names_the_telling_words():
    reason = classify(Change("Prevent crash in the cart", CODE)).reason
    assert reason.startswith("of the word")
    assert '"crash"' in reason
    assert '"the"' not in reason


def test_a_vague_message_is_unsure_and_a_plain_one_is_not():
    assert classify(Change("Use the cart total", CODE)).confidence < UNSURE_BELOW
    assert classify(Change("Fix crash when the cart is empty")).confidence > 0.9


def test_line_endings_trailers_and_links_change_nothing():
    plain = classify(Change("Show totals\n\nPeople asked.", CODE))
    noisy = "\ufeffShow totals (#7)\r\n\r\nPeople asked. https://x.test/bug\r\nReviewed-by: Fix Bug"
    assert classify(Change(noisy, CODE)) == plain


def test_a_ticket_number_does_not_hide_the_verb():
    assert key_of("v", "add") in Features(Change("SHOP-12 Add a CSV reader")).hashed()


def test_a_huge_change_has_few_features():
    message = " ".join(f"w{n}" for n in range(999)) + "\n" + "many words " * 100_000
    files = [FileChange(f"d{n}/" * 200 + "f.py", 10**12, 0) for n in range(5000)]
    assert len(Features(Change(message, files)).hashed()) < 200


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.text(st.characters(exclude_categories=())) | st.text("fix:([]) #1\n✨'A-"),
    st.lists(st.builds(FileChange, st.text(), st.integers(), st.integers()), max_size=3),
)
def test_any_change_gets_a_verdict_and_its_item_agrees(message, files):
    change = Change(message, files)
    verdict = classify(change)
    assert verdict.kind in KINDS
    assert 0.33 <= verdict.confidence <= 1
    assert verdict.reason
    assert Classifier().classify_items([(change.subject, [change], "", ())]) == [verdict]


def test_weights_survive_packing_and_are_clamped():
    data = pack({7: 1.25 - 0.5j, 2**32 - 1: 99 + 0j})
    assert unpack(data) == ({7: 1.25 - 0.5j, 2**32 - 1: 32.767 + 0j}, len(data))


def test_the_model_is_small():
    assert MODEL_FILE.stat().st_size < 5_000_000


def test_the_version_follows_the_rules_and_needs_no_model():
    script = (
        "from bot.analysis.kinds import Classifier, model\n"
        "print(Classifier().version, model.shipped_weights.cache_info().currsize)"
    )
    root = MODEL_FILE.parents[3]
    output = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=root)
    assert output.split() == [Classifier().version, "0"]
    assert Classifier([TeamRule("bug", label="oops")]).version != Classifier().version
