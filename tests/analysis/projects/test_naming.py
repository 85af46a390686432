import pytest

from bot.analysis.projects.naming import telling_phrase
from bot.analysis.projects.routine import routine_of
from bot.analysis.projects.series import series_title


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        (["dns: add Plan 9 support", "tun: build on Plan 9", "ssh: run Plan 9 shells"], "Plan 9"),
        (["Add WebAuthn", "Document WebAuthn", "Log out of WebAuthn", "Test WebAuthn"], "WebAuthn"),
        (["Add error handling", "Fix error handling", "Test error handling"], ""),
        (["Add agent three", "Add agent four", "Test agent four"], ""),
        (["Add shard 1", "Test shard 1", "Add shard 2", "Test shard 2"], ""),
        (["Add sessions", "Expire sessions", "Test sessions"], ""),
        (["Add Billing", "Test Billing", "Document Billing"], ""),
        (["Corrige la carga", "Acelera la carga", "Prueba la carga"], ""),
    ],
)
def test_a_name_is_no_generic_word_and_no_folder(titles, name):
    assert telling_phrase(titles, {"billing"}) == name


@pytest.mark.parametrize(
    ("title", "sort"),
    [
        ("chore(release): version 1.30.0", "release"),
        ("Release version 3.1.0 (#55)", "release"),
        ("chore(deps): update actions/checkout action to v5", "dependency"),
        ("grep-regex-0.1.11", "release"),
        ("go.mod: bump x/net", "dependency"),
        ("Upgrade pytype version to the latest", "dependency"),
        ("Upgrade netty 4.1.45.Final, close #12", "dependency"),
        ("Upgrade the 2.0 databases in place", None),
        ("Fix a typo", "tidying"),
        ("Resolve SonarCloud issues in the parser", "tidying"),
        ("Fix mypy typing errors", "tidying"),
        ("Pulled translations", "translation"),
        ("Fix a leak found by Coverity", None),
        ("Release the lock before sleeping", None),
        ("Add a spelling checker", None),
        ("Update the parser to read raw strings", None),
    ],
)
def test_routine_work_is_known_by_its_title(title, sort):
    assert routine_of(title) == sort


@pytest.mark.parametrize(
    ("numbers", "name"),
    [
        ("two one four three", "Move shard one\N{EN DASH}four to S3"),
        ("9 10", "Move shard 9 and 10 to S3"),
        ("1 3 5 7 9", "Move shard 1, 3, 5 and others to S3"),
        ("1 1 1", ""),
        ("1.1 1.2 1.3", ""),
        ("1 2 red blue", ""),
    ],
)
def test_a_series_is_named_after_all_its_numbers(numbers, name):
    titles = [f"Move shard {each} to S3" for each in numbers.split()]
    assert series_title(titles[0], titles) == name
