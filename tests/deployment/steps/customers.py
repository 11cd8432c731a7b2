"""Rehearsal steps for customers' records: barring, prerequisites, and the upgrade of a released diary."""

import asyncio
import json
from datetime import date, timedelta

from tests.clients.conversation import BUSINESS, Json, book, call, connect, done, same
from tests.deployment.stack import Stack
from tests.scripts.processes import ROOT

AURORA = ("--business", BUSINESS["id"])
NINA = "+5511955550177"


def mind_the_customers(stack: Stack) -> None:
    """Each function that writes a booking leaves another without what it needs first, and staff hear of it."""
    tint = {"id": "tint", "name": "Tint", "minutes": 30, "price": 60, "requires": {"any_of": ["haircut"]}}
    staff = [BUSINESS["staff"][0] | {"services": ["haircut", "tint"]}]
    lists = {"services": [*BUSINESS["services"], tint], "staff": staff, "waitlist": True}
    done(stack.staff({"action": "apply", "config": BUSINESS | lists}))
    keys = {it: stack.slotkeeper(*AURORA, "create-key", "--role", it)["key"] for it in ("customer", "owner")}

    def doubtful() -> list[str]:
        return [it["booking"]["id"] for it in stack.slotkeeper(*AURORA, "pending")["doubtful"]]

    async def converse() -> None:
        url = stack.url("McpUrl")
        async with connect(url, keys["owner"]) as owner, connect(url, keys["customer"]) as stranger:
            day = date.fromisoformat(done(await call(owner, "list_services"))["today"]) + timedelta(days=55)
            tinted = await book(stranger, day, "12:00", service="tint", customer_phone=NINA)
            same(doubtful(), [tinted["id"]])
            for tool in ("reschedule_booking", "cancel_booking", "update_appointment_status"):
                cut = (await book(owner, day - timedelta(days=1), "10:00", customer_phone=NINA))["id"]
                same(doubtful(), [])
                ways: dict[str, Json] = {
                    "reschedule_booking": {"booking_id": cut, "new_date": str(day), "new_time": "15:00"},
                    "cancel_booking": {"booking_id": cut},
                    "update_appointment_status": {"appointmentId": cut, "professionalId": "ana", "status": "cancelled"},
                }
                done(await call(owner, tool, **ways[tool]))
                same(doubtful(), [tinted["id"]])
            same(done(await call(owner, "find_bookings", customer_phone=NINA))["bookings"][0]["id"], tinted["id"])
            stack.slotkeeper(*AURORA, "set-customer", NINA, "--barred")
            wish = {"service": "haircut", "date": str(day), "time": "09:00", "customer_name": "Nina"}
            same((await call(owner, "create_booking", **wish, customer_phone=NINA))["error"], "ask_staff")

    asyncio.run(converse())
    clients = stack.folder / "clients.csv"
    clients.write_text(f"Name,Mobile,Note\nJoe,{NINA},Her brother\n")
    same(stack.slotkeeper(*AURORA, "import", "--clients", str(clients))["clients"]["new"], 1)
    same(stack.slotkeeper(*AURORA, "erase", "--phone", NINA)["notes"], 2)


def upgrade_a_released_diary(stack: Stack) -> None:
    """In place of all that the tables held."""
    dynamodb, tables = stack.client("dynamodb"), stack.tables()
    for table in tables.values():
        for item in dynamodb.get_paginator("scan").paginate(TableName=table).search("Items"):
            dynamodb.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})
    kept, *lines = map(json.loads, (ROOT / "tests" / "stored" / "format-1.jsonl").read_text().splitlines())
    for line in lines:
        dynamodb.put_item(TableName=tables[f"{line['table'].title()}Table"], Item=line["item"])

    async def book_one() -> Json:
        async with connect(stack.url("McpUrl"), kept["key"]) as client:
            free = done(await call(client, "find_slots", service="haircut"))
            day, time = date.fromisoformat(free["date"]), free["slots"][0]["times"][-1]
            return await book(client, day, time, customer_name="Nina Dias", customer_phone=NINA)

    asyncio.run(book_one())
    assert "slotkeeper upgrade" in stack.refusal("customers", "dias")
    done(stack.staff({"action": "verify", "checkpoint": kept["checkpoint"]}))
    same(stack.slotkeeper("upgrade")["bookings"], 8)
    same([it["name"] for it in stack.slotkeeper("customers", "dias")["customers"]], ["Carla Dias", "Nina Dias"])
    done(stack.staff({"action": "verify", "checkpoint": kept["checkpoint"]}))
