"""The rehearsal's steps for deposits, refunds and packs, at a business of their own."""

import asyncio
import json
import re
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import httpx2

from tests.clients import stripe_stand_in, twilio_stand_in
from tests.clients.conversation import BUSINESS, PHONE, Json, call, connect, done, same
from tests.deployment.stack import NAME, Stack
from tests.deployment.steps import parameters, rota
from tests.deployment.steps.desk import AURORA, Device
from tests.scripts.processes import SLOTKEEPER

ID = "borealis"
CONFIG = BUSINESS | {
    "id": ID,
    "services": [
        BUSINESS["services"][0] | {"deposit": 20},
        {"id": "tint", "name": "Tint", "minutes": 30, "price": 60, "requires": {"any_of": ["haircut"]}},
        {"id": "perm", "name": "Perm", "minutes": 60, "price": 100, "deposit": "30%", "needs_confirmation": True},
    ],
    "staff": [BUSINESS["staff"][0] | {"services": ["haircut", "tint", "perm"]}],
    "packs": [{"id": "five", "name": "Five cuts", "services": ["haircut"], "count": 5, "price": 300, "valid_days": 90}],
}


def day(days: int) -> str:
    return str(date.today() + timedelta(days=days))


def staff(stack: Stack, *words: str) -> Json:
    return stack.slotkeeper("--business", ID, *words)


def invoke(stack: Stack, event: str) -> int:
    """The status with which the payments function answers."""
    reply = json.load(stack.client("lambda").invoke(FunctionName=f"{NAME}-payments", Payload=event)["Payload"])
    assert "statusCode" in reply, reply
    return int(reply["statusCode"])


def schedules_event(stack: Stack) -> str:
    rule = stack.resources("Events::Rule")["PaymentsFunctionEveryMinute"]
    (target,) = stack.client("events").list_targets_by_rule(Rule=rule)["Targets"]
    return str(target["Input"])


def run_the_timer(stack: Stack) -> None:
    same(invoke(stack, schedules_event(stack)), 204)


def refuse_the_pretend_checkout(stack: Stack) -> None:
    """It must come outside `recording`, where the functions take themselves to be on a trial's machine."""
    assert "only for trials" in stack.refusal(*AURORA, "add-payments", "--pretend")


def bring_in_an_old_hold(stack: Stack) -> str:
    """Makes the business an hour ago on this machine, and copies it in. A function's clock cannot be set."""
    folder = stack.folder / ID
    then = (datetime.now(UTC) - timedelta(hours=1)).isoformat(timespec="seconds")

    def locally(action: str, **fields: object) -> Json:
        command = [SLOTKEEPER, "--data", str(folder), "--now", then, "--json", "invoke"]
        return done(
            json.loads(subprocess.check_output(command, input=json.dumps({"action": action, **fields}).encode()))
        )

    locally("apply", config=CONFIG)
    # Until a business has had a calendar, no function asks for calendars' times.
    with rota.calendar_of([date(2020, 1, 1)]) as url:
        locally("remove_calendar", calendar_id=locally("add_calendar", staff="ana", url=url)["calendar_id"])
    wish = {"time": "09:00", "customer_name": "Rui Melo", "customer_phone": "+5511955550161"}
    hold = locally("book", service="haircut", date=day(10), **wish, deposit=True, repeat={"count": 2})["booking"]
    locally("book", service="tint", date=day(11), **wish)
    dynamodb, tables = stack.client("dynamodb"), stack.tables()
    with closing(sqlite3.connect(folder / "slotkeeper.db")) as local:
        # The timer finds a business by the last of these items, so it cannot meet half of one.
        for table in ("audit", "scratch", "diary"):
            for (item,) in local.execute(f"SELECT item_json FROM {table} ORDER BY pk DESC"):
                dynamodb.put_item(TableName=tables[f"{table.title()}Table"], Item=json.loads(item))
    return str(hold["id"])


def let_a_hold_lapse(stack: Stack) -> None:
    hold = bring_in_an_old_hold(stack)
    run_the_timer(stack)
    same(staff(stack, "booking", hold)["booking"]["status"], "cancelled")
    # His tint rested on that haircut.
    same(len(staff(stack, "pending")["doubtful"]), 1)
    from_the_api = json.loads(schedules_event(stack)) | {"headers": {"host": "api.test"}, "rawPath": "/pay/../timer"}
    same(invoke(stack, json.dumps(from_the_api)), 404)


def take_deposits(stack: Stack) -> None:
    """Each function that writes a booking changes one that waits for its deposit, or that is owed it back."""
    site, here = (it.removesuffix("/mcp") for it in (stack.outputs()["McpUrl"], stack.url("McpUrl")))
    keys = {it: staff(stack, "create-key", "--role", it)["key"] for it in ("customer", "owner")}

    def ask(role: str, tool: str, **arguments: object) -> Json:
        async def converse() -> Json:
            async with connect(f"{here}/mcp", keys[role], caller=PHONE) as client:
                return await call(client, tool, **arguments)

        return done(asyncio.run(converse()))

    def hold(service: str, days: int, **more: object) -> Json:
        wish = {"service": service, "date": day(days), "time": "10:00", "customer_name": "Carla Dias", **more}
        same(ask("customer", "create_booking", **wish)["status"], "preview")
        return ask("customer", "create_booking", **wish, customer_confirmed=True)

    def shown(booking: str) -> tuple[str, str]:
        found = staff(stack, "booking", booking)["booking"]
        return found["status"], found["paid"]

    with (
        stripe_stand_in.stand_in() as stripe,
        twilio_stand_in.stand_in() as (twilio, texts),
        httpx2.Client(trust_env=False, timeout=60) as browser,
    ):

        def reached(url: str) -> str:
            assert url.startswith(f"{site}/"), url
            return here + url.removeprefix(site)

        def checkout_of(held: Json) -> str:
            return browser.post(reached(held["pay_url"])).headers["location"]

        def connect_to(action: str, **fields: str) -> Json:
            return done(stack.staff({"action": action, "business": ID, **fields}))

        same(connect_to("add_payments", secret_key=stripe_stand_in.KEY, api_url=stripe.url)["warnings"], [])
        (secret,) = (it for it in parameters.stored(stack) if it.startswith(f"stripe/{ID}/"))
        parameters.is_kept_apart(stack, secret, stripe_stand_in.KEY)
        account = {"account_sid": twilio_stand_in.ACCOUNT, "auth_token": twilio_stand_in.TOKEN, "from": "+551135550100"}
        sender = connect_to("add_texts", **account, api_url=twilio)["webhook_id"]

        # She pays by the link in her text, and cancels in time on her booking's page.
        held = hold("haircut", 12)
        booking, text = held["booking"]["id"], texts.get(timeout=60).form["Body"]
        assert held["pay_url"] in text, text
        staff(stack, "remove-webhook", sender)
        assert 'method="post"' in browser.get(reached(held["pay_url"])).text
        checkout = checkout_of(held)
        same(checkout_of(held), checkout)
        same(browser.get(reached(stripe.pay(checkout))).status_code, 200)
        same(shown(booking), ("confirmed", "20.00 BRL"))
        page = reached(re.findall(r"\S+/b/[\w-]+", text)[0])
        revision = re.findall(r'name="revision" value="(\d+)"', browser.get(f"{page}?show=cancel").text)[0]
        same(browser.post(page, data={"press": "cancel", "revision": revision}).status_code, 303)
        run_the_timer(stack)
        same([it["amount"] for it in stripe.refunds.values()], [2000])

        # The deposit that is due passes down her series. She pays it, and does not come back from Stripe.
        held = hold("haircut", 13, repeat_times=3)
        first, second, third = (it["id"] for it in ask("customer", "find_bookings")["bookings"])
        ask("customer", "reschedule_booking", booking_id=first, new_time="11:00")
        ask("customer", "cancel_booking", booking_id=first)
        ask("owner", "update_appointment_status", appointmentId=second, professionalId="ana", status="cancelled")
        stripe.pay(checkout_of(held))
        run_the_timer(stack)
        same(shown(third), ("confirmed", "20.00 BRL"))

        # Once it is paid, this one waits for staff.
        held = hold("perm", 14)
        browser.get(reached(stripe.pay(checkout_of(held))))
        same([it["id"] for it in staff(stack, "pending")["unconfirmed"]], [held["booking"]["id"]])

        # Staff waive the deposit of a series, and the timer lets its later date stand.
        waived = hold("haircut", 18, repeat_times=2)["booking"]["id"]
        staff(stack, "set-status", waived, "confirmed")
        run_the_timer(stack)
        same(
            [it["status"] for it in staff(stack, "bookings", "--from", day(25), "--to", day(25))["bookings"]],
            ["confirmed"],
        )

        staff(stack, "remove-payments")
        parameters.is_deleted(stack, secret)


def take_money_at_the_desk(stack: Stack) -> None:
    desk = Device(stack, ID)
    wish = {"service": "haircut", "time": "15:00", "customer_name": "Lia Souza", "customer_phone": "+5511955550162"}
    held = desk.staff("book", **wish, date=day(15), deposit=True)["booking"]
    same(desk.staff("pay", booking_id=held["id"], amount="20", method="pix")["booking"]["status"], "confirmed")
    same(staff(stack, "pay", held["id"], "--method", "cash")["booking"]["paid"], "80.00 BRL")
    same(staff(stack, "refund", held["id"], "30")["booking"]["paid"], "50.00 BRL")

    desk.staff("sell_pack", customer_id=held["customer_id"], pack="five")
    same(desk.staff("book", **wish, date=day(16))["booking"]["pack"], "Five cuts")
    same(staff(stack, "sell-pack", held["customer_id"], "five")["packs"][0]["left"], 4)
    desk.finish("verify")
