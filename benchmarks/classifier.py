"""Measure the classifier's accuracy, calibration and speed on labelled commits.

    uv run python -m benchmarks.classifier FILE...

A file holds JSON lines with `message`, `kind`, and optionally `files` and `repo`.

The method and results are in docs/measurements.md, under "Classifier".
"""

import argparse
import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bot.analysis.kinds import UNSURE_BELOW, Change, Classifier, Example, Verdict, adapt
from bot.analysis.kinds.model import MODEL_FILE, shipped_weights
from bot.core.records import KINDS, FileChange, Kind

OWN_COMMITS = 400


class Labelled(NamedTuple):
    repo: str
    kind: Kind
    change: Change


def read_labelled(path: Path) -> list[Labelled]:
    found = []
    with path.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            files = [FileChange(f["path"], f["added"], f["deleted"]) for f in row.get("files", ())]
            found.append(Labelled(row.get("repo", ""), row["kind"], Change(row["message"], files)))
    return found


def f1(truth: Sequence[Kind], verdicts: Sequence[Verdict], kind: Kind) -> float:
    guesses = [verdict.kind for verdict in verdicts]
    hits = sum(a == b == kind for a, b in zip(truth, guesses, strict=True))
    return 2 * hits / max(1, truth.count(kind) + guesses.count(kind))


def calibration_error(truth: Sequence[Kind], verdicts: Sequence[Verdict]) -> float:
    """Return the gap between confidence and accuracy, averaged over ten bins of confidence."""
    gaps: dict[int, float] = defaultdict(float)
    for kind, verdict in zip(truth, verdicts, strict=True):
        gaps[min(9, int(verdict.confidence * 10))] += verdict.confidence - (verdict.kind == kind)
    return sum(map(abs, gaps.values())) / len(truth)


def report(path: Path) -> None:
    commits = read_labelled(path)
    classifier = Classifier()
    start = time.process_time()
    verdicts = [classifier.classify(commit.change) for commit in commits]
    rate = len(commits) / (time.process_time() - start)

    truth = [commit.kind for commit in commits]
    scores = {kind: f1(truth, verdicts, kind) for kind in KINDS}
    print(f"{path.name}: {len(commits)} commits, {rate:,.0f} a second of CPU")
    print(
        f"  macro-F1 {sum(scores.values()) / 3:.3f}", *(f"{k} {v:.3f}" for k, v in scores.items())
    )
    print(f"  calibration error {calibration_error(truth, verdicts):.3f}")
    for name, unsure in (("sure", False), ("unsure", True)):
        right = [
            verdict.kind == kind
            for kind, verdict in zip(truth, verdicts, strict=True)
            if (verdict.confidence < UNSURE_BELOW) == unsure
        ]
        print(
            f"  {name}: {len(right) / len(truth):.0%}, {sum(right) / max(1, len(right)):.0%} right"
        )
    print("  decided by", dict(Counter(verdict.source for verdict in verdicts)))


def report_with_own_history(path: Path) -> None:
    """Print the macro-F1 before and after learning from some of each repository's commits."""
    commits = read_labelled(path)
    truth: list[Kind] = []
    before: list[Verdict] = []
    after: list[Verdict] = []
    for repo in sorted({commit.repo for commit in commits} - {""}):
        own = [commit for commit in commits if commit.repo == repo]
        random.Random(0).shuffle(own)
        learned, rest = own[:OWN_COMMITS], own[OWN_COMMITS:]
        adaptation = adapt(Example(c.change.subject, [c.change], "", (), c.kind) for c in learned)
        changes = [commit.change for commit in rest]
        truth += [commit.kind for commit in rest]
        before += map(Classifier().classify, changes)
        after += map(Classifier(adaptation=adaptation).classify, changes)
    if truth:
        old, new = (sum(f1(truth, each, kind) for kind in KINDS) / 3 for each in (before, after))
        print(f"  learning from {OWN_COMMITS} own commits: macro-F1 {old:.3f} to {new:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    paths = parser.parse_args().files
    start = time.process_time()
    shipped_weights(True)
    elapsed = time.process_time() - start
    print(f"model: {MODEL_FILE.stat().st_size / 1e6:.2f} MB, loads in {elapsed * 1000:.0f} ms")
    shipped_weights(False)
    for path in paths:
        report(path)
        report_with_own_history(path)


if __name__ == "__main__":
    main()
