"""The bridge as one WebAssembly module, with Python inside it."""

import os
import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

import rtsai
from rtsai.core.files import shipped, stock_trees
from rtsai.lab.extras import require_extra
from rtsai.lab.freezing import LICENCES, LOADER, MODULE, trial
from rtsai.lab.freezing.licences import licences
from rtsai.lab.freezing.linking import link
from rtsai.lab.freezing.tools import require_tools, run

PACKAGES = ("attrs", "cattrs", "py_trees", "pydot", "ruamel.yaml", "typing_extensions")
"""What the bridge imports. They are pure Python."""
WORLD = """
package rtsai:bridge;

world bridge {
    import ask: func(question: list<u8>) -> list<u8>;
    export tell: func(line: list<u8>) -> list<u8>;
}
"""
RUNTIME = """\
componentize-py supplies Python 3.14 for WebAssembly, and links these into it:

- PyO3, and Rust's standard library, under the Apache License 2.0 above.
- wasi-libc, under the same licence with the LLVM exception. It has parts of musl (MIT, copyright
  Rich Felker and others) and of cloudlibc (BSD-2-Clause, copyright Nuxi), whose notices are at
  https://github.com/WebAssembly/wasi-libc.
- What Python itself includes: https://docs.python.org/3.14/license.html.
"""


def require_all(with_c: bool) -> None:
    """Name what is missing before the work begins."""
    for module in ("componentize_py", "wasmtime"):
        require_extra("wasm", module, "rtsai freeze --wasm")
    require_tools("binaryen", *["wabt"] * with_c)


def build_module(scratch: Path, built: Path) -> None:
    """Put the module in `built`, with its loader for JavaScript and its licences."""
    from rtsai.lab.freezing.running import Module

    (built / MODULE).write_bytes(link(_component(scratch), scratch))
    trial.try_out(Module(built / MODULE).bridge(trial.answer))
    shutil.copyfile(Path(__file__).with_name(LOADER), built / LOADER)
    notices = licences(["rtsai", *PACKAGES, "componentize-py"], [("The runtime", RUNTIME)])
    (built / LICENCES).write_text(notices, "utf-8")


def _component(scratch: Path) -> bytes:
    """It is built from copies, so that it holds no path of this machine and no other package."""
    code = scratch / "code"
    for folder, place in (
        (Path(rtsai.__file__).parent, "rtsai"),
        (shipped(), "rtsai/plans"),
        (stock_trees(), "rtsai/trees"),
    ):
        unwanted = shutil.ignore_patterns("__pycache__")
        shutil.copytree(folder, code / place, ignore=unwanted, dirs_exist_ok=True)
    for file in (file for name in PACKAGES for file in distribution(name).files or ()):
        if file.suffix == ".py" and ".." not in file.parts:
            (code / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.locate(), code / file)
    shutil.copyfile(Path(__file__).with_name("guest.py"), code / "guest.py")
    (scratch / "bridge.wit").write_text(WORLD, "utf-8")
    (scratch / "empty" / "lib" / "site-packages").mkdir(parents=True)
    run(
        *(sys.executable, "-c", "import componentize_py; componentize_py.script()"),
        *("--wit-path", "bridge.wit", "--world", "bridge", "componentize", "guest"),
        *("--python-path", code.name, "--stub-wasi", "--output", "component.wasm"),
        name="componentize-py",
        cwd=scratch,
        env=os.environ | {"VIRTUAL_ENV": "empty"},
    )
    return (scratch / "component.wasm").read_bytes()
