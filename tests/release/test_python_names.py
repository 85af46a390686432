"""The Python names of `python_names.txt` still import, and take the same arguments.

In that file a module starts a line, its names are indented once, and their members twice.
A default of `...` stands for a value that has no literal.
"""

import ast
import dis
import importlib
import inspect

import pytest

from tests.release.versions import in_each_version, read_text

Parameter = inspect.Parameter
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def promised(version):
    """Return {module: {name's line: its members' lines}}."""
    modules, names, members = {}, {}, []
    for line in read_text(version, "python_names.txt").splitlines():
        if line.startswith("    "):
            members.append(line.strip())
        elif line.startswith("  "):
            members = names[line.strip()] = []
        elif line:
            names = modules[line] = {}
    return modules


def attributes(cls):
    """Return the names that an instance has, with those that its methods assign."""
    names = set(dir(cls))
    for base in cls.__mro__:
        names |= set(inspect.get_annotations(base))
        for method in filter(inspect.isfunction, vars(base).values()):
            steps = dis.get_instructions(method)
            names |= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    return names


def parameters(line):
    """Return the line's parameters as (name, kind, source of the default or None)."""
    written = ast.parse(f"def _{line[line.index('(') :]}: pass").body[0].args
    positional = [(each, Parameter.POSITIONAL_ONLY) for each in written.posonlyargs]
    positional += [(each, Parameter.POSITIONAL_OR_KEYWORD) for each in written.args]
    defaults = [None] * (len(positional) - len(written.defaults)) + written.defaults
    found = [(*each, default) for each, default in zip(positional, defaults, strict=True)]
    for each, default in zip(written.kwonlyargs, written.kw_defaults, strict=True):
        found.append((each, Parameter.KEYWORD_ONLY, default))
    found += [(written.vararg, VARIADIC[0], None), (written.kwarg, VARIADIC[1], None)]
    return [(arg.arg, kind, value and ast.unparse(value)) for arg, kind, value in found if arg]


def broken_arguments(line, function):
    """Yield each way in which a call written against the line could now go wrong."""
    today = dict(inspect.signature(function).parameters)
    today.pop("self", None)
    order = [name for name, each in today.items() if each.kind in POSITIONAL]
    for place, (name, kind, default) in enumerate(parameters(line)):
        if kind in VARIADIC:
            if all(each.kind != kind for each in today.values()):
                yield f"*{name} is gone"
        elif (now := today.pop(name, None)) is None:
            yield f"{name} is gone"
        elif kind in POSITIONAL and order[place : place + 1] != [name]:
            yield f"{name} has moved"
        elif kind != now.kind == Parameter.POSITIONAL_ONLY:
            yield f"{name} is no longer a keyword"
        elif default and now.default is Parameter.empty:
            yield f"{name} is now required"
        elif default not in (None, "...", repr(now.default)):
            yield f"{name} now defaults to {now.default!r}"
    for name, each in today.items():
        if each.default is Parameter.empty and each.kind not in VARIADIC:
            yield f"{name} is new and required"


def broken(owner, line, members=()):
    """Yield what the owner no longer offers of one line and of its members."""
    if line.startswith("."):
        offered = attributes(owner)
        yield from (f"{each} is gone" for each in line.split() if each[1:] not in offered)
        return
    head, _, bases = line.partition(" < ")
    name = head.partition("(")[0]
    if not hasattr(owner, name):
        yield f"{name} is gone"
        return
    value = getattr(owner, name)
    if "(" in head:
        yield from (f"{name}: {fault}" for fault in broken_arguments(head, value))
    for base in bases.split():
        if base not in [each.__name__ for each in value.__mro__]:
            yield f"{name} is no longer a {base}"
    for member in members:
        yield from (f"{name}: {fault}" for fault in broken(value, member))


@pytest.mark.parametrize(("version", "module"), in_each_version(promised))
def test_a_script_finds_the_names_and_arguments_of_the_release(version, module):
    imported = importlib.import_module(module)
    names = promised(version)[module].items()
    assert [fault for line, members in names for fault in broken(imported, line, members)] == []
