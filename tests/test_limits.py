"""Input past a stated limit is refused by a process that has little memory and time to spare."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="needs a POSIX cap on memory")
pytestmark = pytest.mark.slow

MEMORY_BYTES = 512 * 2**20
CPU_SECONDS = 10
BOMB = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(28))
MERGES = "a0: &a0 {k: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(28)
)
YAML = {
    "huge": (None, "limit"),
    "deep": ("[" * 100_000, "nesting limit"),
    "aliases": (BOMB, "limit of 100,000 values"),
    "merges": (MERGES, "limit"),
    "circular": ("&a [*a]", "nesting limit"),
}
READERS = [
    ["check", "{}"],
    ["play", "hard", "easy", "--mod", "{}"],
    ["play", "hard", "easy", "--rules", "{}"],
    ["demo", "hex", "--file", "{}"],
    ["demo", "grid", "--file", "{}"],
    ["demo", "roles", "--file", "{}"],
]


def capped(*words, **streams):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command = [sys.executable, "-m", "rtsai", *words]
    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, **streams)


def written(file, content, start=b"[null,"):
    """With no content, a file that is twice the memory, nearly all of it a hole."""
    with file.open("wb") as stream:
        stream.write(start if content is None else content.encode())
        stream.truncate(2 * MEMORY_BYTES if content is None else None)
    return file


def assert_refused(words, file, cause):
    done = capped(*(word.format(file) for word in words))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize("kind", YAML)
def test_a_plan_past_a_limit(tmp_path, kind):
    content, cause = YAML[kind]
    assert_refused(READERS[0], written(tmp_path / "input.yaml", content, b"id: x\n"), cause)


@pytest.mark.parametrize("words", READERS[1:], ids=" ".join)
def test_every_other_document_has_the_same_limits(tmp_path, words):
    assert_refused(words, written(tmp_path / "input.yaml", None, b"id: x\n"), "limit")


@pytest.mark.parametrize(
    "words", [["odds", "{}"], ["play", "--resume", "{}"]], ids=lambda words: words[0]
)
@pytest.mark.parametrize("content", [None, "[null," + "[" * 200_000], ids=["huge", "deep"])
def test_a_json_file_past_a_limit(tmp_path, words, content):
    assert_refused(words, written(tmp_path / "Enemies.json", content), "limit")


def test_a_bridge_line_past_the_limit_gets_one_error(tmp_path):
    with written(tmp_path / "line", None).open("rb") as line:
        done = capped("serve", stdin=line)
    assert (done.returncode, done.stdout.count("\n"), "limit" in done.stdout) == (0, 1, True)
