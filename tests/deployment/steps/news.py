"""The rehearsal's step for webhooks, staff mail, the waitlist and calendar feeds."""

import asyncio
import json
import queue
import threading
import time
from collections.abc import Callable
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2

from tests.clients.conversation import BUSINESS, PHONE, Json, book, call, connect, done, same
from tests.deployment.stack import NAME, Stack

ADDRESS = "desk@example.com"


def topics(stack: Stack) -> list[str]:
    subscriptions = stack.client("sns").list_subscriptions()["Subscriptions"]
    return [it["TopicArn"] for it in subscriptions if it["Endpoint"] == ADDRESS]


def await_value(read: Callable[[], object], wanted: object) -> None:
    deadline = time.monotonic() + 30
    while read() != wanted and time.monotonic() < deadline:
        time.sleep(0.5)
    same(read(), wanted)


def await_topics(stack: Stack, count: int) -> None:
    await_value(lambda: len(topics(stack)), count)


def listen_in(stack: Stack) -> str:
    """The emulator sends no e-mail, so a queue takes what goes to the address's topic."""
    (topic,), sqs = topics(stack), stack.client("sqs")
    inbox: str = sqs.create_queue(QueueName=topic.rpartition(":")[2])["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=inbox, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    from_sns = {"Effect": "Allow", "Principal": "*", "Action": "sqs:SendMessage", "Resource": arn}
    sqs.set_queue_attributes(QueueUrl=inbox, Attributes={"Policy": json.dumps({"Statement": [from_sns]})})
    stack.client("sns").subscribe(TopicArn=topic, Protocol="sqs", Endpoint=arn)
    return inbox


def next_mail(stack: Stack, inbox: str) -> str:
    (mail,) = stack.client("sqs").receive_message(QueueUrl=inbox, WaitTimeSeconds=20)["Messages"]
    return str(mail["Body"])


def hear_back(stack: Stack) -> None:
    events: queue.Queue[Json] = queue.Queue()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            events.put(event)
            self.send_response(400 if event["type"] == "webhook.test" else 204)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    def staff(action: str, **fields: object) -> Json:
        return done(stack.staff({"action": action, "business": BUSINESS["id"], **fields}))

    async def converse(key: str, mail_id: str) -> None:
        async with connect(stack.url("McpUrl"), key, caller=PHONE) as client:
            day = date.fromisoformat(done(await call(client, "list_services"))["today"]) + timedelta(days=1)
            booking = await book(client, day, "14:00")
            started = time.monotonic()
            created = events.get(timeout=60)
            print(f"A webhook arrived {time.monotonic() - started:.1f} s after its change.")
            same((created["type"], created["data"]["customer"]["phone"]), ("booking.created", PHONE))

            same([it.rpartition(":")[2] for it in topics(stack)], [f"{NAME}-mail-aurora-{mail_id}"])
            inbox = listen_in(stack)

            async with connect(stack.url("McpUrl"), key, caller="+5511955550101") as rui:
                wish = {"service": "haircut", "date": str(day), "after": "14:00", "before": "14:00"}
                done(await call(rui, "join_waitlist", **wish, customer_name="Rui Melo"))
                request = (await call(client, "cancel_booking", booking_id=booking["id"]))["request"]
                assert f"slotkeeper --stack {NAME} --business aurora approve {request}" in next_mail(stack, inbox)
                staff("approve", request_id=request)
                wanted = ["request.created", "request.decided", "booking.cancelled", "waitlist.opened"]
                same([events.get(timeout=60)["type"] for _ in wanted], wanted)
                same(len(done(await call(rui, "leave_waitlist"))["removed"]), 1)

            done(await call(client, "leave_message", text="Thank you", booking_id=booking["id"]))
            same(events.get(timeout=60)["data"]["message"]["text"], "Thank you")
            staff("dismiss", id=staff("pending")["messages"][0]["id"])

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        staff("apply", config=BUSINESS | {"waitlist": True, "take_messages": True})
        webhook = staff("add_webhook", url=f"http://127.0.0.1:{receiver.server_port}/")["webhook_id"]
        mail = staff("add_email", address=ADDRESS)["webhook_id"]
        asyncio.run(converse(staff("create_key", role="customer")["key"], mail))
        listed = {it["webhook_id"]: (it["last_error"], it["confirmed"]) for it in staff("webhooks")["webhooks"]}
        same(listed, {webhook: (None, None), mail: (None, True)})
        staff("test_webhook", webhook_id=webhook)
        same(events.get(timeout=60)["type"], "webhook.test")
        await_value(lambda: sum(it["held"] for it in staff("webhooks")["webhooks"]), 1)
        for it in (webhook, mail):
            staff("remove_webhook", webhook_id=it)
        receiver.shutdown()
    await_topics(stack, 0)
    assert "FunctionError" not in stack.client("lambda").invoke(FunctionName=f"{NAME}-notify", Payload="{}")

    feed = stack.url("McpUrl").removesuffix("/mcp") + staff("create_feed")["path"]
    assert "SUMMARY:Haircut (Ana Lima)" in httpx2.get(feed, trust_env=False, timeout=60).text
