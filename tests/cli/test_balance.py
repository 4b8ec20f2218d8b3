import csv
import json
from pathlib import Path

import pytest

from rtsai.hosts.sandbox import DEFAULT_RULES

BRIEF = ["--games", 2, "--minutes", 0.3, "-j", 1]
ODD_NAME = "=<b>knight"


def patched(*swaps):
    text = DEFAULT_RULES.read_text()
    for old, new in swaps:
        text = text.replace(old, new)
    Path("patch.yaml").write_text(text)
    return "patch.yaml"


@pytest.mark.slow
def test_a_patch_that_breaks_a_unit_fails_a_build_and_its_name_stays_text(rtsai):
    rules = patched(("ore: 100, wood: 40", "ore: 500"), ("knight", json.dumps(ODD_NAME)))
    outputs = ["--report", "out.html", "--csv", "out.csv"]
    words = ["--rules", rules, "--compare", DEFAULT_RULES, "--fail-if-worse", *outputs, *BRIEF]
    found = json.loads(rtsai("balance", *words, "--json", status=1).stdout)
    [verdict] = found["verdicts"]
    assert (verdict["kind"], verdict["subject"], verdict["is"]) == ("unit", ODD_NAME, "weak")
    assert found["compare"]["worse"] == [verdict]
    assert found["units"][0] | {"id": "worker", "made": 4, "madeBy": 4} == found["units"][0]
    page = Path("out.html").read_text("utf-8")
    assert "Worse: =&lt;b&gt;knight is" in page
    assert ODD_NAME not in page
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["kind"], rows[0]["subject"]) == ("verdict", f"'{ODD_NAME}")
    assert {"seat", "unit", "duel", "game", "change", "worse"} < {row["kind"] for row in rows}


def test_bad_options_are_refused_before_any_match(rtsai):
    assert "--compare" in rtsai("balance", "--fail-if-worse", status=2).stderr
    assert "lost.yaml" in rtsai("balance", "--compare", "lost.yaml", status=1).stderr
    words = ["--compare", patched(), "--csv", "patch.yaml", "--force"]
    assert "would overwrite patch.yaml" in rtsai("balance", *words, status=1).stderr


@pytest.mark.slow
def test_it_replaces_its_own_page_and_sheet_and_no_other(rtsai):
    words = ["balance", *BRIEF, "--results", "games.jsonl"]
    for _ in range(2):
        text = rtsai(*words, "--report", "out.html", "--csv", "out.csv").stdout
    verdict, seats, *_ = text.splitlines()
    assert verdict.startswith("knight is probably too weak")
    assert seats.startswith("No seat is shown to be favoured")
    assert "or add --force" in rtsai(*words, "--report", "out.csv", status=1).stderr
    assert "or add --force" in rtsai(*words, "--csv", "out.html", status=1).stderr


@pytest.mark.slow
def test_a_ban_keeps_a_given_plan_from_a_type_on_a_users_own_host(ask, plan_file, own_host):
    host = own_host("def make(setup):\n    return Sandbox(setup)")
    plan = plan_file(waves=[{"at": 100, "size": 3}], build=["barracks"] * 2)
    found = ask("balance", plan, "--host", host, "--games", 10, "--minutes", 6, "-j", 1)
    soldier = next(row for row in found["units"] if row["id"] == "soldier")
    assert (soldier["share"], soldier["banned"]["losses"]) == (1, 2)
    assert soldier["lost"] > 0 < soldier["destroyed"]
    assert all(duel["predicted"] for duel in found["duels"])
