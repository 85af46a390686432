"""Score the checker on labelled replies. See docs/measurements.md#text-by-a-language-model.

    uv run python -m benchmarks.model_text [--misses]

Every reply and every label in model_written/ was written by a language model.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bot.llm.checker import faults
from bot.reports.narratives.prompt import Prompt, Sentence

_FOLDER = Path(__file__).with_name("model_written")
_SETS = ("large_model", "planted_falsehoods", "smollm2_1.7b")
# Sentences with any other label are counted together, as "false".
_COUNTED_APART = ("faithful", "distorted", "untranslated")


class Scored(NamedTuple):
    number: int
    is_held_out: bool
    label: str
    text: str
    faults: list[str]

    @property
    def group(self) -> str:
        return self.label if self.label in _COUNTED_APART else "false"

    @property
    def is_right(self) -> bool:
        return (self.label == "faithful") != bool(self.faults)


def rows_of(name: str) -> list[dict[str, Any]]:
    lines = (_FOLDER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def scored(name: str) -> Iterator[Scored]:
    """Yield each sentence of a set, with the checker's verdict."""
    prompts = {row["number"]: Prompt(**row["prompt"]) for row in rows_of("prompts")}
    for row in rows_of(name):
        for each in row["sentences"]:
            found = list(faults(prompts[row["number"]], Sentence(**each)))
            yield Scored(row["number"], row["held_out"], each["label"], each["text"], found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list each wrong verdict")
    show_misses = parser.parse_args().misses
    for name in _SETS:
        groups = defaultdict[tuple[bool, str], list[Scored]](list)
        for each in scored(name):
            groups[each.is_held_out, each.group].append(each)
        for (is_held_out, group), held in sorted(groups.items()):
            right = sum(each.is_right for each in held)
            part = "held out" if is_held_out else "shaped the checker"
            verdict = "kept" if group == "faithful" else "dropped"
            share = f"{right} of {len(held)} ({right / len(held):.1%})"
            print(f"{name}, {part}: {group}, {verdict} {share}")
            for each in held:
                if show_misses and not each.is_right:
                    print(f"  {each.number} {each.label}: {each.text} {each.faults}")
    rows = rows_of("points")
    points = [point for row in rows for point in row["points"]]
    for writer in ("template", "model"):
        count = sum(point[f"in_{writer}"] for point in points)
        words = sum(len(row[writer].split()) for row in rows) / len(rows)
        print(f"the {writer}'s summaries: {count} of {len(points)} points, {words:.0f} words each")


if __name__ == "__main__":
    main()
