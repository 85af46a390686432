"""Templates written for a release still render, and get all that it gave them.

`templates/` is a copy of the release's, and `template_objects.txt` lists the objects' attributes.
`template_uses.toml` has a command that uses each of the `files`, their `variables`, `macros` and
`blocks`, and part of what each of the `calls` gives in `profile.txt.j2` for Ada in February.
"""

import re
import shutil

import pytest

from tests.release.versions import FOLDER, VERSIONS, in_each_version, read_shapes, read_toml

USES = {version: read_toml(version, "template_uses.toml") for version in VERSIONS}
PERSON, REPO = "profile ada@engine.test --format", "profile --repo acme/engine --format"
DIGEST = "digest --month 2025-02 --format"
TYPE_TESTS = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "method": "callable",
}


def for_each(table):
    """Return a mark that runs a test for each `name` in this table of each `version`."""
    names = in_each_version(lambda version: USES[version][table])
    return pytest.mark.parametrize(("version", "name"), names)


def command_for(version, name):
    return USES[version]["files"][name].split()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The user's `templates` folder."""
    for inner in ("narratives", "profile"):
        (tmp_path / "own" / inner).mkdir(parents=True)
    monkeypatch.setenv("CONTRIBOT_TEMPLATES", str(tmp_path / "own"))
    return tmp_path / "own"


@pytest.mark.parametrize("version", VERSIONS)
def test_a_copy_of_all_the_templates_renders(version, released, folder):
    shutil.copytree(FOLDER / version / "templates", folder, dirs_exist_ok=True)
    for form in ("text", "markdown", "html"):
        for command in (PERSON, REPO, "profile --team core --full --format", DIGEST):
            assert "Ada Lovelace" in released(*command.split(), form)


@for_each("files")
def test_a_file_alone_replaces_the_shipped_one_and_works_with_the_others(
    version, name, released, folder
):
    (folder / name).write_text("{{ 1 / 0 }}")
    assert "division by zero" in released.error(*command_for(version, name))
    shutil.copy2(FOLDER / version / "templates" / name, folder / name)
    assert released(*command_for(version, name))


def probe(expression, written, label, shapes):
    """Return Jinja2 that prints `@label@` if the expression has the type, and probes within it."""
    bare = written.removesuffix("?")
    test = {"[": "sequence", "{": "mapping"}.get(bare[0]) or TYPE_TESTS.get(bare, "defined")
    within = f"{{{{ {bare}({expression}) }}}}" if bare in shapes else ""
    if bare[0] in "[{":
        elements = expression + ".values()" * (bare[0] == "{")
        inner = probe("each", bare[1:-1], "", shapes)
        within = f"{{% for each in {elements} %}}{inner}{{% endfor %}}"
    mark = f" @{label}@ " if label else ""
    is_null = f"{{% elif {expression} is none %}}{mark}" if written.endswith("?") else ""
    fits = f"{expression} is defined and {expression} is not none and {expression} is {test}"
    return f"{{% if {fits} %}}{mark}{within}{is_null}{{% endif %}}"


@pytest.mark.parametrize("version", VERSIONS)
def test_templates_get_every_variable_and_attribute(version, released, folder, slack):
    uses, shapes = USES[version], read_shapes(version, "template_objects.txt")
    labels, macros = set(), ""
    for shape, fields in shapes.items():
        probes = (
            probe(f"it.{name}", kind, f"{shape}.{name}", shapes) for name, kind in fields.items()
        )
        macros += f"{{% macro {shape}(it) %}}{''.join(probes)}{{% endmacro %}}"
        labels |= {f"{shape}.{name}" for name in fields}
    (folder / "probes.j2").write_text(macros)
    for name, variables in uses["variables"].items():
        text = f"{{% from 'probes.j2' import {', '.join(shapes)} %}}"
        for variable, kind in (each.split(":") for each in variables.split()):
            label = f"{name}:{variable}"
            text += probe(f"({variable})", kind, label, shapes)
            labels.add(label)
        (folder / name).write_text(text)

    commands = {uses["files"][name] for name in uses["variables"]} | set(uses["more_commands"])
    printed = "".join(released(*command.split()) for command in commands)
    assert sorted(labels - set(re.findall(r"@(\S+?)@", printed))) == []


@pytest.mark.parametrize("version", VERSIONS)
def test_filters_and_methods_take_their_arguments(version, released, folder):
    calls = USES[version]["calls"]
    (folder / "profile.txt.j2").write_text("".join(f"{{{{ {call} }}}}\n" for call in calls))
    lines = released("profile", "ada@engine.test", "--since", "2025-02", "--until", "2025-02")
    for (call, part), line in zip(calls.items(), lines.splitlines(), strict=True):
        assert part in line, call


def test_a_narrative_can_link(released, folder):
    (folder / "narratives/summary.j2").write_text("{{ link(text='a', url='https://engine.test') }}")
    [span] = released.json("profile", "ada@engine.test")["narrative"]["spans"]
    assert (span["text"], span["url"]) == ("a", "https://engine.test")


def test_the_settings_template_gets_its_variables(contribot, folder, tmp_path):
    (folder / "contribot.toml.j2").write_text("# {{ command }} {{ db }}")
    contribot("init", "--command", "/credit", "--db", "work.db")
    assert (tmp_path / "contribot.toml").read_text() == f"# /credit {tmp_path / 'work.db'}"


@for_each("macros")
def test_shipped_macros_keep_their_arguments(version, name, released, folder):
    promised = dict(re.findall(r"(\w+)\((.*?)\)", USES[version]["macros"][name]))
    lines = (f"{{{{ shipped.{macro}.arguments | join(',') }}}},\n" for macro in promised)
    (folder / "digest.txt.j2").write_text(f"{{% import '{name}' as shipped %}}{''.join(lines)}")
    printed = released(*command_for(version, "digest.txt.j2")).splitlines()
    for (macro, arguments), today in zip(promised.items(), printed, strict=True):
        assert today.startswith(arguments and f"{arguments},"), macro


@for_each("blocks")
def test_a_page_can_extend_the_shipped_one_and_replace_its_blocks(version, name, released, folder):
    blocks = USES[version]["blocks"][name].split()
    # The frame's blocks are filled by each page, so only a page of one's own shows them all.
    page = "digest.html.j2" if name == "base.html.j2" else name
    filled = (f"{{% block {each} %}}@{each}@{{{{ super() }}}}{{% endblock %}}" for each in blocks)
    (folder / page).write_text(f"{{% extends 'shipped/{name}' %}}{''.join(filled)}")
    assert set(re.findall(r"@(\w+)@", released(*command_for(version, page)))) == set(blocks)
