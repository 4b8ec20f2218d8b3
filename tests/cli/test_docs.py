import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
# The manual's tournaments are as long as real ones. Here only their games are cut short.
BRIEF = {
    "balance": ["--minutes", "0", "--games", "4"],
    "tournament": ["--minutes", "0"],
    "tune": ["--minutes", "0", "--trials", "2"],
}


@pytest.mark.slow
@pytest.mark.parametrize("page", ["commands.md", "tournaments.md", "balance.md"])
def test_the_commands_in_the_manual_run(rtsai, page):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    commands = [shlex.split(line) for line in "".join(blocks).splitlines()]
    assert len(commands) >= (1 if page == "balance.md" else 2)
    for program, command, *words in commands:
        assert program == "rtsai"
        assert rtsai(command, *words, *BRIEF.get(command, ())).stdout
