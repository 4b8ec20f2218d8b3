"""Try `rtsai draft` on many games: `python tools/drafts.py [--full] GAME ...`.

A game is a seed of tools/odd_games.py, or the name of a shipped one. A quick draft must pass
`check` with no warning and beat `bot:idle`. A full one is timed, its `expert` meets a rush and a
steady plan that were written beforehand, and each difficulty meets the one below.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from attrs import frozen
from odd_games import OddGame

from rtsai.hosts.sandbox import EXTENDED_RULES
from rtsai.lab.search.draft import IDS

UNSEEN_SEED = 90_000
RIVALS = Path(__file__).with_name("rivals").resolve()
SHIPPED = {
    "sandbox": ([], RIVALS / "sandbox"),
    "extended": (["--rules", str(EXTENDED_RULES)], RIVALS / "sandbox"),
    "isles": (["--host", "isles", "--races", "north,south"], RIVALS / "isles"),
}
"""The options that name each game, and the folder of its two rivals."""


@frozen
class Trial:
    folder: Path
    options: list[str]
    rivals: list[Path]

    @classmethod
    def of(cls, game: str, folder: Path) -> Self:
        folder.mkdir(parents=True, exist_ok=True)
        if game in SHIPPED:
            options, rivals = SHIPPED[game]
            return cls(folder, options, sorted(rivals.iterdir()))
        OddGame(int(game)).write(folder)
        return cls(folder, ["--rules", "rules.json"], [Path("rush.json"), Path("steady.json")])

    def rtsai(self, command: str, *more: str) -> Any:
        words = [sys.executable, "-m", "rtsai", *command.split(), *more, *self.options, "--json"]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, check=True)
        return json.loads(done.stdout)

    def quick(self, games: int) -> str:
        self.rtsai("draft --quick -o plans")
        warnings = self.rtsai("check plans")["warnings"]
        winner = self.rtsai("play plans/expert.yaml bot:idle")["winner"]
        verdict = f"{len(warnings)} warnings, and {'wins' if winner == 'p1' else 'does not win'}"
        return f"{verdict}; {self.scores('expert', self.rivals, games)}" if games else verdict

    def full(self, games: int) -> str:
        before = os.times().children_user
        self.rtsai("draft -o plans --jobs 1")
        minutes, games = (os.times().children_user - before) / 60, games or 20
        steps = (
            self.scores(upper, [f"plans/{lower}.yaml"], games) for lower, upper in pairwise(IDS)
        )
        rivals = self.scores("expert", self.rivals, games)
        return f"{minutes:.1f} CPU minutes; {rivals}; {'; '.join(steps)}"

    def scores(self, plan: str, rivals: Sequence[str | Path], games: int) -> str:
        command = f"tournament plans/{plan}.yaml --games {games} --seed {UNSEEN_SEED} --jobs 1"
        pairs = self.rtsai(command, *(f"--against={rival}" for rival in rivals))["pairs"]
        return ", ".join(f"{plan} {pair['score']:.2f} against {pair['opponent']}" for pair in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="GAME", help=f"a seed, {', '.join(SHIPPED)}")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--games", type=int, default=0, help="against each of the two plans")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each game's plans here")
    options = parser.parse_args()
    for game in options.names:
        with TemporaryDirectory() as folder:
            trial = Trial.of(game, options.keep / game if options.keep else Path(folder))
            print(game, (trial.full if options.full else trial.quick)(options.games), flush=True)


if __name__ == "__main__":
    main()
