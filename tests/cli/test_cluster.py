"""Tournaments on a real Dask scheduler and its workers, each a process on loopback."""

import importlib.util
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
TOURNAMENT = ("tournament", "mine.yaml", "bot:idle", "normal", "--map", "arena", "--games", "4")
GAME = ("--rules", "rules.yaml", "--minutes", "5", "--json")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    """Its processes run in a folder of their own, where the plans and the rules are not."""

    def __init__(self, home, stack):
        self.home, self.stack = home, stack
        card = home / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", card)
        until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def hire(self, count):
        from distributed import Client

        options = (self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.home)
        workers = [self.start("worker", *options) for _ in range(count)]
        with Client(self.address) as client:
            client.wait_for_workers(count, timeout=120)
        return workers

    def start(self, role, *options):
        command = [sys.executable, "-m", "dask", role, *LOOPBACK, *options]
        process = subprocess.Popen(command, cwd=self.home, stderr=subprocess.DEVNULL)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(require, rtsai, plan_file, folder, tmp_path):
    require(importlib.util.find_spec("distributed"), "the extra cluster")
    plan_file()
    rtsai("init", ".")
    rules = folder / "rules.yaml"
    rules.write_text(rules.read_text().replace("start: {worker: 4}", "start: {worker: 6}"))
    (tmp_path / "cluster").mkdir()
    with ExitStack() as stack:
        yield Cluster(tmp_path / "cluster", stack)


def ended_mid_run(cluster, victim, *options):
    """Play the tournament, and end a process when the first games are in."""
    command = [sys.executable, "-m", "rtsai", *TOURNAMENT, *GAME, "--scheduler", cluster.address]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *options], **pipes) as run:
        cluster.stack.callback(run.kill)
        assert run.stderr.readline() == "2/12 games\n"
        victim.kill()
        table, notes = run.communicate(timeout=240)
    assert "Traceback" not in notes
    return run.returncode, json.loads(table)


def test_the_table_is_the_same_on_one_job_two_jobs_and_a_cluster_that_loses_a_worker(cluster, ask):
    workers = cluster.hire(2)
    alone = ask(*TOURNAMENT, *GAME, "--jobs", 1)
    assert len({game["hash"] for game in alone["games"]}) == 12
    assert ask(*TOURNAMENT, *GAME, "--jobs", 2) == alone
    assert ask(*TOURNAMENT, *GAME, "--scheduler", cluster.address) == alone
    assert ended_mid_run(cluster, workers[0]) == (0, alone)


def test_a_cluster_without_workers_is_given_up(cluster, rtsai):
    words = (*TOURNAMENT, "--scheduler", cluster.address, "--patience", 1)
    assert "has had no worker for 1 s" in rtsai(*words, status=1).stderr


def test_a_scheduler_that_dies_is_named(cluster):
    cluster.hire(1)
    status, answer = ended_mid_run(cluster, cluster.scheduler)
    assert (status, answer["error"]) == (1, f"lost the Dask scheduler at {cluster.address}")


def test_an_address_with_no_scheduler_is_named(require, shell):
    require(importlib.util.find_spec("distributed"), "the extra cluster")

    def refusal(address):
        return shell("tournament", "hard", "easy", "--scheduler", address, status=1).stderr.decode()

    assert "must be like tcp://HOST:PORT" in refusal("nowhere://")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert refusal(address).startswith(f"cannot reach a Dask scheduler at {address}")


def test_a_worker_with_another_version_of_the_game_is_refused_and_nothing_is_stored(
    cluster, shell, folder
):
    for home, speed in ((folder, 1), (cluster.home, 2)):
        (home / "world").mkdir()
        (home / "world" / "rules.py").write_text(f"SPEED = {speed}\n")
        (home / "adapter.py").write_text("import world.rules\nfrom rtsai.hosts.sandbox import *")
    cluster.hire(1)
    words = "tournament easy hard --host adapter:Sandbox --minutes 0 --results r.jsonl --scheduler"
    message = shell(*words.split(), cluster.address, status=1).stderr.decode()
    assert "has other code than this machine: ./world/rules.py" in message
    assert len((folder / "r.jsonl").read_text().splitlines()) == 1
    (cluster.home / "world" / "rules.py").write_bytes(b"SPEED = 1\r\n")
    shell(*words.split(), cluster.address)


def test_the_manual_s_scheduler_and_worker_listen_on_loopback_alone(require, tmp_path):
    require(importlib.util.find_spec("distributed"), "the extra cluster")
    import psutil
    from distributed import Client

    manual = (Path(__file__).parents[2] / "docs" / "tournaments.md").read_text("utf-8")
    lines = re.findall(r"^\$ (dask .*) &$", manual, re.MULTILINE)
    assert all("--dashboard-address 127.0.0.1:" in line for line in lines)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        started = []
        for line in lines:
            words = line.replace("8786", str(port)).replace("8787", "0").split()
            process = psutil.Popen(
                [sys.executable, "-m", *words], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
            stack.callback(lambda process=process: [p.kill() for p in family(process)])
            started.append(process)
        with Client(f"tcp://127.0.0.1:{port}", timeout=120) as client:
            client.wait_for_workers(1, timeout=120)
        sockets = [s for each in started for p in family(each) for s in p.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def family(process):
    return [process, *process.children(recursive=True)]
