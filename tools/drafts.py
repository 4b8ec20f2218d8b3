"""Try `rtsai draft` on many games: `python tools/drafts.py [--full] GAME ...`.

A game is a seed of tools/odd_games.py, or the name of a shipped one. A quick draft must pass
`check` with no warning and beat `bot:idle`. A full one is timed, and its `expert` meets a rush and
a steady plan that were written beforehand.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from attrs import frozen
from odd_games import OddGame

from rtsai.hosts.sandbox import EXTENDED_RULES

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
        return f"{verdict}; {self.against_rivals(games)}" if games else verdict

    def full(self, games: int) -> str:
        before = os.times().children_user
        scores = self.rtsai("draft -o plans --jobs 1")["scores"]
        minutes = (os.times().children_user - before) / 60
        steps = ", ".join(f"{s['player']} {s['score']:.2f} of {s['games']}" for s in scores)
        return f"{minutes:.1f} CPU minutes; {self.against_rivals(games or 20)}; {steps}"

    def against_rivals(self, games: int) -> str:
        command = f"tournament plans/expert.yaml --games {games} --seed {UNSEEN_SEED} --jobs 1"
        pairs = self.rtsai(command, *(f"--against={rival}" for rival in self.rivals))["pairs"]
        return ", ".join(f"{pair['opponent']} {pair['score']:.2f}" for pair in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="GAME", help=f"a seed, {', '.join(SHIPPED)}")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--games", type=int, default=0, help="against each of the two plans")
    options = parser.parse_args()
    for game in options.names:
        with TemporaryDirectory() as folder:
            trial = Trial.of(game, Path(folder))
            print(game, (trial.full if options.full else trial.quick)(options.games), flush=True)


if __name__ == "__main__":
    main()
