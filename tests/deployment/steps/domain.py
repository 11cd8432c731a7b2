"""The rehearsal's step for the business's own domain. The emulator routes by the Host header, so no DNS is asked."""

import asyncio
import queue
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from urllib.parse import urlsplit

import httpx2

from tests.clients.conversation import BUSINESS, Json, call, connect, done, same
from tests.clients.twilio_stand_in import ACCOUNT, TOKEN, Request, stand_in
from tests.deployment.stack import NAME, Stack
from tests.deployment.steps.desk import AURORA, Assistant, Device

DOMAIN = "book.aurora.test"
SITE = f"https://{DOMAIN}"


def get(stack: Stack, url: str) -> httpx2.Response:
    """Asks the emulator for `url`, under that URL's host name."""
    parts = urlsplit(url)
    with httpx2.Client(base_url=stack.endpoint, trust_env=False, timeout=60) as http:
        return http.get(parts.path, headers={"Host": parts.netloc})


@contextmanager
def texting(stack: Stack) -> Iterator[queue.Queue[Request]]:
    """Connects a stand-in for Twilio, and lets the functions call it on loopback until it is removed again."""
    functions = stack.client("lambda")
    names = [f"{NAME}-staff", f"{NAME}-notify"]
    settings = {it: functions.get_function_configuration(FunctionName=it)["Environment"]["Variables"] for it in names}

    def configure(**more: str) -> None:
        for name, variables in settings.items():
            functions.update_function_configuration(FunctionName=name, Environment={"Variables": variables | more})

    configure(SLOTKEEPER_LOOPBACK="true")
    with stand_in() as (url, requests):
        account = {"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100", "api_url": url}
        texts = done(stack.staff({"action": "add_texts", "business": BUSINESS["id"], **account}))["webhook_id"]
        yield requests
        stack.slotkeeper(*AURORA, "remove-webhook", texts)
    configure()


def next_link(requests: queue.Queue[Request], to: str) -> str:
    while (form := requests.get(timeout=60).form).get("To") != to or "Body" not in form:
        pass
    return str(re.findall(r"https?://\S+", form["Body"])[0])


async def link_to_a_form(stack: Stack, key: str, day: date) -> str:
    """The owner's assistant asks for a time after closing. It still uses the API's own address."""
    wish = {"service": "haircut", "date": str(day), "time": "21:00", "customer_name": "Eva Luz"}
    async with connect(stack.url("McpUrl"), key) as owner:
        return str((await call(owner, "create_booking", **wish, customer_phone="+5511955550181"))["desk_url"])


def add_the_domain(stack: Stack) -> None:
    route53 = stack.client("route53")
    zone = route53.create_hosted_zone(Name="aurora.test", CallerReference="1")["HostedZone"]["Id"].rpartition("/")[2]
    certificate = stack.client("acm").request_certificate(DomainName=DOMAIN, ValidationMethod="DNS")["CertificateArn"]
    stack.set_parameters(DomainName=DOMAIN, CertificateArn=certificate, HostedZoneId=zone)
    outputs = stack.outputs()
    same((outputs["McpUrl"], outputs["DeskUrl"]), (f"{SITE}/mcp", f"{SITE}/desk/"))
    records = route53.list_resource_record_sets(HostedZoneId=zone)["ResourceRecordSets"]
    (record,) = (it for it in records if it["Type"] == "A")
    same((record["Name"], record["AliasTarget"]["DNSName"].rstrip(".")), (f"{DOMAIN}.", outputs["DomainTarget"]))


def move_to_an_own_domain(stack: Stack) -> None:
    def staff(action: str, **fields: object) -> Json:
        return done(stack.staff({"action": action, "business": BUSINESS["id"], **fields}))

    old_device = Device(stack)
    old_assistant = Assistant(old_device)
    old_feed = staff("create_feed")["url"]
    day = date.fromisoformat(staff("latest")["today"]) + timedelta(days=33)

    def link_of_a_booking(requests: queue.Queue[Request], time: str, phone: str) -> str:
        staff("book", service="haircut", date=str(day), time=time, customer_name="Eva Luz", customer_phone=phone)
        return next_link(requests, phone)

    with texting(stack) as requests:
        old_link = link_of_a_booking(requests, "10:00", "+5511955550181")
    add_the_domain(stack)
    with texting(stack) as requests:
        link = link_of_a_booking(requests, "12:00", "+5511955550182")
        owner = staff("add_phone", phone="+5511955550183")["webhook_id"]
        staff("test_webhook", webhook_id=owner)
        desk_link = next_link(requests, "+5511955550183")
        staff("remove_webhook", webhook_id=owner)

    invitations = (staff("invite", name="Rui", role="front_desk")["url"], old_device.staff("add_device")["url"])
    form = asyncio.run(link_to_a_form(stack, staff("create_key", role="owner")["key"], day))
    for new in (link, desk_link, form, staff("create_feed")["url"], *invitations):
        same((new.startswith(f"{SITE}/"), get(stack, new).status_code), (True, 200))
    # The desk has every route that no other function has, so the words show who answered.
    assert "nothing to pay" in get(stack, f"{SITE}/pay/none").text
    assert f"{SITE}/mcp" in stack.slotkeeper(*AURORA, "connect", "vapi")["settings"]
    device = Device(stack)
    same(device.staff("latest")["site"], SITE)
    done(Assistant(device).agenda().json()["result"]["structuredContent"])

    for old in (old_link, old_feed):
        same((old.startswith(f"{old_device.site}/"), get(stack, old).status_code), (True, 200))
    old_assistant.refresh()
    done(old_assistant.agenda().json()["result"]["structuredContent"])
