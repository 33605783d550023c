"""A server on loopback that can send a part of a file, and can misbehave."""

import http.server
import threading
from contextlib import contextmanager


class RangeHandler(http.server.BaseHTTPRequestHandler):
    """Serves `server.files`, bytes by name. Each request meets the next of `server.faults[name]`.

    A fault is a status, or a dict with any of: `cut` (the bytes sent before the connection breaks), `stall` (it hangs
    instead), `start` (where the answer starts, whatever was asked), `headers` (a header with None is left out).
    """

    def do_GET(self):
        name = self.path.lstrip("/")
        asked = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        self.server.requests.append((name, asked))
        pending, content = self.server.faults.get(name), self.server.files[name]
        fault = pending.pop(0) if pending else {}
        if isinstance(fault, int) or asked >= len(content):
            return self.send_error(fault or 416)

        start = fault.get("start", asked)
        headers = {"Content-Length": len(content) - start}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        self.send_response(206 if start else 200)
        for header, value in (headers | fault.get("headers", {})).items():
            if value is not None:
                self.send_header(header, value)
        self.end_headers()
        self.wfile.write(content[start:][: fault.get("cut")])
        if fault.get("stall"):
            self.server.closing.wait(120)

    def log_message(self, *_):
        pass


@contextmanager
def serving_ranges(files):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), RangeHandler) as server:
        server.files, server.faults, server.requests, server.closing = files, {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # a client that hangs up
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
