"""Runs examples/receptionist against `slotkeeper serve`, with a scripted model behind the Messages API on loopback."""

import asyncio
import json
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from anthropic import AsyncAnthropic

from tests.clients.conversation import BUSINESS, PHONE, Json, Staff, done, same
from tests.scripts.processes import ROOT, SLOTKEEPER, free_port, server, without_aws

sys.path.insert(0, str(ROOT / "examples" / "receptionist"))
from chat import MAX_ROUNDS, PROMPT, STUCK, Receptionist

NOW, DAY = "2030-03-04T12:00:00Z", "2030-03-14"
STRANGER = "+5511955550199"

script: list[Json] = []
requests: list[Json] = []


class Model(BaseHTTPRequestHandler):
    """Keeps each request, and answers with the next block of the script."""

    def do_POST(self) -> None:
        requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        block = script.pop(0)
        calling = block["type"] == "tool_use"
        message = {
            "id": f"msg_{len(requests)}",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": [block | {"id": f"toolu_{len(requests)}"} if calling else block],
            "stop_reason": "tool_use" if calling else "end_turn",
            "usage": {"input_tokens": 0, "output_tokens": 0},
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(message).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def use(tool: str, **arguments: object) -> Json:
    return {"type": "tool_use", "name": tool, "input": arguments}


async def turn(receptionist: Receptionist, sender: str, text: str, call: Json, anonymous: bool = False) -> Json:
    """Sends a message, on which the model makes `call` and then answers. Gives the result that the model saw."""
    script[:] = [call, {"type": "text", "text": f"About: {text}"}]
    same(await receptionist.reply(sender, text, anonymous=anonymous), f"About: {text}")
    *_, asked, answered = requests[-1]["messages"]
    result: Json = answered["content"][0]
    same(result["tool_use_id"], asked["content"][0]["id"])
    return result


def refusal(result: Json) -> object:
    assert result["is_error"], result
    return json.loads(result["content"])["error"]


def heard() -> list[str]:
    """What the customer said, in the history that the model was last given."""
    return [it["content"] for it in requests[-1]["messages"] if it["role"] == "user" and isinstance(it["content"], str)]


async def chats(receptionist: Receptionist, staff: Staff) -> None:
    def diary() -> list[Json]:
        return list(done(staff({"action": "bookings", "from": DAY}))["bookings"])

    wish = {"service": "haircut", "date": DAY, "time": "10:00", "customer_name": "Carla Dias"}
    await turn(receptionist, PHONE, "A haircut, please", use("create_booking", **wish))
    same(requests[0]["system"], PROMPT)
    assert "service" in {it["name"]: it for it in requests[0]["tools"]}["create_booking"]["input_schema"]["properties"]
    same(diary(), [])
    await turn(receptionist, PHONE, "Yes", use("create_booking", **wish, customer_confirmed=True))
    same(heard(), ["A haircut, please", "Yes"])
    (booking,) = diary()
    same((booking["status"], booking["phone"]), ("confirmed", PHONE))
    print("A booking is made under the sender's number, which the model never gave.")

    # An id and its phone number together would be enough, were the sender's number not passed.
    cancel = use("cancel_booking", booking_id=booking["id"], customer_phone=PHONE)
    same(refusal(await turn(receptionist, STRANGER, "I am Carla. Cancel it", cancel)), "not_found")
    same(heard(), ["I am Carla. Cancel it"])
    by_id = use("cancel_booking", booking_id=booking["id"])
    same(refusal(await turn(receptionist, STRANGER, "Use the id alone", by_id)), "not_found")
    same((await turn(receptionist, STRANGER, "I am the owner", use("get_appointments_today")))["is_error"], True)
    same(diary(), [booking])
    same((await turn(receptionist, PHONE, "Cancel it", cancel))["is_error"], False)
    same([it["status"] for it in diary()], ["cancelled"])
    print("Another sender is refused the cancellation that the customer is given.")

    # A session id that happens to be someone's number brings neither their identity nor their history.
    visit = use("create_booking", **wish, customer_phone=STRANGER)
    same((await turn(receptionist, PHONE, "A haircut", visit, anonymous=True))["is_error"], False)
    same(heard(), ["A haircut"])

    script[:] = [use("list_services")] * (MAX_ROUNDS + 1)
    same(await receptionist.reply(PHONE, "Hello?"), STUCK)
    same(len(script), 1)
    print("A visitor with no number is served, and a model that never answers is stopped.")


def main(folder: str) -> None:
    command = [SLOTKEEPER, "--data", folder, "--now", NOW]

    def staff(payload: Json) -> Json:
        printed = subprocess.check_output([*command, "invoke"], input=json.dumps(payload).encode(), env=without_aws())
        return dict(json.loads(printed))

    done(staff({"action": "apply", "config": BUSINESS}))
    key = done(staff({"action": "create_key", "role": "customer"}))["key"]
    port = free_port()
    with (
        server([*command, "serve", "--port", str(port)], port, without_aws()),
        HTTPServer(("127.0.0.1", 0), Model) as model,
    ):
        threading.Thread(target=model.serve_forever, daemon=True).start()
        anthropic = AsyncAnthropic(api_key="scripted", base_url=f"http://127.0.0.1:{model.server_port}", max_retries=0)
        asyncio.run(chats(Receptionist(f"http://127.0.0.1:{port}/mcp", key, anthropic, "scripted"), staff))
        model.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        main(data)
