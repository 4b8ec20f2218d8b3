"""Build the game into a static folder that needs no network: python build.py FOLDER"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
IMPORTED = ["attrs", "cattrs", "py_trees>=2.6,<3", "ruamel.yaml>=0.19.1"]
RUNTIME = ["pyodide*.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip"]


def build(folder: Path, rtsai: str, scratch: Path) -> None:
    shutil.copy(HERE / "package.json", scratch)
    subprocess.run([shutil.which("npm") or "npm", "install", "--silent"], cwd=scratch, check=True)
    pip_wheel = [sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", scratch / "wheels"]
    subprocess.run([*pip_wheel, *IMPORTED], check=True)
    subprocess.run([*pip_wheel, "--no-deps", rtsai], check=True)

    for source, name in ((HERE / "page", "."), (scratch / "wheels", "wheels")):
        shutil.copytree(source, folder / name, dirs_exist_ok=True)
    wheels = sorted(wheel.name for wheel in (scratch / "wheels").iterdir())
    (folder / "wheels.json").write_text(json.dumps(wheels))
    (folder / "pyodide").mkdir(exist_ok=True)
    for pattern in RUNTIME:
        for file in (scratch / "node_modules" / "pyodide").glob(pattern):
            shutil.copy(file, folder / "pyodide")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rtsai", default=str(HERE / "../../.."), help="its wheel or its source")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        build(arguments.folder, arguments.rtsai, Path(scratch))
    print(f"Serve it with: python -m http.server --bind 127.0.0.1 -d {arguments.folder}")
