"""The page that lists what the site ships, with the licences that the wheels carry."""

import re
from collections.abc import Iterable
from email import message_from_bytes
from html import escape
from pathlib import Path
from zipfile import ZipFile

from website.downloads import PYODIDE

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICEN[CS]E[^/]*|COPYING[^/]*)$")
_WITHOUT_WHEELS = [
    (
        f"Pyodide {PYODIDE}",
        "MPL-2.0. Parts of its standard library are compiled to bytecode, and a few are left "
        "out. It holds CPython (PSF-2.0), Emscripten's runtime (MIT) and the libraries that "
        "they use.",
        "https://github.com/pyodide/pyodide",
    ),
    (
        "Vega, Vega-Lite, Vega-Embed and Vega Themes",
        "BSD-3-Clause, copyright University of Washington Interactive Data Lab. They use D3 "
        "(ISC), copyright Mike Bostock, and are bundled by vl-convert (BSD-3-Clause).",
        "https://github.com/vega",
    ),
]


def page(own_licence: str, wheels: Iterable[Path]) -> str:
    sections = [
        _section("boxcars", "MIT", None, {"LICENSE": own_licence}),
        *(_section(*each, {}) for each in _WITHOUT_WHEELS),
        *map(_about_wheel, wheels),
    ]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>boxcars: licences</title>
<link rel="icon" href="internal/logo.svg">
<link rel="stylesheet" href="internal/css/base.css">
<link rel="stylesheet" href="site.css">
<body class="licences">
<h1>What this site is made of</h1>
{"".join(sections)}"""


def _about_wheel(wheel: Path) -> str:
    with ZipFile(wheel) as files:
        names = files.namelist()
        [metadata] = [name for name in names if name.endswith(".dist-info/METADATA")]
        about = message_from_bytes(files.read(metadata))
        texts = {
            found[1].removeprefix("licenses/"): files.read(name).decode(errors="replace")
            for name in names
            if (found := _LICENCE_FILE.search(name))
        }
    addresses = [each.partition(", ")[2] for each in about.get_all("Project-URL", [])]
    terms = about["License-Expression"] or about["License"]
    source = about["Home-page"] or next(iter(addresses), None)
    return _section(f"{about['Name']} {about['Version']}", terms, source, texts)


def _section(title: str, terms: str, source: str | None, texts: dict[str, str]) -> str:
    link = f' <a href="{escape(source)}">Source</a>' if source else ""
    folded = "".join(
        f"<details><summary>{escape(name)}</summary><pre>{escape(text)}</pre></details>\n"
        for name, text in texts.items()
    )
    return f"<h2>{escape(title)}</h2>\n<p>{escape(terms)}{link}</p>\n{folded}"
