"""Puts the site together. Every file of a release but three lies in a folder named by their hash,
so that no cache can mix two releases."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import msgspec
import vl_convert

from boxcars import limits
from boxcars.web.assets import POLICY
from boxcars.web.documents import DOCUMENTS
from boxcars.web.jobs import Jobs
from boxcars.web.messages import Job
from boxcars.web.server_limits import ServerLimits
from website import downloads, licences

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parent / "src" / "boxcars"
_STATIC = _PACKAGE / "web" / "static"
_RELEASES = "releases"
_ICON_SIZES = (192, 512)


def build(site: Path) -> None:
    """Make the site in this folder, or replace the one that is there."""
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "release")
        _add_page(draft)
        _add_python(draft, Path(scratch, "packages"))
        release = f"{_RELEASES}/{_digest(draft)}"
        shutil.copytree(draft, site / release, dirs_exist_ok=True)
    _point_at(release, site)
    for older in set((site / _RELEASES).iterdir()) - {site / release}:
        shutil.rmtree(older)


def _add_page(release: Path) -> None:
    shutil.copytree(_STATIC, release / "internal")
    shutil.copytree(_HERE / "page", release, dirs_exist_ok=True)
    _write(release / "internal/js/backend.js", 'export { carry } from "../../backend.js";\n')
    _write(release / "internal/vega.js", vl_convert.javascript_bundle())
    documents = {path: make() for path, make in DOCUMENTS.items()}
    documents |= {"internal/host.json": {"site": None}, "first-replies.json": _first_replies()}
    for path, data in documents.items():
        _write(release / path, msgspec.json.encode(data).decode())
    for size in _ICON_SIZES:
        (release / f"icon-{size}.png").write_bytes(_icon(size))


def _first_replies() -> list[dict]:
    """What the page asks when it opens, answered now so that it need not wait for Python."""
    question = json.loads(_read(_STATIC / "examples.json"))[0]["examples"][0]["question"]
    requests = {"present": {"question": question}, "highlight": {"program": question["program"]}}
    jobs = Jobs(ServerLimits())
    return [
        {
            "job": job,
            "body": body,
            "reply": json.loads(jobs.do(Job[job.upper()], json.dumps(body).encode()).body),
        }
        for job, body in requests.items()
    ]


def _icon(size: int) -> bytes:
    """The logo on a square, inside the margin that a phone may crop."""
    placed = _read(_STATIC / "logo.svg").replace("<svg ", '<svg x="18%" width="64%" ', 1)
    square = f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}">'
    return vl_convert.svg_to_png(
        f'{square}<rect width="100%" height="100%" fill="#f5f3ee"/>{placed}</svg>'
    )


def _add_python(release: Path, packages: Path) -> None:
    python = release / "python"
    downloads.copy_pyodide(python)
    at_start = [downloads.wheel(each) for each in downloads.AT_START.values()]
    on_demand = {name: downloads.wheel(each) for name, each in downloads.ON_DEMAND.items()}
    for wheel in at_start:
        with ZipFile(wheel) as files:
            files.extractall(packages)
    for wheel in on_demand.values():
        shutil.copy(wheel, python)
    unused = shutil.ignore_patterns("__pycache__", "cli", "static")
    shutil.copytree(_PACKAGE, packages / "boxcars", ignore=unused)
    subprocess.run(["node", _HERE / "node/compile.mjs", python, packages], check=True)

    contents = {
        "seconds": limits.SERVER_SECONDS,
        "libraries": {name: wheel.name for name, wheel in on_demand.items()},
        "sizes": {file.name: file.stat().st_size for file in sorted(python.iterdir())},
    }
    _write(python / "contents.mjs", f"export default {json.dumps(contents)};\n")
    own_licence = _read(_HERE.parent / "LICENSE")
    _write(release / "licences.html", licences.page(own_licence, [*at_start, *on_demand.values()]))


def _digest(release: Path) -> str:
    """It covers this file too, which decides what the release's `index.html` will be."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for name in _files(release):
        digest.update(name.encode() + hashlib.sha256((release / name).read_bytes()).digest())
    return digest.hexdigest()[:12]


def _point_at(release: str, site: Path) -> None:
    """Write the three files whose addresses never change."""
    page = _index(release)
    _write(site / release / "offline.html", page)
    preamble = f"const RELEASE = {json.dumps(release)};\n"
    preamble += f"const FILES = {json.dumps(_files(site / release))};\n"
    _write(site / "manifest.webmanifest", json.dumps(_manifest(release), indent=2))
    _write(site / "service-worker.js", preamble + _read(_HERE / "service-worker.js"))
    _write(site / "index.html", page)


def _index(release: str) -> str:
    # The back end comes first, so that Python loads while the rest of the page does.
    first = f"""<meta http-equiv="Content-Security-Policy" content="{POLICY}">
  <script src="{release}/not-served.js" defer></script>
  <script type="module" src="{release}/backend.js"></script>
  <link rel="manifest" href="manifest.webmanifest">
  <link rel="apple-touch-icon" href="{release}/icon-{_ICON_SIZES[0]}.png">
  """
    footer = f"""  <footer id="colophon">Worked out in your browser: nothing is sent anywhere.
    <a href="{release}/licences.html">Licences</a></footer>
"""
    page = _read(_STATIC / "index.html").replace('="internal/', f'="{release}/internal/')
    style = f'  <link rel="stylesheet" href="{release}/site.css">\n'
    for before, addition in {"<title>": first, "</head>": style, "</body>": footer}.items():
        head, tail = page.split(before, 1)
        page = head + addition + before + tail
    return page


def _manifest(release: str) -> dict:
    return {
        "name": "boxcars: exact dice odds",
        "short_name": "boxcars",
        "start_url": ".",
        "display": "standalone",
        "background_color": "#f5f3ee",
        "icons": [
            {"src": f"{release}/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png"}
            for size in _ICON_SIZES
        ],
    }


def _files(folder: Path) -> list[str]:
    return sorted(
        each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file()
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def main(arguments: list[str]) -> str | None:
    """Build the site, or say what prevents it."""
    if len(arguments) != 1 or arguments[0].startswith("-"):
        return "usage: scripts/build-site DIR"
    site = Path(arguments[0])
    is_ours = (site / "service-worker.js").exists() and (site / _RELEASES).is_dir()
    if site.is_file() or (not is_ours and any(site.glob("[!.]*"))):
        return f"error: {site} holds something else; name a new folder, or an earlier build"
    if not (shutil.which("node") and shutil.which("npm")):
        return "error: building the site needs Node.js and npm"
    try:
        build(site)
    except subprocess.CalledProcessError as error:
        return f"error: this failed: {' '.join(map(str, error.cmd))}"
    print(f'Built. To open it: python3 -m http.server --bind 127.0.0.1 --directory "{site}"')
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
