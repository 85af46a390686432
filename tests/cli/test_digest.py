from datetime import UTC, datetime

from bot.store import open_store
from tests.support.repos import ADA, BEN, CHO

MARCH = ("digest", "--month", "2025-03")
ROBOT = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>"


def test_a_digest_goes_by_landing_and_leaves_out_what_it_must(repo, contribot):
    repo.commit("chore: start", date="2025-02-01")
    repo.commit(
        "feat: add <b>the</b> *loom* (#1)", author=CHO, date="2025-03-02", written="2025-01-05"
    )
    secret = repo.commit("fix: close the back door (#2)", author=BEN)
    repo.revert(repo.commit("feat: add steam (#3)", author=ADA))
    repo.commit("Bump gears from 1 to 2 (#4)", author=ROBOT)
    repo.commit("feat: add April (#5)", date="2025-04-01", written="2025-03-30")
    contribot("sync", repo.path)
    contribot("item", "withhold", secret)

    digest = contribot.json(*MARCH)
    assert (digest["month"], digest["totals"]["commits"]) == ("2025-03", 4)
    assert digest["trend"]["2025-02"]["commits"] == 1 and "quality" not in digest
    assert [each["name"] for each in digest["people"]] == [
        "Ada Lovelace",
        "Ben Okafor",
        "Cho Min-seo",
    ]
    assert digest["first_time_contributors"] == ["Ben Okafor", "Cho Min-seo"]
    shipped = [item["pull_number"] for area in digest["shipped"]["areas"] for item in area["items"]]
    assert shipped == [1]
    pages = {
        form: contribot(*MARCH, "--format", form) for form in ("text", "markdown", "html", "json")
    }
    for page in pages.values():
        assert "loom" in page and "back door" not in page and "gears" not in page
    assert "&lt;b&gt;" in pages["html"] and "<b>" not in pages["html"] + pages["markdown"]
    assert contribot("digest", "--month", "2024-03") == "No work landed in March 2024.\n"
    assert "YYYY-MM" in contribot.error("digest", "--month", "March", status=2)


def test_reviews_are_credited_and_a_failed_sync_is_named(repo, contribot):
    repo.commit("feat: add export (#1)", date="2025-03-02")
    contribot("sync", repo.path)
    with open_store(contribot.db) as store:
        store.execute("INSERT INTO accounts VALUES (1, 7, 'dq', 'Dara Quill', '', 0, 'github')")
        store.execute(
            'INSERT INTO pulls VALUES (1, 1, \'\', \'[1, "Add export", "", [], [], "", []]\', '
            "NULL, '')"
        )
        reviewed_at = datetime(2025, 3, 2, tzinfo=UTC).timestamp()
        store.execute("INSERT INTO reviews VALUES (1, 1, 1, ?)", [reviewed_at])
    assert "1 review by Dara Quill" in contribot(*MARCH, "--format", "markdown")

    repo.path.rename(repo.path.with_name("gone"))
    contribot.error("sync")
    page = contribot("digest", "--month", "2025-04")
    assert "No work is known for April 2025" in page and "acme/engine could not be synced" in page


def test_a_list_that_names_no_kinds_does_not_doubt_them(repo, contribot):
    repo.commit("Gears turn the other way (#1)", {"src/gears.py": 300}, date="2025-03-02")
    contribot("sync", repo.path)
    assert [item["unsure"] for item in contribot.json(*MARCH)["changes"]] == [True]
    for form in ("text", "markdown", "html"):
        assert "kind unsure" not in contribot(*MARCH, "--format", form)
