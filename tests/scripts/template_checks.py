"""What AWS enforces and the emulator does not, checked by reading the template."""

from cfnlint.decode import cfn_yaml

from conversation import Json, same
from processes import ROOT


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

    # The API may invoke these, and no service may invoke anything else but by a function's own Events.
    public = ["RouterFunction", "DeskFunction", "CalendarFunction", "PageFunction"]
    source = {"Fn::Sub": "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*"}
    by_api = {"Action": "lambda:InvokeFunction", "Principal": "apigateway.amazonaws.com", "SourceArn": source}
    same(list(of_type("Lambda::Permission").values()), [by_api | {"FunctionName": {"Ref": it}} for it in public])
    integrations = of_type("ApiGatewayV2::Integration").values()
    same([it["IntegrationUri"] for it in integrations], [{"Fn::GetAtt": [it, "Arn"]} for it in public])
    same(parameters["HostedDesk"]["Default"], "false")
    assert "LOOPBACK" not in str(template)
    limits = {"ThrottlingRateLimit": {"Ref": "RequestsPerSecond"}, "ThrottlingBurstLimit": {"Ref": "RequestBurst"}}
    same(of_type("ApiGatewayV2::Stage")["ApiStage"]["DefaultRouteSettings"], limits)

    # A whole burst, each with its router and its tool, leaves a new account two executions for staff and news.
    assert 2 * parameters["RequestBurst"]["Default"] <= 10 - 2
    same(of_type("Serverless::Function")["NotifyFunction"]["EventInvokeConfig"]["MaximumRetryAttempts"], 0)

    tables, buckets = of_type("DynamoDB::Table"), of_type("S3::Bucket")
    for name in tables | buckets:
        same(
            (resources[name]["DeletionPolicy"], resources[name]["UpdateReplacePolicy"]),
            ("RetainExceptOnCreate", "Retain"),
        )
    for table in tables.values():
        same(table["PointInTimeRecoverySpecification"], {"PointInTimeRecoveryEnabled": True})
    same([name for name, table in tables.items() if "TimeToLiveSpecification" in table], ["ScratchTable"])
    same(of_type("Logs::LogGroup")["LogGroup"]["RetentionInDays"], {"Ref": "LogRetentionDays"})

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
    alarms = of_type("CloudWatch::Alarm")
    for alarm in alarms.values():
        same(alarm["AlarmActions"], [{"Ref": "AlarmTopic"}])
    same(alarms["CheckpointAlarm"]["Dimensions"], [{"Name": "FunctionName", "Value": {"Ref": "CheckpointFunction"}}])
    same(alarms["CheckpointAlarm"]["TreatMissingData"], "breaching")
    for name in ("ErrorFilter", "CrashFilter"):
        (metric,) = of_type("Logs::MetricFilter")[name]["MetricTransformations"]
        same(
            (alarms["ErrorAlarm"]["Namespace"], alarms["ErrorAlarm"]["MetricName"]),
            (metric["MetricNamespace"], metric["MetricName"]),
        )
