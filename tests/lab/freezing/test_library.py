"""The C library's runtime, round a small module that fails as it is told to."""

import ctypes
import shutil
import subprocess

import pytest

from rtsai.lab.freezing import MODULE
from rtsai.lab.freezing.library import write_sources
from rtsai.lab.freezing.linking import MEMORY_BYTES
from tools.native_build import Library, compile_library

pytestmark = pytest.mark.slow

FAULTS = {
    "a": (f"(drop (i32.load (i32.const {MEMORY_BYTES})))", "out of bounds"),
    "k": (f"(drop (i32.load offset=4096 (i32.const {MEMORY_BYTES - 1})))", "out of bounds"),
    "b": ("(i64.store offset=4294967295 (i32.const -1) (i64.const 0))", "out of bounds"),
    "c": ("(memory.fill (i32.const 8) (i32.const 0) (i32.const -1))", "out of bounds"),
    "d": ("(call $for_ever)", "nested too deeply"),
    "e": ("(drop (i32.div_u (i32.const 1) (i32.const 0)))", "divided by zero"),
    "f": ("(call_indirect (i32.const 0))", "no function"),
    "g": ("(call_indirect (i32.const 99))", "no function"),
    "h": ("(call_indirect (param i32) (i32.const 1) (i32.const 1))", "no function"),
    "i": ("(unreachable)", "aborted"),
    "j": ("(i32.store (i32.const 4) (i32.const -1))", "out of bounds"),  # The reply's length.
}
DEEDS = {letter: code for letter, (code, _) in FAULTS.items()} | {
    "?": "(call $ask (local.get $line) (local.get $length) (i32.const 0))",
    # The last bit of the result shows how it was rounded.
    "/": """(i32.store8 (local.get $line) (i32.add (i32.const 48) (i32.and (i32.const 1)
        (i32.reinterpret_f32 (f32.div (f32.convert_i32_u (local.get $length)) (f32.const 3))))))""",
}
WHEN = "(if (i32.eq (i32.load8_u (local.get $line)) (i32.const {})) (then {}))"
TEXT = f"""(module
  (import "host" "ask" (func $ask (param i32 i32 i32)))
  (memory (export "memory") 1)
  (table 2 funcref)
  (elem (i32.const 1) $for_ever)
  (func $for_ever (call $for_ever))
  (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 16))
  (func (export "release") (param i32))
  (func (export "tell") (param $line i32) (param $length i32) (result i32)
    (i32.store (i32.const 0) (local.get $line))
    (i32.store (i32.const 4) (local.get $length))
    {" ".join(WHEN.format(ord(letter), code) for letter, code in DEEDS.items())}
    (i32.const 0)))"""


@pytest.fixture(scope="module")
def library(tmp_path_factory, require):
    require(shutil.which("wasm2c") and shutil.which("cmake"), "wabt and CMake")
    (built := tmp_path_factory.mktemp("library") / "built").mkdir()
    subprocess.run(["wat2wasm", "-", "-o", built / MODULE], input=TEXT.encode(), check=True)
    write_sources(built.parent, built)
    return Library(compile_library(built, "compiled"))


@pytest.mark.parametrize("letter", FAULTS)
def test_a_fault_ends_that_bridge_alone(library, letter):
    tell, other = library.bridge(str), library.bridge(str)
    assert tell("ok") == "ok"
    for line in (letter, "ok"):
        with pytest.raises(RuntimeError, match=FAULTS[letter][1]):
            tell(line)
    assert other("ok") == "ok"


def test_a_fault_of_another_bridge_within_a_question_does_not_reach_this_one(library):
    def ask(question):
        with pytest.raises(RuntimeError, match="nested too deeply"):
            library.bridge(str)("d")
        return f"{question} {tell('ok')}"

    tell = library.bridge(ask)
    assert tell("?").startswith('? {"kind":"error","error":"out of order')


def test_no_answer_stands_for_abort(library):
    assert library.bridge(lambda question: None)("?") == '{"kind":"abort"}'


def test_the_games_way_of_rounding_is_kept_out_and_put_back(library):
    maths, tell = ctypes.CDLL("libm.so.6"), library.bridge(str)
    towards_zero = 0xC00 if maths.fesetround(0xC00) == 0 else 0xC00000  # x86-64, or ARM.
    maths.fesetround(towards_zero)
    try:
        assert (tell("/"), maths.fegetround()) == ("1", towards_zero)
    finally:
        maths.fesetround(0)
