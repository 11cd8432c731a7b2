"""Deploys template.yaml to an emulator, and follows docs/deploying.md there.

To add a step, write a function of the stack and name it in `main`. A step inside `recording` has its DynamoDB requests
held to the roles' `LeadingKeys`, and every function must make some.
"""

import asyncio
import json
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import httpx2

from tests.clients.conversation import BUSINESS, PHONE, Json, book, call, connect, done, same, working_day
from tests.deployment import denials, leading_keys, template_checks
from tests.deployment.stack import ADMIN, NAME, Stack, emulator, policy
from tests.deployment.steps import (
    customers,
    desk,
    domain,
    money,
    news,
    page,
    parameters,
    places,
    receptionist,
    rota,
    texts,
)
from tests.scripts.processes import ROOT, SLOTKEEPER

AURORA = ("--business", BUSINESS["id"])
X86 = "Architecture=x86_64"


def validate(stack: Stack) -> None:
    stack.sam("validate", "--lint")
    template_checks.check()


def sam_build(stack: Stack, source: Path, **more: str) -> None:
    # Unoptimised and with the host's linker, it finds everything compiled if CARGO_BUILD_TARGET was set for the tests.
    quickly = {"SAM_BUILD_MODE": "debug", "CARGO_LAMBDA_COMPILER": "cargo"}
    paths = ("--template-file", str(source / "template.yaml"), "--build-dir", str(stack.folder / "build"))
    stack.sam("build", *paths, "--parameter-overrides", X86, **quickly, **more)


def build(stack: Stack) -> None:
    sam_build(stack, ROOT)
    same({file.name for file in stack.folder.glob("build/*/*")}, {"bootstrap"})
    sign_ins = (b"portal.sso", b"CreateOAuth2Token")
    tool = (stack.folder / "build" / "FindSlotsFunction" / "bootstrap").read_bytes()
    same([it in tool for it in sign_ins], [False, False])
    # The build must have read .cargo/config.toml.
    same([it in tool for it in (b"RAND_bytes", b"jent_read_entropy")], [True, False])
    stack.run("cargo", "build", "--locked", "--bin", "slotkeeper")
    command, pretend = Path(SLOTKEEPER).read_bytes(), b"/pretend-checkout/"
    same([it in command for it in (*sign_ins, pretend)], [True, True, True])
    same([it.parent.name for it in stack.folder.glob("build/*/bootstrap") if pretend in it.read_bytes()], [])


def deploy(stack: Stack, parameter: str = X86) -> None:
    template = ("--template-file", str(stack.folder / "build" / "template.yaml"))
    options = ("--stack-name", NAME, "--resolve-s3", "--capabilities", "CAPABILITY_IAM")
    stack.sam("deploy", *template, *options, "--parameter-overrides", parameter)


def add_the_desk(stack: Stack) -> None:
    done(stack.staff({"action": "apply", "config": BUSINESS}))
    desk.there_is_none(stack)
    stack.set_parameters(HostedDesk="true")


def give_staff_access(stack: Stack) -> None:
    """From here on, staff commands run as a user who has this policy and no other."""
    stack.staff_member = stack.user("ana")
    assert "not authorized" in stack.refusal("pending")
    stack.aws("iam", "attach-user-policy", "--user-name", "ana", "--policy-arn", stack.outputs()["StaffPolicyArn"])
    assert "no business yet" in stack.refusal("pending")


def hold_a_working_day(stack: Stack) -> None:
    asyncio.run(working_day(stack.url("McpUrl"), stack.staff, racers=4))


def add_a_business(stack: Stack) -> None:
    file = stack.folder / "business.toml"
    stack.run(SLOTKEEPER, "init", str(file), "--sample", "clinic")
    stack.slotkeeper("apply", str(file), "--create")
    key = stack.slotkeeper("--business", "riverside", "create-key", "--role", "customer")["key"]
    assert "Riverside" in json.dumps(services(stack, key))


def services(stack: Stack, key: str) -> Json:
    async def ask() -> Json:
        async with connect(stack.url("McpUrl"), key) as client:
            return done(await call(client, "list_services"))

    return asyncio.run(ask())


def take_the_rarer_paths(stack: Stack) -> None:
    """The ones on which a function touches a shelf that the working day leaves alone."""
    service = BUSINESS["services"][0] | {"needs_confirmation": True}
    senior = {"id": "bia", "name": "Bia Rocha", "services": ["haircut"], "overrides": {"haircut": {"price": 200}}}
    lists = {"services": [service], "staff": [*BUSINESS["staff"], senior]}
    done(stack.staff({"action": "apply", "config": BUSINESS | lists}))
    customer = stack.slotkeeper(*AURORA, "create-key", "--role", "customer")["key"]
    key = stack.slotkeeper(*AURORA, "create-key", "--role", "owner")["key"]
    today = date.fromisoformat(services(stack, key)["today"])
    soon, later = today + timedelta(days=2), today + timedelta(days=30)

    async def converse() -> None:
        async with connect(stack.url("McpUrl"), key, caller=PHONE) as client:

            async def seat(day: date) -> str:
                booking = await book(client, day, "12:00", customer_phone=PHONE, staff="ana")
                same(booking["status"], "pending_confirmation")
                return str(booking["id"])

            async def move(booking: str, day: date) -> Json:
                return done(
                    await call(client, "reschedule_booking", booking_id=booking, new_date=str(day), new_time="16:00")
                )

            async def mark(booking: str, status: str) -> None:
                whose = {"appointmentId": booking, "professionalId": "ana"}
                done(await call(client, "update_appointment_status", **whose, status=status))

            booking = await seat(later)
            same((await move(booking, later + timedelta(days=1)))["status"], "rescheduled")
            done(await call(client, "find_bookings", booking_id=booking))
            same((await call(client, "cancel_booking", booking_id=booking))["status"], "cancelled")
            await mark(await seat(later), "rejected")

            standing = {"service": "haircut", "date": str(later), "time": "09:00", "customer_name": "Rui Melo"}
            thrice = {"staff": "ana", "repeat": {"count": 3}}
            series = stack.staff({"action": "book", "business": "aurora", **standing, **thrice})
            first, second, third = (it["id"] for it in done(series)["booked"])
            await move(first, later + timedelta(days=2))
            done(await call(client, "cancel_booking", booking_id=second))
            await mark(third, "cancelled")

            # The router finds the receipt of a change whose reply was lost, and answers from it.
            booking = await seat(later)
            stack.loses_replies = True
            same((await call(client, "cancel_booking", booking_id=booking))["status"], "cancelled")
            stack.loses_replies = False

            booking = await seat(soon)
            await mark(booking, "confirmed")

        # A late move to someone dearer is previewed, then waits, and is then withdrawn.
        async with connect(stack.url("McpUrl"), customer, caller=PHONE) as client:
            dearer = {"booking_id": booking, "new_date": str(later), "new_time": "16:00", "staff": "bia"}
            for wanted in ("preview", "pending_approval"):
                same((await call(client, "reschedule_booking", **dearer, customer_confirmed=True))["status"], wanted)
            kept = await call(client, "reschedule_booking", booking_id=booking, new_date=str(soon), new_time="12:00")
            assert "pending_request" not in done(kept)["booking"]

    asyncio.run(converse())


def come_without_a_key(stack: Stack) -> None:
    url, oauth = stack.url("McpUrl"), {"issuer": "https://login.example.com", "users": []}
    done(stack.staff({"action": "apply", "config": BUSINESS | {"public": True, "oauth": oauth}}))

    async def converse() -> None:
        async with connect(f"{url}/aurora", "") as client:
            today = date.fromisoformat(done(await call(client, "list_services"))["today"])
            await book(client, today + timedelta(days=40), "10:00", customer_phone=PHONE)

    asyncio.run(converse())
    metadata = url.replace("/mcp", "/.well-known/oauth-protected-resource")
    with httpx2.Client(trust_env=False, timeout=60) as http:
        same(http.get(f"{metadata}/mcp/aurora").json()["authorization_servers"], [oauth["issuer"]])
        same([http.get(metadata).status_code, http.post(f"{url}/riverside", json={}).status_code], [404, 401])


def weather_a_flood(stack: Stack) -> None:
    done(stack.staff({"action": "apply", "config": BUSINESS | {"waitlist": True, "take_messages": True}}))

    async def converse(key: str, tool: str, time: str) -> date:
        """Uses up the key's allowance, and comes back for more with `tool`."""
        async with connect(stack.url("McpUrl"), key) as client:
            today = date.fromisoformat(done(await call(client, "list_services"))["today"])
            day, who = today + timedelta(days=50), {"customer_phone": "+5511955550199"}
            await book(client, day, time, **who)
            wish = {"service": "haircut", "date": str(day), "customer_name": tool, **who}
            done(await call(client, "join_waitlist", **wish, after=time))
            done(await call(client, "leave_message", text=tool, **who))
            more = {
                "create_booking": wish | {"time": "16:00"},
                "join_waitlist": wish | {"after": "16:00"},
                "leave_message": who | {"text": "Hello"},
            }
            same((await call(client, tool, **more[tool]))["error"], "limit_reached")
            return today

    for tool, hour in (("create_booking", "10:00"), ("join_waitlist", "12:00"), ("leave_message", "14:00")):
        key = stack.slotkeeper(*AURORA, "create-key", "--role", "customer", "--unverified-per-day", "3")
        today = asyncio.run(converse(key["key"], tool, hour))
    same(len(stack.slotkeeper(*AURORA, "pending")["allowances_reached"]), 3)
    cleared = stack.slotkeeper(*AURORA, "cancel-unverified", "--since", str(today), "--key", key["key_id"])
    same([cleared[it] for it in ("cancelled", "waitlist_removed", "messages_dismissed")], [1, 1, 1])


def keep_a_checkpoint(stack: Stack) -> None:
    same(stack.slotkeeper(*AURORA, "verify")["against"], None)
    assert "not authorized" in stack.refusal("checkpoint")
    same(stack.slotkeeper("checkpoint", who=ADMIN)["businesses"], 3)
    assert stack.slotkeeper(*AURORA, "verify")["against"]


def confine_staff_to_a_business(stack: Stack) -> None:
    """IAM's half only. The emulator does not tell a function which alias it was invoked through."""
    function = ("--function-name", f"{NAME}-staff", "--function-version", "$LATEST")
    arns = {
        it: stack.aws("lambda", "create-alias", *function, "--name", it)["AliasArn"] for it in ("riverside", "aurora")
    }
    rui, only = stack.user("rui"), policy({"Action": "lambda:InvokeFunction", "Resource": arns["riverside"]})
    stack.aws("iam", "put-user-policy", "--user-name", "rui", "--policy-name", "staff", "--policy-document", only)
    stack.slotkeeper(*AURORA, "pending", stack=f"{NAME}:aurora")
    # The emulator's IAM sees an alias only in the function's name, and `slotkeeper` sends it beside the name.
    invoke, payload = stack.client("lambda", rui).invoke, json.dumps({"action": "pending", "business": "riverside"})
    done(json.load(invoke(FunctionName=f"{NAME}-staff:riverside", Payload=payload)["Payload"]))
    for other in (f"{NAME}-staff", f"{NAME}-staff:aurora"):
        assert not denials.gets_through(invoke, {"FunctionName": other, "Payload": payload}), other


def bookings(stack: Stack) -> list[Json]:
    found: list[Json] = stack.slotkeeper(*AURORA, "bookings", "--from", "2025-01-01")["bookings"]
    assert found
    return found


def upgrade(stack: Stack) -> None:
    def code() -> object:
        return stack.client("lambda").get_function_configuration(FunctionName=f"{NAME}-staff")["CodeSha256"]

    key = stack.slotkeeper(*AURORA, "create-key", "--role", "customer")["key"]
    data, old_code = (bookings(stack), stack.tables(), stack.outputs()), code()
    (stack.folder / "build" / "StaffFunction" / "release").write_text("2")
    deploy(stack, "LogRetentionDays=90")
    assert code() != old_code
    same((bookings(stack), stack.tables(), stack.outputs()), data)
    services(stack, key)
    assert stack.slotkeeper(*AURORA, "verify")["against"]


def join_the_waitlist(stack: Stack) -> None:
    """Only the scratch table holds the entry."""
    done(stack.staff({"action": "apply", "config": BUSINESS | {"waitlist": True}}))
    key = stack.slotkeeper(*AURORA, "create-key", "--role", "customer")["key"]
    day = date.fromisoformat(services(stack, key)["today"]) + timedelta(days=20)

    async def join() -> None:
        async with connect(stack.url("McpUrl"), key, caller="+5511955550177") as client:
            done(await call(client, "join_waitlist", service="haircut", date=str(day), customer_name="Nina Prado"))

    asyncio.run(join())


def tamper_and_restore(stack: Stack) -> None:
    tables = [stack.tables()[it] for it in ("DiaryTable", "AuditTable", "ScratchTable")]
    join_the_waitlist(stack)
    before = bookings(stack)
    waitlist = stack.slotkeeper(*AURORA, "waitlist")["waitlist"]
    assert waitlist
    for table in tables:
        names = ("--source-table-name", table, "--target-table-name", f"{table}-restored")
        # The emulator copies the table as it is now, whatever the instant, so this comes before the damage.
        stack.aws("dynamodb", "restore-table-to-point-in-time", *names, "--use-latest-restorable-time")

    def seat(time: str) -> Json:
        booking: Json = stack.slotkeeper(*AURORA, "book", "haircut", "2025-03-26", time, "--name", "Walk-in")["booking"]
        return booking

    seat("10:00")
    stack.slotkeeper("checkpoint", who=ADMIN)
    dynamodb, key = stack.client("dynamodb"), {"pk": {"S": "aurora#bookings"}, "sk": {"S": seat("11:00")["id"]}}
    item = dynamodb.get_item(TableName=tables[0], Key=key)["Item"]
    dynamodb.put_item(TableName=tables[0], Item=item | {"data": {"S": item["data"]["S"].replace("Walk-in", "Other")}})
    failure = stack.refusal("checkpoint", who=ADMIN)
    assert f"{NAME}-checkpoint failed: aurora" in failure and key["sk"]["S"] in failure, failure

    for table in tables:
        backup = stack.aws("dynamodb", "create-backup", "--table-name", f"{table}-restored", "--backup-name", table)
        stack.aws("dynamodb", "delete-table", "--table-name", table)
        arn = backup["BackupDetails"]["BackupArn"]
        stack.aws("dynamodb", "restore-table-from-backup", "--target-table-name", table, "--backup-arn", arn)
        recovery = ("--point-in-time-recovery-specification", "PointInTimeRecoveryEnabled=true")
        stack.aws("dynamodb", "update-continuous-backups", "--table-name", table, *recovery)
    expiry = ("--time-to-live-specification", "Enabled=true,AttributeName=expires")
    stack.aws("dynamodb", "update-time-to-live", "--table-name", stack.tables()["ScratchTable"], *expiry)
    same(bookings(stack), before)
    same(stack.slotkeeper(*AURORA, "waitlist")["waitlist"], waitlist)
    assert f"{NAME}-checkpoint failed: aurora" in stack.refusal("checkpoint", who=ADMIN)
    for business in ("aurora", "riverside", money.ID):
        stack.slotkeeper("--business", business, "--by", "Ana", "checkpoint", "--restart", "Restored", who=ADMIN)
    stack.slotkeeper("checkpoint", who=ADMIN)
    restarts = stack.slotkeeper(*AURORA, "verify")["checkpoint"]["restarts"]
    same([(it["by"], it["reason"]) for it in restarts], [("Ana", "Restored")])


def reconnect_the_stream(stack: Stack) -> None:
    table = ("--table-name", stack.tables()["AuditTable"])
    keys_only = ("--stream-specification", "StreamEnabled=true,StreamViewType=KEYS_ONLY")
    stream = stack.aws("dynamodb", "update-table", *table, *keys_only)["TableDescription"]["LatestStreamArn"]
    source = ("--event-source-arn", stream, "--starting-position", "TRIM_HORIZON")
    changes = {"dynamodb": {"Keys": {"sk": {"S": [{"prefix": "changes#"}]}}}}
    only = ("--filter-criteria", json.dumps({"Filters": [{"Pattern": json.dumps(changes)}]}))
    stack.aws("lambda", "create-event-source-mapping", "--function-name", f"{NAME}-notify", *source, *only)
    stack.slotkeeper(*AURORA, "add-email", news.ADDRESS)
    news.await_topics(stack, 1)


def remove(stack: Stack) -> None:
    tables, bucket = stack.tables(), stack.resources("S3::Bucket")["CheckpointBucket"]
    stack.sam("delete", "--stack-name", NAME, "--no-prompts")
    same(stack.roles(), {})
    for table in tables.values():
        assert stack.client("dynamodb").scan(TableName=table, Limit=1)["Items"], table
    stack.client("s3").head_object(Bucket=bucket, Key="aurora.json")
    parameters.delete_all(stack)


def main() -> None:
    with emulator() as stack:

        def take(*steps: Callable[[Stack], None]) -> None:
            for step in steps:
                start = time.monotonic()
                step(stack)
                print(f"{time.monotonic() - start:5.0f} s  {step.__name__.replace('_', ' ')}", flush=True)

        take(validate, build, deploy, give_staff_access, add_the_desk, money.refuse_the_pretend_checkout)
        with leading_keys.recording(stack) as used:
            take(
                rota.try_a_calendar,
                hold_a_working_day,
                add_a_business,
                money.let_a_hold_lapse,
                money.take_deposits,
                money.take_money_at_the_desk,
                places.work_at_two_places,
                take_the_rarer_paths,
                news.hear_back,
                come_without_a_key,
                weather_a_flood,
                customers.mind_the_customers,
                receptionist.answer_a_regular,
                rota.work_the_rota,
                texts.text_a_customer,
                page.speak_for_a_number,
                desk.work_at_the_desk,
                customers.care_for_someone,
                desk.sign_an_assistant_in,
                keep_a_checkpoint,
            )
        leading_keys.check(stack, used)
        take(domain.move_to_an_own_domain, denials.roles_are_confined, confine_staff_to_a_business, upgrade)
        take(tamper_and_restore, reconnect_the_stream, customers.upgrade_a_released_diary, remove)


if __name__ == "__main__":
    main()
