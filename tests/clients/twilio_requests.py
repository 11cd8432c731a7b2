"""Holds the requests that `serve` makes of Twilio to those that Twilio's own library makes for the same purposes."""

import json
import queue
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from tests.clients.conversation import BUSINESS, PHONE, Json, done, same
from tests.clients.twilio_stand_in import ACCOUNT, MESSAGE, TOKEN, Request, stand_in
from tests.scripts.processes import SLOTKEEPER, free_port, server, without_aws

KINDS = ["booked", "awaiting", "accepted", "declined", "moved", "cancelled", "request_declined", "reminder", "opening"]
TEMPLATES = {kind: f"HX{n:032}" for n, kind in enumerate(KINDS)}
NUMBER, SERVICE, NAME = "+551135550100", "MG" + "1" * 32, "Aurora & Filhas + 100%"
KEY, SECRET = "SK" + "0" * 32, "an-api-secret"
WITH_TOKEN = {"TWILIO_AUTH_TOKEN": TOKEN}
WITH_KEY = {"TWILIO_API_KEY": KEY, "TWILIO_API_SECRET": SECRET}


@dataclass
class Salon:
    folder: str
    url: str
    requests: queue.Queue[Request]
    statuses: list[int]
    variables: dict[str, str]

    def command(self, time: str = "12:00") -> list[str]:
        return [SLOTKEEPER, "--data", self.folder, "--now", f"2027-01-11T{time}:00-03:00"]

    def run(self, *words: str, stdin: str = "") -> Json:
        command, env = [*self.command(), "--json", *words], without_aws(**self.variables)
        output = subprocess.run(command, input=stdin, env=env, check=True, capture_output=True, text=True).stdout
        assert TOKEN not in output and SECRET not in output
        return done(json.loads(output))

    @contextmanager
    def serving(self, time: str = "12:00") -> Iterator[None]:
        port = free_port()
        with server([*self.command(time), "serve", "--port", str(port)], port) as log:
            yield
            assert not any(it in log.read_text() for it in (TOKEN, SECRET, "/b/")), log.read_text()

    def connect(self, sender: str, *more: str) -> str:
        return str(self.run("add-texts", ACCOUNT, sender, "--api-url", self.url, *more)["webhook_id"])

    def book(self) -> Request:
        """Gives the request that sends the confirmation."""
        self.run("book", "haircut", "2027-01-20", "10:00", "--name", "Carla Dias", "--phone", PHONE)
        return self.requests.get(timeout=30)

    def compare(self, ours: Request, ask: Callable[[Client], object]) -> None:
        """Has the library make its request of a stand-in of its own."""
        http = TwilioHttpClient()
        http.session.trust_env = False
        login = (KEY, SECRET) if self.variables == WITH_KEY else (ACCOUNT, TOKEN)
        library = Client(*login, account_sid=ACCOUNT, http_client=http)
        with stand_in() as (url, theirs):
            library.api.base_url = url
            ask(library)
            same(ours, theirs.get_nowait())


@contextmanager
def salon(variables: dict[str, str]) -> Iterator[Salon]:
    statuses: list[int] = []
    with tempfile.TemporaryDirectory() as folder, stand_in(statuses) as (url, requests):
        made = Salon(folder, url, requests, statuses, variables)
        made.run("invoke", stdin=json.dumps({"action": "apply", "config": BUSINESS | {"name": NAME, "language": "pt"}}))
        yield made


def body_of(request: Request) -> str:
    body = request.form["Body"]
    assert body.startswith(f"{NAME}: seu horário está marcado. Haircut com Ana Lima, qua., 20 de jan., 10:00."), body
    return body


def a_number_with_the_auth_token() -> None:
    with salon(WITH_TOKEN) as it, it.serving():
        it.run("test-webhook", it.connect(NUMBER))
        it.compare(it.requests.get(timeout=30), lambda twilio: twilio.messages.list(limit=1))
        ours = it.book()
        it.compare(ours, lambda twilio: twilio.messages.create(to=PHONE, from_=NUMBER, body=body_of(ours)))


def a_messaging_service_with_an_api_key() -> None:
    with salon(WITH_KEY) as it, it.serving():
        it.connect(SERVICE)
        ours = it.book()
        body = body_of(ours)
        it.compare(ours, lambda twilio: twilio.messages.create(to=PHONE, messaging_service_sid=SERVICE, body=body))


def a_whatsapp_template() -> None:
    with salon(WITH_KEY) as it, it.serving():
        it.connect(f"whatsapp:{NUMBER}", *(f"--template={kind}={sid}" for kind, sid in TEMPLATES.items()))
        ours = it.book()
        variables = ours.form["ContentVariables"]
        values = json.loads(variables)
        same(list(values), list("1234567"))
        same([values[n] for n in "12345"], [NAME, "Haircut", "Ana Lima", "qua., 20 de jan.", "10:00"])
        assert re.fullmatch(r"http://127.0.0.1:\d+/b/aurora-\w+", values["6"]), values
        fields = {"to": f"whatsapp:{PHONE}", "from_": f"whatsapp:{NUMBER}", "content_sid": TEMPLATES["booked"]}
        it.compare(ours, lambda twilio: twilio.messages.create(**fields, content_variables=variables))


def asking_after_a_lost_reply() -> None:
    with salon(WITH_KEY) as it, it.serving():
        it.connect(NUMBER)
        it.statuses.append(502)
        it.book()
        it.compare(it.requests.get(timeout=90), lambda twilio: twilio.messages.list(to=PHONE, limit=50))


def asking_whether_it_arrived() -> None:
    with salon(WITH_KEY) as it:
        with it.serving():
            it.connect(NUMBER)
            it.book()
            # This request comes only once the text's id is on record.
            it.run("test-webhook", it.run("webhooks")["webhooks"][0]["webhook_id"])
            it.requests.get(timeout=30)
        with it.serving("12:30"):
            # The test of the account is repeated if `serve` was stopped before it had noted the answer.
            while "?" in (ours := it.requests.get(timeout=60)).path:
                pass
            it.compare(ours, lambda twilio: twilio.messages(MESSAGE).fetch())


if __name__ == "__main__":
    a_number_with_the_auth_token()
    a_messaging_service_with_an_api_key()
    a_whatsapp_template()
    asking_after_a_lost_reply()
    asking_whether_it_arrived()
    print("Sending, testing the account and asking about messages make the requests that Twilio's library does.")
