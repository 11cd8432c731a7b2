"""What the rehearsal checks of the secrets in Parameter Store."""

from tests.clients.conversation import same
from tests.deployment.stack import NAME, Stack

PREFIX = f"/slotkeeper/{NAME}"


def stored(stack: Stack) -> dict[str, tuple[str, str]]:
    """The type and value of each of the stack's secrets, by its path under the prefix."""
    pages = stack.client("ssm").get_paginator("get_parameters_by_path")
    found = pages.paginate(Path=PREFIX, Recursive=True, WithDecryption=True).search("Parameters")
    return {it["Name"].removeprefix(f"{PREFIX}/"): (it["Type"], it["Value"]) for it in found}


def is_kept_apart(stack: Stack, path: str, secret: str) -> None:
    """Checks that `secret` is encrypted at `path`, and is in no table."""
    kind, value = stored(stack)[path]
    same((kind, secret in value), ("SecureString", True))
    for table in stack.tables().values():
        items = stack.client("dynamodb").get_paginator("scan").paginate(TableName=table).search("Items")
        assert not any(secret in str(item) for item in items), f"{table} holds the secret of {path}"


def is_deleted(stack: Stack, path: str) -> None:
    assert path not in stored(stack), f"{path} outlived its record"


def delete_all(stack: Stack) -> None:
    """As docs/deploying.md says to, once the stack is deleted."""
    listed = stack.aws("ssm", "get-parameters-by-path", "--path", PREFIX, "--recursive")["Parameters"]
    assert listed, "the secrets went with the stack"
    for parameter in listed:
        stack.aws("ssm", "delete-parameter", "--name", parameter["Name"])
    same(stored(stack), {})
