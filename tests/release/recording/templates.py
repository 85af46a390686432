"""Record the templates' files, variables, objects, filters, macros and blocks."""

import re
from collections import defaultdict

from jinja2 import Environment, Template, meta, nodes
from jinja2.filters import FILTERS
from pydantic import BaseModel

from tests.release.recording.object_shapes import Shapes, json_members, own_members
from tests.release.recording.sources import (
    EARLIER,
    EXAMPLES,
    ROOT,
    read_docs,
    require_examples,
    shapes_text,
    toml_table,
    watched,
)
from tests.release.versions import read_toml

_FOLDER = ROOT / "templates"
_SOURCES = {
    path.relative_to(_FOLDER).as_posix(): path.read_text() for path in sorted(_FOLDER.rglob("*.*"))
}
# An attribute is offered if JSON has it, a shipped template reads it or the manual names it.
_NAMED = {
    *re.findall(r"\.(\w+)", "".join(_SOURCES.values())),
    *re.findall(r"`(\w+)`", read_docs("export.md", "narratives.md")),
}
# It is written to a file and not printed, so a test of its own checks its variables.
_SETTINGS_TEMPLATE = "contribot.toml.j2"


def files(sample):
    users, contexts, filters = _watch(sample, EXAMPLES["templates"]["commands"])
    require_examples("templates", _SOURCES, users)
    earlier = [call for each in EARLIER for call in read_toml(each, "template_uses.toml")["calls"]]
    earlier += read_toml(EARLIER[-1], "template_uses.toml")["variables"].values()
    called = re.findall(r"\| ?(\w+)", " ".join([*earlier, *EXAMPLES["calls"]]))
    require_examples("calls", filters, called)

    shapes = Shapes(_offered_members)
    trees = {name: Environment().parse(text) for name, text in _SOURCES.items()}
    imported = {name for tree in trees.values() for name in meta.find_referenced_templates(tree)}
    tables = {
        "files": {name: users[name] for name in _SOURCES},
        "variables": {
            name: " ".join(f"{key}:{shapes.of_value(value)}" for key, value in context.items())
            for name, context in sorted(contexts.items())
            if name != _SETTINGS_TEMPLATE
        },
        "calls": EXAMPLES["calls"],
        "macros": {name: _macros(tree) for name, tree in trees.items() if name in imported},
        "blocks": {name: _blocks(tree) for name, tree in trees.items()},
    }
    uses = toml_table({"more_commands": EXAMPLES["templates"]["more_commands"]})
    for title, table in tables.items():
        uses += f"\n[{title}]\n" + toml_table({key: text for key, text in table.items() if text})
    return {"template_uses.toml": uses, "template_objects.txt": shapes_text(shapes.found)}


def _watch(sample, commands):
    """Run the commands, and return the first to use each file, the variables, and our filters."""
    users, contexts, filters = {}, defaultdict(dict), set()
    with watched(Environment, "get_template") as load, watched(Template, "generate") as render:
        for command in commands:
            sample(*command.split())
            for environment, name, *_ in (call.args for call in load.call_args_list):
                users.setdefault(name, command)
                filters |= environment.filters.keys() - FILTERS.keys()
    for template, context in (call.args for call in render.call_args_list):
        # An empty list does not show its type.
        contexts[template.name] |= {
            key: value for key, value in context.items() if value not in ([], {})
        }
    return users, contexts, filters


def _offered_members(cls):
    fields = json_members(cls) if issubclass(cls, BaseModel) else {}
    return {name: hint for name, hint in own_members(cls).items() if name in _NAMED} | fields


def _macros(tree):
    return " ".join(
        f"{macro.name}({','.join(each.name for each in macro.args)})"
        for macro in tree.body
        if isinstance(macro, nodes.Macro)
    )


def _blocks(tree):
    return " ".join(block.name for block in tree.find_all(nodes.Block))
