"""A plain file server, with the site under a sub-path as on GitHub Pages."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "/some/folder"


class Host(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Files, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.sent = []
        """The path of each file that was asked for."""
        self.withheld = None
        """Files whose names end with this wait until `release` is set."""
        self.release = threading.Event()

    def stop(self):
        self.release.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A browser hangs up whenever it leaves a page."""


class _Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(SUB_PATH + "/"):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH)
        if self.server.withheld and self.path.endswith(self.server.withheld):
            self.server.release.wait()
        self.server.sent.append(self.translate_path(self.path))
        return super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    host = Host(folder)
    threading.Thread(target=host.serve_forever, daemon=True).start()
    try:
        yield host
    finally:
        host.stop()
