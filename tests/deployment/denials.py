"""Makes real requests with each function's role, and compares who gets through with who should."""

from collections.abc import Callable

from botocore.exceptions import ClientError

from tests.clients.conversation import Json, same
from tests.deployment.stack import ADMIN, NAME, Identity, Stack, policy
from tests.deployment.steps.parameters import PREFIX

BOOKING_WRITERS = {
    "create-booking",
    "reschedule-booking",
    "cancel-booking",
    "update-appointment-status",
    "page",
    "payments",
    "desk",
    "staff",
}
# They write other shelves of the diary. The emulator ignores the keys that confine them: see leading_keys.
DIARY_WRITERS = BOOKING_WRITERS | {"join-waitlist", "leave-message", "block-time", "add-customer-note", "sync"}

# The functions that may read each kind of secret, and those that may delete it. Only the staff function stores one.
SECRET_READERS: dict[str, set[str]] = {"endpoint": {"notify"}, "calendar": {"sync"}, "stripe": {"payments"}}
SECRET_DELETERS = {"endpoint": {"staff"}, "calendar": {"staff", "sync"}, "stripe": {"staff"}}


def assume(stack: Stack, role: str) -> Identity:
    """Only Lambda may assume a function's role, so this lends it to the account for a moment."""
    iam, sts = stack.client("iam"), stack.client("sts")
    found = iam.get_role(RoleName=role)["Role"]
    (trust,) = found["AssumeRolePolicyDocument"]["Statement"]
    same(trust["Principal"], {"Service": ["lambda.amazonaws.com"]})
    lent = trust | {"Principal": {"AWS": sts.get_caller_identity()["Arn"]}}
    iam.update_assume_role_policy(RoleName=role, PolicyDocument=policy(lent))
    given = sts.assume_role(RoleArn=found["Arn"], RoleSessionName=NAME)["Credentials"]
    iam.update_assume_role_policy(RoleName=role, PolicyDocument=policy(trust))
    return Identity(given["AccessKeyId"], given["SecretAccessKey"], given["SessionToken"])


def writes(table: str, shelf: str) -> dict[str, tuple[str, Json]]:
    """Each way to write an item, as a method and its arguments. The item is of no business."""
    key = {"pk": {"S": f"nobody#{shelf}"}, "sk": {"S": "probe"}}
    put, delete = {"TableName": table, "Item": key}, {"TableName": table, "Key": key}
    update = delete | {"UpdateExpression": "SET seq = :n", "ExpressionAttributeValues": {":n": {"N": "1"}}}
    where = f"WHERE pk = 'nobody#{shelf}' AND sk = 'probe'"
    return {
        "put": ("put_item", put),
        "put in a transaction": ("transact_write_items", {"TransactItems": [{"Put": put}]}),
        "update": ("update_item", update),
        "update in a transaction": ("transact_write_items", {"TransactItems": [{"Update": update}]}),
        "update in PartiQL": ("execute_statement", {"Statement": f'UPDATE "{table}" SET seq = 2 {where}'}),
        "delete": ("delete_item", delete),
        "delete in a transaction": ("transact_write_items", {"TransactItems": [{"Delete": delete}]}),
        "delete in a batch": ("batch_write_item", {"RequestItems": {table: [{"DeleteRequest": {"Key": key}}]}}),
        "delete in PartiQL": ("execute_statement", {"Statement": f'DELETE FROM "{table}" {where}'}),
    }


def gets_through(request: Callable[..., object], arguments: Json) -> bool:
    try:
        request(**arguments)
    except ClientError as error:
        if error.response["Error"]["Code"] not in ("AccessDenied", "AccessDeniedException"):
            raise
        return False
    return True


def secrets_are_confined(stack: Stack, everyone: dict[str, Identity]) -> None:
    """It leaves a secret of each kind behind, which belongs to no business."""

    def allowed(parameter: Json, method: str, arguments: Json) -> set[str]:
        found = set()
        for name, who in everyone.items():
            # Whoever came before may have deleted it.
            stack.client("ssm").put_parameter(**parameter)
            if gets_through(getattr(stack.client("ssm", who), method), arguments):
                found.add(name)
        stack.client("ssm").put_parameter(**parameter)
        assert "admin" in found, method
        return found - {"admin"}

    for kind, readers in SECRET_READERS.items():
        name = f"{PREFIX}/{kind}/nobody/probe"
        probe = {"Name": name, "Value": "probe", "Type": "SecureString", "Overwrite": True}
        requests: list[tuple[str, Json, set[str]]] = [
            ("get_parameter", {"Name": name, "WithDecryption": True}, readers),
            ("get_parameters", {"Names": [name], "WithDecryption": True}, set()),
            ("get_parameter_history", {"Name": name, "WithDecryption": True}, set()),
            ("get_parameters_by_path", {"Path": PREFIX, "Recursive": True, "WithDecryption": True}, set()),
            ("put_parameter", probe, {"staff"}),
            ("delete_parameter", {"Name": name}, SECRET_DELETERS[kind]),
        ]
        for method, arguments, wanted in requests:
            same((kind, method, allowed(probe, method, arguments)), (kind, method, wanted))

    # Another stack's name may start with this one's.
    other = {"Name": f"{PREFIX}-2/endpoint/nobody/probe", "Value": "probe", "Type": "SecureString", "Overwrite": True}
    same(allowed(other, "put_parameter", other), set())


def roles_are_confined(stack: Stack) -> None:
    """Someone gets through with each request, and each role with some request, so no denial is a mere mistake."""
    roles = {function: assume(stack, role) for function, role in stack.roles().items()}
    everyone = roles | {"admin": ADMIN, "staff member": stack.staff_member}
    tables, bucket = stack.tables(), stack.resources("S3::Bucket")["CheckpointBucket"]

    def allowed(service: str, method: str, arguments: Json) -> set[str]:
        clients = {name: stack.client(service, who) for name, who in everyone.items()}
        return {name for name, client in clients.items() if gets_through(getattr(client, method), arguments)}

    def may_invoke(function: str) -> set[str]:
        return allowed("lambda", "invoke", {"FunctionName": f"{NAME}-{function}", "InvocationType": "DryRun"})

    same(may_invoke("staff"), {"admin", "staff member"})
    same(may_invoke("desk"), {"admin"})
    same(may_invoke("payments"), {"admin"})
    same(may_invoke("checkpoint"), {"admin"})
    same(may_invoke("notify"), {"admin", "notify"})
    same(may_invoke("cancel-booking"), {"admin", "router"})

    for way, request in writes(tables["DiaryTable"], "bookings").items():
        found = allowed("dynamodb", *request)
        assert "admin" in found and found - {"admin"} <= DIARY_WRITERS, (way, found)
        if way.startswith("put"):
            same(found, DIARY_WRITERS | {"admin"})

    # IAM cannot tell a put that appends from one that overwrites. The checkpoints are there for that.
    for way, request in writes(tables["AuditTable"], "log").items():
        appenders = set(roles) - {"checkpoint", "notify", "calendar"} if way.startswith("put") else set()
        same((way, allowed("dynamodb", *request)), (way, appenders | {"admin"}))

    secrets_are_confined(stack, everyone)

    probe = {"Bucket": bucket, "Key": "probe"}
    same(allowed("s3", "put_object", probe | {"Body": b"probe"}) - {"admin"}, {"checkpoint"})
    same(allowed("s3", "get_object", probe), {"admin", "checkpoint", "staff", "desk"})
    same(allowed("s3", "delete_object", probe) - {"admin"}, set())

    # The bucket's own policy stops even a user whose policy allows everything in S3.
    operator = stack.client("s3", stack.user("operator"))
    everything = policy({"Action": "s3:*", "Resource": "*"})
    stack.client("iam").put_user_policy(UserName="operator", PolicyName="s3", PolicyDocument=everything)
    methods = (
        (operator.list_objects_v2, {"Bucket": bucket}),
        (operator.put_object, probe),
        (operator.delete_object, probe),
    )
    same([gets_through(*it) for it in methods], [True, False, False])
