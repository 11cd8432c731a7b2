"""The rehearsal's step for a clinic with two places, and a standing appointment there."""

import asyncio
from datetime import date, timedelta

from tests.clients.conversation import Json, call, connect, done, same
from tests.deployment.stack import Stack

RIVERSIDE = ("--business", "riverside")
TUESDAY = 1


def work_at_two_places(stack: Stack) -> None:
    key = stack.slotkeeper(*RIVERSIDE, "create-key", "--role", "owner")["key"]

    def staff(*arguments: str) -> Json:
        return stack.slotkeeper(*RIVERSIDE, *arguments)

    # The sample's holidays could fall on the dates that are booked here.
    file = staff("config")["config"]
    always = {"closed": [], "staff": [person | {"time_off": []} for person in file["staff"]]}
    done(stack.staff({"action": "apply", "config": file | always}))

    async def converse() -> None:
        async with connect(stack.url("McpUrl"), key) as owner:
            tomorrow = date.fromisoformat(done(await call(owner, "list_services"))["today"]) + timedelta(days=1)
            day = str(tomorrow + timedelta(days=(TUESDAY - tomorrow.weekday()) % 7))
            patient = ("--staff", "tom", "--name", "Ann Reed", "--count", "2")
            booking = staff("book", "shockwave", day, "09:00", *patient)["booking"]
            same(booking["place_id"], "reading")
            same(len(staff("move", booking["id"], day, "11:00", "--rest-of-series")["moved"]), 2)
            same([it["kind"] for it in done(await call(owner, "get_waiting"))["items"]], ["series_ending"])
            staff("extend", booking["id"], "3")
            same(done(await call(owner, "get_waiting"))["total"], 0)

            found = done(await call(owner, "find_slots", service="follow-up", date=day, place="Henley"))
            same({run["place_id"] for run in found["slots"]}, {"henley"})

    asyncio.run(converse())
