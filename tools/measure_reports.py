"""Measure what docs/reports.md states.

python tools/measure_reports.py page FILE...     a report's size, and the time of a scrub
python tools/measure_reports.py alarms GAMES     the findings that `hard` gets
"""

import shutil
import sys
from itertools import cycle, product
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from rtsai.lab import Recorder
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture, Match

OPPONENTS = ("bot:idle", "easy", "normal", "hard", "expert")
MAPS = ("plains", "arena", "canyons", "steppe")
FIRST_SEED = 1000
"""The findings' thresholds were set on lower seeds."""
JUMPS = 200

JUMP = """fraction => new Promise(done => {
  const bar = document.querySelector("#scrubber");
  bar.value = Number(bar.min) + fraction * (bar.max - bar.min);
  bar.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(done));
})"""


def measure_page(path: Path) -> None:
    """The CPU time of the page's thread for each jump: script, style, layout and paint."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("body[data-ready]")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

        costs = []
        for jump in range(JUMPS):
            before = spent()
            page.evaluate(JUMP, jump * 0.618 % 1)
            costs.append(spent() - before)
        length = page.inner_text("#time").split()[-1]
    print(
        f"{path}: {length} long, {path.stat().st_size / 1e6:.2f} MB; a jump takes"
        f" {median(costs):.1f} ms, and 95% take under {quantiles(costs, n=20)[-1]:.1f} ms"
    )


def count_alarms(games: int) -> None:
    loaded, alarmed = Players(Sources()), 0
    kinds = cycle(product((0, 1), MAPS, OPPONENTS))
    for seed, (seat, map, opponent) in zip(
        range(FIRST_SEED, FIRST_SEED + games), kinds, strict=False
    ):
        players = loaded.players([opponent, "hard"] if seat else ["hard", opponent])
        fixture = Fixture("sandbox", tuple(players), map=map, seed=seed)
        with Match(fixture, minutes=20) as match, Recorder(match.ai) as recorder:
            match.run()
        findings = recorder.findings(f"p{seat + 1}")
        alarmed += bool(findings)
        for finding in findings:
            print(f"seed {seed}, {map}, p{seat + 1} against {opponent}: {finding}", flush=True)
    print(f"hard has a finding in {alarmed} of {games} matches")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["page", *files]:
            for file in files:
                measure_page(Path(file))
        case ["alarms", games]:
            count_alarms(int(games))
        case _:
            sys.exit(__doc__)
