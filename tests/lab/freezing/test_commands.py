"""What `rtsai freeze` and `rtsai serve --wasm` say when they cannot work."""

import importlib.util
import sys

import pytest
from typer.testing import CliRunner

from rtsai.cli import app
from rtsai.core.errors import RtsaiError
from rtsai.lab.freezing import build_into, program
from rtsai.lab.freezing.tools import require_tools


def refusal(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 1
    return result.stderr


def script(path, code):
    path.write_text(f"#!{sys.executable}\n{code}")
    path.chmod(0o755)
    return path


def test_each_tool_that_is_missing_or_of_another_version_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    script(tmp_path / "wasm2c", "print('1.0.4')")
    with pytest.raises(RtsaiError) as error:
        require_tools("binaryen", "wabt")
    missing, other, advice = str(error.value).splitlines()
    assert missing == "this build needs binaryen 121, and its program wasm-as is not on the PATH"
    assert other.endswith("the wasm2c on the PATH says: 1.0.4")
    assert advice.endswith("binaryen=121 wabt=1.0.39")


def test_flags_that_a_module_cannot_honour_are_refused(tmp_path):
    assert "--target-arch is" in refusal("freeze", "--wasm", "--target-arch=arm64", "-o", tmp_path)
    assert "only plays" in refusal("serve", "--wasm", "rtsai.wasm", "--conformance")


@pytest.mark.parametrize("content", [None, b"", b"(module)", b"\0asm\1\0\0\0", b"\0asm\1\0\0\0\1"])
def test_a_file_that_is_not_our_module_is_refused(tmp_path, content):
    pytest.importorskip("wasmtime")
    if content is not None:
        (tmp_path / "a.wasm").write_bytes(content)
    cause = "cannot read it" if content is None else "it is not a module that rtsai"
    assert f"a.wasm: {cause}" in refusal("serve", "--wasm", tmp_path / "a.wasm")


def test_the_flags_for_macos_reach_pyinstaller(tmp_path, monkeypatch):
    def run(*command, **options):
        raise RtsaiError(" ".join(command))

    if not importlib.util.find_spec("PyInstaller"):
        pytest.skip("needs PyInstaller")
    monkeypatch.setattr(program, "run", run)
    monkeypatch.chdir(tmp_path)
    flags = ["--target-arch=universal2", "--codesign-identity=Developer ID: A (B)"]
    said = refusal("freeze", "-o", "out", *flags, "--osx-entitlements-file", "rights.plist")
    assert f"{' '.join(flags)} --osx-entitlements-file={tmp_path / 'rights.plist'}" in said


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import rtsai.plans.lost", r"(?s)fails at 'hello'.*No module named 'rtsai.plans.lost'"),
        ("import rtsai.lab.serving as s; del s.BridgedMatch.handle; s.main()", "fails at 'update'"),
        ("import rtsai.lab.serving as s, rtsai; del rtsai.RtsAi.save; s.main()", "fails at 'save'"),
    ],
)
def test_a_program_that_fails_its_trial_replaces_nothing(tmp_path, code, cause):
    def step(scratch, built):
        program.try_program(script(built / "bridge", code))

    (tmp_path / "bridge").write_text("the earlier one")
    with pytest.raises(RtsaiError, match=cause):
        build_into(tmp_path, step)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the earlier one"]
