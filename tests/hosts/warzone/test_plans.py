"""The shipped plans and the manual's page, played by the opponent in the real game."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rtsai.hosts.warzone import ENGINE
from rtsai.skirmish.host.tags import ids_and_tags
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.library import shipped_plans

PAGE = (Path(__file__).parents[3] / "docs" / "warzone.md").read_text("utf-8")
SENDING = "connect,sendto,sendmsg,sendmmsg"


def test_the_four_plans_suit_the_game_without_a_warning(rules):
    plans = shipped_plans(ENGINE.plans)
    warnings = {plan.id: check_plan(plan, rules.catalogue)[1] for plan in plans}
    assert warnings == {"easy": [], "normal": [], "hard": [], "expert": [], "auto": []}


def test_the_manual_names_types_that_exist(rules):
    table = PAGE.partition("| Kind |")[2].partition("\n\n")[0]
    names = set(re.findall(r"`(\w+)`", table))
    assert "truck" in names
    assert names <= set(ids_and_tags(rules.catalogue))


@pytest.mark.slow
def test_the_manuals_first_match_builds_up_and_reaches_for_nothing_beyond_loopback(
    rules, require, tmp_path
):
    # Each attempt is recorded and made to fail, so that nothing gets out if this test does.
    watch = [require(shutil.which("strace"), "strace"), "-f", "--seccomp-bpf", "-o", "calls.txt"]
    watch += [f"--trace={SENDING},listen", f"--inject={SENDING}:error=ENETUNREACH"]
    words = shlex.split(re.search(r"^rtsai play .*", PAGE, re.MULTILINE)[0])
    command = [*watch, sys.executable, "-m", *words, "--json"]
    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    built = {event["type"] for event in result["events"] if event["event"] == "rts.ai.build"}
    assert built >= {"derrick", "generator", "factory", "lab"}
    assert (tmp_path / "match.html").exists()

    calls = (tmp_path / "calls.txt").read_text()
    addresses = re.findall(r'sa_family=AF_INET6?, sin6?_port=htons\((\d+)\).*?"(.*?)"', calls)
    assert {host for _, host in addresses} == {"127.0.0.1"}, "it does try, through its proxy"
    assert len({port for port, _ in addresses}) == 1
    assert "listen(" not in calls
