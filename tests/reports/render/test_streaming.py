import json

import pytest

from bot.periods import Period
from bot.reports.profile import scopes
from bot.reports.profile.build import Profile, person_profile, repo_profile, team_profile
from bot.reports.reader import reading
from bot.reports.render import streaming
from bot.reports.render.profile_documents import Console, render_profile, text_pieces
from bot.reports.render.streaming import Lazy, json_pieces
from bot.settings import Settings
from bot.store import open_store
from tests.support.repos import ADA, BEN

TEAMS = {"Paths": {"paths": ["cart/"]}, "People": {"people": ["Ada", "Ben"]}}


@pytest.mark.parametrize(
    ("build", "name"), [(repo_profile, "engine"), (team_profile, "Paths"), (team_profile, "People")]
)
def test_a_profile_too_long_to_hold_reads_the_same(repo, contribot, monkeypatch, build, name):
    cart = repo.commit("feat: add a cart", {"cart/a.py": 10, "uv.lock": 9})
    tax = repo.commit(f"feat: add “tax”\n\nCo-authored-by: {ADA}", {"cart/b.py": 3}, author=BEN)
    repo.commit("fix: round totals", {"cart/a.py": 12})
    repo.commit("docs: explain refunds", {"docs/refunds.md": 4}, date="2025-03-04")
    contribot("sync", repo.path)
    contribot("item", "highlight", cart)
    contribot("item", "note", tax, "Asked for by sales")

    def outputs():
        with open_store(contribot.db) as store, reading(store, Settings(teams=TEAMS)) as reader:
            profile = build(reader, name, Period())
            whole = json.dumps(profile.model_dump(mode="json"), indent=2, ensure_ascii=False)
            assert "".join(json_pieces(profile)) == whole
            return type(profile.months[0].items), [
                whole,
                "".join(text_pieces(reader, profile, Console(), full=True)),
                render_profile(reader, profile, "markdown"),
                render_profile(reader, profile, "html"),
            ]

    _, held = outputs()
    assert all("Asked for by sales" in each for each in held)
    monkeypatch.setattr(scopes, "MAX_GROUP_COMMITS", 1)
    monkeypatch.setattr(scopes, "MAX_HELD_COMMITS", 1)
    monkeypatch.setattr(streaming, "_CHUNK_SIZE", 2)
    assert outputs() == (Lazy, held)


@pytest.mark.parametrize("length", ["--brief", "--full"])
def test_the_terminal_shows_the_same_when_it_builds_only_what_it_shows(repo, contribot, length):
    noted = repo.commit("feat: add a cart", {"cart/a.py": 10}, date="2024-01-04")
    for n in range(21):
        message = f"feat: add step {n} of the checkout\n\nRefs #{n // 3 + 1}"
        repo.commit(message, {f"step{n}/a.py": 9}, date=f"2024-{n // 3 + 2:02}-{n + 1:02}")
    contribot("sync", repo.path)
    contribot("item", "note", noted, "Asked for by sales")

    shown = contribot("profile", "Ada", length)

    with open_store(contribot.db) as store, reading(store, Settings()) as reader:
        whole = person_profile(reader, reader.person_named("Ada"), Period())
        assert shown == "".join(text_pieces(reader, whole, Console(), full=length == "--full"))
    assert len(whole.projects) == 7
    assert ("And 2 more." in shown) == (length == "--brief")
    assert "Asked for by sales" in shown
    read_back = Profile.model_validate_json(whole.model_dump_json())
    assert read_back.months[-1].items[0].note == "Asked for by sales"
    assert read_back.projects[0].name == whole.projects[0].name
