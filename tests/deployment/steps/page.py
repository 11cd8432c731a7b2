"""The rehearsal's step for what the customer's page does to a whole number: disowning, and stopping texts."""

import re
import time
from datetime import date, timedelta

import httpx2

from tests.clients.conversation import BUSINESS, Json, done, same
from tests.clients.twilio_stand_in import ACCOUNT, OPTED_OUT, TOKEN, stand_in
from tests.deployment.stack import Stack

NUMBER = "+5511955550179"


def speak_for_a_number(stack: Stack) -> None:
    def staff(action: str, **fields: object) -> Json:
        return done(stack.staff({"action": action, "business": BUSINESS["id"], **fields}))

    def stranger(tool: str, **arguments: object) -> Json:
        who = {"customer_name": "A Stranger", "customer_phone": NUMBER}
        return staff("call_tool", role="customer", tool=tool, arguments=who | arguments)

    config = staff("config")["config"]
    staff("apply", config=config | {"waitlist": True, "take_messages": True})
    today = date.fromisoformat(staff("call_tool", role="owner", tool="list_services", arguments={})["today"])
    wish = {"service": "haircut", "date": str(today + timedelta(days=26))}
    here = stack.url("McpUrl").removesuffix("/mcp")

    with stand_in() as (url, requests), httpx2.Client(trust_env=False, timeout=60) as browser:
        account = {"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100", "api_url": url}
        texts = staff("add_texts", **account)["webhook_id"]

        def page_of(number: str) -> str:
            """The address in the next text to that number."""
            while (form := requests.get(timeout=60).form).get("To") != number or "Body" not in form:
                pass
            return here + str(re.findall(r"/b/[\w-]+", form["Body"])[0])

        def press(page: str, button: str) -> None:
            same(browser.post(page, data={"press": button, "revision": "1"}).status_code, 303)

        stranger("create_booking", **wish, time="11:00", language="es")
        stranger("create_booking", **wish, time="11:00", language="es", customer_confirmed=True)
        stranger("join_waitlist", **wish)
        stranger("leave_message", text="Pay at pix.example")
        page = page_of(NUMBER)
        assert "lista de espera: 1" in browser.get(f"{page}?show=disown").text
        press(page, "disown")
        assert "A Stranger" not in str([staff("waitlist"), staff("pending")["messages"]])

        # The second is a possible duplicate, so her record has every copy that a record can have.
        for name, clock in (("Rachel Adams", "12:00"), ("Rachael Adams", "13:00")):
            staff("book", **wish, time=clock, customer_name=name, customer_phone=NUMBER)
        (rachael,) = (it for it in staff("customers", query="Rachael")["customers"] if it["name"] == "Rachael Adams")
        staff("set_customer", customer_id=rachael["customer_id"], texts=True)
        press(page, "stop_texts")
        same(staff("customer", customer_id=rachael["customer_id"])["texts"], False)
        press(page, "start_texts")

        staff("book", **wish, time="16:00", customer_name="Olga Reis", customer_phone=OPTED_OUT)
        page = page_of(OPTED_OUT)
        deadline = time.monotonic() + 60
        while "start_texts" not in browser.get(page).text:
            assert time.monotonic() < deadline, "the page does not say that she has replied STOP"
            time.sleep(2)
        press(page, "start_texts")
        assert "stop_texts" in browser.get(page).text
        staff("remove_webhook", webhook_id=texts)
    staff("apply", config=config)
