import importlib.util
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

pytestmark = pytest.mark.slow

GAME = Path(__file__).parents[2] / "docs/examples/web_game"


@pytest.fixture(scope="module")
def address(tmp_path_factory, frozen_module):
    folder = shutil.copytree(GAME / "page", tmp_path_factory.mktemp("web") / "site")
    for name in ("rtsai.wasm", "rtsai.js"):
        shutil.copy(frozen_module / name, folder)
    files = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(require):
    chromium = require(shutil.which("chromium"), "Chromium")
    require(importlib.util.find_spec("playwright"), "Playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def test_a_player_loses_starts_again_and_wins_with_nothing_from_outside(page, address):
    faults = []

    def only_ours(route):
        if route.request.url.startswith(address):
            return route.continue_()
        faults.append(route.request.url)
        return route.abort()

    def after(seconds):
        page.clock.run_for(round(seconds * 1000))
        return page.inner_text("#news")

    page.route("**", only_ours)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.clock.install(time=0)
    page.goto(address)
    page.get_by_text("The wasps are awake.").wait_for(timeout=120_000)
    page.clock.pause_at(3600)  # From here the game's time is the test's, however slow the machine.

    page.click("#again")
    page.click("canvas", position={"x": 300, "y": 260})
    assert page.inner_text("#answer") == "You have no guards to send."
    assert after(47).startswith("Wave 1 ")
    assert after(20) == ""
    honey = int(page.inner_text("#honey"))
    page.click("#guard")
    assert page.inner_text("#answer") == "No guard: it takes a comb to make one."
    after(1)
    assert int(page.inner_text("#honey")) > honey
    assert after(22) == "The wasps have won."  # The second wave is still on its way.

    page.keyboard.press("Enter")
    assert after(1) == "The wasps have won."
    page.click("#again")
    assert (after(0.05), page.inner_text("#honey")) == ("The wasps are awake.", "100")
    page.keyboard.press("p")
    for button in ("#forager", "#forager"):
        page.press(button, "Enter")
    assert (after(60), page.inner_text("#honey")) == ("The wasps are awake.", "40")
    page.click("#pause")
    for second in range(0, 150, 5):
        page.press("#guard", "Enter")
        page.press("#attack" if second > 60 else "#defend", "Enter")
        if after(5) == "You have won!":
            break
    assert page.inner_text("#news") == "You have won!"
    assert faults == []


IN_A_FIGHT = """async () => {
  const { World } = await import("./world.js");
  const { step } = World.prototype;
  World.prototype.step = function () {
    window.bee ??= this.add("guard", "bees", { x: 620, z: 130 });
    step.call(this);
  };
}"""


def test_guards_that_are_called_home_leave_their_fight(page, address):
    page.clock.install(time=0)
    page.goto(address)
    page.get_by_text("The wasps are awake.").wait_for(timeout=120_000)
    page.clock.pause_at(3600)
    page.click("#again")
    page.evaluate(IN_A_FIGHT)
    page.clock.run_for(1000)
    page.click("#defend")
    page.clock.run_for(12_000)
    assert page.evaluate("[bee.x, bee.z]") == pytest.approx([130, 320], abs=2)


@pytest.mark.parametrize("file", ["rtsai.js", "rtsai.wasm", "plan.yaml"])
def test_a_page_that_lacks_a_file_says_that_it_could_not_be_loaded(page, address, file):
    page.route(f"**/{file}", lambda route: route.fulfill(status=404))
    page.goto(address)
    page.get_by_text("The game could not be loaded.").wait_for()
    assert page.is_disabled("#guard")


NODE_ENGINE = """
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { answer, handle, hello, update } from "./page/adapter.js";
import { World } from "./page/world.js";

const world = new World();
const command = ["-m", "rtsai", "serve", "--conformance"];
const bridge = spawn(process.argv[1], command, { stdio: ["pipe", "pipe", "inherit"] });
bridge.on("exit", (status) => (process.exitCode = status));
const send = (message) => bridge.stdin.write(JSON.stringify(message) + "\\n");
send(hello([]));
for await (const line of createInterface(bridge.stdout)) {
  const reply = handle(world, line);
  if (reply.question) send(answer(world, reply));
  else world.step(), send(update(world));
}
"""


def test_the_game_keeps_the_promises_through_the_bridge(require):
    node = require(shutil.which("node"), "Node")
    command = [node, "--input-type=module", "--eval", NODE_ENGINE, sys.executable]
    run = subprocess.run(command, cwd=GAME, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    assert "kept: attack_move" in run.stderr
