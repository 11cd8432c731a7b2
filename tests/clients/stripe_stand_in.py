"""Stands in for Stripe's API on loopback, and keeps what it is sent. Stripe's rules are kept by infra/pretend-stripe."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

from tests.clients.conversation import Json

KEY = "rk_test_stand_in"


class Request(NamedTuple):
    method: str
    path: str
    # Those of its query, or of its form.
    fields: dict[str, str]
    authorization: str
    version: str
    content_type: str
    idempotency_key: str


@dataclass
class Stripe:
    url: str = ""
    requests: list[Request] = field(default_factory=list)
    sessions: dict[str, Json] = field(default_factory=dict)
    refunds: dict[str, Json] = field(default_factory=dict)

    def session_at(self, url: str) -> Json:
        return self.sessions[url.removeprefix(f"{self.url}/checkout/")]

    def pay(self, url: str) -> str:
        """Pays at a session's address, and gives the address that Stripe then sends the customer to."""
        session = self.session_at(url)
        session.update(status="complete", payment_status="paid", payment_intent=session["id"].replace("cs_", "pi_"))
        return str(session["success_url"])

    def answer(self, request: Request) -> Json:
        self.requests.append(request)
        fields = request.fields
        match request.method, request.path.split("/")[2:]:
            case "POST", ["checkout", "sessions"]:
                name = f"cs_{len(self.sessions)}"
                self.sessions[name] = {
                    "id": name,
                    "url": f"{self.url}/checkout/{name}",
                    "status": "open",
                    "payment_status": "unpaid",
                    "payment_intent": None,
                    "success_url": fields["success_url"],
                }
                return self.sessions[name]
            case "GET", ["checkout", "sessions", name]:
                return self.sessions[name]
            case "POST", ["checkout", "sessions", name, "expire"]:
                self.sessions[name]["status"] = "expired"
                return self.sessions[name]
            case "POST", ["refunds"]:
                name = f"re_{len(self.refunds)}"
                self.refunds[name] = {
                    "id": name,
                    "status": "succeeded",
                    "failure_reason": None,
                    "payment_intent": fields["payment_intent"],
                    "amount": int(fields["amount"]),
                    "metadata": {"slotkeeper": fields["metadata[slotkeeper]"]},
                }
                return self.refunds[name]
            case "GET", ["refunds", name]:
                return self.refunds[name]
            case _:
                made = [it for it in self.refunds.values() if it["payment_intent"] == fields.get("payment_intent")]
                return {"object": "list", "data": made, "has_more": False}


@contextmanager
def stand_in() -> Iterator[Stripe]:
    stripe = Stripe()

    class Api(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            path, _, query = self.path.partition("?")
            names = ("Authorization", "Stripe-Version", "Content-Type", "Idempotency-Key")
            headers = (self.headers.get(it, "") for it in names)
            reply = stripe.answer(Request(self.command, path, dict(parse_qsl(body or query)), *headers))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_GET = do_POST

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Api) as api:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        stripe.url = f"http://127.0.0.1:{api.server_port}"
        yield stripe
        api.shutdown()
