"""Holds the requests that `serve` makes of Stripe to those that Stripe's own library makes for the same purposes.

The library sends whatever parameters it is given. It is mypy that holds their names and values to the library's types.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
import requests
from stripe import RequestsClient, StripeClient
from stripe.params.checkout import SessionCreateParams

from tests.clients.conversation import BUSINESS, PHONE, Json, done, same
from tests.clients.stripe_stand_in import KEY, Request, Stripe, stand_in
from tests.scripts.processes import SLOTKEEPER, free_port, server, without_aws

NAME = "Aurora & Filhas + 100%"


@dataclass
class Salon:
    folder: str
    stripe: Stripe
    browser: httpx2.Client
    port: int

    def command(self, day: int = 11) -> list[str]:
        return [SLOTKEEPER, "--data", self.folder, "--now", f"2027-01-{day}T12:00:00-03:00"]

    def run(self, *words: str, stdin: str = "") -> Json:
        command, env = [*self.command(), "--json", *words], without_aws(STRIPE_SECRET_KEY=KEY)
        output = subprocess.run(command, input=stdin, env=env, check=True, capture_output=True, text=True).stdout
        assert KEY not in output
        return done(json.loads(output))

    @contextmanager
    def serving(self, day: int = 11) -> Iterator[None]:
        with server([*self.command(day), "serve", "--port", str(self.port)], self.port) as log:
            yield
            assert KEY not in log.read_text(), log.read_text()

    def hold(self, hour: str) -> tuple[str, str]:
        """Gives the booking's id and the address of its page."""
        wish = {"service": "haircut", "date": "2027-01-20", "time": hour, "customer_name": "Carla Dias"}
        key = self.run("create-key", "--role", "front_desk")["key"]
        for is_confirmed in (False, True):
            arguments = wish | {"customer_phone": PHONE, "customer_confirmed": is_confirmed}
            call = {"name": "create_booking", "arguments": arguments}
            body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            reply = self.browser.post("/mcp", json=body, headers={"Authorization": f"Bearer {key}"})
        booked = reply.json()["result"]["structuredContent"]
        return booked["booking"]["id"], booked["pay_url"]

    def sent(self, method: str, path: str) -> Request:
        """Waits for such a request, and gives the latest."""
        deadline = time.monotonic() + 60
        while not (found := [it for it in self.stripe.requests if (it.method, it.path) == (method, f"/v1/{path}")]):
            assert time.monotonic() < deadline, f"no {method} {path} among {self.stripe.requests}"
            time.sleep(0.1)
        return found[-1]

    def compare(self, ours: Request, ask: Callable[[StripeClient], object]) -> None:
        """Has the library make its request of a stand-in of its own, which has the same sessions and refunds."""
        session = requests.Session()
        session.trust_env = False
        with stand_in() as other:
            other.sessions, other.refunds = json.loads(json.dumps([self.stripe.sessions, self.stripe.refunds]))
            ask(StripeClient(KEY, base_addresses={"api": other.url}, http_client=RequestsClient(session=session)))
            (theirs,) = other.requests
        # The library makes up a key for any POST. Ending a session twice does no harm, so Slotkeeper sends none for that.
        same(ours, theirs._replace(idempotency_key="") if theirs.path.endswith("/expire") else theirs)


@contextmanager
def salon() -> Iterator[Salon]:
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        stand_in() as stripe,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as browser,
    ):
        made = Salon(folder, stripe, browser, port)
        config = BUSINESS | {"name": NAME, "services": [BUSINESS["services"][0] | {"deposit": 20.5}]}
        made.run("invoke", stdin=json.dumps({"action": "apply", "config": config}))
        yield made


def trying_the_key(it: Salon) -> None:
    it.run("add-payments", "--api-url", it.stripe.url)
    it.compare(it.sent("GET", "checkout/sessions"), lambda stripe: stripe.v1.checkout.sessions.list({"limit": 1}))
    it.compare(it.sent("GET", "refunds"), lambda stripe: stripe.v1.refunds.list({"limit": 1}))


def paying(it: Salon) -> str:
    """Gives the booking that was paid for."""
    booking, page = it.hold("10:00")
    checkout = it.browser.post(page).headers["location"]
    ours = it.sent("POST", "checkout/sessions")
    expires_at = int(ours.fields["expires_at"])
    assert 30 * 60 < expires_at - time.time() < 24 * 60 * 60, "Stripe would refuse that expiry"
    order: SessionCreateParams = {
        "mode": "payment",
        "line_items": [
            {
                "quantity": 1,
                "price_data": {"currency": "brl", "unit_amount": 2050, "product_data": {"name": f"{NAME}: Deposit"}},
            }
        ],
        "allowed_payment_method_types": ["card"],
        "adaptive_pricing": {"enabled": False},
        "client_reference_id": booking,
        "success_url": f"{page}?back",
        "cancel_url": page,
        "expires_at": expires_at,
    }
    key = ours.idempotency_key
    it.compare(ours, lambda stripe: stripe.v1.checkout.sessions.create(order, {"idempotency_key": key}))
    same(it.browser.get(it.stripe.pay(checkout)).status_code, 200)
    it.compare(it.sent("GET", "checkout/sessions/cs_0"), lambda stripe: stripe.v1.checkout.sessions.retrieve("cs_0"))
    return booking


def refunding(it: Salon, booking: str) -> None:
    it.run("refund", booking, "5")
    ours = it.sent("POST", "refunds")
    key = ours.idempotency_key
    it.compare(it.sent("GET", "refunds"), lambda api: api.v1.refunds.list({"payment_intent": "pi_0", "limit": 100}))
    it.compare(
        ours,
        lambda stripe: stripe.v1.refunds.create(
            {"payment_intent": "pi_0", "amount": 500, "metadata": {"slotkeeper": key}}, {"idempotency_key": key}
        ),
    )


def ending_a_checkout(it: Salon) -> None:
    booking, page = it.hold("12:00")
    same(it.browser.post(page).status_code, 303)
    it.run("cancel", booking)
    ours = it.sent("POST", "checkout/sessions/cs_1/expire")
    it.compare(ours, lambda stripe: stripe.v1.checkout.sessions.expire("cs_1"))


def asking_whether_a_refund_has_failed(it: Salon) -> None:
    it.compare(it.sent("GET", "refunds/re_0"), lambda stripe: stripe.v1.refunds.retrieve("re_0"))


def main() -> None:
    with salon() as it:
        trying_the_key(it)
        with it.serving():
            refunding(it, paying(it))
            ending_a_checkout(it)
        with it.serving(day=14):
            asking_whether_a_refund_has_failed(it)
    print("Trying the key, checkouts and refunds make the requests that Stripe's library does.")


if __name__ == "__main__":
    main()
