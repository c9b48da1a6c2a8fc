"""Times `sensedrift reduce`, the whole process, on invented tags of COHA's size. It needs 25 GB of disk."""

import argparse
import os
import tempfile
from pathlib import Path

from runs import call, usage_of

STEPS = {
    "first": [],
    "refit: another false discovery rate": ["--fdr", "0.01"],
    "refit: epochs of 25 years, two genres": ["--epoch-years", "25", "--where", "genre=fic,mag"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True)
    parser.add_argument("--documents", type=int, default=100_000, help="of 900 uses each")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as run:
        call(options.programs / "invent_run", run, options.documents)
        os.sync()
        print("step\tseconds\tpeak MB")
        for name, more in STEPS.items():
            seconds, megabytes = usage_of(options.programs / "sensedrift", "reduce", "--out", run, *more)
            print(f"{name}\t{seconds:.1f}\t{megabytes:.0f}", flush=True)


if __name__ == "__main__":
    main()
