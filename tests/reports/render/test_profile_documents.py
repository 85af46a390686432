from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from bot.reports.render.profile_documents import Console
from tests.support.repos import ADA, BEN

HOSTILE = '"><script>alert(1)</script> ![x](http://evil.test/x) **b** | <img src=x> {{ 7*7 }}'
SECTIONS = (
    *("Highlights and notes", "Overall statistics", "Activity", "Repositories", "Work history"),
    *("Languages", "Skills", "Network", "Correctness", "AI Usage"),
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses |= {value for name, value in attributes if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


def page_of(contribot, form, *arguments):
    written = contribot("profile", *arguments, "--format", form)
    return Page(MarkdownIt().enable("table").render(written) if form == "markdown" else written)


def test_every_format_has_every_section_and_keeps_text_as_text(repo, contribot):
    shas = [
        repo.commit(f"feat: {HOSTILE}", {"src/a/cart.py": 9, "tests/test_cart.py": 9}),
        *repo.pull_request(7, "fix: round totals", ["Round down", "Round up"]),
    ]
    repo.commit("Test refunds", {"tests/test_refunds.py": 30})
    repo.commit("Test taxes", {"tests/test_taxes.py": 30})
    repo.commit("Tidy the cart", {"src/a/cart.py": 2}, author="*Mal* [a](b) & Co <m@engine.test>")
    contribot("sync", repo.path)
    contribot("item", "highlight", shas[1])
    contribot("item", "note", shas[1], "# <iframe> _saves_ cents")
    commit_urls = {f"https://github.com/acme/engine/commit/{sha}" for sha in shas}

    for form in ("markdown", "html"):
        page = page_of(contribot, form, "ada")
        for words in (*SECTIONS, HOSTILE.lstrip('">'), "# <iframe> _saves_", "*Mal* [a](b) & Co"):
            assert words in page.text, (form, words)
        assert not page.tags & {"script", "img", "iframe", "link"}
        assert commit_urls <= page.addresses
        assert all(each.startswith(("#", "https://github.com/acme/")) for each in page.addresses)
        assert "★" in page.text
        assert page.text.index("Highlights") < page.text.index("Overall statistics")
        assert "Work history" not in page_of(contribot, form, "ada", "--until", "2020").text
    text = contribot("profile", "ada")
    assert all(section in text for section in SECTIONS) and "\x1b" not in text


def test_brief_text_is_short_and_groups_have_profiles(repo, contribot):
    for month in range(14):
        date = f"{2023 + month // 12}-{month % 12 + 1:02}-10"
        repo.commit(f"feat: add tariff {month}", {"src/billing/a.py": 5}, author=ADA, date=date)
    repo.commit("fix: mend login", {"src/login/a.py": 5}, author=BEN)
    contribot("sync", repo.path)
    brief, full = contribot("profile", "ada", "--brief"), contribot("profile", "ada")
    assert full.count("\n  feature ") == 14 and "\n  feature " not in brief
    assert "12 earlier months" in brief and brief.count("\n") < 70

    contribot.configure('[teams.gate]\npeople = ["ben@engine.test"]')
    assert contribot.json("profile", "--team", "gate")["totals"]["commits"] == 1
    assert contribot.json("profile", "--repo", "engine")["totals"]["commits"] == 15
    for form in ("text", "markdown", "html"):
        assert "only one person knows" in contribot("profile", "--repo", "engine", "--format", form)
    assert "Say whose profile" in contribot.error("profile", status=2)
    assert "not both" in contribot.error("profile", "ada", "--team", "gate", status=2)


def test_a_template_can_be_replaced_or_extended_and_a_broken_one_is_named(repo, contribot):
    repo.commit("feat: add carts")
    contribot("sync", repo.path)
    folder = contribot.folder / "own"
    folder.mkdir()
    contribot.configure(f'templates = "{folder}"')
    (folder / "profile.md.j2").write_text("{{ profile.name | md }}!")
    (folder / "profile.txt.j2").write_text("\n{{ profile.name + 1 }}")
    (folder / "profile.html.j2").write_text(
        '{% extends "shipped/profile.html.j2" %}{% block quality %}Goals{% endblock %}'
    )
    assert contribot("profile", "ada", "--format", "markdown") == "Ada Lovelace!"
    text = page_of(contribot, "html", "ada").text
    assert "Goals" in text and "Work history" in text and "Correctness" not in text
    assert "profile.txt.j2, line 2" in contribot.error("profile", "ada")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_is_read_however_it_was_saved(repo, contribot, encoding):
    repo.commit("feat: add carts")
    contribot("sync", repo.path)
    folder = contribot.folder / "own"
    folder.mkdir()
    contribot.configure(f'templates = "{folder}"')
    (folder / "profile.md.j2").write_bytes("Résumé\r\n“{{ profile.name }}”".encode(encoding))
    assert contribot("profile", "ada", "--format", "markdown") == "Résumé\n“Ada Lovelace”"


def test_wide_characters_wrap_within_the_terminal():
    lines = Console(40).wrap("修正" * 30 + " done", "bug", 6).splitlines()
    assert max(map(cell_len, lines)) == 40 and "".join(lines).count("修") == 30


def test_the_page_fits_a_phone_and_asks_for_nothing(repo, contribot, browser):
    sha = repo.commit("feat: add " + "x" * 150, {f"src/{'y' * 90}/a.py": 5})
    contribot("sync", repo.path)
    contribot("item", "highlight", sha)
    page = browser.new_page(viewport={"width": 320, "height": 600})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(contribot("profile", "ada", "--format", "html"))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert not requests
    page.close()
