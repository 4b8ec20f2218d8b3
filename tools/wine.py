"""Try rtsai on Windows, under Wine: `python tools/wine.py FOLDER`.

It needs Debian's `wine` and `wine64`, micromamba and uv, and keeps a Windows Python in the folder.
The bridge, frozen and not, a match with a report and a tournament must give what they give here.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from rtsai.core.files import shipped
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox
from rtsai.hosts.sandbox.isles import Isles

ROOT = Path(__file__).parents[1]
TYPER = "typer==0.20.*"
"""A later one needs a library that Wine 8 lacks."""
MOST_BYTES = 30_000_000
SECONDS = 420
MATCHES = {
    "": (Sandbox, Setup((Seat("p1", 1, "expert"), Seat("p2", 2, "hard")), fog=True)),
    "isles": (
        Isles,
        Setup((Seat("p1", 1, "hard", race="north"), Seat("p2", 2, "expert", race="south"))),
    ),
}
"""By the folder of their plans."""


def run(*command: str | Path) -> str:
    """Wine's Python needs all three of its standard streams to be pipes."""
    done = subprocess.run(command, input="", capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install() -> list[str]:
    """Returns the command that runs Windows' Python, which has this checkout installed."""
    python = Path("python", "python.exe").resolve()
    if not python.exists():
        where = ("-p", python.parent, "--platform", "win-64", "-c", "conda-forge")
        run("env", "CONDA_OVERRIDE_WIN=10", "micromamba", "create", "-y", *where, "python=3.11")
    run(
        *(sys.executable, "-m", "uv", "pip", "install", "--reinstall-package", "rtsai"),
        *("--python-platform", "windows", "--python-version", "3.11"),
        *("--target", python.parent / "Lib" / "site-packages", f"{ROOT}[freeze]", TYPER),
    )
    return ["wine", str(python)]


def orders(command: list[str], plans: str) -> list[Any]:
    """All that a bridge orders in one of the matches."""
    start, setup = MATCHES[plans]
    game, given, pipe = start(setup), list[Any](), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as bridge:

        def tell(line: str) -> str:
            print(line, file=bridge.stdin, flush=True)
            assert bridge.stdout and bridge.stderr
            if not (reply := bridge.stdout.readline()):
                raise SystemExit(f"the bridge has ended:\n{bridge.stderr.read()}")
            given.extend([game.clock(), order] for order in json.loads(reply).get("orders", ()))
            return reply

        side = EngineSide(game, tell)
        side.hello(plans=[os.path.relpath(shipped(plans))] if plans else [])
        while game.clock() < SECONDS and not game.over():
            side.update()
            game.step()
        bridge.communicate()
    if bridge.returncode:
        raise SystemExit(f"the bridge has ended with status {bridge.returncode}")
    return given


def first_reply_seconds(command: list[str]) -> float:
    hello = (ROOT / "tests" / "samples" / "bridge-1.jsonl").read_bytes().splitlines()[0]
    pipe, began = subprocess.PIPE, time.monotonic()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as bridge:
        assert bridge.stdin and bridge.stdout
        bridge.stdin.write(hello + b"\n")
        bridge.stdin.flush()
        json.loads(bridge.stdout.readline())
        return time.monotonic() - began


def check(what: str, holds: bool) -> bool:
    print(f"{'ok' if holds else 'FAILED':8}{what}", flush=True)
    return holds


def compare(linux: list[str], windows: list[str]) -> list[bool]:
    shutil.rmtree("frozen", ignore_errors=True)
    program = json.loads(run(*windows, "freeze", "-o", "frozen", "--json"))["program"]
    frozen = ["wine", program.replace("\\", "/")]
    size = sum(file.stat().st_size for file in Path("frozen").rglob("*"))
    results = [check(f"the frozen folder has {size / 1e6:.1f} MB", size <= MOST_BYTES)]
    seconds = min(first_reply_seconds(frozen) for _ in range(3))
    print(f"{'':8}its first reply takes {seconds:.2f} s, with Wine's own start")

    for page in Path().glob("*.html"):
        page.unlink()
    for plans in MATCHES:
        wanted = orders([*linux, "serve"], plans)
        bridges = {
            "frozen": [*frozen, "--report", "bridge.html"],
            "not frozen": [*windows, "serve"],
        }
        for name, command in bridges.items():
            what = f"{name}, it gives the same {len(wanted)} orders in {plans or 'the sandbox'}"
            results.append(check(what, orders(command, plans) == wanted))

    play = ["play", "expert", "hard", "--fog", "--json", "--report"]
    here, there = run(*linux, *play, "linux.html"), run(*windows, *play, "windows.html")
    results.append(check("a match is the same", json.loads(here) == json.loads(there)))
    for name in ("bridge.html", "windows.html"):
        results.append(check(f"{name} is whole", "</html>" in Path(name).read_text("utf-8")))

    tournament = ["tournament", "hard", "normal", "--games", "4", "--jobs", "2", "--json"]
    here, there = run(*linux, *tournament), run(*windows, *tournament)
    return [*results, check("a tournament is the same", json.loads(here) == json.loads(there))]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    os.chdir(sys.argv[1])
    os.environ.update(WINEPREFIX=str(Path("prefix").resolve()), WINEDEBUG="-all")
    windows = [*install(), "-m", "rtsai"]
    # Wine's own processes would hold the first command's pipes open, so they are started apart.
    Path("prefix").mkdir(exist_ok=True)
    for command in (["wineserver", "--persistent"], ["wine", "wineboot"]):
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    try:
        sys.exit(not all(compare([sys.executable, "-m", "rtsai"], windows)))
    finally:
        subprocess.run(["wineserver", "--kill"])  # Only that of this folder's prefix.


if __name__ == "__main__":
    main()
