"""The C# package and its example on Mono and on .NET, with the bridge frozen and not.

They share one file, so that a parallel run compiles and freezes only once.
"""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import pytest

from rtsai.lab.outputs import FROZEN_BRIDGE
from tools.csharp_build import Builder

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs" / "examples" / "csharp_game"
RTSAI = str(Path(sysconfig.get_path("scripts"), "rtsai"))
SOURCES = sorted(Path(__file__).parent.glob("Stories*.cs"))
CODE = "".join(source.read_text("utf-8") for source in SOURCES)
STORIES = re.findall(r"public static void (\w+)\(\)", CODE)
IN_PROCESS = [
    *re.findall(r"internal static void (\w+)\(\)", CODE),
    *(story for story in STORIES if not re.search("Killed|Stopped|CannotStart", story)),
]
STORY_SOURCES = [EXAMPLE / "World.cs", EXAMPLE / "Adapter.cs", *SOURCES]
on_each_runtime = pytest.mark.parametrize("runtime", ["mono", "dotnet"])


def run(*command, cwd=EXAMPLE, **options):
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, timeout=300, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def builder(tmp_path_factory, require):
    require(shutil.which("dotnet"), "the .NET SDK")
    require(shutil.which("mono"), "Mono")
    return Builder(tmp_path_factory.mktemp("csharp"))


@pytest.fixture(scope="module")
def game(builder):
    return builder.program("Game", EXAMPLE.glob("*.cs"))


@pytest.fixture(scope="module")
def stories(builder):
    return builder.program("Stories", STORY_SOURCES)


@pytest.fixture(scope="module")
def frozen(tmp_path_factory, require):
    """The program, in a folder that has been moved since it was built, as a shipped one has."""
    require(importlib.util.find_spec("PyInstaller"), "PyInstaller")
    folder = tmp_path_factory.mktemp("frozen")
    program = json.loads(run(RTSAI, "freeze", "-o", "built", "--json", cwd=folder))["program"]
    assert (folder / program).is_file()
    assert all(map(FROZEN_BRIDGE.describes, (folder / "built").iterdir()))  # So it can be rebuilt.
    return (folder / "built").rename(folder / "Spel för två") / Path(program).name


@pytest.fixture(scope="module")
def account(game):
    """What the example prints on .NET, with a bridge that is not frozen."""
    return run(*game["dotnet"], "--bridge", RTSAI)


def test_the_example_is_played_to_a_win_alike_on_both_runtimes(game, account):
    assert "west: Is that all?" in account
    assert "west sends 6 to 50, 30" in account
    assert account.splitlines()[-1].startswith("west wins")
    assert run(*game["mono"], "--bridge", RTSAI) == account


@on_each_runtime
def test_the_frozen_bridge_plays_the_same_match_with_an_empty_environment(
    game, account, frozen, runtime, tmp_path
):
    report, described = tmp_path / "match.html", tmp_path / "game.json"
    flags = ["--bridge", frozen, "--report", report, "--catalogue", described]
    assert run(*game[runtime], *flags, env={}) == account
    assert "west wins at" in report.read_text("utf-8")
    assert "plan legion is valid" in run(RTSAI, "check", "plans", "--host", described)


@on_each_runtime
def test_the_example_keeps_the_promises(game, frozen, runtime):
    verdicts = run(*game[runtime], "--bridge", frozen, "--conformance", env={})
    kept = set(re.findall(r"^kept: (\w+)", verdicts, re.MULTILINE))
    assert kept >= {"train", "place", "assist", "gather", "move", "attack"}


def test_the_frozen_folder_has_its_licences_and_no_path_of_the_builder(frozen):
    [licences] = frozen.parent.rglob("rtsai-licences.txt")
    titles = re.findall(r"^=== (\S+)", licences.read_text("utf-8"), re.MULTILINE)
    assert {"Python", "rtsai", "py_trees", "ruamel.yaml", "Jinja2", "pyinstaller"} <= set(titles)
    files = [file for file in frozen.parent.rglob("*") if file.is_file()]
    assert [file for file in files if str(ROOT).encode() in file.read_bytes()] == []


def test_the_frozen_folder_is_small_and_answers_within_a_second(frozen):
    """The time is CPU time, since other tests share the machine."""
    assert sum(file.lstat().st_size for file in frozen.parent.rglob("*")) <= 30_000_000
    hello = (ROOT / "tests/samples/bridge-1.jsonl").read_bytes().splitlines()[0]
    seconds = []
    for _ in range(3):
        before = sum(os.times()[2:4])
        reply = subprocess.run([frozen], input=hello, env={}, capture_output=True).stdout
        assert json.loads(reply)["kind"] == "done"
        seconds.append(sum(os.times()[2:4]) - before)
    assert min(seconds) < 1


def test_the_manual_leads_from_an_empty_folder_to_a_first_wave(tmp_path, require):
    require(shutil.which("dotnet"), "the .NET SDK")
    page = (ROOT / "docs" / "csharp.md").read_text("utf-8")
    clone, mine = tmp_path / "clone", tmp_path / "mine"
    built = shutil.ignore_patterns("bin", "obj")
    shutil.copytree(ROOT / "tools/csharp", clone / "tools/csharp", ignore=built)
    (mine / "plans").mkdir(parents=True)
    path = os.pathsep.join([str(Path(RTSAI).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "DOTNET_NOLOGO": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    for line in re.findall(r"```sh\n(.*?)```", page, re.DOTALL)[0].splitlines():
        run(*(word.replace("CLONE", str(clone)) for word in line.split()), cwd=mine, env=env)
    for name, text in re.findall(r"Save this as `(\S+)`.*?```\w+\n(.*?)```", page, re.DOTALL):
        (mine / name).write_text(text, "utf-8")
    flags = ["-p:RtsaiOffline=true", "-p:ImplicitUsings=disable", "--disable-build-servers"]
    assert re.fullmatch(r"red sends \d+\n", run("dotnet", "run", *flags, cwd=mine, env=env))


UNITY = """
namespace UnityEngine
{
    class MonoBehaviour { }
    class TextAsset { public string name = "", text = ""; }
    static class Resources
    {
        public static T[] LoadAll<T>(string folder) => null;
        static void Main() { }
    }
}
"""


def test_the_manuals_code_for_unity_compiles_beside_these_few_names_of_the_engine(
    builder, tmp_path
):
    page = (ROOT / "docs" / "csharp.md").read_text("utf-8")
    game, _, behaviour = re.findall(r"```csharp\n(.*?)```", page, re.DOTALL)
    for number, code in enumerate([game, behaviour, UNITY]):
        (tmp_path / f"{number}.cs").write_text(code, "utf-8")
    assert run(*builder.program("Unity", tmp_path.iterdir())["mono"]) == ""


def test_the_examples_adapter_is_short():
    assert len((EXAMPLE / "Adapter.cs").read_text("utf-8").splitlines()) < 150


@on_each_runtime
@pytest.mark.parametrize("story", STORIES)
def test_story(stories, frozen, runtime, story):
    run(*stories[runtime], frozen, story)


@on_each_runtime
def test_the_bridge_ends_with_a_game_that_is_killed(stories, frozen, runtime):
    command = [*stories[runtime], frozen, "WaitToBeKilled"]
    with subprocess.Popen(command, cwd=EXAMPLE, stdout=subprocess.PIPE) as game:
        bridge = Path("/proc", str(int(game.stdout.readline())), "cmdline")
        assert b"rtsai-bridge" in bridge.read_bytes()
        game.kill()
    deadline = time.monotonic() + 5
    with suppress(FileNotFoundError, ProcessLookupError):
        while bridge.read_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.05)


def beside(library):
    """An environment in which the library is found, and no program is."""
    return {"LD_LIBRARY_PATH": str(library), "PATH": os.defpath}


@pytest.fixture(scope="module")
def without_a_jit(builder):
    def built(name, sources):
        builder.program(name, [*sources, Path(__file__).with_name("WithoutCodeGeneration.cs")])
        return builder.ahead_of_time(name)

    return built("AotGame", EXAMPLE.glob("*.cs")), built("AotStories", STORY_SOURCES)


def test_the_example_is_won_in_process_on_dotnet_and_on_mono_without_a_jit(
    game, without_a_jit, native_library
):
    account = run(*game["dotnet"], "--in-process", env=beside(native_library))
    assert "west: Is that all?" in account
    assert account.splitlines()[-1].startswith("west wins")
    assert run(*without_a_jit[0], "--in-process", env=beside(native_library)) == account


@pytest.mark.parametrize("story", IN_PROCESS)
def test_story_in_process_without_a_jit(without_a_jit, native_library, story):
    run(*without_a_jit[1], "in-process", story, env=beside(native_library))


def test_a_library_that_is_missing_or_fails_is_a_lost_bridge(stories, tmp_path, require):
    run(*stories["dotnet"], "in-process", "AMissingLibraryIsNamed")
    (tmp_path / "failing.c").write_text(
        "void *rtsai_open(void *ask, void *game) { return ask; }"
        "char *rtsai_tell(void *bridge, char *line) { return 0; }"
        'char *rtsai_fault(void *bridge) { return "the module has aborted"; }'
        "void rtsai_close(void *bridge) { }"
    )
    compiler = require(shutil.which("cc"), "a C compiler")
    run(compiler, "-shared", "failing.c", "-o", "librtsai_native.so", cwd=tmp_path)
    run(*stories["dotnet"], "in-process", "AFaultInTheLibraryLosesTheBridge", env=beside(tmp_path))


@pytest.mark.usefixtures("builder")
def test_a_build_for_il2cpp_keeps_its_records_and_says_that_it_can_start_no_process(tmp_path):
    stories = Builder(tmp_path, "ENABLE_IL2CPP").program("Stories", STORY_SOURCES)["mono"]
    run(*stories, "", "UnderIl2CppOnlyTheLibraryIsOffered")
    run(*stories, "", "AllThatOnlyReflectionReachesIsKeptFromStripping")
