"""Record the names in the table of docs/python.md, with their arguments and offered members."""

import ast
import inspect
import re
from dataclasses import is_dataclass
from importlib import import_module
from typing import Protocol

from pydantic import BaseModel

from bot.playground import StandIn
from bot.playground.web import Page
from tests.release.recording.object_shapes import own_members
from tests.release.recording.sources import EARLIER, read_docs, wrapped
from tests.release.test_python_names import promised

# docs/stand-in.md refers to these two docstrings.
_MANUAL = read_docs("extending.md", "stand-in.md") + StandIn.__doc__ + Page.__doc__
_MANUAL += read_docs("python.md").partition("\n| ")[0]
_NAMED = set(re.findall(r"(?:\w\.|`(?=\w+[`(]))(\w+)", _MANUAL))
_BASES = ("tuple", "BaseModel", "ContribotError", "Exception")


def names_text():
    entries = []
    for module, names in re.findall(r"^\| `(bot\S+)` \| (.*) \|", read_docs("python.md"), re.M):
        before = {
            re.match(r"\w+", line)[0]: set(re.findall(r"(?:^|\.)(\w+)", "\n".join(members), re.M))
            for line, members in promised(EARLIER[-1]).get(module, {}).items()
        }
        entries.append(f"{module}\n")
        for name in re.findall(r"\w+", names):
            value = getattr(import_module(module), name)
            entries[-1] += _entry(name, value, before.get(name, set()))
    return "\n".join(entries)


def _entry(name, value, promised_members):
    if inspect.isfunction(inspect.unwrap(value)):
        return f"  {name}{_arguments(value)}\n"
    if not inspect.isclass(value) or not value.__module__.startswith("bot."):
        return f"  {name}\n"
    bases = [each.__name__ for each in value.__mro__[1:] if each.__name__ in _BASES]
    is_ours = getattr(value.__init__, "__module__", "").startswith("bot.")
    is_constructed = is_ours or is_dataclass(value) or issubclass(value, tuple)
    head = name + (_arguments(value) if is_constructed else "")
    text = f"  {head}{' < ' * bool(bases)}{' '.join(bases)}\n"

    plain, methods = [], ""
    for member in sorted(_offered(value) | promised_members):
        if callable(getattr(value, member, None)) and not member.startswith("_"):
            methods += f"    {member}{_arguments(getattr(value, member))}\n"
        else:
            plain.append(f".{member}")
    return text + (wrapped(plain, "    ", "    ") if plain else "") + methods


def _offered(cls):
    """Return the fields of a model, all that a base class asks for, and what the manual names."""
    own = own_members(cls).keys()
    if Protocol in cls.__bases__:
        return set(own)
    ours = (base for base in cls.__mro__ if base.__module__.startswith("bot."))
    assigned = re.findall(r"self\.(\w+) =", "".join(map(inspect.getsource, ours)))
    offered = {*own, *assigned} & _NAMED | set(getattr(cls, "__abstractmethods__", ()))
    if issubclass(cls, tuple):
        return offered - set(cls._fields)
    if issubclass(cls, BaseModel):
        offered |= {name for name, each in cls.model_fields.items() if not each.exclude}
    elif is_dataclass(cls):
        offered |= inspect.signature(cls).parameters.keys() & own
    return offered


class _Default(str):
    """A default as `python_names.txt` writes it."""

    def __repr__(self):
        try:
            ast.literal_eval(str(self))
        except (ValueError, SyntaxError):
            return "..."
        return str(self)


def _arguments(function):
    empty = inspect.Parameter.empty
    parameters = [
        each.replace(
            annotation=empty,
            default=empty if each.default is empty else _Default(repr(each.default)),
        )
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters))
