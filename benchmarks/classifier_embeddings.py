# /// script
# requires-python = ">=3.11"
# dependencies = ["huggingface-hub", "numpy", "onnxruntime", "scipy", "tokenizers>=0.20,<0.23"]
# ///
"""Compare sentence embeddings with hashed words.

    uv run benchmarks/classifier_embeddings.py CLONES

Each learns from the same sample of the training commits and is measured on held-out repositories.

The method and results are in docs/measurements.md, under "Sentence embeddings".
"""

import argparse
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from scipy import sparse
from tokenizers import Tokenizer

sys.path.insert(0, str(Path(__file__).parent.parent))

from bot.analysis.kinds import Change, Classifier
from bot.core.records import KINDS
from training import corpus, train

ENCODER = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 32
BATCH = 32
# Scaling the inputs is the same as changing the penalty. Each method is shown at its best.
SCALES = (2, 5, 10)


def embed(changes: Sequence[Change]) -> train.Floats:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    encoder = hf_hub_download(ENCODER, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(encoder, options)
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.enable_padding()
    texts = [change.message[:300] for change in changes]
    by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))
    vectors = np.zeros((len(texts), 384))
    start = time.process_time()
    for first in range(0, len(texts), BATCH):
        batch = by_length[first : first + BATCH]
        encoded = tokenizer.encode_batch([texts[index] for index in batch])
        ids = np.array([text.ids for text in encoded])
        mask = np.array([text.attention_mask for text in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        vectors[batch] = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
    print(f"{ENCODER}: {len(texts) / (time.process_time() - start):.0f} commits a second of CPU")
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def hashed(changes: Sequence[Change], learn: int) -> sparse.csr_array:
    rows = train.matrix(changes, set())
    keys, counts = np.unique(rows.indices[: rows.indptr[learn]], return_counts=True)
    return train.select(rows, keys[counts > 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--learn", type=int, default=9000)
    parser.add_argument("--test", type=int, default=3000)
    arguments = parser.parse_args()
    samples = corpus.load(arguments.clones, arguments.cache or arguments.clones / ".commits")
    prefixed = [sample for sample in samples if sample.source.labels == "prefix"]
    learn, test = (
        random.Random(0).sample([sample for sample in prefixed if sample.source.use == use], count)
        for use, count in (("train", arguments.learn), ("held-out", arguments.test))
    )
    changes = [train.stripped(sample) for sample in learn + test]
    words = hashed(changes, len(learn))
    files = hashed([change._replace(message="") for change in changes], len(learn))
    vectors = sparse.csr_array(embed(changes))
    methods = {
        "Hashed words and files": [words * scale for scale in (0.7, 1, 2)],
        "Embeddings and files": [sparse.hstack([vectors * scale, files]) for scale in SCALES],
        "Both": [sparse.hstack([vectors * scale, words]) for scale in SCALES],
    }
    truth = train.kinds(test)
    for name, variants in methods.items():
        scores = []
        for rows in map(sparse.csr_array, variants):
            fitted = train.fit(rows[: len(learn)], train.kinds(learn), train.importance(learn))
            guesses = (rows[len(learn) :] @ fitted).argmax(axis=1)
            scores.append(train.f1_scores(truth, guesses).mean())
        print(f"{name}: macro-F1 {max(scores):.3f}")
    classify = Classifier().classify
    shipped = np.array([KINDS.index(classify(change).kind) for change in changes[len(learn) :]])
    print(f"The shipped model: macro-F1 {train.f1_scores(truth, shipped).mean():.3f}")


if __name__ == "__main__":
    main()
