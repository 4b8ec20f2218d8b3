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


@pytest.fixture
def address(tmp_path, require):
    require(shutil.which("npm"), "npm")
    subprocess.run([sys.executable, GAME / "build.py", tmp_path], check=True)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page(require):
    chromium = require(shutil.which("chromium"), "Chromium")
    require(importlib.util.find_spec("playwright"), "Playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def test_the_page_sends_a_wave_and_asks_for_nothing_outside_its_folder(page, address, tmp_path):
    faults = []

    def only_ours(route):
        if route.request.url.startswith(address):
            return route.continue_()
        faults.append(route.request.url)
        return route.abort()

    page.route("**", only_ours)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.clock.install(time=0)
    page.goto(address)
    page.get_by_text("The wasps are awake.").wait_for(timeout=120_000)
    page.clock.pause_at(3600)  # From here the game's time is the test's, however slow the machine.

    page.click("#guard")
    page.click("canvas", position={"x": 300, "y": 260})
    page.clock.run_for(50_000)
    page.screenshot(path=tmp_path / "wave.png")
    assert page.inner_text("#news").startswith("Wave 1: ")
    assert faults == []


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
