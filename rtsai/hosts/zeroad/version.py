"""Refusing a version of the game that our scripts were not written for."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from rtsai.core.errors import HostError
from rtsai.hosts.zeroad.process import (
    ANSWER_SECONDS,
    PROGRAM_SETTING,
    VERSION,
    furnish,
    installed_program,
)


def check_version() -> None:
    program = installed_program()
    answer = _ask_version(program)
    found = re.search(r"Pyrogenesis (\S+)", answer)
    if not found:
        last_words = answer.strip().rpartition("\n")[2] or "no output"
        raise HostError(f"{program} does not tell a version of 0 A.D.: {last_words}")
    if found[1] != VERSION:
        raise HostError(
            f"{program} is 0 A.D. {found[1]}, and this host plays version {VERSION} only;"
            f" set {PROGRAM_SETTING} to the pyrogenesis of that version"
        )


def _ask_version(program: str) -> str:
    with TemporaryDirectory(prefix="rtsai-0ad-") as home:
        try:
            run = subprocess.run(
                [program, "-version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=ANSWER_SECONDS,
                env={"HOME": home, "PATH": os.defpath},
                **furnish(Path(home)),
            )
        except subprocess.TimeoutExpired:
            return f"nothing in {ANSWER_SECONDS:g} s"
        except OSError as error:
            raise HostError(f"cannot start 0 A.D. ({program}): {error.strerror}") from error
    return bytes(run.stdout + run.stderr).decode(errors="replace")
