"""What holds for every command: exit statuses, JSON, the console and missing programs."""

import json
import sys

import pytest


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play hrad easy", "unknown plan 'hrad'; did you mean 'hard'?"),
        ("play lost.yaml easy", "lost.yaml: cannot read it"),
        ("play hard bot:clever", "unknown bot 'clever'; sandbox has idle"),
        ("play hard easy --map moon", "moon"),
        ("play hard easy --host sandbx", "did you mean 'sandbox'?"),
        ("play hard easy --host 0ad --rules r.yaml", "0ad has its own rules"),
        ("play hard easy --rules lost.yaml", "lost.yaml: cannot read it"),
        ("play hard easy --mod lost.yaml", "lost.yaml: cannot read it"),
        ("play hard easy --plans lost", "lost: cannot read it"),
        ("play hard easy --save lost/match.json", "there is no folder lost"),
        ("play hard easy --report .", "it is a folder"),
        ("play " + "easy " * 9, "2 to 8"),
        ("play --resume lost.json", "lost.json: cannot read it"),
        ("check lost.yaml", "lost.yaml: cannot read it"),
        ("check .", "holds no .yaml"),
        ("render bot:idle", "has no tree"),
        ("render hard -o tree.gif", ".svg, .png or .dot"),
        ("tournament hard easy --games 100001", "limit of 100,000 games"),
        ("tournament hard easy --csv lost/table.csv", "there is no folder lost"),
        ("demo hex --file lost.yaml", "lost.yaml: cannot read it"),
    ],
)
def test_bad_input_gives_its_cause_and_status_1(rtsai, words, cause):
    result = rtsai(*words.split(), "--json", status=1)
    assert cause in result.stderr
    assert cause in json.loads(result.stdout)["error"]


@pytest.mark.parametrize(
    "words",
    [
        "play hard",
        "play hard easy --minutes nan",
        "play hard easy --minutes -1",
        "play hard easy --seed -1",
        "play hard easy --teams 1,1",
        "play hard easy --resume match.json",
        "play --resume match.json --seed 0",
        "tournament hard",
        "tournament hard easy --games 0",
        "tune hard -o out.yaml",
        "tune hard --against easy -o out.yaml --target 50",
        "tune hard --against easy -o out.yaml --proof 99",
        "demo chess",
    ],
)
def test_bad_usage_gives_status_2(rtsai, words):
    assert rtsai(*words.split(), status=2).stdout == ""


@pytest.mark.parametrize(
    ("module", "words", "extra"),
    [
        ("optuna", "tune hard --against easy -o out.yaml", "tune"),
        ("distributed", "tournament hard easy --scheduler nowhere://", "cluster"),
    ],
)
def test_a_missing_extra_is_answered_with_its_command(rtsai, monkeypatch, module, words, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install "rtsai[{extra}]"' in rtsai(*words.split(), status=1).stderr


def test_a_designer_s_text_cannot_steer_the_terminal(rtsai, plan_file):
    account = rtsai("play", plan_file(id="[bold]\x1b[2Jx"), "easy", "--minutes", 0).stdout
    assert account.startswith(r"[bold]\x1b[2Jx (p1)")


@pytest.mark.parametrize("brain", ["grid", "roles", "hex"])
def test_each_demo_gives_a_hash_and_its_events(ask, brain):
    result = ask("demo", brain, "--seed", 1)
    assert result["hash"]
    assert result["events"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "--help",
        "tournament --help",
        "check mine.yaml",
        "render mine.yaml",
        "play mine.yaml easy --minutes 1",
        "tournament mine.yaml easy hard --games 1 --minutes 0.1 --list",
        "demo grid",
    ],
)
def test_the_commands_work_on_a_windows_1252_console(shell, plan_file, words):
    plan_file(id="Café 将軍")
    text = shell(*words.split(), PYTHONIOENCODING="cp1252:strict").stdout.decode("cp1252")
    assert ("Café \\u5c06\\u8ecd" if "mine" in words else " ") in text


@pytest.mark.parametrize("words", ["easy easy --plans .", "easy rules.yaml"])
def test_another_kind_of_document_given_as_a_plan_gets_one_line(rtsai, words):
    rtsai("init", ".")
    refusal = rtsai("play", *words.split(), status=1).stderr
    assert refusal.splitlines() == ["rules.yaml: this is a rules file, not a plan"]
