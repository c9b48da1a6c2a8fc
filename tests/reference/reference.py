"""Answers the tests' questions with other people's libraries. JSON in, JSON out."""

import csv
import datetime
import itertools
import json
import lzma
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np


def tokenizer_of(model):
    from tokenizers import Tokenizer

    return Tokenizer.from_file(f"{model}/tokenizer.json")


def pieces(request):
    encodings = tokenizer_of(request["model"]).encode_batch(request["sentences"], add_special_tokens=False)
    return [encoding.ids for encoding in encodings]


def vectors(request):
    """For each stretch between spaces, the mean of its pieces over the layers."""
    import torch
    from transformers import AutoModel

    tokenizer = tokenizer_of(request["model"])
    model = AutoModel.from_pretrained(request["model"], dtype=torch.float32).eval()
    first, last = request["layers"]
    numbers = []
    for sentence in request["sentences"]:
        encoding = tokenizer.encode(sentence)
        with torch.inference_mode():
            layers = model(torch.tensor([encoding.ids]), output_hidden_states=True).hidden_states
        hidden = torch.cat(layers[first : last + 1]).mean(0)
        for word in re.finditer("[^ ]+", sentence):
            rows = [
                row
                for row, (begin, end) in enumerate(encoding.offsets)
                if max(begin, word.start()) < min(end, word.end()) and encoding.tokens[row] != "▁"
            ]
            if rows:
                numbers += hidden[rows].mean(0).tolist()
    return numbers


def marked(request):
    """For each text before, in and after a word: the mean of the last layer, with the word between <t> and </t>."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(request["model"])
    model = AutoModel.from_pretrained(request["model"], dtype=torch.float32).eval()
    numbers = []
    for left, word, right in request["uses"]:
        with torch.inference_mode():
            states = model(**tokenizer(f"{left}<t> {word} </t>{right}", return_tensors="pt")).last_hidden_state
        numbers += states[0].mean(0).tolist()
    return numbers


def large_model(folder):
    """Three random layers as wide as XLM-R large's, in half precision."""
    import torch
    from transformers import XLMRobertaConfig, XLMRobertaForMaskedLM

    torch.manual_seed(1)
    sizes = {"hidden_size": 1024, "num_attention_heads": 16, "intermediate_size": 4096, "num_hidden_layers": 3}
    config = XLMRobertaConfig(vocab_size=50265, max_position_embeddings=514, type_vocab_size=1, **sizes)
    XLMRobertaForMaskedLM(config).half().save_pretrained(folder)


def workbooks(folder):
    """One table on a second sheet, under a title, as three libraries write it."""
    import openpyxl
    import xlsxwriter
    from odf import opendocument, table, text

    rows = [["My letters"], [], ["File", None, None, "Date", "Genre"]]
    rows += [[7, None, None, datetime.date(1951, 3, 4), 'a "b"\nc'], ["R & é", None, None, 1850]]
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(f"{folder}/a.xlsx")
    for name, options in {"b": {"date_1904": True}, "c": {"constant_memory": True}}.items():
        with xlsxwriter.Workbook(f"{folder}/{name}.xlsx", {"default_date_format": "dd/mm/yy", **options}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            sheet.write(3, 4, 'a "b"\r\nc')
            sheet.write_rich_string(4, 0, "R ", book.add_format({"bold": True}), "&", " é")
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="a")
    for row in rows:
        sheet.addElement(cells := table.TableRow())
        for value, copies in itertools.groupby(row):
            kind = {"valuetype": "date", "datevalue": value} if isinstance(value, datetime.date) else {}
            cells.addElement(cell := table.TableCell(numbercolumnsrepeated=len(list(copies)), **kind))
            for line in ["4.3.51"] if kind else str(value or "").splitlines():
                cell.addElement(text.P(text=line))
    book.spreadsheet.addElement(sheet)
    book.save(f"{folder}/d.ods")
    return ["a.xlsx", "b.xlsx", "c.xlsx", "d.ods"]


def merged_workbooks(folder):
    """The first two documents share a date, and the middle two a genre."""
    import openpyxl
    from odf import opendocument, table, text

    rows = [["date", "file", "genre"], [1850, "a", None], [None, "b", "news"], [1900, "c", None], [1950, "d", None]]
    book = openpyxl.Workbook()
    for row in [[], *rows]:
        book.active.append(row)
    for cells in ("A3:A4", "C4:C5"):
        book.active.merge_cells(cells)
    book.save(f"{folder}/a.xlsx")
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="a")
    for number, row in enumerate(rows):
        sheet.addElement(cells := table.TableRow())
        for column, value in enumerate(row):
            if (number, column) in ((2, 0), (3, 2)):
                cells.addElement(table.CoveredTableCell())
                continue
            cells.addElement(cell := table.TableCell(numberrowsspanned=2 if value in (1850, "news") else 1))
            cell.addElement(text.P(text=str(value or "")))
    book.spreadsheet.addElement(sheet)
    book.save(f"{folder}/b.ods")
    return ["a.xlsx", "b.ods"]


def changes(file):
    """The paper's changes of dominant sense."""
    words = defaultdict(lambda: defaultdict(dict))
    with lzma.open(file, "rt") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            words[row["word"]][row["sense"]][int(row["epoch"])] = float(row["count"])
    found = []
    for word, senses in sorted(words.items()):
        names = sorted(senses)
        epochs = sorted({epoch for counts in senses.values() for epoch in counts})
        if len(epochs) == 1:
            continue
        counts = np.array([[senses[name].get(epoch, 0) for epoch in epochs] for name in names])
        degree = min(4, len(epochs) - 1)
        fitted = np.array(
            [np.polynomial.Polynomial.fit(epochs, row, degree)(np.array(epochs)) for row in counts / counts.sum(0)]
        )
        # An epoch in which senses tie decides nothing.
        leaders = [
            (epoch, names[column.argmax()])
            for epoch, column in zip(epochs, fitted.T)
            if (column > column.max() - 1e-9).sum() == 1
        ]
        found += [[word, epoch, old, new] for (_, old), (epoch, new) in itertools.pairwise(leaders) if old != new]
    return found


def spaces(request):
    """By gensim: a word's neighbours, those of its last place, and all distances. It saves the spaces again."""
    from gensim.models import KeyedVectors

    folder, epochs, word = Path(request["folder"]), request["epochs"], request["word"]
    own = [KeyedVectors.load_word2vec_format(folder / f"own/{epoch}.txt") for epoch in epochs]
    first, last = (KeyedVectors.load_word2vec_format(folder / f"aligned/{epoch}.bin", binary=True) for epoch in epochs)
    (folder / "saved").mkdir()
    first.save_word2vec_format(folder / "saved/1850.txt")
    last.save_word2vec_format(folder / "saved/1950.bin", binary=True)
    shared = [key for key in first.index_to_key if key in last]
    return {
        "near": {epoch: dict(space.most_similar(word, topn=15)) for epoch, space in zip(epochs, own)},
        "in its place": {
            epoch: dict(space.similar_by_vector(last[word], 15)) for epoch, space in zip(epochs, (first, last))
        },
        "distances": {key: float(first.distances(last[key], [key])[0]) for key in shared},
    }


def files(run):
    """Every array of a run folder, by the kind of its file."""
    import h5py

    kinds = defaultdict(dict)
    for path in Path(run).rglob("*.h5"):
        with h5py.File(path) as file:
            names = []
            file.visit(names.append)
            for name in names:
                if isinstance(array := file[name], h5py.Dataset):
                    values = array.asstr()[()] if array.dtype.kind == "S" else np.nan_to_num(array[()])
                    kinds[file.attrs["kind"].decode()][name] = values.tolist()
    return kinds


if __name__ == "__main__":
    questions = (pieces, vectors, marked, large_model, workbooks, merged_workbooks, changes, spaces, files)
    answer = {function.__name__: function for function in questions}[sys.argv[1]]
    json.dump(answer(json.load(sys.stdin)), sys.stdout)
