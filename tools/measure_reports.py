"""Measure what docs/reports.md and docs/playing.md state.

python tools/measure_reports.py page FILE...     a report's size, and the time of a scrub
python tools/measure_reports.py alarms GAMES     `hard`'s findings, but for a lost match's fights
python tools/measure_reports.py play UNITS       how smooth `rtsai play you` is in a big fight
"""

import shutil
import subprocess
import sys
from collections.abc import Callable
from itertools import cycle, product
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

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

FIGHT_SECONDS = 20
WATCH = """seconds => new Promise(done => {
  const [gaps, waits, start] = [[], [], performance.now()];
  let [last, asked] = [start, null];
  const answer = document.querySelector("#answer");
  answer.animate = () => asked && (waits.push(performance.now() - asked), (asked = null));
  const order = setInterval(() => {
    const buttons = [...document.querySelectorAll("#commands button")];
    buttons.find(button => button.textContent.startsWith("Stop"))?.click();
    asked = performance.now();
  }, 500);
  requestAnimationFrame(function step(now) {
    gaps.push(now - last);
    last = now;
    if (now - start < 1000 * seconds) requestAnimationFrame(step);
    else clearInterval(order), done([gaps, waits]);
  });
})"""


def cpu_clock(page: Page) -> Callable[[], float]:
    """The milliseconds of CPU that the page's thread has used."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

    return spent


def measure_page(path: Path) -> None:
    """The CPU time of the page's thread for each jump: script, style, layout and paint."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("body[data-ready]")
        spent, costs = cpu_clock(page), []
        for jump in range(JUMPS):
            before = spent()
            page.evaluate(JUMP, jump * 0.618 % 1)
            costs.append(spent() - before)
        length = page.inner_text("#time").split()[-1]
    print(
        f"{path}: {length} long, {path.stat().st_size / 1e6:.2f} MB; a jump takes"
        f" {median(costs):.1f} ms, and 95% take under {quantiles(costs, n=20)[-1]:.1f} ms"
    )


def measure_play(units: int, folder: Path) -> None:
    """Two armies meet on the screen, under fog and with the opponent's side shown."""
    rows = ["." * 64] * 19 + ["..ow...1" + "." * 48 + "2...ow.."] + ["." * 64] * 20
    things = [
        {"seat": seat, "type": type, "at": [x, 5 + 3 * row], "count": units // 10}
        for seat, x in ((1, 18), (2, 46))
        for row, type in enumerate(["soldier", "archer"] * 5)
    ]
    map, plan = folder / "field.yaml", folder / "rush.yaml"
    map.write_text(repr({"rows": rows, "things": things}), encoding="utf-8")
    rush = "id: rush\nextends: hard\ntactics: true\nwaves: [{at: 0, size: 1}]\n"
    plan.write_text(rush, encoding="utf-8")
    command = [sys.executable, "-m", "rtsai", "play", "you", str(plan), "--map", str(map), "--fog"]
    with (
        subprocess.Popen([*command, "--no-browser"], stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(next(line for line in server.stderr or () if "http" in line).split()[-1])
            page.wait_for_selector("body[data-ready]")
            page.hover("#map")
            page.mouse.wheel(0, 5000)
            for key in ("o", "f", "Space"):
                page.keyboard.press(key)
            spent = cpu_clock(page)
            before = spent()
            gaps, waits = page.evaluate(WATCH, FIGHT_SECONDS)
            cost, played = (spent() - before) / len(gaps), page.inner_text("#clock")
        finally:
            server.terminate()
    print(
        f"{units} a side: {len(gaps) / FIGHT_SECONDS:.0f} frames a second, and 95% come within"
        f" {quantiles(gaps, n=20)[-1]:.0f} ms; a frame takes {cost:.1f} ms of the page's thread;"
        f" an order is answered in {median(waits):.0f} ms; {played} played in {FIGHT_SECONDS} s"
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
            won = match.result()["winner"] == f"p{seat + 1}"
        findings = [f for f in recorder.findings(f"p{seat + 1}") if won or not f.combat]
        alarmed += bool(findings)
        for finding in findings:
            print(f"seed {seed}, {map}, p{seat + 1} against {opponent}: {finding}", flush=True)
    print(f"hard has a finding in {alarmed} of {games} matches")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["page", *files]:
            for file in files:
                measure_page(Path(file))
        case ["play", units]:
            with TemporaryDirectory() as folder:
                measure_play(int(units), Path(folder))
        case ["alarms", games]:
            count_alarms(int(games))
        case _:
            sys.exit(__doc__)
