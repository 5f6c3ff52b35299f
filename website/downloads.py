"""What the site ships of other people's work: pinned, and fetched by npm and pip."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

PYODIDE = "314.0.8"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
AT_START = {"msgspec": "msgspec==0.23.0", "defusedxml": "defusedxml==0.7.1"}
ON_DEMAND = {"flint": "python-flint==0.9.0", "numpy": "numpy==2.6.0rc1"}
"""Requirements, by the name that Python imports."""

_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
_KEPT = Path(__file__).parent.parent / "build" / "downloads"


def copy_pyodide(folder: Path) -> None:
    """Put Pyodide into the folder, as its makers publish it."""
    package = f"pyodide@{PYODIDE}"
    archive = _download(package, [shutil.which("npm") or "npm", "pack", "--silent", package])
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive) as members:
        for name in PYODIDE_FILES:
            (folder / name).write_bytes(members.extractfile(f"package/{name}").read())


def wheel(requirement: str) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    return _download(requirement, [*pip, *_PLATFORM, requirement])


def _download(name: str, command: list[str]) -> Path:
    """The one file that the command writes, which is kept for the next build."""
    folder = _KEPT / name
    if not folder.exists():
        _KEPT.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=_KEPT) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            subprocess.run(command, cwd=draft, check=True, stdout=subprocess.DEVNULL)
            draft.rename(folder)
    [file] = folder.iterdir()
    return file
