"""Rehearsal steps for customers' records: barring, prerequisites, carers, merging, and the upgrade of a released diary."""

import asyncio
import json
from datetime import date, timedelta

from tests.clients.conversation import BUSINESS, Json, book, call, connect, done, same
from tests.deployment.stack import Stack
from tests.deployment.steps.desk import Device
from tests.scripts.processes import ROOT

AURORA = ("--business", BUSINESS["id"])
NINA = "+5511955550177"
EDNA = "+5511955550188"
CARER = "+5511955550189"
# An earlier step has texted this number.
TEXTED = "+5511955550178"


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
            assert {"kind": "doubtful", "count": 1} in done(await call(owner, "get_waiting"))["counts"]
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
    same(stack.slotkeeper(*AURORA, "erase", "--phone", NINA, "--everyone")["notes"], 2)


async def note_a_possible_duplicate(stack: Stack, customer_id: str) -> None:
    """Her record has a copy among those to review, and a professional's line is checked against her history."""
    owners = stack.slotkeeper(*AURORA, "create-key", "--role", "owner")["key"]
    anas = stack.slotkeeper(*AURORA, "create-key", "--role", "professional", "--staff", "ana")["key"]
    async with connect(stack.url("McpUrl"), owners) as owner, connect(stack.url("McpUrl"), anas) as ana:
        assert "possible_duplicate" in [it["kind"] for it in done(await call(owner, "get_waiting"))["counts"]]
        done(await call(ana, "add_customer_note", customerId=customer_id, note="Needs the ramp"))


def care_for_someone(stack: Stack) -> None:
    """A carer uses each tool for her patient. The desk then merges the patient's two records, and erases her."""
    config = stack.slotkeeper(*AURORA, "config")["config"] | {"waitlist": True, "take_messages": True}
    done(stack.staff({"action": "apply", "config": config}))
    key = stack.slotkeeper(*AURORA, "create-key", "--role", "customer")["key"]
    desk = Device(stack)
    day = date.fromisoformat(desk.staff("latest")["today"]) + timedelta(days=57)
    edna = desk.staff("set_customer", customer_name="Edna Reis", customer_phone=EDNA, other_phones=[CARER])

    async def converse() -> None:
        url = stack.url("McpUrl")
        async with connect(url, key, caller=CARER) as carer, connect(url, key, caller=EDNA) as patient:
            same(done(await call(carer, "list_services"))["caller"]["people"][0]["name"], "Edna Reis")
            made = (await book(carer, day, "10:00", customer_name="Edna Reis"))["id"]
            same(done(await call(carer, "find_bookings", booking_id=made))["bookings"][0]["id"], made)
            same(done(await call(carer, "list_services"))["caller"]["people"][0]["next_booking"]["id"], made)
            done(await call(carer, "find_slots", booking_id=made, date=str(day)))
            async with connect(url, key, caller=NINA) as stranger:
                same((await call(stranger, "find_slots", booking_id=made))["error"], "not_found")
            done(await call(carer, "reschedule_booking", booking_id=made, new_time="11:00"))
            done(await call(carer, "leave_message", text="She needs the ramp", booking_id=made))
            done(await call(carer, "cancel_booking", booking_id=made))
            await book(patient, day, "15:00", customer_name="Edna")
            done(await call(patient, "join_waitlist", service="haircut", date=str(day), customer_name="Edna"))
        async with connect(url, key, caller=CARER) as carer:
            await book(carer, day, "13:00", customer_name="Cida Lopes")

    asyncio.run(converse())
    row = {"date": str(day), "time": "17:00", "service": "haircut", "customer_name": "Edna", "customer_phone": EDNA}
    done(stack.staff({"action": "import", "business": BUSINESS["id"], "rows": [row]}))
    (imported,) = (it for it in desk.staff("bookings", customer_phone=EDNA)["bookings"] if it["start"] == "17:00")
    desk.staff("move", booking_id=imported["id"], new_time="16:00")
    (pair,) = (it for it in desk.staff("day")["pending"]["possible_duplicates"] if it["other"]["phone"] == EDNA)
    asyncio.run(note_a_possible_duplicate(stack, pair["id"]))
    whose = {"customer_id": edna["customer_id"]}
    same(desk.finish("merge_customers", keep=edna["customer_id"], merge=pair["id"])["bookings"], 2)
    same(desk.finish("set_customer", **whose, customer_phone=NINA, barred=True)["moved"], 3)
    assert edna["customer_id"] in [it.get("customer_id") for it in desk.staff("customers")["customers"]]
    same(len(desk.staff("export_customer", **whose)["waitlist"]), 1)
    same(desk.finish("erase", **whose)["erased"], 3)
    same(desk.finish("erase", customer_phone=CARER)["erased"], 1)
    assert desk.finish("erase", customer_phone=TEXTED)["erased"]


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
