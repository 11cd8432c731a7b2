"""The rehearsal's steps for the hosted desk."""

import asyncio
import base64
import hashlib
import secrets
import subprocess
from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

import httpx2

from tests.clients.assistants import PERSON
from tests.clients.conversation import BUSINESS, Json, call, connect, done, same
from tests.deployment.stack import Stack

AURORA = ("--business", BUSINESS["id"])
CALLBACK = "https://claude.ai/api/mcp/auth_callback"
LIA = {"customer_name": "Lia Souza", "customer_phone": "+5511955550166"}


def there_is_none(stack: Stack) -> None:
    assert "desk" not in stack.roles() and "DeskUrl" not in stack.outputs()
    assert "HostedDesk=true" in stack.refusal(*AURORA, "invite", "Ana", "--role", "owner")
    with httpx2.Client(trust_env=False, timeout=60) as http:
        same(http.get(stack.url("McpUrl").removesuffix("mcp") + "desk/").status_code, 404)


class Device:
    """An owner's, which reaches the API by its own host name, as a browser does."""

    def __init__(self, stack: Stack, business: str = BUSINESS["id"]) -> None:
        self.site = stack.outputs()["DeskUrl"].removesuffix("/desk/")
        headers = {"Host": urlsplit(self.site).netloc, "Origin": self.site}
        self.http = httpx2.Client(base_url=stack.endpoint, headers=headers, trust_env=False, timeout=60)
        self.invited = stack.slotkeeper("--business", business, "invite", "Ana", "--role", "owner")
        joined = self.http.post("/desk/join", json={"link": self.invited["url"], "press": secrets.token_hex(16)})
        self.http.headers["Cookie"] = joined.headers["set-cookie"].partition(";")[0]

    def staff(self, action: str, **fields: object) -> Json:
        payload = {"action": action, "idempotency_key": secrets.token_hex(8), **fields}
        return done(self.http.post("/desk/staff", json=payload).json())

    def finish(self, action: str, **fields: object) -> Json:
        """Follows a job's cursor to its last reply."""
        reply = self.staff(action, **fields)
        while "cursor" in reply:
            reply = self.staff(action, **fields, cursor=reply["cursor"])
        return reply


def work_at_the_desk(stack: Stack) -> None:
    """Each kind of thing that the desk writes, and then a request answered in a browser."""
    config = stack.slotkeeper(*AURORA, "config")["config"] | {"waitlist": True, "take_messages": True}
    done(stack.staff({"action": "apply", "config": config}))
    desk = Device(stack)
    today = date.fromisoformat(desk.staff("latest")["today"])

    def day(days: int) -> str:
        return str(today + timedelta(days=days))

    def seat(days: int, time: str, service: str = "haircut", **more: object) -> str:
        return str(desk.staff("book", service=service, date=day(days), time=time, **LIA, **more)["booking"]["id"])

    first, tint = seat(43, "09:00", repeat={"count": 2}), seat(44, "09:00", "tint")
    desk.staff("move", booking_id=first, new_date=day(42), new_time="09:00")
    desk.staff("unblock", block_id=desk.staff("block", date=day(44), reason="Painters")["block_id"])
    desk.staff("cancel", booking_id=first, rest_of_series=True)
    desk.staff("edit", booking_id=tint, customer_name="Zélia Souza")
    desk.staff("session", service="yoga", date=day(45), time="14:00", cancel=True)
    desk.staff("set_customer", **LIA, note="Allergic", texts=True)
    desk.staff("customers", query="lia")
    desk.staff("bookings", customer_phone=LIA["customer_phone"])

    async def flood(key: str) -> None:
        async with connect(stack.url("McpUrl"), key) as client:
            done(await call(client, "join_waitlist", service="haircut", date=day(46), **LIA))
            done(await call(client, "leave_message", text="Hello", **LIA))

    key = stack.slotkeeper(*AURORA, "create-key", "--role", "customer")
    asyncio.run(flood(key["key"]))
    same(desk.staff("cancel_unverified", since=day(0), key_id=key["key_id"])["messages_dismissed"], 1)

    late = {"booking_id": seat(2, "07:00"), "customer_phone": LIA["customer_phone"]}
    tool = {"role": "front_desk", "tool": "cancel_booking", "arguments": late}
    done(stack.staff({"action": "call_tool", "business": "aurora", **tool}))
    (request,) = (it for it in desk.staff("day")["pending"]["requests"] if "Lia Souza" in str(it))
    mira = desk.staff("invite", name="Mira", role="front_desk")
    subprocess.run([*PERSON, "approve", mira["url"], f"{desk.site}/desk/?show={request['id']}"], check=True)
    last = desk.staff("audit", booking_id=late["booking_id"])["entries"][-1]
    same((last["actor"], last["change"]["event"]), (f"person:{mira['person_id']}:Mira", "approved"))
    (phone,) = next(it["devices"] for it in desk.staff("people")["people"] if it["person_id"] == mira["person_id"])
    desk.staff("sign_out", sign_in_id=phone["sign_in_id"])
    desk.staff("remove_person", person_id=mira["person_id"])
    assert desk.staff("audit")["entries"]
    desk.staff("report", **{"from": day(0), "to": day(60), "per": "day"})
    file = desk.staff("config")
    desk.staff("apply", config=file["config"] | {"closed": [day(44)]}, if_revision=file["revision"])
    same(stack.staff({"action": "apply", "config": config})["error"], "stale_request")
    done(stack.staff({"action": "apply", "config": config, "overwrite": True}))
    desk.finish("verify")


class Assistant:
    """One that the owner at `desk` has allowed, at the same address."""

    def __init__(self, desk: Device) -> None:
        self.http = http = desk.http
        verifier = secrets.token_urlsafe(40)
        metadata = http.get("/.well-known/oauth-protected-resource/mcp/aurora/signin").json()
        self.path = path = "/desk/oauth/aurora"
        same(metadata["authorization_servers"], [desk.site + path])
        same(http.get(f"/.well-known/oauth-authorization-server{path}").json()["issuer"], desk.site + path)
        client = {"client_id": http.post(f"{path}/register", json={"redirect_uris": [CALLBACK]}).json()["client_id"]}
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        asked = {"response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
        query = client | asked | {"redirect_uri": CALLBACK}
        allowed = http.post(f"{path}/authorize", params=query, data={"allow": desk.invited["person_id"]})
        (code,) = parse_qs(urlsplit(allowed.headers["location"]).query)["code"]
        self.exchange = client | {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        self.tokens = http.post(f"{path}/token", data=self.exchange).json()

    def refresh(self) -> None:
        asked = {"grant_type": "refresh_token", "refresh_token": self.tokens["refresh_token"]}
        client = {"client_id": self.exchange["client_id"]}
        self.tokens = self.http.post(f"{self.path}/token", data=client | asked).json()

    def agenda(self) -> httpx2.Response:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_appointments_today"}}
        headers = {"Authorization": f"Bearer {self.tokens['access_token']}", "Origin": "https://claude.ai"}
        return self.http.post("/mcp/aurora/signin", json=body, headers=headers)


def sign_an_assistant_in(stack: Stack) -> None:
    assistant = Assistant(Device(stack))
    http = assistant.http
    done(assistant.agenda().json()["result"]["structuredContent"])
    same(http.post(f"{assistant.path}/token", data=assistant.exchange).json()["error"], "invalid_grant")
    same(assistant.agenda().status_code, 401)
    same(http.get("/desk/icon.png").content[:4], b"\x89PNG")
