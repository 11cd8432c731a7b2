"""Stands in for Twilio's API on loopback, and keeps what it is sent."""

import json
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

ACCOUNT, TOKEN = "AC" + "0" * 32, "an-auth-token"
# A number that has replied STOP.
OPTED_OUT = "+5511955550188"
MESSAGE = "SM" + "0" * 32


class Request(NamedTuple):
    method: str
    path: str
    authorization: str
    content_type: str
    form: dict[str, str]


@contextmanager
def stand_in(statuses: list[int] | None = None) -> Iterator[tuple[str, queue.Queue[Request]]]:
    """While `statuses` has any, each message is answered with one of them in place of 201."""
    requests: queue.Queue[Request] = queue.Queue()

    class Api(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            kind = self.headers["Content-Type"] if body else ""
            requests.put(Request(self.command, self.path, self.headers["Authorization"], kind, dict(parse_qsl(body))))
            if dict(parse_qsl(body)).get("To") == OPTED_OUT:
                self.send_response(400)
                self.end_headers()
                self.wfile.write(json.dumps({"code": 21610, "message": "Unsubscribed", "status": 400}).encode())
                return
            self.send_response((statuses.pop() if statuses else 201) if body else 200)
            self.end_headers()
            message = {"sid": MESSAGE, "status": "queued" if body else "delivered"}
            none_listed: dict[str, object] = {"messages": [], "meta": {"key": "messages"}}
            self.wfile.write(json.dumps(none_listed if "?" in self.path else message).encode())

        do_GET = do_POST

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Api) as api:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{api.server_port}", requests
        api.shutdown()
