"""Corpora of real sentences in which the share of each sense is known."""

import lzma
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path
from xml.etree import ElementTree

TOKEN = re.compile(r"\w+(?:['’-]\w+)*|\S")
DOCUMENTS_AN_EPOCH = 25
EXAMPLES = 30


@dataclass(frozen=True)
class Use:
    tokens: tuple[str, ...]
    place: int
    lemma: str
    pos: str
    sense: str
    is_fiction: bool = False

    def marked(self) -> str:
        return " ".join(f"[[{token}]]" if at == self.place else token for at, token in enumerate(self.tokens))

    def spelled(self, word: str) -> "Use":
        tokens = (*self.tokens[: self.place], word, *self.tokens[self.place + 1 :])
        return Use(tokens, self.place, self.lemma, self.pos, self.sense)


@dataclass
class Planted:
    """A target that only the planted uses have as their lemma."""

    name: str
    examples: list[Use]
    epochs: list[list[Use]] = field(default_factory=list)
    truth: list[dict[str, float]] = field(default_factory=list)
    events: dict[str, int] = field(default_factory=dict)


def year_of(epoch: int) -> int:
    return 1900 + 10 * epoch


def read_semcor(data: Path) -> list[Use]:
    with lzma.open(data / "inventories/semcor.gold.key.txt.xz", "rt") as lines:
        keys = {line.split()[0]: line.split()[1] for line in lines}
    with lzma.open(data / "inventories/semcor.data.xml.xz") as file:
        texts = ElementTree.parse(file).getroot()
    uses = []
    for text in texts:
        is_fiction = text.attrib["source"] >= "br-k"
        for sentence in text:
            tokens = tuple(token.text or "_" for token in sentence)
            for place, token in enumerate(sentence):
                if token.attrib.get("id") in keys and tokens[place].isalpha():
                    lemma, pos, key = token.attrib["lemma"], token.attrib["pos"], keys[token.attrib["id"]]
                    uses.append(Use(tokens, place, lemma, pos, key.replace("%", "_"), is_fiction))
    return uses


def mixtures(semcor: list[Use], half: int, seed: int) -> list[Planted]:
    """A word's two commonest senses, from none of the second to all. Half of each sense's uses are its examples."""
    words: dict[tuple[str, str], dict[str, list[Use]]] = defaultdict(lambda: defaultdict(list))
    for use in semcor:
        words[use.lemma, use.pos][use.sense].append(use)
    dice = random.Random(seed)
    ranked = [sorted(senses.values(), key=len, reverse=True) for _, senses in sorted(words.items())]
    planted = []
    for number, senses in enumerate([some for some in ranked if len(some) > 1 and len(some[1]) >= 24][half::2]):
        for uses in senses:
            dice.shuffle(uses)
        examples = [uses[: min(EXAMPLES, (len(uses) + 1) // 2)] for uses in senses]
        old, new = (uses[len(known) :] for uses, known in zip(senses[:2], examples))
        quarter = min(10, len(new) // 4)
        epochs = [dice.sample(old, (4 - part) * quarter) + dice.sample(new, part * quarter) for part in range(5)]
        truth = [{old[0].sense: 1 - part / 4, new[0].sense: part / 4} for part in range(5)]
        for kind, known in (("two", examples[:2]), ("all", examples)):
            planted.append(Planted(f"{kind}{number}", [use for uses in known for use in uses], epochs, truth))
    return planted


def like_pairs(
    sentences: Iterable[str], semcor: list[Use], pairs: int, dice: random.Random
) -> Iterator[list[list[Use]]]:
    """The uses of two words of one part of speech and like frequency, both spelled as the first."""
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    for use in semcor:
        parts[use.tokens[use.place]][use.pos] += 1
    forms = Counter(token for tokens in {use.tokens for use in semcor} for token in tokens)
    pos_of = {
        form: counts.most_common(1)[0][0]
        for form, counts in parts.items()
        if form.islower() and counts.most_common(1)[0][1] >= 0.6 * forms[form]
    }
    words: dict[str, list[Use]] = defaultdict(list)
    for tokens in sorted({tuple(TOKEN.findall(sentence)) for sentence in sentences}):
        for place, token in enumerate(tokens if 6 <= len(tokens) <= 40 else ()):
            if token in pos_of and tokens.count(token) == 1:
                words[token].append(Use(tokens, place, token, pos_of[token], token))
    common = sorted(words.values(), key=len, reverse=True)[: 2 * pairs + 8]
    common.sort(key=lambda uses: (uses[0].pos, len(uses) * dice.uniform(0.8, 1.25)))
    alike = [pair for pair in zip(common[::2], common[1::2]) if pair[0][0].pos == pair[1][0].pos]
    for pair in dice.sample(alike, pairs):
        yield [[use.spelled(pair[0][0].sense) for use in dice.sample(uses, len(uses))] for uses in pair]


def merged_pairs(sentences: Iterable[str], semcor: list[Use], pairs: int, seed: int) -> list[Planted]:
    """Over ten epochs of 50 uses, the share of each pair's second word steps from 30% to 70%."""
    dice = random.Random(seed)
    planted = []
    for number, shuffled in enumerate(like_pairs(sentences, semcor, pairs, dice)):
        host, guest = (uses[0].sense for uses in shuffled)
        word = Planted(f"pair{number}", [use for uses in shuffled for use in uses[:EXAMPLES]])
        old, new = (cycle(uses[EXAMPLES:]) for uses in shuffled)
        step = dice.randint(3, 7)
        for epoch in range(10):
            share = 0.3 if epoch < step else 0.7
            word.epochs.append([next(new if dice.random() < share else old) for _ in range(50)])
            word.truth.append({host: 1 - share, guest: share})
        planted.append(word)
    return planted


def visit(name: str, pair: list[list[Use]], peak: float, dice: random.Random) -> Planted:
    """In ten epochs of 50 uses, the second word has the share `peak` for three to six, and none before and after."""
    host, guest = (cycle(uses) for uses in pair)
    word = Planted(name, [], events={"birth": dice.randint(2, 4), "death": dice.randint(7, 8)})
    for epoch in range(10):
        share = peak if word.events["birth"] <= epoch < word.events["death"] else 0
        word.epochs.append([next(guest if dice.random() < share else host) for _ in range(50)])
    return word


def parting(name: str, pair: list[list[Use]], event: str, dice: random.Random) -> Planted:
    """Before a split, and after a merge, each sentence is the start of one word's and the end of the other's."""
    word = Planted(name, [], events={event: dice.randint(3, 7)})
    both = [cycle(uses) for uses in pair]
    for epoch in range(10):
        word.epochs.append([])
        for _ in range(50):
            use, end = (next(uses) for uses in dice.sample(both, 2))
            if (epoch < word.events[event]) == (event == "split"):
                use = replace(use, tokens=use.tokens[: use.place] + end.tokens[end.place :])
            word.epochs[-1].append(use)
    return word


def write_study(planted: list[Planted], folder: Path) -> list[object]:
    """Returns the options that run it."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["word\tsense\tpos\texample"]
    documents: dict[tuple[int, int], list[str]] = defaultdict(list)
    dice = random.Random(1)
    for word in planted:
        rows += [f"{word.name}\t{use.sense}\t{use.pos}\t{use.marked()}".replace('"', "'") for use in word.examples]
        for epoch, uses in enumerate(word.epochs):
            for use in uses:
                lines = documents[year_of(epoch), dice.randrange(DOCUMENTS_AN_EPOCH)]
                for at, token in enumerate(use.tokens):
                    lines.append(f"{at + 1}\t{token}\t{word.name if at == use.place else '_'}" + "\t_" * 7)
                lines.append("")
    text = "".join(
        f"# newdoc id = {year}-{number}\n# year = {year}\n" + "\n".join(lines) + "\n"
        for (year, number), lines in sorted(documents.items())
    )
    for name, content in (("senses.tsv", "\n".join(rows) + "\n"), ("corpus.conllu", text)):
        if not (folder / name).exists() or (folder / name).read_text() != content:  # or it would be scanned again
            (folder / name).write_text(content)
    words = ",".join(word.name for word in planted)
    inventory = folder / "senses.tsv" if len(rows) > 1 else "none"
    files: list[object] = ["--corpus", folder / "corpus.conllu", "--inventory", inventory, "--vectors", "none"]
    return [*files, "--words", words, "--repeats", "keep", "--out", folder / "run"]


def write_halves(semcor: list[Use], folder: Path, dice: random.Random) -> None:
    """SemCor's fiction and its other prose as two periods of a DWUG folder, rated by their broad senses."""
    words: dict[tuple[str, str], tuple[list[Use], list[Use]]] = defaultdict(lambda: ([], []))
    for use in semcor:
        words[use.lemma, use.pos][use.is_fiction].append(use)
    ratings: dict[str, float] = {}
    for (lemma, _), halves in dice.sample(sorted(words.items()), len(words)):
        if lemma in ratings or min(map(len, halves)) < 20 or len(ratings) == 200:
            continue
        samples = [dice.sample(uses, min(len(uses), dice.choice((12, 25, 60)))) for uses in halves]
        rows = ["grouping\tcontext\tindexes_target_token"]
        for period, uses in enumerate(samples):
            for use in uses:
                begin = sum(len(token) + 1 for token in use.tokens[: use.place])
                rows.append(f"{period}\t{' '.join(use.tokens)}\t{begin}:{begin + len(use.tokens[use.place])}")
        (folder / "data" / lemma).mkdir(parents=True, exist_ok=True)
        (folder / "data" / lemma / "uses.csv").write_text("\n".join(rows))
        first, second = (Counter(use.sense.split(":")[1] for use in uses) for uses in samples)
        shares = [(first[sense] / first.total(), second[sense] / second.total()) for sense in first | second]
        ratings[lemma] = sum(own * math.log2(2 * own / sum(both)) / 2 for both in shares for own in both if own) ** 0.5
    (folder / "stats").mkdir(exist_ok=True)
    (folder / "stats/stats_groupings.csv").write_text("".join(f"{word}\t{value}\n" for word, value in ratings.items()))
