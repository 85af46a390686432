"""The analysis version changes whenever the results do, and a sync says when it acts on that."""

import json
import sqlite3
import tomllib
from contextlib import closing
from hashlib import sha256
from importlib.resources import files

from bot.analysis import version
from tests.support.repos import ADA, BEN, CHO

# Add a line for each new version. The line of a released version never changes.
RESULTS = {
    1: "1c8fb284bdc229a5",
    2: "1b354766a896fbee",
}
DERIVED = """
    SELECT title, kind, kind_source, round(confidence, 3), reason, grouped_by, pull_number, ticket,
        branch, labels, area, lines, commit_count, written_at, landed_at FROM items ORDER BY id;
    SELECT * FROM credits ORDER BY item_id, entry_id, identity_id;
    SELECT * FROM item_shapes ORDER BY 1;
    SELECT * FROM item_tickets ORDER BY 1;
    SELECT * FROM item_fates ORDER BY 1;
    SELECT * FROM reversals ORDER BY 1, 2, 3, 4;
    SELECT * FROM people ORDER BY id;
    SELECT * FROM person_terms ORDER BY 1, 2
"""


def write_history(repo):
    """Give every step of the analysis something to decide."""
    start = {
        ".gitattributes": "api/*.py linguist-generated\n",
        ".mailmap": f"{CHO} <minseo@old.test>\n",
        "README.md": 30,
    }
    repo.commit("Initial commit", start)
    repo.commit("Add OAuth login", {"src/auth/oauth.py": 120, "tests/test_oauth.py": 60})
    repo.commit("fixup! Add OAuth login", {"src/auth/oauth.py": 2})
    broken = repo.commit("Speed up the SQL cache", {"src/db/cache.go": 45}, author=BEN)
    repo.commit(f"Avoid a crash on empty keys\n\nFixes: {broken[:12]}", {"src/db/cache.go": 3})
    repo.pull_request(7, "Export invoices as PDF", ["Draw the page", "address review comments"])
    repo.commit("feat(web): add a dark theme (#12)", {"web/theme.ts": 80, "web/theme.css": 20})
    repo.commit(
        "ENG-7 Retry uploads", {"src/upload/retry.rs": 25}, author="minseo <minseo@old.test>"
    )
    repo.commit("ENG-7 Test the retries", {"tests/retry.rs": 25}, author=CHO)
    undone = repo.revert(repo.commit("Drop the old parser", {"src/parse/new.c": 9}, author=BEN))
    repo.revert(undone, author=BEN)
    repo.commit("Regenerate the client", {"api/client.py": 400, "vendor/lib/a.js": 90})
    bot = "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>"
    repo.commit("Bump jinja2 from 3.1.5 to 3.1.6 (#15)", {"uv.lock": 4}, author=bot)
    repo.commit("Run the tests in Docker", {".github/workflows/ci.yml": 15, "Dockerfile": 12})
    repo.commit("Fix a typo", {"docs/guide.md": 1}, author="Lovelace, Ada <ada@home.test>")
    repo.commit(f"Rework the scheduler\n\nCo-authored-by: {CHO}", {"src/jobs/queue.java": 70})
    assistant = "Co-authored-by: Claude <noreply@anthropic.com>"
    repo.commit(f"修复登录超时\n\n{assistant}", {"src/auth/oauth.py": 4}, author=BEN)
    for subject in ("Index search results", "Rank search results", "Page search results"):
        repo.commit(subject, {"src/search/index.py": 30}, author=ADA, date="2025-04-02")
    repo.commit("修复：导出为空\n\nUpdates #40", {"export.py": 6, ".github/scripts/pack.sh": 5})
    repo.commit(
        "Add hooks", {"bin/hook": "#!/bin/sh\necho\n", "a.go": "// Code generated. DO NOT EDIT.\n"}
    )
    repo.commit("feat: add quotas", {"src/quota.py": 20}, author="Claude <noreply@anthropic.com>")
    repo.commit("Release 1.0.0", {"CHANGELOG.md": 8})


def shipped_data():
    """A changed weight or word may show in no result of a short history."""
    analysis = files("bot.analysis")
    return [
        sha256((analysis / "kinds/model.bin").read_bytes()).hexdigest(),
        tomllib.loads((analysis / "commits/skills.toml").read_text("utf-8")),
        (analysis / "people/family_names.txt").read_text("ascii").split(),
        (analysis / "people/given_names.txt").read_text("ascii").split(),
    ]


def test_results_change_only_with_the_version(repo, contribot):
    write_history(repo)
    contribot("sync", repo.path)
    with closing(sqlite3.connect(contribot.db)) as db:
        tables = [db.execute(query).fetchall() for query in DERIVED.split(";")]
    assert all(tables)
    results = sha256(json.dumps([tables, shipped_data()]).encode()).hexdigest()[:16]
    assert RESULTS.get(version.ANALYSIS_VERSION) == results, (
        f"The analysis changed: raise ANALYSIS_VERSION, and add it to RESULTS with {results!r}."
    )


def test_a_sync_says_why_it_analyses_again(repo, contribot, monkeypatch):
    repo.commit("Add export", date="2025-01-10")
    repo.commit("Add import", date="2025-02-10")
    assert "again" not in contribot.run("sync", repo.path).err
    assert "again" not in contribot.run("sync").err

    monkeypatch.setattr(version, "ANALYSIS_VERSION", version.ANALYSIS_VERSION + 1)
    said = contribot.run("sync").err
    assert "acme/engine: analysing 2 months again, because this version of Contribot" in said

    contribot.configure('exclude = ["*.py"]')
    assert "analysing 2 months again, because the settings" in contribot.run("sync").err
    assert "again" not in contribot.run("sync").err
