"""Times `sensedrift tag`, from text to blocks, beside other ways to run BERT, on the same sentences and cores."""

import argparse
import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import peers
from runs import Run, call, copy_corpus

TEN_WORDS = "address,bank,economy,energy,interest,plant,power,space,trade,union"
ALL_LAYERS, OUR_LAYERS, FEWEST_LAYERS = 12, 10, 7
PARTS = ("peers", "agreement", "cores", "host", "sampling")
ONLY_AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
}


def thinned(sentences: list[list[int]], pieces: int) -> list[list[int]]:
    return sentences[:: max(1, sum(map(len, sentences)) // pieces)]


def race(title: str, rounds: int, sides: dict[str, Callable[[], float]]) -> dict[str, float]:
    """The sides take turns, so that all meet the same neighbours on the machine."""
    speeds = dict(
        zip(sides, zip(*[[side() for side in sides.values()] for _ in range(rounds)], strict=True), strict=True)
    )
    medians = {name: statistics.median(values) for name, values in speeds.items()}
    print(f"\n{title}")
    for name, values in speeds.items():
        ratio = next(iter(medians.values())) / medians[name]
        print(f"  {name:44}{medians[name]:11,.0f} pieces/s ({min(values):,.0f} to {max(values):,.0f}) {ratio:6.2f}x")
    return medians


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.device = "cuda" if options.gpu else "cpu"
        self.peers = dict(peers.ON_A_GPU if options.gpu else peers.ON_CPUS)
        if options.avx2:
            # The first has no switch that holds it to AVX2, and the second needs more.
            del self.peers["ONNX Runtime int8"], self.peers["PyTorch bf16"]
        self.model = call(options.programs / "sensedrift", "fetch").stdout.strip()
        self.thin = 4 if options.avx2 else 1  # which takes four times as long
        self.vocabulary = self.run(8 * self.thin)
        self.samples = peers.sorted_batches(thinned(self.vocabulary.sentences(), 14_000), 512)
        self.words = self.vocabulary.targets()

    def run(self, every: int, *options: object, times: int = 1) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        corpus = copy_corpus(self.options.corpus, folder / "corpus", every, times)
        return Run(self.options.programs, corpus, folder / "run", "--device", self.device, *options)

    def cut_to(self, layers: int) -> peers.Model:
        return peers.Model(self.model, layers, self.options.cache, self.samples)

    def tuned(self, name: str, layers: int, sentences: list[list[int]]) -> tuple[float, peers.Runner, int]:
        """Its speed on a sample in its best size of batch, the peer, and that size."""
        runner = self.peers[name](self.cut_to(layers))
        sizes = (8192, 16384, 32768, 65536) if self.options.gpu else (256, 512, 1024)
        # Runs of neighbours in length, so that the sample has no more padding than the whole.
        trials = {size: peers.sorted_batches(sentences, size) for size in sizes}
        trials = {
            size: batches[:: max(1, len(batches) * size // (16 // self.thin * sizes[-1]))]
            for size, batches in trials.items()
        }
        runner(trials[sizes[0]][:4])
        speeds = {size: peers.speed(runner, batches) for size, batches in trials.items()}
        best = max(speeds, key=lambda size: speeds[size])
        return max(speeds[best], peers.speed(runner, trials[best])), runner, best

    def against_peers(self) -> None:
        gpu = self.options.gpu
        whole = self.run(1, "--words", self.words, times=20) if gpu else self.vocabulary
        sentences = whole.sentences()
        print("Each peer on a sample, in its best size of batch")
        best: dict[int, tuple[float, str, peers.Runner, int]] = {}
        for name in self.peers:
            for layers in (ALL_LAYERS, OUR_LAYERS):
                speed, runner, size = self.tuned(name, layers, sentences)
                print(f"  {name:30}{layers} layers{speed:11,.0f} pieces/s, {size} a batch", flush=True)
                if layers not in best or speed > best[layers][0]:
                    best[layers] = (speed, name, runner, size)
        script = peers.pytorch(self.cut_to(ALL_LAYERS), "float32", self.device, pooled=False)
        shuffled = sorted(sentences, key=lambda sentence: hash(tuple(sentence)))[: 6400 if gpu else 160 // self.thin]
        usual = peers.speed(script, [peers.padded(shuffled[at : at + 32]) for at in range(0, len(shuffled), 32)])
        print(f"  {'the usual script':30}{ALL_LAYERS} layers{usual:11,.0f} pieces/s: fp32, unsorted batches of 32")

        def tagging(run: Run, *options: object) -> Callable[[], float]:
            return lambda: run.tag("--device", self.device, *options)

        def encoding(runner: peers.Runner, batches: list[peers.Batch]) -> Callable[[], float]:
            # A little at a time, or the states would fill the memory.
            parts = [batches[at : at + 64] for at in range(0, len(batches), 64)]
            weights = [sum(batch["attention_mask"].sum() for batch in part) for part in parts]
            return lambda: float(
                statistics.harmonic_mean([peers.speed(runner, part) for part in parts], map(int, weights))
            )

        ten = self.run(self.thin, "--words", TEN_WORDS, times=40 if gpu else 1)
        for title, run in (("A whole vocabulary", whole), ("Ten words", ten)):
            sentences = run.sentences()
            sides = {"sensedrift tag": tagging(run)}
            if run is whole and gpu:
                half = self.run(1, "--words", self.words, "--precision", "fp16", times=20)
                sides["sensedrift tag --precision fp16"] = tagging(half)
            if run is whole and not self.options.avx2:
                cut = self.run(
                    1 if gpu else 8, "--words", self.words, "--layers", FEWEST_LAYERS, times=20 if gpu else 1
                )
                sides[f"sensedrift tag --layers {FEWEST_LAYERS}"] = tagging(cut)
            for layers, (_, name, runner, size) in best.items():
                sides[f"{name}, {layers} layers"] = encoding(runner, peers.sorted_batches(sentences, size))
            race(
                f"{title}: {run.targets().count(',') + 1:,} targets, {run.pieces:,} pieces", self.options.rounds, sides
            )

    def agreement(self) -> None:
        """Every side's vectors meet the same sense vectors and the same rules."""
        run = self.run(80, "--words", self.words)
        batches = peers.sorted_batches(run.sentences(), 512)

        def senses_by(make: Callable[[peers.Model], peers.Runner]) -> dict[Any, tuple[bytes, bool]]:
            layers = [make(self.cut_to(last))(batches) for last in (OUR_LAYERS - 1, OUR_LAYERS)]
            means = [(peers.as_floats(one) + peers.as_floats(other)) / 2 for one, other in zip(*layers, strict=True)]
            run.replay([states for batch in means for states in batch])
            return run.senses()

        exact = senses_by(lambda model: peers.pytorch(model, "float32"))
        expected = {place: sense for place, (sense, has_choice) in exact.items() if has_choice}
        print(f"\nThe same fine sense as PyTorch's fp32, of {len(expected):,} ambiguous uses")

        def report(name: str, found: dict[Any, tuple[bytes, bool]]) -> None:
            same = sum(place in found and found[place][0] == sense for place, sense in expected.items())
            print(f"  {name:44}{same / len(expected):8.2%}", flush=True)

        run.tag("--device", self.device)
        report("sensedrift", run.senses())
        if not self.options.gpu and not self.options.avx2:
            run.tag_with("simulated")
            report("sensedrift's fp8, simulated", run.senses())
        for name, make in self.peers.items():
            report(name, senses_by(make))

    def cores(self) -> None:
        run, first, second = self.vocabulary, *sorted(os.sched_getaffinity(0))[:2]
        two = ("taskset", "-c", f"{first},{second}")
        ranks = (*two, self.options.programs / "mpirun", "--allow-run-as-root", "--bind-to", "none", "-n", 2)
        race(
            "One core against two",
            self.options.rounds,
            {
                "one thread": lambda: run.tag("--device", "cpu", launcher=("taskset", "-c", first)),
                "two threads": lambda: run.tag("--device", "cpu", launcher=two),
                "two ranks": lambda: run.tag("--device", "cpu", launcher=ranks),
            },
        )

    def host(self) -> None:
        one = ("taskset", "-c", min(os.sched_getaffinity(0)))
        whole, ten = (self.run(1, "--words", words, times=5) for words in (self.words, TEN_WORDS))
        race(
            "All but the encoder, which is what a GPU leaves to the host",
            self.options.rounds,
            {
                f"a whole vocabulary, {peers.CORES} cores": lambda: whole.tag_with("nothing"),
                "a whole vocabulary, one core": lambda: whole.tag_with("nothing", launcher=one),
                "ten words, one core": lambda: ten.tag_with("nothing", launcher=one),
            },
        )

    def sampling(self) -> None:
        print("\n--max-uses: the pieces, and the total variation of a decade's shares where it samples")
        for most in ("auto", 200, 50):
            ten, whole = (self.run(1, "--words", words, "--max-uses", most) for words in (TEN_WORDS, self.words))
            ten.tag("--device", self.device)
            whole.tag_with("nothing")
            if most == "auto":
                exact = ten.shares()
            errors = [
                sum(abs(shares.get(sense, 0) - exact[cell].get(sense, 0)) for sense in shares | exact[cell]) / 2
                for cell, shares in ten.shares().items()
                if most != "auto" and ten.uses[cell] > int(most)
            ]
            error = statistics.mean(errors or [0])
            print(f"  {most:>4}: ten words {ten.pieces:9,} pieces, off by {error:.3f}; a vocabulary {whole.pieces:9,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--programs", "--corpus", "--cache"):
        parser.add_argument(name, type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--avx2", action="store_true", help="hold every side to AVX2")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if options.avx2:
        os.environ.update(ONLY_AVX2)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        work = dict(
            zip(PARTS, (bench.against_peers, bench.agreement, bench.cores, bench.host, bench.sampling), strict=True)
        )
        for part in options.parts or (PARTS[:2] if options.gpu or options.avx2 else PARTS):
            work[part]()


if __name__ == "__main__":
    main()
