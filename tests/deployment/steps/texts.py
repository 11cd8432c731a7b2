"""The rehearsal's step for texts, and the page that they link to."""

import re
from datetime import date, timedelta
from time import monotonic, sleep

import httpx2

from tests.clients.conversation import BUSINESS, Json, done, same
from tests.clients.twilio_stand_in import ACCOUNT, TOKEN, stand_in
from tests.deployment.stack import Stack
from tests.deployment.steps import parameters
from tests.deployment.steps.desk import Device


def text_a_customer(stack: Stack) -> None:
    def staff(action: str, **fields: object) -> Json:
        return done(stack.staff({"action": action, "business": BUSINESS["id"], **fields}))

    days = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
    sessions = [
        {"day": day, "time": time, "staff": who} for day in days for time, who in (("14:00", "ana"), ("15:00", "bia"))
    ]
    yoga = {"id": "yoga", "name": "Yoga", "minutes": 30, "price": 20, "seats": 2, "sessions": sessions}
    tint = {"id": "tint", "name": "Tint", "minutes": 30, "price": 60, "requires": {"any_of": ["haircut"]}}
    ana = BUSINESS["staff"][0] | {"services": ["haircut", "yoga", "tint"]}
    bia = {"id": "bia", "name": "Bia Rocha", "services": ["yoga"], "overrides": {"yoga": {"price": 30}}}
    staff("apply", config=BUSINESS | {"services": [*BUSINESS["services"], yoga, tint], "staff": [ana, bia]})
    today = date.fromisoformat(staff("call_tool", role="owner", tool="list_services", arguments={})["today"])
    site, here = (it.removesuffix("/mcp") for it in (stack.outputs()["McpUrl"], stack.url("McpUrl")))

    with stand_in() as (url, requests), httpx2.Client(trust_env=False, timeout=60) as browser:
        account = {"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100", "api_url": url}
        texts = staff("add_texts", **account)["webhook_id"]
        parameters.is_kept_apart(stack, f"endpoint/aurora/{texts}", TOKEN)

        def told(words: str) -> str:
            """The address of the next text's page."""
            body = requests.get(timeout=60).form["Body"]
            assert words in body and f" {site}/b/" in body, (site, body)
            return here + body.partition(site)[2]

        def seat(days: int, time: str, service: str = "haircut", **more: object) -> str:
            who = {"customer_name": "Lia Prado", "customer_phone": "+5511955550178"}
            staff("book", service=service, date=str(today + timedelta(days=days)), time=time, **who, **more)
            return told("is booked")

        def press(page: str, button: str, days: int = 0, time: str = "") -> int:
            revision = re.findall(r'name="revision" value="(\d+)"', browser.get(f"{page}?show=cancel").text)[0]
            to = f"{today + timedelta(days=days)}T{time}"
            return browser.post(page, data={"press": button, "revision": revision, "to": to}).status_code

        page = seat(21, "09:00", repeat={"count": 2})
        same(browser.get(page[:-4] + "AAAA").status_code, 404)
        assert "BEGIN:VEVENT" in browser.get(f"{page}?show=calendar").text
        assert f"{today + timedelta(days=5)}T09:00" in browser.get(f"{page}?show=move").text
        same(
            [press(page, "attend"), press(page, "move", 28, "09:00"), press(page, "move", 22, "09:00")], [303, 409, 303]
        )
        told("has changed")
        seat(23, "09:00", "tint")
        same(press(page, "disown"), 303)
        told("is cancelled")
        assert "Lia Prado" in str(staff("pending")["doubtful"])
        # The other teacher's price is shown first.
        same(press(seat(24, "14:00", "yoga"), "move", 24, "15:00"), 200)

        same(press(seat(2, "17:00"), "cancel"), 303)
        (request,) = (it for it in staff("pending")["requests"] if "Lia Prado" in str(it))
        staff("approve", request_id=request["id"])
        told("is cancelled")

        # A party has one text, and one page.
        party = {"service": "yoga", "date": str(today + timedelta(days=27)), "time": "14:00", "also_for": ["Nina Reis"]}
        party |= {"customer_name": "Eva Reis", "customer_phone": "+5511955550176"}
        for is_confirmed in (False, True):
            arguments = party | {"customer_confirmed": is_confirmed}
            staff("call_tool", role="front_desk", tool="create_booking", arguments=arguments)
        assert "Nina" in browser.get(told("is booked")).text

        # Someone who gets no texts must be rung, and the desk says that she has been.
        desk = Device(stack)
        seat(25, "17:00")
        (last,) = (
            it
            for it in staff("bookings", customer_phone="+5511955550178")["bookings"]
            if it["date"] == str(today + timedelta(days=25))
        )
        staff("set_customer", customer_id=last["customer_id"], texts=False)
        staff("cancel", booking_id=last["id"])
        deadline = monotonic() + 60
        while not desk.staff("day")["pending"]["untold"]:
            assert monotonic() < deadline, "the cancellation was never listed as untold"
            sleep(0.5)
        same(desk.staff("booking", booking_id=last["id"])["texts"]["last"]["kind"], "booked")
        desk.staff("mark_told", booking_id=last["id"])
        same(staff("pending")["untold"], [])
        staff("remove_webhook", webhook_id=texts)
        parameters.is_deleted(stack, f"endpoint/aurora/{texts}")
