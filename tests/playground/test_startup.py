"""The page of `contribot try` while its sync runs, fails or is interrupted."""

import os
import random
import re
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.git_server import GitServer
from tests.support.repos import Repo

APP = "acme/app"


@pytest.fixture
def server(tmp_path):
    with GitServer(tmp_path / "server") as server:
        server.create(APP, commits=3)
        yield server


@pytest.fixture
def starting(contribot, browser, tmp_path):
    """Start `contribot try`, and open the page whose address it announces first."""
    expect.set_options(timeout=30_000)
    (tmp_path / "tmp").mkdir()

    @contextmanager
    def start(*sources):
        environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
        # Tests that run in a shell's background would pass on its ignoring of Ctrl-C.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        process = contribot.spawn("try", "--no-browser", *sources, env=environment)
        signal.signal(signal.SIGINT, inherited)
        page = browser.new_page()
        try:
            page.goto(re.search(r"http://\S+", process.stderr.readline())[0])
            yield process, page
        finally:
            page.close()
            process.terminate()
            assert "Traceback" not in process.communicate(timeout=60)[1]
        assert not list((tmp_path / "tmp").glob("contribot-try-*"))

    return start


def test_a_clone_shows_its_count_through_a_reload_until_ctrl_c(server, starting, tmp_path):
    large, generator = Repo(tmp_path / "large"), random.Random(1)
    large.commit("Add data", {f"data/{n}.bin": generator.randbytes(8_000) for n in range(97)})
    large.git("push", "-qf", str(server.path(APP)), "main")
    server.faults[APP] = "stall"
    with starting(server.url(APP)) as (process, page):
        for _ in range(2):
            expect(page.get_by_role("heading", name=re.compile("Cloning .*app"))).to_be_visible()
            expect(page.locator("#count")).to_have_text(re.compile(r"\d+ of 100 objects received"))
            page.reload()
        expect(page.get_by_role("progressbar")).to_be_visible()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=20) == 130
        expect(page.get_by_role("heading", name="The playground has stopped")).to_be_visible()


def test_a_failed_sync_leaves_its_cause_and_cure_on_the_page(server, starting):
    server.faults[APP] = "hang"
    with starting(server.url(APP)) as (process, page):
        expect(page.get_by_role("heading", name="Looking for the repository")).to_be_visible()
        server.faults[APP] = "missing"
        server.closing.set()
        assert process.wait(timeout=60) == 1
        expect(page.get_by_role("heading", name="The playground could not start")).to_be_visible()
        expect(page.get_by_role("alert")).to_contain_text(server.url(APP))
        expect(page.get_by_role("alert")).to_contain_text("give the path or address")


def test_a_command_typed_meanwhile_is_answered_and_a_failure_stays_shown(server, starting, repo):
    repo.commit("feat: add invoice export")
    server.faults[APP] = "hang"
    with starting(repo.path, server.url(APP)) as (_, page):
        expect(page.get_by_role("heading", name="Looking for the repositories")).to_be_visible()
        page.locator("#writing").get_by_role("textbox").fill("/profile help")
        page.keyboard.press("Enter")
        expect(page.locator("#waiting")).to_contain_text("/profile help")
        server.faults[APP] = "missing"
        server.closing.set()
        messages = page.get_by_role("region", name="Messages")
        expect(messages).to_contain_text("add invoice export", ignore_case=True)
        expect(messages).to_contain_text("who knows")
        expect(page.get_by_role("progressbar")).to_be_hidden()
        expect(page.locator("#problems")).to_contain_text(server.url(APP))
