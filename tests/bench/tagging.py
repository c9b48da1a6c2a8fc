"""Times `sensedrift tag`, from text to blocks, beside OpenVINO's int8 model alone, on the same sentences and cores."""

import argparse
import contextlib
import csv
import io
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

Batch = dict[str, Any]

BATCH_SIZES = (256, 512, 1024, 2048, 4096)


def call(*command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True)


def padded_batches(sentences: list[list[int]], most_pieces: int) -> list[Batch]:
    """Sorted by length, so that there is next to no padding."""
    groups: list[list[list[int]]] = [[]]
    for sentence in sorted(sentences, key=len):
        if groups[-1] and (len(groups[-1]) + 1) * len(sentence) > most_pieces:
            groups.append([])
        groups[-1].append(sentence)
    matrices = [np.array([row + [0] * (len(group[-1]) - len(row)) for row in group]) for group in groups]
    return [{"input_ids": ids, "attention_mask": (ids != 0).astype(np.int64)} for ids in matrices]


def openvino_model(model: str, layers: int, samples: list[Batch], cache: Path) -> Any:
    """Quantised by NNCF, and compiled for throughput."""
    os.environ["CI"] = "true"  # OpenVINO's switch for sending no telemetry
    import openvino

    file = cache / f"{Path(model).name}-{layers}-layers-int8.xml"
    if not file.exists():
        import nncf
        import torch
        from transformers import BertModel

        bert = BertModel.from_pretrained(model, num_hidden_layers=layers, add_pooling_layer=False).eval()
        bert.config.return_dict = False
        example = {name: torch.tensor(values) for name, values in samples[0].items()}
        converted = openvino.convert_model(bert, example_input=example)
        with contextlib.redirect_stdout(sys.stderr):
            quantised = nncf.quantize(converted, nncf.Dataset(samples), model_type=nncf.ModelType.TRANSFORMER)
        cache.mkdir(parents=True, exist_ok=True)
        openvino.save_model(quantised, file)
    return openvino.Core().compile_model(file, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT"})


def openvino_speed(compiled: Any, batches: list[Batch]) -> float:
    import openvino

    queue = openvino.AsyncInferQueue(compiled)
    start = time.perf_counter()
    for batch in batches:
        queue.start_async(batch)
    queue.wait_all()
    return int(sum(batch["attention_mask"].sum() for batch in batches)) / (time.perf_counter() - start)


def own_speed(program: Path, run: Path) -> tuple[int, float]:
    """The pieces encoded, and how many a second over the whole process, loading the model included."""
    shutil.rmtree(run / "blocks", ignore_errors=True)
    start = time.perf_counter()
    log = call(program, "tag", "--out", run, "--device", "cpu").stderr
    seconds = time.perf_counter() - start
    pieces = int(re.findall(r"Tagged: ([\d,]+) word pieces", log)[0].replace(",", ""))
    return pieces, pieces / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--program", "--corpus", "--cache"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--every", type=int, default=8, help="take every n-th document")
    parser.add_argument("--words", type=int, default=100, help="the number of targets")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    from tokenizers import Tokenizer

    with tempfile.TemporaryDirectory() as scratch:
        corpus, run = Path(scratch, "corpus"), Path(scratch, "run")
        corpus.mkdir()
        for document in sorted(options.corpus.glob("*.txt"))[:: options.every]:
            shutil.copy(document, corpus)
        call(
            options.program, "senses", "--corpus", corpus, "--out", run, "--max-words", options.words, "--device", "cpu"
        )
        model = call(options.program, "fetch").stdout.strip()
        rows = csv.DictReader(io.StringIO(call(options.program, "read", corpus).stdout), delimiter="\t")
        encodings = Tokenizer.from_file(f"{model}/tokenizer.json").encode_batch([row["sentence"] for row in rows])
        sentences = [encoding.ids[:512] for encoding in encodings]

        samples = padded_batches(sentences[::20], 512)
        peers = {layers: openvino_model(model, layers, samples, options.cache) for layers in (12, 10)}
        trials = {size: padded_batches(sentences[::5], size) for size in BATCH_SIZES}
        best = max(BATCH_SIZES, key=lambda size: max(openvino_speed(peers[12], trials[size]) for _ in range(2)))
        batches = padded_batches(sentences, best)

        speeds: dict[str, list[float]] = {}
        for _ in range(options.rounds):
            pieces, speed = own_speed(options.program, run)
            speeds.setdefault("sensedrift tag", []).append(speed)
            for layers, compiled in peers.items():
                speeds.setdefault(f"OpenVINO int8, {layers} layers", []).append(openvino_speed(compiled, batches))

    print(f"{len(os.sched_getaffinity(0))} cores, {len(sentences):,} sentences, {sum(map(len, sentences)):,} pieces")
    print(f"sensedrift encodes the {pieces:,} of those with a target; OpenVINO takes all, {best} a batch")
    ours = statistics.median(speeds["sensedrift tag"])
    for name, values in speeds.items():
        median = statistics.median(values)
        print(
            f"{name:26}{median:8,.0f} pieces/s ({min(values):,.0f} to {max(values):,.0f})  ours is {ours / median:.2f}x"
        )


if __name__ == "__main__":
    main()
