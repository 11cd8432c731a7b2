"""The rehearsal's step for courses, corrected names, and bookings that cannot go ahead."""

import asyncio
from datetime import date, timedelta

from tests.clients.conversation import BUSINESS, book, call, connect, done, same
from tests.deployment.stack import Stack

AURORA = ("--business", BUSINESS["id"])
SIAN = "+5511955550166"


def answer_a_regular(stack: Stack) -> None:
    tint = {"id": "tint", "name": "Tint", "minutes": 30, "price": 60, "requires": {"any_of": ["haircut"]}}
    staff = [BUSINESS["staff"][0] | {"services": ["haircut", "tint"]}]
    lists = {"services": [*BUSINESS["services"], tint], "staff": staff, "waitlist": True}
    done(stack.staff({"action": "apply", "config": BUSINESS | lists}))
    keys = {it: stack.slotkeeper(*AURORA, "create-key", "--role", it)["key"] for it in ("customer", "owner")}

    async def converse() -> None:
        url = stack.url("McpUrl")
        async with connect(url, keys["customer"], caller=SIAN) as sian, connect(url, keys["owner"]) as owner:
            day = date.fromisoformat(done(await call(sian, "list_services"))["today"]) + timedelta(days=44)
            first = (await book(sian, day, "16:00", customer_name="Shawn Meyer"))["id"]
            done(await call(sian, "reschedule_booking", booking_id=first, customer_name="Sian Maier"))
            # The first name is near hers, so it is flagged. The second is hers, so the mistaken record goes.
            second = (await book(sian, day + timedelta(days=1), "16:00", customer_name="Dawn Byer"))["id"]
            for name in ("Sian", "Sian Maier"):
                done(await call(sian, "reschedule_booking", booking_id=second, customer_name=name))
            same(done(await call(sian, "list_services"))["caller"]["name"], "Sian Maier")
            await book(sian, day + timedelta(days=2), "16:00", customer_name="Sian Maier", repeat_times=2)

            tinted = {"service": "tint", "date": str(day)}
            same(done(await call(sian, "find_slots", **tinted))["earliest"]["time"], "17:00")
            same(done(await call(sian, "join_waitlist", **tinted, customer_name="Sian Maier"))["free_now"][0], "17:00")
            done(await call(sian, "leave_waitlist"))

            block = done(await call(owner, "block_time", date=str(day), start="16:00", end="17:00"))
            assert done(await call(sian, "list_services"))["caller"]["next_booking"]["needs_change"]
            bookings = done(await call(sian, "find_bookings"))["bookings"]
            same([it.get("needs_change", False) for it in bookings], [True, False, False, False])
            matches = done(await call(owner, "get_customer_by_phone", phone=SIAN))["matches"]
            assert matches[0]["appointments"][-1]["needsChange"]
            done(await call(owner, "block_time", undo=block["blockId"]))

            # Her tint rests on the first haircut.
            tint = await book(sian, day, "17:00", service="tint", customer_name="Sian Maier")
            for booking in bookings:
                done(await call(sian, "cancel_booking", booking_id=booking["id"]))
            agenda = done(await call(owner, "get_appointments_today", date=str(day)))["appointments"]
            matches = done(await call(owner, "get_customer_by_phone", phone=SIAN))["matches"]
            for listed in (agenda, matches[0]["appointments"]):
                same([it["id"] for it in listed if it.get("needsChange")], [tint["id"]])
            done(await call(sian, "cancel_booking", booking_id=tint["id"]))

    asyncio.run(converse())
