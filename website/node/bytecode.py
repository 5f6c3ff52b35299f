"""Compiles ahead of time what a visitor's browser would compile at every start.

It runs inside Pyodide, with the site's `python` folder at /python and our packages at /packages.
"""

import marshal
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGES = Path("/packages")
STANDARD_LIBRARY = Path("/python/python_stdlib.zip")
NEVER_USED = ("_pyrepl/", "doctest", "imaplib", "mailbox", "pdb", "pydoc", "unittest/", "xmlrpc/")


def modules_in_use() -> set[str]:
    """The standard library's files that a first answer imports. All would be twice the size."""
    sys.path.append(str(PACKAGES))
    from boxcars.web.browser import Browser

    browser = Browser("", 60, ["flint", "numpy"])
    for question in ('{"program": "3d6"}', '{"game": "binomial"}'):
        browser.attempt("present", f'{{"question": {question}}}')
    paths = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return {path.partition(".zip/")[2] for path in paths}


def write(archive: Path, files: dict[str, bytes], to_compile: set[str]) -> None:
    with ZipFile(archive, "w") as output:
        for name, data in sorted(files.items()):
            if name in to_compile and name.endswith(".py"):
                code = compile(data, name, "exec", dont_inherit=True)
                name, data = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            output.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=9)


ours = {
    str(path.relative_to(PACKAGES)): path.read_bytes()
    for path in PACKAGES.rglob("*")
    if path.is_file()
}
write(Path("/python/packages.zip"), ours, set(ours))
with ZipFile(STANDARD_LIBRARY) as library:
    standard = {x: library.read(x) for x in library.namelist() if not x.startswith(NEVER_USED)}
write(STANDARD_LIBRARY, standard, modules_in_use())
