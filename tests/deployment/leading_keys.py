"""The emulator ignores `dynamodb:LeadingKeys`. So record the keys that each function uses, and hold its role to them."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from fnmatch import fnmatchcase
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.clients.conversation import Json, same
from tests.deployment.stack import NAME, Stack

READS = {"Query", "GetItem", "BatchGetItem", "ConditionCheckItem"}
# Lambda's poller uses these, and no key applies to them.
STREAM = {"DescribeStream", "GetRecords", "GetShardIterator", "ListStreams"}


class Access(NamedTuple):
    """As IAM sees it. In a grant, the table and the key are patterns."""

    function: str
    action: str
    table: str
    key: str

    def covers(self, use: "Access") -> bool:
        return all(fnmatchcase(value, pattern) for value, pattern in zip(use, self, strict=True))


def accesses(function: str, action: str, request: Json) -> Iterator[Access]:
    if action in ("TransactWriteItems", "TransactGetItems"):
        for item in request["TransactItems"]:
            ((kind, leg),) = item.items()
            yield from accesses(function, f"{kind}Item", leg)
    elif action == "BatchGetItem":
        for table, wanted in request["RequestItems"].items():
            yield from (Access(function, action, table, key["pk"]["S"]) for key in wanted["Keys"])
    elif action == "Query":
        table = request["TableName"] + (f"/index/{request['IndexName']}" if "IndexName" in request else "")

        yield Access(function, action, table, request["ExpressionAttributeValues"][":partition"]["S"])
    else:
        yield Access(function, action, request["TableName"], (request.get("Key") or request["Item"])["pk"]["S"])


@contextmanager
def recording(stack: Stack) -> Iterator[set[Access]]:
    """Sends the functions' requests through a proxy. When the block ends, the set holds the keys that they used.

    Meanwhile webhooks may point to loopback.
    """
    requests: list[tuple[str, str, bytes]] = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_invoke = self.path.endswith("/invocations")
            if not is_invoke:
                requests.append((self.headers["X-Amz-User-Agent"], self.headers["X-Amz-Target"], body))
            with closing(HTTPConnection("127.0.0.1", stack.port)) as emulator:
                emulator.request("POST", self.path, body, dict(self.headers))
                reply = emulator.getresponse()
                content = reply.read()
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers.get("Content-Type", "application/json"))
            if is_invoke and (stack.loses_replies or "X-Amz-Function-Error" in reply.headers):
                self.send_header("X-Amz-Function-Error", "Unhandled")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    functions = stack.client("lambda")
    settings = {
        it: functions.get_function_configuration(FunctionName=f"{NAME}-{it}")["Environment"] for it in stack.roles()
    }

    def configure(function: str, **more: str) -> None:
        variables = {"Variables": settings[function]["Variables"] | more}
        functions.update_function_configuration(FunctionName=f"{NAME}-{function}", Environment=variables)

    used: set[Access] = set()
    with Server(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{proxy.server_port}"
        for it in settings:
            proxied = {"AWS_ENDPOINT_URL_DYNAMODB": url, "AWS_ENDPOINT_URL_LAMBDA": url, "AWS_SDK_UA_APP_ID": it}
            configure(it, **proxied, SLOTKEEPER_LOOPBACK="true")
        yield used
        for it in settings:
            configure(it)
        proxy.shutdown()
    for agent, target, body in requests:
        (function,) = re.findall(r"\bapp/(\S+)", agent)
        used.update(accesses(function, target.partition(".")[2], json.loads(body)))


def statements(stack: Stack, role: str) -> Iterator[Json]:
    iam = stack.client("iam")
    for name in iam.list_role_policies(RoleName=role)["PolicyNames"]:
        yield from iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"]["Statement"]
    for it in iam.list_attached_role_policies(RoleName=role)["AttachedPolicies"]:
        version = iam.get_policy(PolicyArn=it["PolicyArn"])["Policy"]["DefaultVersionId"]
        found = iam.get_policy_version(PolicyArn=it["PolicyArn"], VersionId=version)
        yield from found["PolicyVersion"]["Document"]["Statement"]


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def grants(stack: Stack) -> Iterator[set[Access]]:
    """What one statement grants for one action on one table."""
    for function, role in stack.roles().items():
        for statement in statements(stack, role):
            same(statement["Effect"], "Allow")
            actions = [it.removeprefix("dynamodb:") for it in listed(statement["Action"]) if it.startswith("dynamodb:")]
            for action in actions:
                condition = statement.get("Condition")
                keys = condition["ForAllValues:StringLike"]["dynamodb:LeadingKeys"] if condition else ["*"]
                for arn in listed(statement["Resource"]):
                    yield {Access(function, action, arn.split(":table/")[-1], key) for key in keys}


def check_none_is_split(by_statement: list[set[Access]]) -> None:
    """A batch or a transaction may name several shelves, and no two statements can allow it between them."""
    every = {it for one in by_statement for it in one}
    for place in sorted({it[:3] for it in every if it.action != "Query"}):
        whole = [it for it in every if it[:3] == place]
        is_in_one = any(all(any(grant.covers(it) for grant in one) for it in whole) for one in by_statement)
        assert is_in_one, f"No one statement has all the shelves of {place}"


def check(stack: Stack, used: set[Access]) -> None:
    by_statement = list(grants(stack))
    check_none_is_split(by_statement)
    every = {it for one in by_statement for it in one}
    audit = stack.tables()["AuditTable"]
    same({(it.function, it.table) for it in every if it.action in STREAM}, {("notify", f"{audit}/stream/*")})
    granted = {it for it in every if it.action not in STREAM}
    same({it.function for it in used}, set(stack.roles()))
    missing = sorted(use for use in used if not any(grant.covers(use) for grant in granted))

    # A role that reads a shelf must have been seen to read it, and one that writes it, to write it.
    def broadly(it: Access) -> Access:
        return it._replace(action="read" if it.action in READS else "write")

    idle = sorted(grant for grant in granted if not any(broadly(grant).covers(broadly(use)) for use in used))
    # These two serve every action, and verify every shelf, which is more than the rehearsal does.
    idle = [grant for grant in idle if grant.function not in ("staff", "checkpoint")]
    # A tool that makes a change reads the business file again only after it has lost a race.
    changers = {it.function for it in used if it.key.endswith("#file_revision")}
    idle = [it for it in idle if not (it.function in changers and it.action in READS and it.key == "*#business")]
    # A notice is only given up on after a day, and a reminder, which reads the conflicts, takes an hour to fall due.
    idle = [grant for grant in idle if grant.function != "notify" or grant.key not in ("*#failed", "*#conflicts")]
    wrong = [f"AWS would deny {it}" for it in missing] + [f"Granted, and never used: {it}" for it in idle]
    assert not wrong, "\n".join(wrong)
    same({it.table for it in granted if it.key == "*"}, {f"{audit}/index/*"})
    print(f"The roles grant the {len(used)} kinds of access that were seen, and no other shelf.")
