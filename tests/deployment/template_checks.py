"""What AWS enforces and the emulator does not, checked by reading the template."""

import json

from cfnlint.decode import cfn_yaml

from tests.clients.conversation import Json, same
from tests.scripts.processes import ROOT

# IAM's limit for all of a role's own policies, in characters other than white space. cfn-lint checks the other sizes.
INLINE_POLICIES = 10_240
# It is longer than any ARN of a stack with the longest name, in the region with the longest name.
ARN = "x" * 160


def policy_size(policy: Json) -> int:
    def resolved(value: Json) -> object:
        return ARN if any(key.startswith("Fn::") for key in value) else value

    whole = json.loads(json.dumps(policy | {"Version": "2012-10-17"}), object_hook=resolved)
    return len(json.dumps(whole, separators=(",", ":")))


def check() -> None:
    template: Json = cfn_yaml.load(ROOT / "template.yaml")
    parameters, resources = template["Parameters"], template["Resources"]

    def of_type(kind: str) -> dict[str, Json]:
        found = {name: it.get("Properties", {}) for name, it in resources.items() if it["Type"] == f"AWS::{kind}"}
        assert found, f"the template has no {kind}"
        return found

    shared = template["Globals"]["Function"]
    same(parameters["Architecture"]["Default"], "arm64")
    for name, own in of_type("Serverless::Function").items():
        function = shared | own
        same(function["Architectures"], [{"Ref": "Architecture"}])
        same(function["LoggingConfig"], {"LogGroup": {"Ref": "LogGroup"}})
        assert "ReservedConcurrentExecutions" not in function, f"{name} would not deploy in a new account"
        assert "FunctionUrlConfig" not in function, f"{name} has a way in that is not throttled"
        size = sum(policy_size(it) for it in function["Policies"] if "Statement" in it)
        assert size <= INLINE_POLICIES, f"{name}'s policies could have {size} characters, which IAM would refuse"

    # The API may invoke these, and no service may invoke anything else but by a function's own Events.
    public = ["RouterFunction", "DeskFunction", "CalendarFunction", "PageFunction", "PaymentsFunction"]
    source = {"Fn::Sub": "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*"}
    by_api = {"Action": "lambda:InvokeFunction", "Principal": "apigateway.amazonaws.com", "SourceArn": source}
    same(list(of_type("Lambda::Permission").values()), [by_api | {"FunctionName": {"Ref": it}} for it in public])
    integrations = of_type("ApiGatewayV2::Integration").values()
    same([it["IntegrationUri"] for it in integrations], [{"Fn::GetAtt": [it, "Arn"]} for it in public])
    same(parameters["HostedDesk"]["Default"], "false")
    assert "LOOPBACK" not in str(template)
    check_limits(resources)
    for name in ("NotifyFunction", "PaymentsFunction", "SyncFunction"):
        same(of_type("Serverless::Function")[name]["EventInvokeConfig"]["MaximumRetryAttempts"], 0)
    to_payments = {"Fn::Sub": "integrations/${PaymentsIntegration}"}
    routes = [it["RouteKey"] for it in of_type("ApiGatewayV2::Route").values() if it["Target"] == to_payments]
    same(routes, ["GET /pay/{token}", "POST /pay/{token}"])

    tables, buckets = of_type("DynamoDB::Table"), of_type("S3::Bucket")
    for name in tables | buckets:
        same(
            (resources[name]["DeletionPolicy"], resources[name]["UpdateReplacePolicy"]),
            ("RetainExceptOnCreate", "Retain"),
        )
    for table in tables.values():
        same(table["PointInTimeRecoverySpecification"], {"PointInTimeRecoveryEnabled": True})
    same([name for name, table in tables.items() if "TimeToLiveSpecification" in table], ["ScratchTable"])
    for group in of_type("Logs::LogGroup").values():
        same(group["RetentionInDays"], {"Ref": "LogRetentionDays"})

    bucket = buckets["CheckpointBucket"]
    same((bucket["ObjectLockEnabled"], bucket["VersioningConfiguration"]), (True, {"Status": "Enabled"}))
    lock = bucket["ObjectLockConfiguration"]["Rule"]["DefaultRetention"]
    same(lock, {"Mode": "COMPLIANCE", "Days": {"Ref": "CheckpointLockDays"}})
    same(list(bucket["PublicAccessBlockConfiguration"].values()), [True] * 4)

    hourly = of_type("Serverless::Function")["CheckpointFunction"]["Events"]["Hourly"]
    same(hourly["Properties"], {"Schedule": "rate(1 hour)", "Input": "{}"})
    syncs = of_type("Serverless::Function")["SyncFunction"]
    same(syncs["Events"]["EveryFiveMinutes"]["Properties"], {"Schedule": "rate(5 minutes)", "Input": "{}"})
    assert syncs["Timeout"] < 5 * 60, "two runs would overlap"
    payments = of_type("Serverless::Function")["PaymentsFunction"]
    same(payments["Events"]["EveryMinute"]["Properties"]["Schedule"], "rate(1 minute)")
    alarms = of_type("CloudWatch::Alarm")
    for alarm in alarms.values():
        same(alarm["AlarmActions"], [{"Ref": "AlarmTopic"}])
    same(alarms["CheckpointAlarm"]["Dimensions"], [{"Name": "FunctionName", "Value": {"Ref": "CheckpointFunction"}}])
    same(alarms["CheckpointAlarm"]["TreatMissingData"], "breaching")
    watchers = {
        "ErrorFilter": "ErrorAlarm",
        "CrashFilter": "ErrorAlarm",
        "TooManyRequestsFilter": "TooManyRequestsAlarm",
    }
    for name, metric_filter in of_type("Logs::MetricFilter").items():
        (metric,) = metric_filter["MetricTransformations"]
        alarm = alarms[watchers[name]]
        same((alarm["Namespace"], alarm["MetricName"]), (metric["MetricNamespace"], metric["MetricName"]))


def check_limits(resources: Json) -> None:
    """The system test `limits` shows what the numbers allow. This checks how they are wired."""
    stage = resources["ApiStage"]
    settings = stage["Properties"]
    routes = [resources[name]["Properties"]["RouteKey"] for name in stage["DependsOn"]]
    same(list(settings["RouteSettings"]), routes)

    log = settings["AccessLogSettings"]
    counted = resources["TooManyRequestsFilter"]["Properties"]
    same(log["DestinationArn"], {"Fn::GetAtt": [counted["LogGroupName"]["Ref"], "Arn"]})
    same(counted["FilterPattern"], '{ $.status = "429" }')
    # AWS insists on the request's id. A path could hold the secret of a link or a feed.
    same(
        json.loads(log["Format"]),
        {"id": "$context.requestId", "route": "$context.routeKey", "status": "$context.status"},
    )
