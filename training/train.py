# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy==2.4.6", "scipy==1.17.1"]
# ///
"""Train the shipped model: `uv run training/train.py CLONES`."""

import argparse
import random
import re
import sys
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

sys.path.insert(0, str(Path(__file__).parent.parent))

from bot.analysis.kinds import Change, strip_signal
from bot.analysis.kinds.features import Features
from bot.analysis.kinds.message_features import SYNONYM_GROUP_OF, stem
from bot.analysis.kinds.model import MODEL_FILE
from bot.analysis.kinds.weights import Weights, pack
from bot.core.errors import ContribotError
from bot.core.records import KINDS
from training import corpus
from training.corpus import Sample

Floats = NDArray[np.float64]

PENALTY = 20.0
# The words of paths mean less outside the repositories that they were learned from.
PATH_PENALTY = 100.0
# For the second fit of the message-only weights, on model-labelled commits alone.
SECOND_PENALTY = 10.0
STEPS = 60
MIN_COMMITS = 5
# Smaller weights are left out: they change few verdicts, and a small table is read faster.
MIN_WEIGHT = 0.03
# A feature of more than this share of commits is common to all teams.
COMMON_FRACTION = 0.005
# Model-labelled commits are few, and the only ones from teams that follow no convention.
MODEL_LABEL_WEIGHT = 8.0
# For feature, bug and upkeep. Upkeep is the most frequent, and F1 counts all three alike.
KIND_WEIGHTS = np.array([1.15, 1.2, 0.8])
# With files, the weight of the ordinary wording of a prefixed commit beside its stripped one.
ORDINARY_WEIGHT = 0.45

# The baseline that the model must beat on ordinary commits.
_SAYS_BUG = re.compile(
    r"\b(fix\w*|bugs?|bugfix\w*|hotfix|crash\w*|errors?|issues?|correct\w*|resolv\w+"
    r"|broken|wrong)\b",
    re.I,
)
_SAYS_FEATURE = re.compile(r"\b(add\w*|implement\w*|support\w*|new|allow\w*|introduc\w+)\b", re.I)


def stripped(sample: Sample) -> Change:
    subject = sample.change.subject
    return sample.change._replace(message=f"{strip_signal(subject)}\n{sample.change.body}")


def ordinary(sample: Sample) -> Change:
    """Return the commit as its author might have worded it without a convention.

    After `fix:` nobody repeats the word, so a model of stripped subjects never learns it.
    """
    change = stripped(sample)
    if sample.source.labels != "prefix":
        return change
    message = change.message
    rng = random.Random(sample.sha)
    groups = [SYNONYM_GROUP_OF.get(stem(word)) for word in change.subject.lower().split()]
    if sample.kind == "bug" and groups and "fix" not in groups:
        starts_with_verb = groups[0] in ("guard", "right", "add")
        if rng.random() < (0.35 if starts_with_verb else 0.7):
            message = f"fix {message[0].lower()}{message[1:]}"
    if rng.random() < 0.75:
        message = message[:1].upper() + message[1:]
    return change._replace(message=message)


def matrix(changes: Iterable[Change], path_keys: set[int]) -> sparse.csr_array:
    """Return a row of features for each change, and add the keys of paths to `path_keys`."""
    keys, values, ends = array("q"), array("f"), [0]
    for change in changes:
        features = Features(change)
        path_keys.update(features.diff.path_keys)
        hashed = features.hashed()
        keys.extend(hashed)
        values.extend(hashed.values())
        ends.append(len(keys))
    return sparse.csr_array((values, keys, ends), shape=(len(ends) - 1, 2**32))


def select(rows: sparse.csr_array, keys: NDArray[np.int64]) -> sparse.csr_array:
    """Return only the columns of these sorted keys."""
    columns = np.searchsorted(keys, rows.indices).clip(max=len(keys) - 1)
    values = rows.data * (keys[columns] == rows.indices)
    parts = (values, columns.astype(np.int32), rows.indptr.astype(np.int32))
    selected = sparse.csr_array(parts, shape=(rows.shape[0], len(keys)))
    selected.eliminate_zeros()
    return selected


def kinds(samples: Sequence[Sample]) -> NDArray[np.int64]:
    return np.array([KINDS.index(sample.kind) for sample in samples])


def labelled_by(labels: str, samples: Sequence[Sample]) -> NDArray[np.bool_]:
    return np.array([sample.source.labels == labels for sample in samples])


def sample_weights(samples: Sequence[Sample]) -> Floats:
    return np.where(labelled_by("model", samples), MODEL_LABEL_WEIGHT, KIND_WEIGHTS[kinds(samples)])


def fit(
    rows: sparse.csr_array,
    truth: NDArray[np.int64],
    weights: Floats,
    penalty: Floats | float = PENALTY,
    offset: Floats | float = 0.0,
) -> Floats:
    """Fit a multinomial logistic regression with an L2 penalty, adding `offset` to the scores."""
    rows = rows.astype(np.float64)
    penalties = np.broadcast_to(penalty, rows.shape[1])[:, None]
    target = np.eye(3)[truth]
    # Scaling each feature by its curvature makes L-BFGS converge in a fraction of the steps.
    scale = 1 / np.sqrt(0.1 * (rows.power(2).T @ weights)[:, None] + penalties)

    def loss(flat: Floats) -> tuple[float, Floats]:
        coefficients = flat.reshape(-1, 3) * scale
        logs = special.log_softmax(offset + rows @ coefficients, axis=1)
        value = (penalties * coefficients**2).sum() / 2 - weights @ (logs * target).sum(axis=1)
        slope = rows.T @ ((np.exp(logs) - target) * weights[:, None]) + penalties * coefficients
        return value, (slope * scale).ravel()

    start = np.zeros(rows.shape[1] * 3)
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return best.x.reshape(-1, 3) * scale


def fit_in_two_stages(rows: sparse.csr_array, samples: Sequence[Sample]) -> Floats:
    """Learn the words from the authors' labels, and then how ordinary teams use them.

    In one fit the many polished commits set the odds, and a vague message becomes a bug.
    """
    truth, by_model = kinds(samples), labelled_by("model", samples)
    first = fit(rows[~by_model], truth[~by_model], sample_weights(samples)[~by_model])
    few = rows[by_model]
    return first + fit(few, truth[by_model], np.ones(few.shape[0]), SECOND_PENALTY, few @ first)


def calibration_factor(scores: Floats, truth: NDArray[np.int64], weights: Floats) -> float:
    """Return the factor that best calibrates these scores (temperature scaling)."""

    def loss(factor: float) -> float:
        logs = special.log_softmax(scores * factor, axis=1)
        return -weights @ logs[np.arange(len(truth)), truth]

    return optimize.minimize_scalar(loss, bounds=(0.3, 3), method="bounded").x


def f1_scores(truth: NDArray[np.int64], guess: NDArray[np.int64]) -> Floats:
    hits = np.bincount(truth[truth == guess], minlength=3)
    return 2 * hits / (np.bincount(truth, minlength=3) + np.bincount(guess, minlength=3))


def train(samples: Sequence[Sample], has_files: bool) -> tuple[Weights, list[int]]:
    """Return the calibrated weights and the common features, and print the held-out scores."""
    learn = [sample for sample in samples if sample.source.use == "train"]
    held = [sample for sample in samples if sample.source.use == "held-out"]
    prefixed = [sample for sample in learn if sample.source.labels == "prefix"]
    path_keys: set[int] = set()
    if has_files:
        rows = matrix([*map(stripped, learn), *map(ordinary, prefixed)], path_keys)
        held_rows = matrix(map(stripped, held), path_keys)
    else:
        rows, held_rows = (
            matrix((ordinary(sample)._replace(files=()) for sample in part), path_keys)
            for part in (learn, held)
        )

    keys, counts = np.unique(rows.indices[: rows.indptr[len(learn)]], return_counts=True)
    common = keys[counts > COMMON_FRACTION * len(learn)]
    keys = keys[counts >= MIN_COMMITS]
    rows = select(rows, keys)
    if has_files:
        weights = sample_weights(learn) * np.where(
            labelled_by("prefix", learn), 1 - ORDINARY_WEIGHT, 1
        )
        weights = np.concatenate([weights, ORDINARY_WEIGHT * sample_weights(prefixed)])
        penalties = np.where(np.isin(keys, list(path_keys)), PATH_PENALTY, PENALTY)
        coefficients = fit(rows, kinds(learn + prefixed), weights, penalties)
    else:
        coefficients = fit_in_two_stages(rows, learn)
    kept = np.ptp(coefficients, axis=1) >= MIN_WEIGHT
    coefficients[~kept] = 0
    scores = select(held_rows, keys) @ coefficients
    # The message-only weights are made for ordinary messages, so only those calibrate them.
    calibration_weights = np.where(labelled_by("model", held), MODEL_LABEL_WEIGHT, float(has_files))
    coefficients *= calibration_factor(scores, kinds(held), calibration_weights)

    print(
        f"{'With' if has_files else 'Without'} files: {len(learn)} commits, {kept.sum()} features"
    )
    for labels in ("prefix", "fragment", "model"):
        part = labelled_by(labels, held)
        f1 = f1_scores(kinds(held)[part], scores[part].argmax(axis=1))
        print(
            f"  {part.sum():6} held out by {labels:8} macro-F1 {f1.mean():.3f} bug F1 {f1[1]:.3f}"
        )
    table = {
        int(key): complex(feature - upkeep, bug - upkeep)
        for key, (feature, bug, upkeep) in zip(keys[kept], coefficients[kept], strict=True)
    }
    return table, common.tolist()


def report_keywords(samples: Sequence[Sample]) -> None:
    held = [s for s in samples if s.source.use == "held-out" and s.source.labels == "model"]
    guesses = [
        1 if _SAYS_BUG.search(subject) else 0 if _SAYS_FEATURE.search(subject) else 2
        for subject in (sample.change.subject for sample in held)
    ]
    f1 = f1_scores(kinds(held), np.array(guesses))
    print(f"Keywords, held out by model: macro-F1 {f1.mean():.3f} bug F1 {f1[1]:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "clones", type=Path, help="holds clones named OWNER+NAME; missing ones are made"
    )
    parser.add_argument(
        "--cache", type=Path, help="for the commits read (default: CLONES/.commits)"
    )
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    arguments = parser.parse_args()
    try:
        samples = corpus.load(arguments.clones, arguments.cache or arguments.clones / ".commits")
    except ContribotError as error:
        sys.exit(str(error))
    with_files, common = train(samples, has_files=True)
    message_alone, _ = train(samples, has_files=False)
    report_keywords(samples)
    sections = (with_files, message_alone, dict.fromkeys(common, 0j))
    arguments.output.write_bytes(b"".join(map(pack, sections)))


if __name__ == "__main__":
    main()
