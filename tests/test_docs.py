"""The manual keeps in step with the code."""

import re
from pathlib import Path

import pytest
import typer.main

from bot.cli import build_cli
from bot.settings import Settings
from bot.slack.runtime.command_parser import RESERVED

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EVERYWHERE = {"--db", "--config"}


def commands(command=None, path=()):
    """Each command that does something, by its words."""
    command = command or typer.main.get_command(build_cli())
    children = getattr(command, "commands", {})
    found = {" ".join(path): command} if not children or command.invoke_without_command else {}
    for name, child in children.items():
        found |= commands(child, (*path, name))
    return found


def flags_of(command):
    names = (name for each in command.params for name in (*each.opts, *each.secondary_opts))
    return {name for name in names if name.startswith("--")}


def test_the_manual_lists_exactly_the_commands_and_their_flags():
    rows = re.findall(
        r"^\| `contribot ([a-z ]*[a-z])[^`]*` \|([^|]*)\|",
        (ROOT / "docs/commands.md").read_text(),
        re.M,
    )
    listed = {name: set(re.findall(r"--[\w-]+", flags)) | EVERYWHERE for name, flags in rows}
    assert listed == {name: flags_of(command) for name, command in commands().items()}
    assert all(command.help for command in commands().values())


def test_pages_and_messages_name_only_commands_that_exist():
    first_words = {name.partition(" ")[0] for name in commands()}
    files = [*PAGES, *ROOT.glob("bot/**/*.py"), *ROOT.glob("templates/**/*.j2")]
    named = {
        word for each in files for word in re.findall(r"`contribot ([a-z]+)", each.read_text())
    }
    assert "sync" in named
    assert named - first_words == set()


def test_the_manual_lists_exactly_the_slash_words():
    text = (ROOT / "docs/commands.md").read_text()
    assert set(re.findall(r"`/profile ([a-z]+)", text)) == RESERVED


def test_the_manual_lists_exactly_the_settings_and_their_defaults():
    rows = re.findall(r"^\| (`.*?) \| (.*?) \|", (ROOT / "docs/settings.md").read_text(), re.M)
    listed = {name: default for names, default in rows for name in re.findall(r"\w+", names)}
    assert listed.keys() == Settings.model_fields.keys()
    stated = {name: text.strip("`") for name, text in listed.items() if text.startswith("`")}
    assert Settings(**stated) == Settings()
    assert not any(getattr(Settings(), name) for name in listed.keys() - stated.keys())


def prose_of(page):
    """The page without its fenced code, where `#` starts a comment and not a heading."""
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page).lower(), re.M)
    texts = (re.sub(r"\]\([^)]*\)", "", each) for each in headings)
    return {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in texts}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", prose_of(page)):
        target, _, anchor = link.partition("#")
        linked = page.parent / target if target else page
        if not linked.exists() or (anchor and anchor not in anchors_of(linked)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# One, [two](page.md)\n\n```toml\n# comment\n```\n\n"
        "[a](#one-two) [b](gone.md) [c](page.md#three) [d](#comment)\n"
    )
    assert broken_links(page) == ["gone.md", "page.md#three", "#comment"]


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in readme.read_text()] == []


def test_the_python_example_runs(repo, contribot, monkeypatch, capsys):
    repo.commit("Add export")
    contribot("sync", repo.path)
    monkeypatch.setenv("CONTRIBOT_DB", str(contribot.db))
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    exec(example[1], {})
    assert capsys.readouterr().out.startswith("1 In ")
