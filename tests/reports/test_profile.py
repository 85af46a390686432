from datetime import UTC, date, datetime, timedelta

import pytest

from bot.core.errors import ContribotError
from bot.core.records import Member
from bot.periods import Period
from bot.reports.profile.build import person_profile, repo_profile, team_profile
from bot.reports.reader import TERMINAL, Audience, reading
from bot.settings import Settings
from bot.store import open_store, people
from tests.support.repos import ADA, BEN, CHO

ALL_TIME = Period()
BOT = "dependabot[bot] <support@dependabot.com>"


@pytest.fixture
def ask(repo, contribot):
    """Syncs at its first use, then builds a profile for an audience under some settings."""

    def build(name, period=ALL_TIME, *, of=None, audience=TERMINAL, **settings):
        if not contribot.db.exists():
            contribot("sync", repo.path)
        with (
            open_store(contribot.db) as store,
            reading(store, Settings(**settings), audience) as reader,
        ):
            if of:
                return of(reader, name, period)
            return person_profile(reader, reader.person_named(name), period)

    return build


def hide(contribot, email):
    with open_store(contribot.db) as store:
        people.set_hidden(store, people.person_ids_by_email(store, email))


def test_every_section_opens_onto_its_commits(repo, ask):
    cart = repo.commit("feat: add a cart", {"services/cart/a.py": 10, "uv.lock": 99})
    ci = repo.commit("ci: cache wheels", {".github/workflows/ci.yml": 2}, date="2025-03-04")
    rust = repo.commit("fix: stop a crash", {"services/pay/lib.rs": 4, "services/pay/b.py": 1})
    repo.commit(f"feat: add tax\n\nCo-authored-by: {ADA}", author=BEN, date="2025-04-02")
    profile = ask("ada")

    totals = profile.totals
    assert (totals.commits, totals.coauthored_commits, totals.active_months) == (3, 1, 2)
    assert (totals.lines, totals.excluded_lines, totals.feature_share) == (17, 99, 0.5)
    assert [each.commits for each in profile.activity] == [1, 0, 2, 0]
    assert [each.month for each in profile.months] == ["2025-04", "2025-03", "2025-01"]
    assert [item.authors for item in profile.months[0].coauthored] == [["Ben Okafor"]]
    assert {each.name: each.shas for each in profile.languages} == {
        "Python": [rust, cart],
        "Rust": [rust],
    }
    assert next(each.shas for each in profile.skills if each.name == "CI/CD") == [ci]
    (card,) = profile.repos
    assert (card.first_month, card.url) == ("2025-01", "https://github.com/acme/engine")
    assert {area.name for area in card.areas} == {"cart", "pay", "CI"}
    assert ask("ada", Period.of_month("2025-01")).languages[0].shas == [cart]
    assert ask("ada", Period.of_month("2020-01")).totals.commits == 0


def test_quality_is_counted_beside_the_repository_and_shown_by_audience(repo, ask, contribot):
    blamed = repo.commit("feat: add a cart", {"services/cart/a.py": 9, "tests/test_cart.py": 3})
    undone = repo.commit("feat: add gifts", {"services/gift/a.py": 600, "docs/gift.md": 3})
    wide = repo.commit("perf: speed up checkout", {"services/pay/a.py": 2, "services/ship/a.py": 2})
    by_ai = repo.commit("docs: explain refunds\n\nAssisted-by: Claude Code", {"README.md": 2})
    repo.commit(f"fix: round totals\n\nFixes: {blamed[:12]}", author=BEN, date="2025-02-03")
    repo.commit(f"feat: add tips\n\nFollow-up to {wide[:12]}", author=BEN)
    repo.revert(undone, author=BEN)
    repo.commit("build: bump a library", {"requirements.txt": 1}, author=BOT)
    lately = (datetime.now(UTC) - timedelta(days=5)).date().isoformat()
    repo.commit("test: cover returns", {"tests/test_returns.py": 2}, date=lately)

    metrics = {each.key: each for each in ask("ada").quality}
    assert {key: (m.k, m.n, m.baseline.k, m.baseline.n) for key, m in metrics.items()} == {
        "correctness": (2, 4, 5, 7),
        "maintainability": (1, 3, 1, 6),
        "architecture": (2, 3, 5, 6),
        "performance": (1, 5, 1, 8),
        "ai": (1, 5, 1, 8),
    }
    assert metrics["correctness"].not_counted.shas == [undone, blamed]
    assert metrics["architecture"].not_counted.shas == metrics["performance"].counted.shas == [wide]
    assert metrics["ai"].counted.shas == [by_ai]
    assert (metrics["ai"].rate, metrics["ai"].text) == (None, "1 of 5")
    assert metrics["ai"].model_copy(update={"n": 1000}).text == "1 of 1,000 (under 1%)"
    january = [each.baseline for each in ask("ada", Period.of_month("2025-01")).quality]
    assert (january[0].n, january[-1].k, january[-1].n) == (4, 1, 4)

    # As in a database of format 1, which has no stored counts.
    periods = [ALL_TIME, Period.of_month("2025-02"), Period(last=date(2025, 2, 3))]
    from_counts = [ask("ben", period).quality for period in periods]
    with open_store(contribot.db) as store:
        assert store.execute("DELETE FROM batch_shapes").rowcount == 3
    assert [ask("ben", period).quality for period in periods] == from_counts

    herself = Audience(Member("U1", "Ada", "ada@engine.test"), "C1")
    audiences = [TERMINAL, herself, Audience(Member("U2", "Ben", "ben@engine.test")), Audience()]
    for setting, expected in {"everyone": 4, "self": 2, "none": 0}.items():
        seen = [bool(ask("ada", audience=each, quality=setting).quality) for each in audiences]
        assert seen == [True] * expected + [False] * (4 - expected)


def test_the_network_holds_no_bots_hidden_people_or_public_domains(repo, ask, contribot):
    dee, eve = "Dee Rao <dee@gmail.com>", "Eve Stone <eve@gmail.com>"
    cart = {"services/cart/a.py": 1, "services/cart/b.py": 1}
    repo.commit(f"feat: add a cart\n\nCo-authored-by: {CHO}", {**cart, "NEWS": 1})
    repo.commit("fix: round totals", cart, author=BEN)
    repo.commit("style: reformat", cart, author=BOT)
    repo.commit("docs: note a release", {"NEWS": 1}, author=dee)
    repo.commit("feat: add tips", cart, author=eve, date="2025-06-01")
    network = ask("ada").network
    assert (network.people, network.same_organisation) == (3, ["Ben Okafor"])
    assert [(c.name, c.coauthored_commits, c.files) for c in network.collaborators] == [
        ("Cho Min-seo", 1, []),
        ("Ben Okafor", 0, list(cart)),
    ]
    assert network.collaborators[1].latest[0].title.endswith("a cart")
    assert ask("ada", Period.of_month("2025-01")).network.people == 2
    assert ask("dee").network.same_organisation == []

    with open_store(contribot.db) as store:
        for number, (login, email) in enumerate({"ada": ADA, "eve": eve}.items(), 1):
            address = email.partition("<")[2][:-1]
            store.db.table("logins").insert({"email": address, "login": login, "forge": "github"})
            account = {
                "login": login,
                "name": login,
                "avatar_url": "",
                "is_bot": 0,
                "forge": "github",
            }
            store.db.table("accounts").insert({"id": number, **account})
        pull = {"merge_sha": "", "record": '[9, "Add tips"]', "author_id": 2}
        store.db.table("pulls").insert({"repo_id": 1, "number": 9, **pull})
        store.execute("INSERT INTO reviews VALUES (1, 9, 1, 1748779200)")
    reviewer = ask("ada")
    assert [(each.label, each.month) for each in reviewer.reviews] == [("#9", "2025-06")]
    assert [c.name for c in reviewer.network.collaborators if c.reviews_given] == ["Eve Stone"]
    assert [c.reviews_received for c in ask("eve").network.collaborators] == [1]

    hide(contribot, "ben@engine.test")
    assert "Okafor" not in ask("ada").model_dump_json()


def test_groups_count_an_item_once_and_name_what_one_person_knows(repo, ask, contribot):
    for n in range(3):
        repo.commit(f"feat: bill plan {n}", {f"services/billing/p{n}.py": 1}, author=BEN)
        repo.commit(
            f"feat: rank {n}\n\nCo-authored-by: {ADA}", {"services/search/a.py": 1}, author=CHO
        )
    repo.branch("topic")
    repo.commit("Draw a cart", {"services/cart/a.py": 1})
    repo.commit("Test the cart", {"services/cart/b.py": 1}, author=BEN)
    repo.merge("topic", "Merge pull request #5 from acme/topic\n\nAdd a cart")
    repo.commit("build: bump a library", {"requirements.txt": 1}, author=BOT)

    whole = ask("engine", of=repo_profile)
    assert (whole.totals.commits, whole.totals.coauthored_commits) == (8, 0)
    assert [item.pull_number for month in whole.months for item in month.items].count(5) == 1
    assert whole.notes == ["Not counted: 1 commit by bots."]
    assert whole.network.members == ["Ada Lovelace", "Ben Okafor", "Cho Min-seo"]
    assert [(a.area, a.person, a.commits) for a in whole.sole_areas] == [
        ("billing", "Ben Okafor", 3)
    ]

    teams = {
        "Pair": {"people": ["Ben Okafor", "ada@engine.test", "A Newcomer"]},
        "Search": {"paths": ["services/search/"]},
        "Both": {"people": ["ada"], "paths": ["services/billing/*.py"]},
    }
    hide(contribot, "ben@engine.test")
    found = {name: ask(name.lower(), of=team_profile, teams=teams) for name in teams}
    assert [(p.totals.commits, p.totals.coauthored_commits) for p in found.values()] == [
        *[(5, 3), (3, 0), (4, 3)]
    ]
    assert "A Newcomer" in found["Pair"].notes[0]
    assert found["Pair"].sole_areas[0].person is None
    assert "Okafor" not in found["Pair"].model_dump_json()
    with pytest.raises(ContribotError, match='No team is called "Serch": try Search'):
        ask("Serch", of=team_profile, teams=teams)
