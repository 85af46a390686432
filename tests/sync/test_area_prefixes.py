"""A prefix such as `build:` is a type or an area, by the repository's own convention."""

import pytest

SUBJECT = "build: add support for remote builders"


def verdict(contribot):
    item = next(each for each in contribot.json("items") if each["title"] == SUBJECT)
    return item["kind"], item["kind_source"]


def commit_others(repo, prefix):
    for name in ("login", "export", "search", "billing", "images"):
        repo.commit(
            f"{prefix or name}: speed up {name} (#{len(name)}{ord(name[0])})", {f"{name}/a.go": 9}
        )


@pytest.mark.parametrize(
    ("prefix", "path", "expected"),
    [
        ("", "commands/remote.go", ("feature", "model")),
        ("", "Makefile", ("upkeep", "prefix")),
        ("feat", "commands/remote.go", ("upkeep", "prefix")),
        ("feat", "commands/build.go", ("feature", "model")),
    ],
)
def test_the_history_and_the_files_decide(repo, contribot, prefix, path, expected):
    commit_others(repo, prefix)
    repo.commit(SUBJECT, {path: 90})
    contribot("sync", repo.path)
    assert verdict(contribot) == expected


def test_later_commits_change_the_reading_as_a_rebuild_does(repo, contribot):
    repo.commit(SUBJECT, {"commands/remote.go": 90})
    contribot("sync", repo.path)
    assert verdict(contribot) == ("upkeep", "prefix")
    commit_others(repo, "")
    for options in ((), ("--rebuild",)):
        contribot("sync", *options)
        assert verdict(contribot) == ("feature", "model")
