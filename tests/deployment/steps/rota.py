"""The rehearsal's step for blocks, class sessions and staff's own calendars."""

import asyncio
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.clients.conversation import BUSINESS, PHONE, Json, book, call, connect, done, same
from tests.deployment.stack import NAME, Stack
from tests.deployment.steps import news, parameters
from tests.deployment.steps.desk import Device


@contextmanager
def calendar_of(busy: list[date]) -> Iterator[str]:
    """The address of a calendar that is busy on those days, and has three free days a week after each.

    With none, it cannot be read.
    """

    class Host(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            events = "".join(f"BEGIN:VEVENT\r\nUID:{it}\r\nDTSTART:{it:%Y%m%d}\r\nEND:VEVENT\r\n" for it in busy)
            for it in busy:
                away = f"DTSTART:{it + timedelta(days=7):%Y%m%d}\r\nDURATION:P3D\r\nTRANSP:TRANSPARENT"
                events += f"BEGIN:VEVENT\r\n{away}\r\nEND:VEVENT\r\n"
            self.send_response(200 if busy else 404)
            self.end_headers()
            self.wfile.write(f"BEGIN:VCALENDAR\r\n{events}END:VCALENDAR\r\n".encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Host) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/"
        host.shutdown()


def try_a_calendar(stack: Stack) -> None:
    """Until a business has had one, no tool asks for calendars' times."""
    with calendar_of([date(2020, 1, 1)]) as url:
        added = done(stack.staff({"action": "add_calendar", "staff": "ana", "url": url}))
    path = f"calendar/aurora/{added['calendar_id']}"
    parameters.is_kept_apart(stack, path, url)
    done(stack.staff({"action": "remove_calendar", "calendar_id": added["calendar_id"]}))
    parameters.is_deleted(stack, path)


def work_the_rota(stack: Stack) -> None:
    busy: list[date] = []

    def staff(action: str, **fields: object) -> Json:
        return done(stack.staff({"action": action, "business": BUSINESS["id"], **fields}))

    def sync() -> None:
        assert "FunctionError" not in stack.client("lambda").invoke(FunctionName=f"{NAME}-sync", Payload="{}")

    async def converse(key: str, url: str) -> None:
        async with connect(stack.url("McpUrl"), key) as owner:
            day = date.fromisoformat(done(await call(owner, "list_services"))["today"]) + timedelta(days=55)
            booking = await book(owner, day, "15:00", customer_phone=PHONE)
            for whose in ({}, {"professionalId": "ana"}):
                block = done(await call(owner, "block_time", date=str(day), start="13:00", **whose))
                same([it["id"] for it in block["conflicts"]], [booking["id"]])
                done(await call(owner, "block_time", undo=block["blockId"]))

            session = {"service": "yoga", "date": str(day), "time": "10:00"}
            staff("session", **session, add=True, staff="ana")
            await book(owner, day, "10:00", service="yoga", customer_phone=PHONE)
            same(staff("session", **session, cancel=True)["cancelled"], 1)

            busy.append(day + timedelta(days=100))
            calendar = staff("add_calendar", staff="ana", url=url)["calendar_id"]
            busy[0] = day
            sync()
            same((await call(owner, "find_slots", service="haircut", date=str(day)))["reason"], "staff_off")
            assert booking["id"] in [it["booking"]["id"] for it in staff("pending")["conflicts"]]
            assert {"conflict", "holiday"} <= {it["kind"] for it in done(await call(owner, "get_waiting"))["counts"]}

            desk = Device(stack)
            (holiday,) = desk.staff("day")["pending"]["holidays"]
            same(holiday["date"], str(day + timedelta(days=7)))
            desk.staff("dismiss", id=holiday["id"])
            same(staff("pending")["holidays"], [])
            staff("remove_person", person_id=desk.invited["person_id"])

            # As if it had last been read years ago.
            table = stack.tables()["ScratchTable"]
            place = {"pk": {"S": "aurora#calendar_status"}, "sk": {"S": calendar}}
            item = stack.client("dynamodb").get_item(TableName=table, Key=place)["Item"]
            status = json.loads(item["data"]["S"]) | {"read_at": "2020-01-01T00:00:00Z"}
            stack.client("dynamodb").put_item(TableName=table, Item=item | {"data": {"S": json.dumps(status)}})
            mail = staff("add_email", address=news.ADDRESS)["webhook_id"]
            news.await_topics(stack, 1)
            inbox = news.listen_in(stack)
            busy.clear()
            sync()
            assert f"remove-calendar {calendar}" in news.next_mail(stack, inbox)
            staff("remove_calendar", calendar_id=calendar)
            staff("remove_webhook", webhook_id=mail)
            staff("cancel", booking_id=booking["id"])
            news.await_topics(stack, 0)

    weekly = [{"day": "mon", "time": "17:00", "staff": "ana"}]
    yoga = {"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": 2, "sessions": weekly}
    ana = BUSINESS["staff"][0] | {"services": ["haircut", "yoga"]}
    staff("apply", config=BUSINESS | {"services": [*BUSINESS["services"], yoga], "staff": [ana]})
    with calendar_of(busy) as url:
        asyncio.run(converse(staff("create_key", role="owner")["key"], url))
