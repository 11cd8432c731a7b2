"""Deploys a released commit to the emulator, uses it, and upgrades it to this checkout as docs/deploying.md says.

    python -m tests.deployment.upgrade_rehearsal a67127f

It compiles that commit too, so it is run before a release and not by CI.
"""

import asyncio
import json
import sys
from datetime import date, timedelta

from tests.clients.conversation import BUSINESS, PHONE, Json, book, call, connect, done, same
from tests.deployment import rehearsal
from tests.deployment.stack import ADMIN, NAME, Stack, emulator
from tests.deployment.steps import desk
from tests.scripts.processes import TARGET


def deploy_the_release(stack: Stack, commit: str) -> None:
    source, archive = TARGET / f"release-{commit}", str(stack.folder / "release.tar")
    source.mkdir(exist_ok=True)
    stack.run("git", "archive", "--output", archive, commit)
    stack.run("tar", "--extract", "--file", archive, "--directory", str(source))
    rehearsal.sam_build(stack, source, CARGO_TARGET_DIR=str(source / "target"))
    rehearsal.deploy(stack)


async def use_the_release(stack: Stack, key: str) -> list[Json]:
    """Makes two bookings, and asks too late to cancel the first."""
    async with connect(stack.url("McpUrl"), key, caller=PHONE) as client:
        today = date.fromisoformat(done(await call(client, "list_services"))["today"])
        made = [await book(client, today + timedelta(days=days), "12:00", customer_phone=PHONE) for days in (2, 30)]
        same((await call(client, "cancel_booking", booking_id=made[0]["id"]))["status"], "pending_approval")
        return made


async def move(stack: Stack, key: str, booking: Json) -> None:
    async with connect(stack.url("McpUrl"), key, caller=PHONE) as client:
        later = {"booking_id": booking["id"], "new_date": booking["date"], "new_time": "16:00"}
        same((await call(client, "reschedule_booking", **later))["status"], "rescheduled")


async def find_her(stack: Stack, key: str) -> None:
    """By a function that the release did not have."""
    async with connect(stack.url("McpUrl"), key) as client:
        same(done(await call(client, "find_customers", query=PHONE))["total"], 1)


def main(commit: str) -> None:
    with emulator() as stack:
        deploy_the_release(stack, commit)
        done(stack.staff({"action": "apply", "config": BUSINESS | {"rules": {"free_change_hours": 72}}}))
        same(stack.staff({"action": "merge_customers"})["error"], "bad_input")
        key = done(stack.staff({"action": "create_key", "role": "customer"}))["key"]
        soon, later = asyncio.run(use_the_release(stack, key))
        done(json.load(stack.client("lambda").invoke(FunctionName=f"{NAME}-checkpoint", Payload="{}")["Payload"]))
        before = (stack.tables(), stack.outputs()["McpUrl"])

        rehearsal.build(stack)
        rehearsal.deploy(stack, "LogRetentionDays=90")
        same((stack.tables(), stack.outputs()["McpUrl"]), before)
        asyncio.run(move(stack, key, later))
        assert "slotkeeper upgrade" in stack.refusal("customers", PHONE)
        same(stack.slotkeeper("upgrade")["bookings"], 2)
        (request,) = stack.slotkeeper("pending")["requests"]
        same(stack.slotkeeper("approve", request["id"])["booking"]["id"], soon["id"])
        (customer,) = stack.slotkeeper("customers", PHONE)["customers"]
        same(customer["next_booking"]["start"], "16:00")
        asyncio.run(find_her(stack, stack.slotkeeper("create-key", "--role", "owner")["key"]))
        assert stack.slotkeeper("verify")["against"]
        stack.slotkeeper("checkpoint", who=ADMIN)
        rehearsal.add_the_desk(stack)
        same(len(desk.Device(stack).staff("day", date=later["date"])["bookings"]), 1)
        print(f"A stack made by {commit} was upgraded.")


if __name__ == "__main__":
    main(sys.argv[1])
