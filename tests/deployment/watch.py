"""Runs the real function binaries under `cargo lambda watch`, and holds a working day through them."""

import asyncio
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.clients.conversation import BUSINESS, PHONE, Json, done, same, wait_and_leave, working_day
from tests.scripts.processes import ROOT, SLOTKEEPER, server, without_aws


@contextmanager
def watch() -> Iterator[tuple[int, Path]]:
    """Gives the watcher's port, and the file that holds the functions' logs."""
    subprocess.run(["cargo", "build", "--locked"], cwd=ROOT, check=True)
    # The ports in Cargo.toml's settings for the watcher, which its command line cannot override.
    tables, port = 8000, 9000
    command = ["cargo", "lambda", "watch", "-A", "127.0.0.1", "-P", str(port), "--disable-cors", "--ignore-changes"]
    with (
        server([SLOTKEEPER, "table", "--port", str(tables)], tables),
        server([*command, "--concurrency", "2"], port, without_aws()) as log,
    ):
        yield port, log


def invoke_staff(port: int, payload: Json) -> Json:
    command = ["cargo", "lambda", "invoke", "-A", "127.0.0.1", "-P", str(port), "slotkeeper-staff"]
    printed = subprocess.check_output([*command, "--data-ascii", json.dumps(payload)], cwd=ROOT, env=without_aws())
    reply: Json = json.loads(printed)
    return reply


def clients_work_with_a_waitlist(port: int) -> None:
    """Both SDKs and the conformance suite, at a business of their own."""
    url = f"http://127.0.0.1:{port}/mcp"
    business = BUSINESS | {"id": "borealis", "waitlist": True, "take_messages": True}

    def staff(action: str, **fields: object) -> Json:
        return done(invoke_staff(port, {"action": action, "business": business["id"], **fields}))

    staff("apply", config=business, create=True)
    keys = {f"{role.upper()}_KEY": staff("create_key", role=role)["key"] for role in ("customer", "owner")}
    asyncio.run(wait_and_leave(url, keys["CUSTOMER_KEY"]))
    for script in ("conversation.js", "conformance.js"):
        command = [str(ROOT / "node_modules/.bin/node"), f"tests/clients/{script}", url]
        subprocess.run(command, cwd=ROOT, env=os.environ | keys, check=True)


def commands_work_against_a_stack(port: int) -> None:
    """The command has no way to the tables here: all that it knows is the watcher's Invoke endpoint."""
    env = without_aws(AWS_ENDPOINT_URL_LAMBDA=f"http://127.0.0.1:{port}")

    def run(*words: str, stdin: str = "") -> str:
        return subprocess.check_output([SLOTKEEPER, "--stack", "slotkeeper", *words], env=env, text=True, input=stdin)

    def ask(*words: str) -> Json:
        return done(json.loads(run("--json", *words)))

    with tempfile.TemporaryDirectory() as folder:
        file, sheet = Path(folder, "business.toml"), Path(folder, "diary.csv")
        file.write_text(run("config"))
        same(ask("apply", str(file))["conflicts"], [])
        sheet.write_text(
            "date;time;service;staff;customer_name;customer_phone\n25/03/2025;9:00;Haircut;Ana;Rui Melo;\n"
        )
        same([ask("import", str(sheet))["added"] for _ in range(2)], [1, 0])
    assert "2025-03-25,09:00,haircut,ana,Rui Melo" in run("export")

    booking = ask("book", "haircut", "2025-03-26", "10:00", "--name", "Walk-in")["booking"]["id"]
    same(ask("move", booking, "2025-03-26", "11:00")["booking"]["start"], "11:00")
    same(ask("set-status", booking, "--price", "70")["booking"]["price"], "70.00 BRL")
    same(ask("cancel", booking)["booking"]["status"], "cancelled")
    same(len(ask("audit", "--booking", booking)["entries"]), 4)
    block = ask("block", "ana", "2025-03-26", "13:00", "18:00")["block_id"]
    same([it["block_id"] for it in ask("blocks", "--from", "2025-03-26")["blocks"]], [block])
    ask("unblock", block)
    key = ask("create-key", "--role", "front_desk")["key_id"]
    ask("revoke-key", key)
    same([it["key_id"] for it in ask("keys")["keys"] if it["revoked"]], [key])
    same(ask("pending")["requests"], [])
    assert ask("erase", "--phone", PHONE)["erased"] > 0
    assert "Carla" not in run("bookings", "--from", "2025-01-01")
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [("initialize", hello), ("tools/call", {"name": "list_services"})]
    lines = [json.dumps({"jsonrpc": "2.0", "id": n, "method": m, "params": p}) for n, (m, p) in enumerate(messages)]
    assert "Studio Aurora" in run("stdio", stdin="\n".join(lines) + "\n")
    ask("verify")
    print("The commands work with --stack.")


def main() -> None:
    with watch() as (port, log):
        asyncio.run(working_day(f"http://127.0.0.1:{port}/mcp", lambda payload: invoke_staff(port, payload)))
        commands_work_against_a_stack(port)
        # Last, because the commands name no business, which works only while there is one.
        clients_work_with_a_waitlist(port)
        logged = log.read_text()
    # Cargo shares the file, and may have begun a line of its own.
    answered = [json.loads(line[line.index('{"timestamp"') :]) for line in logged.splitlines() if '"answered"' in line]
    assert len(answered) > 50 and all(line["span"]["id"] for line in answered)
    same([secret for secret in ("Carla", PHONE[3:], "slk_") if secret in logged], [])
    print("The functions' logs are JSON, with call ids and without names, numbers or keys.")


if __name__ == "__main__":
    main()
