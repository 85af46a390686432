"""Describe classes by their annotations, in the notation of `read_shapes`."""

import inspect
from collections.abc import Collection, Mapping
from types import MethodType, NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin


class Shapes:
    """Collects the objects that types lead to. `members_of(cls)` gives {name: annotation}."""

    def __init__(self, members_of):
        self.found = {}
        self._members_of = members_of
        self._labels = {}

    def of_type(self, hint):
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self.of_type(arguments[0])
        if origin is Literal:
            return self.of_type(type(arguments[0]))
        if origin in (Union, UnionType):
            [inner] = {self.of_type(each) for each in arguments if each is not NoneType}
            return inner + "?" * (NoneType in arguments)
        if origin and issubclass(origin, Mapping):
            return f"{{{self.of_type(arguments[1])}}}"
        if origin and issubclass(origin, Collection):
            return f"[{self.of_type(arguments[0])}]"
        if not hint.__module__.startswith("bot."):
            return hint.__name__
        if hint not in self._labels:
            label = self._labels[hint] = self._free_label(hint)
            members = self._members_of(hint).items()
            self.found[label] = {name: self.of_type(each) for name, each in members}
        return self._labels[hint]

    def of_value(self, value):
        """Return the type of a value. A list or a mapping must not be empty."""
        if isinstance(value, dict):
            return f"{{{self.of_value(next(iter(value.values())))}}}"
        if isinstance(value, list):
            return f"[{self.of_value(value[0])}]"
        return "method" if inspect.isroutine(value) else self.of_type(type(value))

    def _free_label(self, cls):
        namesakes = sum(each.__name__ == cls.__name__ for each in self._labels)
        return f"{cls.__name__}{namesakes + 1 if namesakes else ''}"


def json_members(model):
    """Return the annotations of the fields that a model has in JSON."""
    hints = {name: each.annotation for name, each in model.model_fields.items() if not each.exclude}
    hints |= {name: own_members(model)[name] for name in model.model_computed_fields}
    return hints


def own_members(cls):
    """Return {name: annotation} for the public fields, properties and methods that we wrote."""
    members = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("bot."):
            members |= inspect.get_annotations(base)
            for name, value in vars(base).items():
                if getter := getattr(value, "fget", None) or getattr(value, "func", None):
                    members[name] = inspect.get_annotations(getter).get("return")
                elif inspect.isroutine(value) and name not in members:
                    members[name] = MethodType
    return {name: hint for name, hint in members.items() if not name.startswith("_")}
