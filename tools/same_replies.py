"""Do whole matches give the same replies wherever the module runs? `python tools/same_replies.py`

Each match is played in wasmtime, with saves. Its lines are then given to Node, to the C library,
and to that library for 64-bit ARM under qemu. It is also played in lockstep by two copies of the
game, one of which keeps loading its save into a new game and a new bridge.

Besides what native_build.py needs, it needs Node and Debian's gcc-aarch64-linux-gnu,
libc6-dev-arm64-cross and qemu-user. The first run compiles for a quarter of an hour.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import native_build

from rtsai.core.files import shipped
from rtsai.core.yamlfiles import document_files
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.engines import find_engine
from rtsai.hosts.game import Seat, Setup
from rtsai.lab.freezing import MODULE
from rtsai.lab.freezing.running import Module

MATCHES = [
    # The host, each seat's plan with its race after a colon, and `fog` if it is wanted.
    "sandbox auto hard fog",
    "isles expert:north hard:south",
    "dustbowl auto normal",
    "frontline normal auto fog",
]
SAVE_SECONDS = 60
CHECKSUM_SECONDS = 5
HERE = Path(__file__).parent

Opening = Callable[[Any], Callable[[str], str]]
"""Takes what answers questions, and returns the `tell` of a new bridge."""


class Peer:
    """A copy of a game with a bridge of its own. It keeps every line that passes."""

    def __init__(self, match: str, opening: Opening) -> None:
        host, *players = match.removesuffix(" fog").split()
        engine, picks = find_engine(host), (player.partition(":") for player in players)
        seats = (
            Seat(f"p{n}", n, plan, race=race or None) for n, (plan, _, race) in enumerate(picks, 1)
        )
        self.game: Any = engine.start(Setup(tuple(seats), seed=1, fog=match.endswith(" fog")))
        self.end = 60 * engine.minutes(None)
        self.sent: list[str] = []
        self.replies: list[str] = []
        self._tell = opening(self._answer)
        self.side = EngineSide(self.game, self._send)
        files = document_files(shipped(engine.plans))
        self.side.hello(plans=[{"file": f.name, "text": f.read_text("utf-8")} for f in files])

    def _answer(self, question: str) -> str:
        self.replies.append(question)
        self.sent.append(self.side.answer(question))
        return self.sent[-1]

    def _send(self, line: str) -> str:
        self.sent.append(line)
        reply = self._tell(line)
        self.replies.append(reply)
        return reply

    def play(self, seconds: float) -> bool:
        """Whether the match goes on after that long."""
        until = min(self.game.clock() + seconds, self.end)
        while self.game.clock() < until and not self.game.over():
            self.side.update()
            self.game.step()
        self.side.update(due=True)
        return self.game.clock() < self.end and not self.game.over()

    def load(self, world: Any, save: Any) -> None:
        self.game.load(json.loads(json.dumps(world)))
        self.side.send("load", save=save, clock=self.game.clock())


def recorded(match: str, opening: Opening) -> Peer:
    peer = Peer(match, opening)
    while peer.play(SAVE_SECONDS):
        peer.load(peer.game.save(), peer.side.send("save"))
    peer.side.send("explain")
    return peer


def in_lockstep(match: str, opening: Opening, other: Opening, seconds: float = 1e9) -> str | None:
    """When the two copies drift apart, if they do."""
    steady, restless, turns = Peer(match, opening), Peer(match, other), 0
    while steady.play(CHECKSUM_SECONDS) & restless.play(CHECKSUM_SECONDS):
        if steady.side.send("checksum") != restless.side.send("checksum"):
            return f"the checksums differ at {steady.game.clock():.0f} s"
        if (turns := turns + 1) * CHECKSUM_SECONDS >= seconds:
            break
        if turns % (SAVE_SECONDS // CHECKSUM_SECONDS) == 0:
            saves = restless.game.save(), restless.side.send("save")
            (restless := Peer(match, other)).load(*saves)
    return None if steady.game.save() == restless.game.save() else "the games end differently"


def difference(peer: Peer, command: list[Any]) -> str | None:
    """Where a program that speaks as `rtsai serve` does first gives another reply."""
    lines = "".join(f"{line}\n" for line in peer.sent)
    done = subprocess.run(command, input=lines, capture_output=True, text=True)
    if (replies := done.stdout.splitlines()) == peer.replies:
        return None
    pairs = enumerate(zip(replies, peer.replies, strict=False))
    place = next((place for place, (one, other) in pairs if one != other), len(replies))
    return f"reply {place + 1} differs {done.stderr[-300:]}"


def programs(frozen: Path) -> Iterator[tuple[str, list[Any]]]:
    yield "Node", ["node", HERE / "native_serve.mjs", frozen]
    for name, flags, compiler, emulator in (
        ("host", [], "cc", []),
        (
            "arm64",
            native_build.ARM,
            "aarch64-linux-gnu-gcc",
            ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
        ),
    ):
        built = native_build.compile_library(frozen, name, *flags)
        native_build.run(
            *(
                compiler,
                HERE / "native_serve.c",
                f"-I{frozen}/rtsai-c/include",
                "-o",
                built / "serve",
            ),
            *(f"-L{built}", f"-Wl,-rpath,{built}", "-lrtsai_native"),
        )
        yield f"C, {name}", [*emulator, built / "serve"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", default=MATCHES, help=f"such as {MATCHES[-1]!r}")
    given = parser.parse_args()
    frozen = native_build.freeze()
    others, module = dict(programs(frozen)), Module(frozen / MODULE)
    library, faults = native_build.Library(native_build.CACHE / "host"), 0
    print(f"the module has {(frozen / MODULE).stat().st_size / 1e6:.1f} MB")
    for match in given.matches:
        peer = recorded(match, module.bridge)
        ending = f"{peer.game.winner() or 'nobody'} wins at {peer.game.clock():.0f} s"
        print(f"{match}: {ending}, after {len(peer.replies)} replies in wasmtime", flush=True)
        found = {name: difference(peer, command) for name, command in others.items()}
        found["lockstep, wasmtime and C"] = in_lockstep(match, module.bridge, library.bridge)
        for name, fault in found.items():
            print(f"  {name:26}{fault or 'the same'}", flush=True)
        faults += sum(map(bool, found.values()))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
