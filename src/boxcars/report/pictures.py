"""A chart as a file, or in a notebook. vl-convert draws it, with no browser and no network."""

from __future__ import annotations

import json
from os import PathLike
from pathlib import Path
from typing import Any

from boxcars import host
from boxcars.core import words
from boxcars.errors import DiceError

SUFFIXES = (".png", ".svg", ".pdf", ".html")

_ADDRESS_SPACE = 128 << 30
"""The JavaScript engine inside vl-convert aborts the process if it cannot reserve about this."""

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>boxcars</title>
<link rel="icon" href="data:,">
<div id="chart"></div>
<script>{bundle}</script>
<script>vegaEmbed("#chart", {spec}, {{renderer: "svg", actions: false}});</script>
</html>
"""


class Chart:
    """A chart that draws itself in a notebook. `spec` is its Vega-Lite specification."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = spec

    def save(self, path: str | PathLike[str]) -> None:
        """Write PNG, SVG, PDF or HTML, as the file's name says."""
        check_path(path)
        picture = self._picture(Path(path).suffix.lower())
        try:
            Path(path).write_bytes(picture.encode() if isinstance(picture, str) else picture)
        except OSError as error:
            raise DiceError("value", f"cannot write {path}: {error.strerror}") from None

    def __repr__(self) -> str:
        return "<Chart: a notebook draws it, and .save('chart.png') writes it>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        try:
            return {"image/svg+xml": self._picture(".svg")}
        except DiceError as error:
            # Most notebooks can draw the specification for themselves.
            return {"application/vnd.vegalite.v5+json": self.spec, "text/plain": str(error)}

    def _picture(self, suffix: str) -> Any:
        converter = _converter()
        if suffix == ".html":
            # Inside a script, only "<" could end it or open a comment.
            spec = json.dumps(self.spec).replace("<", "\\u003c")
            return _PAGE.format(bundle=converter.javascript_bundle(), spec=spec)
        if suffix == ".png":
            return converter.vegalite_to_png(self.spec, scale=2, allowed_base_urls=[])
        draw = converter.vegalite_to_svg if suffix == ".svg" else converter.vegalite_to_pdf
        return draw(self.spec, allowed_base_urls=[])


def check_path(path: str | PathLike[str]) -> None:
    """Refuse a chart that could not be saved, before any work is done for it."""
    if Path(path).suffix.lower() not in SUFFIXES:
        message = f"cannot tell what kind of picture {path} should be"
        raise DiceError("usage", message, f"end its name in {words.listed(SUFFIXES, 'or')}")
    if not Path(path).parent.is_dir():
        raise DiceError("value", f"cannot write {path}: there is no such folder")
    _converter()


def check_address_space() -> None:
    """Refuse to start vl-convert where it would abort."""
    if host.address_space() < _ADDRESS_SPACE:
        message = f"charts need {_ADDRESS_SPACE >> 30} GB of address space, though they use little"
        raise DiceError("limit", message, "run boxcars in a shell with no ulimit -v")


def _converter() -> Any:
    try:
        import vl_convert
    except ImportError:
        hint = 'install it with: pip install "boxcars[plot]"'
        raise DiceError("usage", "charts need the extra 'plot'", hint) from None
    check_address_space()
    return vl_convert
