"""The database that each version's record refers to.

It starts as the one that version 0.1 wrote. Each later version may add to it, and what a released
version added never changes.

It follows acme/engine and acme/loom, the second with reviews from GitHub:

- January 2025: Ada adds tokens, strings (a highlight, with a note) and comments to the parser.
- February: Ben adds invoices, refunds and coupons to billing, and receipts with Ada. Ada mends an
  overflow, adds telemetry (reverted), refreshes a lockfile, speeds up lookups with an AI tool, and
  adds search in two commits. In acme/loom, Cho works on a parser and Ada adds weaving.
- March: Ada reworks 17 trees, from alder to quince. Ben mends the rounding, and adds charts and
  gauges to acme/loom, which Ada reviews. Six people, from Dara Quill to Iris Vance, write docs.
- April: those six commit again under their initials, and Wen Zhao under 21 addresses.

#general and 15 other channels are subscribed, and #general got both digests. Ben's straggler
landed in February after that month's. Decision 3 is Ada's tag on "Rework fig", 4 is Ben's claim on
dara@loom.test, and 5 links ada@old.test to Ada.
"""

import gzip
import json
import os
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from tests.release.versions import FOLDER, numbers_of
from tests.support.model_server import model_server
from tests.support.repos import BEN, Repo
from tests.support.terminal import Terminal

SETTINGS = """
quality = "everyone"
teams.core.people = ["ada@engine.test", "ben@engine.test"]
teams."R&D".people = ["cho@loom.test"]
"""
COMMIT = '{"message": "Fix a crash", "files": [{"path": "a.py", "added": 3, "deleted": 1}]}'


@contextmanager
def language_model():
    with pytest.MonkeyPatch.context() as monkeypatch, model_server(monkeypatch):
        monkeypatch.setenv("CONTRIBOT_LLM_MODEL", "small")
        yield


def add_projects_and_releases(run, folder):
    """Add acme/shop in May 2025, with two projects by Ada and two releases, and decide on it."""
    repo = Repo(folder / "shop").at("2025-05-01")
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")

    def commit(day, message, path, **options):
        return repo.commit(message, {path: 30}, date=f"2025-05-{day:02}", **options)

    baskets = commit(2, "feat: add baskets", "cart/baskets.py")
    totals = commit(4, "feat: show totals", "cart/totals.py")
    repo.git("tag", "v1.0.0")
    parcels = commit(6, "feat: track parcels", "post/parcels.py")
    labels = commit(8, "feat: print labels", "post/labels.py")
    commit(10, "feat: add vouchers", "offers/vouchers.py")
    commit(12, "feat!: drop the legacy checkout", "checkout/legacy.py")
    commit(14, "fix(security): prevent path traversal in uploads (CVE-2025-1234)", "up/loads.py")
    commit(16, "docs: explain shipping", "docs/shipping.md")
    wishlists = commit(18, "feat: add wishlists", "wish/lists.py")
    commit(20, "fix: round the totals", "cart/totals.py", author=BEN)
    commit(22, "feat: add ratings", "stars/ratings.py", author="Claude <noreply@anthropic.com>")
    repo.git("tag", "v2.0.0")

    run("sync", repo.path)
    for first, second, name in ((baskets, totals, "Cart"), (parcels, labels, "Delivery")):
        run("project", "start", first, name)
        run("project", "add", first, second)
    run("item", "withhold", wishlists)
    run("achievement", "add", "ada@engine.test", "Mentored two interns", "--month", "2025-05")
    january = ("ada@engine.test", "--since", "2025-01", "--until", "2025-01")
    with language_model():
        run("narrate", *january)
        run("summary", "keep", *january, "--text", "I built the parser.")
    run("teams", "set", "retail", "--repo", "acme/shop")
    run("subscribe", "C0000000001", "--name", "shop", "--every", "week", "--repo", "acme/sho*")
    run("subscribe", "C0000000001", "--name", "loom", "--repo", "acme/loom")
    run("unsubscribe", "C0000000001", "--name", "loom", "--pause")


ADDITIONS = {"0.2": add_projects_and_releases}


class Sample(Terminal):
    """The terminal, in a folder with a version's database."""

    def __init__(self, folder, version):
        super().__init__(folder)
        self._version = version
        self.restore()
        self.configure(SETTINGS)

    def restore(self):
        self.db.write_bytes(_database(self._version))

    def run(self, *arguments, stdin=""):
        """Run a command. After the word `narrated`, a language model has written for Ada."""
        if arguments[0] != "narrated":
            return super().run(*arguments, stdin=stdin)
        with language_model():
            super().run("narrate", "ada@engine.test")
            return super().run(*arguments[1:], stdin=stdin)

    def printed_json(self, line, slack):
        if line == "classify":
            return json.loads(self(line, stdin=COMMIT))
        if line != "doctor":
            return self.json(*line.split())
        # The doctor fails, since the repositories are not here, and prints its findings anyway.
        findings = json.loads(self.run("doctor", "--format", "json").out)
        slack.rejections.clear()  # It asked for the subscribed channels that this workspace lacks.
        return findings


@cache
def _database(version):
    # Whichever test asks first, its workspace and its templates must not shape the sample.
    plain = {"PATH": os.environ["PATH"], "LOGNAME": "maintainer"}
    with TemporaryDirectory() as name, patch.dict(os.environ, plain, clear=True):
        terminal = Terminal(Path(name))
        terminal.db.write_bytes(gzip.decompress((FOLDER / "0.1/database.sqlite.gz").read_bytes()))
        terminal.configure(SETTINGS)
        os.environ["CONTRIBOT_CONFIG"] = str(terminal.folder / "contribot.toml")
        os.environ["CONTRIBOT_DB"] = str(terminal.db)
        for added_in, add in ADDITIONS.items():
            if numbers_of(added_in) <= numbers_of(version):
                add(terminal, terminal.folder)
        return terminal.db.read_bytes()
