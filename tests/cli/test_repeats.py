"""No option replaces an earlier one in silence."""

import pytest
from typer.main import get_command

from rtsai.cli import app
from rtsai.lab import serving


def test_every_option_that_takes_one_value_is_refused_the_second_time(rtsai):
    tried = set()
    for name, command in get_command(app).commands.items():
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                first, last = option.opts[0], option.opts[-1]
                assert "only once" in rtsai(name, f"{first}=1", last, "2", status=2).stderr
                tried.add((name, first))
    assert {("play", "--rules"), ("tune", "--output"), ("serve", "--report")} < tried


def test_a_switch_and_its_opposite_are_refused_but_a_plain_flag_may_come_twice(rtsai):
    words = ("play", "easy", "easy", "--minutes", 0)
    assert "only once" in rtsai(*words, "--fog", "--no-fog", status=2).stderr
    assert rtsai(*words, "--json", "--json").stdout.startswith("{")


def test_the_bridge_s_own_program_refuses_a_repeat_too(capsys):
    with pytest.raises(SystemExit):
        serving.main(["--report", "one.html", "--report", "other.html"])
    assert "--report may be given only once" in capsys.readouterr().err
