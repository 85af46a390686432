"""Read long lists a chunk at a time, and write them as JSON without holding them in memory."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, TypeVar, overload

from pydantic import BaseModel, PlainSerializer, SerializationInfo, WrapValidator
from pydantic_core import to_jsonable_python

Element = TypeVar("Element")

_CHUNK_SIZE = 1_000
_INDENT = "  "
_ENCODER = json.JSONEncoder(indent=_INDENT, ensure_ascii=False, default=to_jsonable_python)


class Lazy(Sequence[Element]):
    """A sequence that loads one element for each id on demand.

    It can be read only while the `Reader` that `load` uses is open.
    """

    def __init__(self, ids: Iterable[int], load: Callable[[Sequence[int]], list[Element]]) -> None:
        self._ids, self._load = array("q", ids), load
        # A profile lists each commit many times, and their ids fit in half the room.
        with suppress(OverflowError):
            self._ids = array("I", self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[Element]:
        for start in range(0, len(self), _CHUNK_SIZE):
            yield from self[start : start + _CHUNK_SIZE]

    @overload
    def __getitem__(self, index: int) -> Element: ...

    @overload
    def __getitem__(self, index: slice) -> list[Element]: ...

    def __getitem__(self, index: int | slice) -> Element | list[Element]:
        if isinstance(index, slice):
            return self._load(self._ids[index])
        return self._load([self._ids[index]])[0]


def _validated(listed: object, validate: Callable[[object], object]) -> object:
    return listed if isinstance(listed, Lazy) else validate(listed)


def _dumped(listed: Sequence[object], info: SerializationInfo) -> object:
    return list(listed) if info.mode_is_json() else listed


# A model's field that holds a list or, in a report that is very long or shown in part, a `Lazy`.
Listed = Annotated[Sequence[Element], WrapValidator(_validated), PlainSerializer(_dumped)]


def json_pieces(value: object, margin: str = "\n") -> Iterator[str]:
    """Yield indented JSON in pieces, without loading any `Lazy` whole."""
    if isinstance(value, BaseModel):
        value = value.model_dump()
    inner = margin + _INDENT
    if isinstance(value, Lazy):
        for index, element in enumerate(value):
            yield ("," if index else "[") + inner + _ENCODER.encode(element).replace("\n", inner)
        yield f"{margin}]" if value else "[]"
    elif isinstance(value, dict) and _holds_lazy(value):
        for index, (key, element) in enumerate(value.items()):
            yield f"{',' if index else '{'}{inner}{_ENCODER.encode(key)}: "
            yield from json_pieces(element, inner)
        yield margin + "}"
    elif isinstance(value, list) and _holds_lazy(value):
        for index, element in enumerate(value):
            yield ("," if index else "[") + inner
            yield from json_pieces(element, inner)
        yield f"{margin}]"
    else:
        yield _ENCODER.encode(value).replace("\n", margin)


def _holds_lazy(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_lazy, value.values() if isinstance(value, dict) else value))
    return type(value) is Lazy
