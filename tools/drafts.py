"""Try `rtsai draft` on odd games: `python tools/drafts.py 100 150 [--full]`, for those seeds.

A quick draft must pass `check` with no warning and beat `bot:idle`. A full one is timed, and its
`expert` meets the rush and the steady plan of tools/odd_games.py.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from odd_games import OddGame

UNSEEN_SEED = 90_000


def rtsai(folder: str, command: str) -> Any:
    words = [sys.executable, "-m", "rtsai", *command.split(), "--rules", "rules.json", "--json"]
    return json.loads(subprocess.run(words, cwd=folder, capture_output=True, check=True).stdout)


def quick(folder: str, games: int) -> str:
    rtsai(folder, "draft --quick -o plans")
    warnings = rtsai(folder, "check plans")["warnings"]
    winner = rtsai(folder, "play plans/expert.yaml bot:idle")["winner"]
    verdict = f"{len(warnings)} warnings, and {'wins' if winner == 'p1' else 'does not win'}"
    return f"{verdict}; {against_rivals(folder, games)}" if games else verdict


def full(folder: str, games: int) -> str:
    before = os.times().children_user
    scores = rtsai(folder, "draft -o plans --jobs 1")["scores"]
    minutes = (os.times().children_user - before) / 60
    steps = ", ".join(f"{s['player']} {s['score']:.2f} of {s['games']}" for s in scores[1:])
    return f"{minutes:.1f} CPU minutes; {against_rivals(folder, games or 20)}; {steps}"


def against_rivals(folder: str, games: int) -> str:
    rivals = f"--against rush.json --against steady.json --games {games} --seed {UNSEEN_SEED}"
    pairs = rtsai(folder, f"tournament plans/expert.yaml {rivals} --jobs 1")["pairs"]
    return ", ".join(f"{pair['opponent']} {pair['score']:.2f}" for pair in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int, help="the first seed that is not tried")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--games", type=int, default=0, help="against each of the two plans")
    options = parser.parse_args()
    for seed in range(options.first, options.end):
        with TemporaryDirectory() as folder:
            OddGame(seed).write(Path(folder))
            print(seed, (full if options.full else quick)(folder, options.games), flush=True)


if __name__ == "__main__":
    main()
