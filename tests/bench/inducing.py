"""How well senses and events are found without a dictionary. It prints name<TAB>value lines."""

import csv
import random
import shutil
from collections import Counter
from pathlib import Path

import numpy as np

import planting
from findings import Bench, Figures, Row, main, shuffles, words_in
from runs import call, table, usage_of

SMALL_SHARES = (20, 10, 5)


def planted_events(bench: Bench) -> dict[str, list[planting.Planted]]:
    read = call(bench.program, "read", bench.unpacked("corpora/eltec-eng.tar.xz")).stdout
    sentences = [line.split("\t")[-1] for line in read.splitlines()]
    semcor, dice = planting.read_semcor(bench.data), random.Random(bench.seed)
    pairs = list(planting.like_pairs(sentences, semcor, 40 if bench.development else 200, dice))
    sets = {"30%": [planting.visit(f"visit{number}", pair, 0.3, dice) for number, pair in enumerate(pairs)]}
    for kind in ("split", "merge"):
        chosen = enumerate(dice.sample(pairs, 20))
        sets[kind] = [planting.parting(f"{kind}{at}", pair, kind, dice) for at, pair in chosen]
    for peak in () if bench.development else SMALL_SHARES:
        chosen = enumerate(dice.sample(pairs, 20))
        sets[f"{peak}%"] = [planting.visit(f"small{peak}x{at}", pair, peak / 100, dice) for at, pair in chosen]
    return sets


def planted(bench: Bench) -> Figures:
    sets = planted_events(bench)
    run = bench.study("events", [word for words in sets.values() for word in words])
    events = table(run, "events")
    for name, words in sets.items():
        years = {(word.name, kind): planting.year_of(epoch) for word in words for kind, epoch in word.events.items()}
        own = [row for row in events if any(row["word"] == word.name for word in words)]
        right = [row for row in own if abs(int(row["epoch"]) - years.get((row["word"], row["event"]), 0)) <= 10]
        for kind, count in Counter(kind for _, kind in years).items():
            found = {row["word"] for row in right if row["event"] == kind}
            yield f"{name}: % of {kind}s found within one epoch", 100 * len(found) / count
        yield f"{name}: events that were not planted, or are misdated", len(own) - len(right)
    yield from events_by_chance(bench, "shuffled", run)


def addresses(bench: Bench) -> Path:
    run = bench.work / "addresses"
    call(bench.program, "run", "--corpus", bench.addresses, "--out", run, "--vectors", "none")
    return run


def events_by_chance(bench: Bench, name: str, run: Path) -> Figures:
    senses = Counter(row["word"] for row in table(run, "senses") if row["sense"] != "other")
    yield f"{name}: words", len(senses)
    yield f"{name}: % with one sense", 100 * np.mean([count == 1 for count in senses.values()])
    yield f"{name}: % with an event, under the true dates", 100 * len(words_in(run, "events")) / len(senses)
    shares = [100 * len(words_in(copy, "events")) / len(senses) for copy in shuffles(bench, run)]
    yield f"{name}: % with an event, mean", np.mean(shares)
    yield f"{name}: % with an event, most", max(shares)


def shuffled(bench: Bench) -> Figures:
    reports = bench.work / "zh"
    corpus = bench.unpacked("corpora/zh-work-reports.tar.xz") / "gov_reports"
    call(bench.program, "induce", "--corpus", corpus, "--language", "zh", "--out", reports)
    yield from events_by_chance(bench, "work reports", reports)
    yield from events_by_chance(bench, "addresses, WordNet", addresses(bench))


def clusters(bench: Bench) -> Figures:
    sets = [("english", next(bench.unpacked("gold/dwug-en.tar.xz").iterdir()), "en")]
    if not bench.development:
        sets += [(path.name, path, "nb") for path in sorted(bench.unpacked("gold/nordiachange.tar.xz").glob("subset*"))]
    for name, folder, language in sets:
        options = ("--out", bench.work / f"induced-{name}", "--language", language)
        for line in call(bench.program, "eval", "induce", folder, *options).stdout.splitlines():
            what, value = line.split("\t")
            if not bench.development or what == "ari_odd_words":
                yield f"{name}: {what}", float(value)


def later_senses(run: Path) -> list[Row]:
    """For each word, its sense that gains most from its first five epochs to its last five. The largest gains first."""
    shares: dict[tuple[str, str], list[Row]] = {}
    for row in table(run, "shares"):
        shares.setdefault((row["word"], row["sense"]), []).append(row)

    def gain(sense: Row) -> float:
        rows = shares[sense["word"], sense["sense"]]
        if sense["sense"] == "other" or len(rows) < 10 or sum(float(row["count"]) for row in rows) < 30:
            return -1
        return sum(float(late["share"]) - float(early["share"]) for early, late in zip(rows[:5], rows[-5:]))

    best: dict[str, Row] = {}
    for sense in sorted(table(run, "senses"), key=gain, reverse=True):
        best.setdefault(sense["word"], sense)
    return list(best.values())


def removed(bench: Bench) -> Figures:
    """A proposal is the removed sense if most of its three examples have that sense under the whole inventory."""
    whole, lacking = addresses(bench), bench.work / f"lacking{bench.seed}"
    senses = later_senses(whole)[bench.seed - 1 : 60 : 2]
    inventory = bench.work / f"inventory{bench.seed}"
    shutil.copytree(bench.program.parents[1] / "share/sensedrift/inventory", inventory, dirs_exist_ok=True)
    index, keys = inventory / "wordnet/index.sense", {key for sense in senses for key in sense["keys"].split()}
    index.write_text("".join(line for line in index.read_text().splitlines(True) if line.split()[0] not in keys))
    options = ("--inventory", inventory, "--vectors", "none", "--words", ",".join(sense["word"] for sense in senses))
    call(bench.program, "run", "--corpus", bench.addresses, "--out", lacking, *options)
    proposals, places = table(lacking, "new-senses"), []
    for sense in senses:
        uses = call(bench.program, "uses", whole, sense["word"], "--sense", sense["sense"], "--limit", 0).stdout
        sources = {f"{row['document']}@{row['offset']}" for row in csv.DictReader(uses.splitlines(), delimiter="\t")}
        own = [row for row in proposals if row["word"] == sense["word"]]
        are_right = [len(sources & set(row["sources"].split(" | "))) >= 2 for row in own]
        places.append(are_right.index(True) if any(are_right) else -1)
    yield "words", len(senses)
    yield "proposals", len(proposals)
    yield "% of removed senses proposed", 100 * np.mean(np.array(places) >= 0)
    yield "% proposed as the word's first", 100 * np.mean(np.array(places) == 0)


def scale(bench: Bench) -> Figures:
    """5,000 words with 2,000 uses each, whose vectors are invented: every fourth word has two senses."""
    folder = bench.work / "scale"
    shutil.rmtree(folder, ignore_errors=True)
    call(bench.program.with_name("invent_uses"), folder, 250 if bench.development else 5000)
    seconds, megabytes = usage_of(bench.program, "tag", "--out", folder / "run")
    yield "seconds", seconds
    yield "megabytes", megabytes
    with (folder / "run/induced.tsv").open(newline="") as file:
        senses = {(row["word"], row["sense"]) for row in csv.DictReader(file, delimiter="\t")}
    for count, words in sorted(Counter(Counter(word for word, _ in senses).values()).items()):
        yield f"words with {count} senses", words
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(__doc__, (clusters, planted, shuffled, removed, scale))
