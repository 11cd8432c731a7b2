"""A working day through the tools, held by the official Python MCP client against any running endpoint.

The client checks every result against its tool's output schema.
"""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import date, timedelta
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent

Json = dict[str, Any]
Staff = Callable[[Json], Json]

PHONE = "+5511955550100"
# "legacy" is the initialize handshake of 2025. The 2026 protocol has none.
MODES = ("legacy", "2026-07-28")
# Open every day, never quiet, and with a late window of three days, so that the story holds at any date and hour.
BUSINESS: Json = {
    "id": "aurora",
    "name": "Studio Aurora",
    "time_zone": "America/Sao_Paulo",
    "country": "BR",
    "currency": "BRL",
    "rules": {"free_change_hours": 72, "quiet_hours": ""},
    "hours": {day: ["09:00-18:00"] for day in ("mon", "tue", "wed", "thu", "fri", "sat", "sun")},
    "services": [{"id": "haircut", "name": "Haircut", "minutes": 60, "price": 80}],
    "staff": [{"id": "ana", "name": "Ana Lima", "services": ["haircut"]}],
}


def same(got: object, wanted: object) -> None:
    assert got == wanted, f"wanted {wanted!r}, got {got!r}"


def done(reply: Json) -> Json:
    assert reply["ok"], reply
    return reply


@asynccontextmanager
async def connect(url: str, key: str, mode: str = "auto", caller: str = "") -> AsyncIterator[Client]:
    headers = {"Authorization": f"Bearer {key}", "X-Caller-Phone": caller} if key else {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


async def call(client: Client, tool: str, **arguments: object) -> Json:
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert isinstance(content, TextContent)
    reply: Json = json.loads(content.text)
    same(result.structured_content, reply if reply["ok"] else None)
    return reply


async def book(client: Client, day: date, time: str, **more: object) -> Json:
    wish = {"service": "haircut", "date": str(day), "time": time, "customer_name": "Carla Dias", **more}
    same((await call(client, "create_booking", **wish))["status"], "preview")
    booking: Json = done(await call(client, "create_booking", **wish, customer_confirmed=True))["booking"]
    return booking


async def as_customer(url: str, key: str, staff: Staff, mode: str) -> date:
    """Books, moves and cancels, once in good time and once late. Returns the business's date today."""
    async with connect(url, key, mode, caller=PHONE) as client:
        same(len((await client.list_tools()).tools), 6)
        today = date.fromisoformat(done(await call(client, "list_services"))["today"])
        later = today + timedelta(days=10)
        free = done(await call(client, "find_slots", service="haircut", date=str(later)))
        booking = await book(client, later, free["slots"][0]["times"][0])
        (listed,) = done(await call(client, "find_bookings"))["bookings"]
        same(listed, booking | {"say": listed["say"]})
        same(done(await call(client, "list_services"))["caller"]["next_booking"], listed)
        days = done(await call(client, "find_slots", booking_id=booking["id"], date=str(later), until=str(later)))
        same(days["days"][0]["first"], booking["start"])
        moved = await call(client, "reschedule_booking", booking_id=booking["id"], new_time="15:00")
        same((moved["status"], moved["booking"]["start"]), ("rescheduled", "15:00"))
        same((await call(client, "cancel_booking", booking_id=booking["id"]))["status"], "cancelled")

        soon = await book(client, today + timedelta(days=2), "10:00")
        late = await call(client, "cancel_booking", booking_id=soon["id"], reason="Carla is ill")
        same(late["status"], "pending_approval")
        same([request["id"] for request in done(staff({"action": "pending"}))["requests"]], [late["request"]])
        approved = done(staff({"action": "approve", "request_id": late["request"], "by": "Ana"}))
        same(approved["booking"]["status"], "cancelled")
        same(done(await call(client, "find_bookings"))["bookings"], [])
        return today


async def as_owner(url: str, key: str, staff: Staff, mode: str, day: date) -> None:
    seat = {"service": "haircut", "date": str(day), "time": "10:00", "customer_name": "Carla Dias"}
    seated = done(staff({"action": "book", **seat, "customer_phone": PHONE}))["booking"]
    async with connect(url, key, mode) as client:
        before = done(await call(client, "get_revenue_summary", period="week"))["totalRevenueCents"]
        paid = {"professionalId": "ana", "status": "completed", "paymentStatus": "captured"}
        same(
            done(await call(client, "update_appointment_status", appointmentId=seated["id"], **paid))["noChange"], False
        )
        same(done(await call(client, "get_appointments_today", date="2020-01-01"))["blocks"], [])
        agenda = done(await call(client, "get_appointments_today", date=str(day)))["appointments"]
        same([(it["id"], it["status"]) for it in agenda], [(seated["id"], "completed")])
        matches = done(await call(client, "get_customer_by_phone", phone="(11) 95555-0100"))["matches"]
        same([match["client"]["name"] for match in matches], ["Carla Dias"])
        same(done(await call(client, "get_revenue_summary", period="week"))["totalRevenueCents"], before + 8000)
        report = done(await call(client, "get_report", **{"from": str(day), "to": str(day)}, by="staff"))
        same([(it["name"], it["revenueCents"]) for it in report["rows"]], [("Ana Lima", 8000)])
        for query in ("carla", seated["id"], None):
            found = done(await call(client, "find_customers", query=query))["customers"]
            same([it["name"] for it in found], ["Carla Dias"])
        (best,) = done(await call(client, "find_customers", sortBy="spend"))["customers"]
        same(best["spentCents"], before + 8000)
        formula = {"customerId": best["customerId"], "note": f"6N, 20 vol, on {day}"}
        same(done(await call(client, "add_customer_note", **formula))["noChange"], False)
        done(await call(client, "get_waiting"))


async def wait_and_leave(url: str, key: str) -> None:
    """For a business with a waitlist."""
    for mode in MODES:
        async with connect(url, key, mode, caller=PHONE) as client:
            day = date.fromisoformat(done(await call(client, "list_services"))["today"]) + timedelta(days=10)
            joined = await call(client, "join_waitlist", service="haircut", date=str(day), customer_name="Carla Dias")
            same(done(await call(client, "leave_waitlist"))["removed"], [done(joined)["wish"]])
        print(f"Both waitlist tools work in mode {mode}.")


async def race(url: str, key: str, day: date, racers: int) -> None:
    def wish(n: int) -> Json:
        customer = {"customer_name": f"Racer {n}", "customer_phone": f"+55119555510{n:02d}"}
        return {"service": "haircut", "date": str(day), "time": "11:00", **customer}

    async with connect(url, key) as client:
        for n in range(racers):
            same((await call(client, "create_booking", **wish(n)))["status"], "preview")
        replies = await asyncio.gather(
            *(call(client, "create_booking", **wish(n), customer_confirmed=True) for n in range(racers))
        )
    same(Counter(it.get("error") or it["status"] for it in replies), {"confirmed": 1, "slot_taken": racers - 1})


async def working_day(url: str, staff: Staff, racers: int = 24) -> None:
    done(staff({"action": "apply", "config": BUSINESS}))
    keys = {role: done(staff({"action": "create_key", "role": role}))["key"] for role in ("customer", "owner")}
    for days_ago, mode in enumerate(MODES, start=1):
        today = await as_customer(url, keys["customer"], staff, mode)
        await as_owner(url, keys["owner"], staff, mode, today - timedelta(days=days_ago))
        print(f"The booking tools, the owner's look-ups and an approval work in mode {mode}.")
    day = today + timedelta(days=20)
    await race(url, keys["customer"], day, racers)
    same(len(done(staff({"action": "bookings", "from": str(day)}))["bookings"]), 1)
    print(f"{racers} racers for one time made one booking.")
    print(f"The log verifies: {done(staff({'action': 'verify'}))['entries']} entries.")
