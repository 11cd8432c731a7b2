"""A stack on ministack, an AWS emulator, and the commands that reach it."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

from tests.clients.conversation import Json, done
from tests.scripts.processes import ROOT, SLOTKEEPER, free_port, server, without_aws

NAME = "rehearsal"


@dataclass(frozen=True)
class Identity:
    key: str
    secret: str
    token: str = ""

    def variables(self) -> dict[str, str]:
        token = {"AWS_SESSION_TOKEN": self.token} if self.token else {}
        return {"AWS_ACCESS_KEY_ID": self.key, "AWS_SECRET_ACCESS_KEY": self.secret, **token}


ADMIN = Identity("test", "test")  # The emulator's root user.


@cache
def client(endpoint: str, service: str, who: Identity) -> Any:
    credentials = {name.lower(): value for name, value in who.variables().items()}
    config = Config(region_name="us-east-1", retries={"total_max_attempts": 1}, proxies={})
    return boto3.client(service, endpoint_url=endpoint, config=config, **credentials)


@dataclass
class Stack:
    port: int
    folder: Path
    staff_member: Identity = ADMIN
    # While `leading_keys.recording` runs: tools do their work, but the router is told that they failed.
    loses_replies: bool = False

    @property
    def endpoint(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def client(self, service: str, who: Identity = ADMIN) -> Any:
        return client(self.endpoint, service, who)

    def attempt(self, *command: str, who: Identity = ADMIN, **more: str) -> subprocess.CompletedProcess[str]:
        env = without_aws(AWS_ENDPOINT_URL=self.endpoint, **who.variables(), **more)
        return subprocess.run(
            command, cwd=ROOT, env=env, check=False, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    def run(self, *command: str, who: Identity = ADMIN, **more: str) -> str:
        result = self.attempt(*command, who=who, **more)
        assert result.returncode == 0, f"{' '.join(command)}\n{result.stdout[-6000:]}\n{result.stderr[-6000:]}"
        return result.stdout

    def sam(self, *words: str, **more: str) -> str:
        # SAM asks the internet for its latest version, unless its settings say that it just has.
        (self.folder / "metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
        settings = {"__SAM_CLI_APP_DIR": str(self.folder), "SAM_CLI_TELEMETRY": "0", "SAM_CLI_POLL_DELAY": "0.5"}
        return self.run("sam", *words, who=ADMIN, **settings, **more)

    def aws(self, *words: str, who: Identity = ADMIN) -> Json:
        reply: Json = json.loads(self.run("aws", "--output", "json", *words, who=who) or "{}")
        return reply

    def slotkeeper(self, *words: str, who: Identity | None = None, stack: str = NAME) -> Json:
        return done(json.loads(self.run(SLOTKEEPER, "--stack", stack, "--json", *words, who=who or self.staff_member)))

    def refusal(self, *words: str, who: Identity | None = None, stack: str = NAME) -> str:
        """What `slotkeeper` says to a command that must fail."""
        result = self.attempt(SLOTKEEPER, "--stack", stack, *words, who=who or self.staff_member)
        assert result.returncode == 1, result
        return result.stdout + result.stderr

    def staff(self, payload: Json) -> Json:
        """Calls the staff function with `aws lambda invoke`."""
        file = self.folder / "reply.json"
        function = ("--function-name", self.outputs()["StaffFunctionName"])
        status = self.aws(
            "lambda", "invoke", *function, "--payload", json.dumps(payload), str(file), who=self.staff_member
        )
        reply: Json = json.loads(file.read_text())
        assert "FunctionError" not in status, reply
        return reply

    def outputs(self) -> dict[str, str]:
        (stack,) = self.client("cloudformation").describe_stacks(StackName=NAME)["Stacks"]
        return {it["OutputKey"]: it["OutputValue"] for it in stack["Outputs"]}

    def resources(self, kind: str) -> dict[str, str]:
        """The names of the resources of type `AWS::<kind>`, by their ids in the template."""
        found = self.client("cloudformation").describe_stack_resources(StackName=NAME)["StackResources"]
        return {
            it["LogicalResourceId"]: it["PhysicalResourceId"] for it in found if it["ResourceType"] == f"AWS::{kind}"
        }

    def tables(self) -> dict[str, str]:
        return self.resources("DynamoDB::Table")

    def roles(self) -> dict[str, str]:
        """The name of each function's role, by the function's name short of the stack's."""
        functions = self.client("lambda").get_paginator("list_functions").paginate().search("Functions")
        return {it["FunctionName"].removeprefix(f"{NAME}-"): it["Role"].rpartition("/")[2] for it in functions}

    def url(self, output: str) -> str:
        """An output's URL, in the emulator's form that needs no DNS."""
        path = self.outputs()[output].split("/", 3)[3]
        return f"{self.endpoint}/_aws/execute-api/{self.resources('ApiGatewayV2::Api')['Api']}/$default/{path}"

    def set_parameters(self, **values: str) -> None:
        """As the console would. The emulator's change sets, which SAM uses, do not see what a condition adds."""
        cloudformation = self.client("cloudformation")
        (stack,) = cloudformation.describe_stacks(StackName=NAME)["Stacks"]
        kept = [it["ParameterKey"] for it in stack["Parameters"] if it["ParameterKey"] not in values]
        cloudformation.update_stack(
            StackName=NAME,
            UsePreviousTemplate=True,
            Parameters=[{"ParameterKey": name, "UsePreviousValue": True} for name in kept]
            + [{"ParameterKey": name, "ParameterValue": value} for name, value in values.items()],
            Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
        )
        cloudformation.get_waiter("stack_update_complete").wait(
            StackName=NAME, WaiterConfig={"Delay": 1, "MaxAttempts": 300}
        )

    def user(self, name: str) -> Identity:
        """A new IAM user, who may do nothing yet."""
        self.client("iam").create_user(UserName=name)
        key = self.client("iam").create_access_key(UserName=name)["AccessKey"]
        return Identity(key["AccessKeyId"], key["SecretAccessKey"])


def policy(statement: Mapping[str, object]) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


@contextmanager
def emulator() -> Iterator[Stack]:
    """An empty account on loopback, with IAM enforced."""
    env = without_aws(**ADMIN.variables())
    os.environ.clear()  # So that boto3 finds no real profile either.
    os.environ.update(env)
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(free_port(), Path(folder))
        listeners = {
            "BIND_HOST": "127.0.0.1",
            "GATEWAY_PORT": str(stack.port),
            "SFTP_ENABLED": "0",
            "IOT_MTLS_ENABLED": "0",
        }
        settings = {"AUTH": "true", "AWS_ENDPOINT_URL": stack.endpoint, "TMPDIR": folder}
        with server(["ministack"], stack.port, env | listeners | settings):
            yield stack
