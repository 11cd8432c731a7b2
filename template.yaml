AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Slotkeeper, appointment booking for AI receptionists over MCP

Parameters:
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
  McpRequestsPerSecond:
    Type: Number
    Default: 20
    MinValue: 1
    Description: The rate for agents. /mcp has this limit to itself, and the addresses under /mcp/ share a second one like it.
  McpRequestBurst:
    Type: Number
    Default: 12
    MinValue: 1
    Description: A client that reconnects for every tool call makes four requests each time, so 12 is three such calls at once.
  RequestsPerSecond:
    Type: Number
    Default: 10
    MinValue: 1
    Description: The rate for every other route, such as the desk, customers' pages and calendar feeds.
  RequestBurst:
    Type: Number
    Default: 4
    MinValue: 1
    Description: The burst for those other routes. Each request holds one concurrent Lambda execution, and a new account may have only 10.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [7, 14, 30, 60, 90, 180, 365]
    Description: For the functions' own logs. The audit log is kept for good.
  CheckpointLockDays:
    Type: Number
    Default: 90
    MinValue: 1
    Description: How long no one, not even the account's root user, can delete a checkpoint.
  HostedDesk:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Serve the front desk at /desk/ to people who are invited, and let their assistants sign in there.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Gets the alarms, once it has confirmed the subscription.
  DomainName:
    Type: String
    Default: ""
    AllowedPattern: ^$|^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]*[a-z0-9]$
    ConstraintDescription: must be a host name in lower case, such as book.example.com, with no https:// or slash
    Description: The business's own host name, for every new link. The execute-api address keeps working.
  CertificateArn:
    Type: String
    Default: ""
    AllowedPattern: ^$|^arn:[a-z-]+:acm:.+:certificate/.+$
    ConstraintDescription: must be the ARN of a certificate in ACM
    Description: An issued certificate for DomainName, in the stack's region.
  HostedZoneId:
    Type: String
    Default: ""
    Description: The Route 53 zone in which to point DomainName at the API. Without one, add a CNAME to the DomainTarget output.

Rules:
  ADomainHasACertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs a CertificateArn.

Conditions:
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  HasDnsRecord: !And [!Condition HasDomain, !Not [!Equals [!Ref HostedZoneId, ""]]]
  HasDesk: !Equals [!Ref HostedDesk, "true"]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    # One workspace for every function, so that dependencies are compiled once.
    CodeUri: .
    Architectures: [!Ref Architecture]
    # CPU comes with memory, and the first TLS handshake is most of a cold start.
    MemorySize: 512
    Timeout: 25
    LoggingConfig:
      LogGroup: !Ref LogGroup
    Environment:
      Variables:
        SLOTKEEPER_STACK: !Ref AWS::StackName
        SLOTKEEPER_DIARY_TABLE: !Ref DiaryTable
        SLOTKEEPER_AUDIT_TABLE: !Ref AuditTable
        SLOTKEEPER_SCRATCH_TABLE: !Ref ScratchTable
        SLOTKEEPER_CHECKPOINTS: !Sub s3://${CheckpointBucket}
        SLOTKEEPER_SECRETS: !Sub ssm:/slotkeeper/${AWS::StackName}
        SLOTKEEPER_SITE: !If [HasDomain, !Sub "https://${DomainName}", !GetAtt Api.ApiEndpoint]
        SLOTKEEPER_HAS_DESK: !Ref HostedDesk

Resources:
  # Storage

  DiaryTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}

  AuditTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: time, AttributeType: S}
        - {AttributeName: subject, AttributeType: S}
      StreamSpecification: {StreamViewType: KEYS_ONLY}
      GlobalSecondaryIndexes:
        - IndexName: by_time
          KeySchema:
            - {AttributeName: pk, KeyType: HASH}
            - {AttributeName: time, KeyType: RANGE}
          Projection: {ProjectionType: ALL}
        - IndexName: by_subject
          KeySchema:
            - {AttributeName: subject, KeyType: HASH}
            - {AttributeName: sk, KeyType: RANGE}
          Projection: {ProjectionType: ALL}

  ScratchTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}

  LogGroup:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  AccessLogGroup:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # What stands between BEGIN GENERATED and END GENERATED, here and below, follows from the ACCESS that each operation and function
  # declares in the code. To change it, change that, and run `INSTA_UPDATE=always cargo test`. IAM has no action for a
  # transaction, so a role is granted each of the actions in one.

  LogCallsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Append to the audit log, and leave a receipt
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # BEGIN GENERATED log calls
          - Effect: Allow
            Action: [dynamodb:PutItem]
            Resource: !GetAtt ScratchTable.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["*#receipts"]
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: !GetAtt AuditTable.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["#warm-up", "*#log"]
          - Effect: Allow
            Action: [dynamodb:PutItem]
            Resource: !GetAtt AuditTable.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["*#log"]
          # END GENERATED

  # The tools, each with a role of its own

  # BEGIN GENERATED tools
  ListServicesFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-list-services}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-list-services
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#customers", "*#days", "*#history"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#customers", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet"]

  FindSlotsFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-find-slots}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-find-slots
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#customers", "*#days"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#customer_records", "*#customers", "*#phones", "*#visits",
                                         "*#wide_blocks"]

  CreateBookingFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-create-booking}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-create-booking
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#customers", "*#days"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#alerts", "*#bookings", "*#business", "*#customer_names",
                                         "*#customer_records", "*#customer_terms", "*#customers", "*#days",
                                         "*#file_revision", "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#alerts", "*#bookings", "*#customer_list",
                                         "*#customer_names", "*#customer_phones", "*#customer_records",
                                         "*#customer_review", "*#customer_terms", "*#customers", "*#days",
                                         "*#history", "*#money_due", "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#customer_list", "*#customer_names", "*#customer_phones",
                                         "*#customer_review", "*#customer_terms"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#previews", "*#public"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#previews", "*#public", "*#receipts", "*#series_dates",
                                         "*#unmet"]

  FindBookingsFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-find-bookings}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-find-bookings
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#days", "*#history"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#customer_records", "*#customers", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet", "*#waiters"]

  RescheduleBookingFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-reschedule-booking}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-reschedule-booking
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#customers", "*#days"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#business", "*#customer_names", "*#customer_records",
                                         "*#customer_terms", "*#customers", "*#days", "*#file_revision",
                                         "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#bookings", "*#customer_list", "*#customer_names",
                                         "*#customer_phones", "*#customer_records", "*#customer_review",
                                         "*#customer_terms", "*#customers", "*#days", "*#history", "*#money_due",
                                         "*#requests", "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#customer_list", "*#customer_names", "*#customer_phones",
                                         "*#customer_review", "*#customer_terms", "*#customers", "*#days",
                                         "*#history", "*#money_due", "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#previews", "*#series_dates"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#previews", "*#receipts", "*#series_dates", "*#unmet"]

  CancelBookingFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-cancel-booking}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-cancel-booking
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#days", "*#series"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#business", "*#customer_records", "*#customers", "*#days",
                                         "*#file_revision", "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#bookings", "*#customers", "*#days", "*#history",
                                         "*#money_due", "*#requests", "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#days", "*#history", "*#money_due", "*#series", "*#visits",
                                         "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#series_dates"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#receipts", "*#series_dates", "*#unmet"]

  JoinWaitlistFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-join-waitlist}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-join-waitlist
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#days"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#alerts", "*#business", "*#customer_names", "*#customer_records",
                                         "*#customers", "*#file_revision", "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#alerts"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#messengers", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#public"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#public", "*#receipts", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#waiters", "*#waitlist"]

  LeaveWaitlistFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-leave-waitlist}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-leave-waitlist
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#customer_phones"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#waiters"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#receipts", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#waiters", "*#waitlist"]

  LeaveMessageFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-leave-message}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-leave-message
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#customer_phones", "*#senders"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#alerts", "*#bookings", "*#business", "*#customer_records",
                                         "*#file_revision"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#alerts", "*#inbox", "*#messages", "*#senders"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#public"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#public", "*#receipts"]

  GetAppointmentsTodayFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-get-appointments-today}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get-appointments-today
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#away", "*#blocks", "*#days"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#customers", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet"]

  GetCustomerByPhoneFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-get-customer-by-phone}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get-customer-by-phone
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#days", "*#history"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#customers", "*#phones", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet"]

  GetRevenueSummaryFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-get-revenue-summary}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get-revenue-summary
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda"]

  UpdateAppointmentStatusFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-update-appointment-status}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-update-appointment-status
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#days", "*#series"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#business", "*#customers", "*#days", "*#file_revision",
                                         "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#bookings", "*#customers", "*#days", "*#history",
                                         "*#money_due", "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#days", "*#history", "*#money_due", "*#series", "*#visits",
                                         "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#unmet"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#series_dates"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#receipts", "*#series_dates", "*#unmet"]

  GetReportFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-get-report}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get-report
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#blocks", "*#pack_sales", "*#past_hours"]

  FindCustomersFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-find-customers}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-find-customers
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#customer_list", "*#customer_terms", "*#customers",
                                         "*#phones"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#customer_records", "*#customers", "*#phones"]

  BlockTimeFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-block-time}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-block-time
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#days"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#blocks", "*#bookings", "*#business", "*#file_revision",
                                         "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#blocks", "*#days", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#days"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts", "*#receipts"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#log"]

  GetWaitingFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-get-waiting}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get-waiting
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#alerts", "*#away", "*#customer_review", "*#days", "*#holidays",
                                         "*#inbox", "*#money_due", "*#series", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#customer_records", "*#customers", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#conflicts", "*#owed_texts", "*#series_dates",
                                         "*#unmet"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#texts_status"]

  AddCustomerNoteFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-add-customer-note}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-add-customer-note
      Policies:
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#business", "*#customer_records", "*#customers", "*#file_revision"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#customer_list", "*#customer_phones", "*#customer_records",
                                         "*#customer_review"]
  # END GENERATED

  # The endpoint

  RouterFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-router}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-router
      Timeout: 29
      Policies:
        # BEGIN GENERATED router
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#businesses", "*#accounts"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#accounts", "*#bookings", "*#business", "*#keys"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#usage"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#meters"]
        # END GENERATED
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                # BEGIN GENERATED tool ARNs
                - !GetAtt ListServicesFunction.Arn
                - !GetAtt FindSlotsFunction.Arn
                - !GetAtt CreateBookingFunction.Arn
                - !GetAtt FindBookingsFunction.Arn
                - !GetAtt RescheduleBookingFunction.Arn
                - !GetAtt CancelBookingFunction.Arn
                - !GetAtt JoinWaitlistFunction.Arn
                - !GetAtt LeaveWaitlistFunction.Arn
                - !GetAtt LeaveMessageFunction.Arn
                - !GetAtt GetAppointmentsTodayFunction.Arn
                - !GetAtt GetCustomerByPhoneFunction.Arn
                - !GetAtt GetRevenueSummaryFunction.Arn
                - !GetAtt UpdateAppointmentStatusFunction.Arn
                - !GetAtt GetReportFunction.Arn
                - !GetAtt FindCustomersFunction.Arn
                - !GetAtt BlockTimeFunction.Arn
                - !GetAtt GetWaitingFunction.Arn
                - !GetAtt AddCustomerNoteFunction.Arn
                # END GENERATED

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP

  ApiIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt RouterFunction.Arn
      PayloadFormatVersion: "2.0"

  McpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /mcp
      Target: !Sub integrations/${ApiIntegration}

  BusinessRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /mcp/{path+}
      Target: !Sub integrations/${ApiIntegration}

  MetadataRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: GET /.well-known/oauth-protected-resource/{path+}
      Target: !Sub integrations/${ApiIntegration}

  RootMetadataRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: GET /.well-known/oauth-protected-resource
      Target: !Sub integrations/${ApiIntegration}

  ApiStage:
    Type: AWS::ApiGatewayV2::Stage
    # RouteSettings can only name routes that already exist.
    DependsOn: [McpRoute, BusinessRoute]
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      # Reserved concurrency would fail the deployment in a new account, so the limits are here.
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref RequestsPerSecond
        ThrottlingBurstLimit: !Ref RequestBurst
      RouteSettings:
        ANY /mcp:
          ThrottlingRateLimit: !Ref McpRequestsPerSecond
          ThrottlingBurstLimit: !Ref McpRequestBurst
        ANY /mcp/{path+}:
          ThrottlingRateLimit: !Ref McpRequestsPerSecond
          ThrottlingBurstLimit: !Ref McpRequestBurst
      # An HTTP API has no metric for 429, so the alarm counts them in this log. It leaves out paths, which hold secrets.
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogGroup.Arn
        Format: '{"id":"$context.requestId","route":"$context.routeKey","status":"$context.status"}'

  ApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref RouterFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # The business's own domain. The execute-api address stays open, because earlier links, devices and assistants use it.

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: HasDomain
    Metadata:
      # The linter objects to CertificateArn's empty default, which the rule above keeps from getting here.
      cfn-lint: {config: {ignore_checks: [W1030]}}
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations:
        - CertificateArn: !Ref CertificateArn
          EndpointType: REGIONAL
          SecurityPolicy: TLS_1_2

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: HasDomain
    DependsOn: ApiStage
    Properties:
      ApiId: !Ref Api
      DomainName: !Ref Domain
      Stage: $default

  DomainRecord:
    Type: AWS::Route53::RecordSet
    Condition: HasDnsRecord
    Properties:
      HostedZoneId: !Ref HostedZoneId
      Name: !Ref DomainName
      Type: A
      AliasTarget:
        DNSName: !GetAtt Domain.RegionalDomainName
        HostedZoneId: !GetAtt Domain.RegionalHostedZoneId

  # Staff

  StaffFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-staff}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-staff
      # add_calendar may fetch for 40 seconds and work for 10, and starts again if it loses a race in its first 20.
      Timeout: 90
      Policies:
        # BEGIN GENERATED staff
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#businesses", "*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks",
                                         "*#bookings", "*#business", "*#calendars", "*#checkouts",
                                         "*#customer_list", "*#customer_names", "*#customer_phones",
                                         "*#customer_records", "*#customer_review", "*#customer_terms",
                                         "*#customers", "*#days", "*#endpoints", "*#erased", "*#feeds",
                                         "*#file_revision", "*#history", "*#holidays", "*#inbox", "*#keys",
                                         "*#messages", "*#money_due", "*#open_checkouts", "*#pack_sales",
                                         "*#past_hours", "*#phone_records", "*#phones", "*#requests", "*#senders",
                                         "*#series", "*#sessions", "*#terms", "*#visits", "*#waiting",
                                         "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks", "*#bookings",
                                         "*#business", "*#calendars", "*#checkouts", "*#customer_list",
                                         "*#customer_names", "*#customer_phones", "*#customer_records",
                                         "*#customer_review", "*#customer_terms", "*#customers", "*#days",
                                         "*#endpoints", "*#erased", "*#feeds", "*#file_revision", "*#history",
                                         "*#holidays", "*#inbox", "*#keys", "*#messages", "*#money_due",
                                         "*#open_checkouts", "*#pack_sales", "*#past_hours", "*#phone_records",
                                         "*#phones", "*#requests", "*#senders", "*#series", "*#sessions",
                                         "*#terms", "*#visits", "*#waiting", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#businesses", "*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks",
                                         "*#bookings", "*#business", "*#calendars", "*#customer_list",
                                         "*#customer_names", "*#customer_phones", "*#customer_records",
                                         "*#customer_review", "*#customer_terms", "*#customers", "*#days",
                                         "*#endpoints", "*#erased", "*#feeds", "*#file_revision", "*#history",
                                         "*#holidays", "*#inbox", "*#keys", "*#messages", "*#money_due",
                                         "*#pack_sales", "*#past_hours", "*#phone_records", "*#phones",
                                         "*#requests", "*#senders", "*#series", "*#sessions", "*#visits",
                                         "*#waiting", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#away", "*#customer_list", "*#customer_names",
                                         "*#customer_phones", "*#customer_review", "*#customer_terms",
                                         "*#customers", "*#days", "*#history", "*#inbox", "*#money_due",
                                         "*#phones", "*#senders", "*#series", "*#terms", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#callers", "*#conflicts", "*#failed", "*#held",
                                         "*#messengers", "*#owed_texts", "*#series_dates", "*#texted", "*#unmet",
                                         "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#callers", "*#last_texts", "*#owed_texts",
                                         "*#post", "*#previews", "*#public", "*#receipts", "*#series_dates",
                                         "*#texted", "*#texts_status", "*#usage", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#callers", "*#conflicts", "*#messengers",
                                         "*#previews", "*#public", "*#receipts", "*#series_dates", "*#texted",
                                         "*#unmet", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#messengers", "*#texted", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#log"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${AuditTable.Arn}/index/*
        # END GENERATED
            - Effect: Allow
              Action: [s3:ListBucket, s3:GetObject]
              Resource: [!GetAtt CheckpointBucket.Arn, !Sub "${CheckpointBucket.Arn}/*"]
            # It stores and deletes outside services' secrets, and can read none.
            - Effect: Allow
              Action: [ssm:PutParameter, ssm:DeleteParameter]
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/slotkeeper/${AWS::StackName}/*

  StaffPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: All that staff need, for every business in the deployment
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: [!GetAtt StaffFunction.Arn, !Sub "${StaffFunction.Arn}:*"]

  # The hosted desk. It can neither make a key nor read the secrets of outside services.

  DeskFunction:
    Type: AWS::Serverless::Function
    Condition: HasDesk
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-desk}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-desk
      Timeout: 29
      Policies:
        # BEGIN GENERATED desk
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks", "*#bookings",
                                         "*#business", "*#checkouts", "*#customer_list", "*#customer_names",
                                         "*#customer_phones", "*#customer_records", "*#customer_review",
                                         "*#customer_terms", "*#customers", "*#days", "*#erased", "*#feeds",
                                         "*#file_revision", "*#history", "*#holidays", "*#inbox", "*#keys",
                                         "*#messages", "*#money_due", "*#open_checkouts", "*#pack_sales",
                                         "*#past_hours", "*#phone_records", "*#phones", "*#requests", "*#senders",
                                         "*#series", "*#sessions", "*#terms", "*#visits", "*#waiting",
                                         "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks", "*#bookings",
                                         "*#business", "*#checkouts", "*#customer_list", "*#customer_names",
                                         "*#customer_phones", "*#customer_records", "*#customer_review",
                                         "*#customer_terms", "*#customers", "*#days", "*#erased", "*#feeds",
                                         "*#file_revision", "*#history", "*#holidays", "*#inbox", "*#keys",
                                         "*#messages", "*#money_due", "*#open_checkouts", "*#pack_sales",
                                         "*#past_hours", "*#phone_records", "*#phones", "*#requests", "*#senders",
                                         "*#series", "*#sessions", "*#terms", "*#visits", "*#waiting",
                                         "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#accounts", "*#agenda", "*#blocks", "*#bookings", "*#business",
                                         "*#customer_list", "*#customer_names", "*#customer_phones",
                                         "*#customer_records", "*#customer_review", "*#customer_terms",
                                         "*#customers", "*#days", "*#erased", "*#file_revision", "*#history",
                                         "*#holidays", "*#inbox", "*#messages", "*#money_due", "*#pack_sales",
                                         "*#past_hours", "*#phone_records", "*#phones", "*#senders", "*#series",
                                         "*#sessions", "*#visits", "*#waiting", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#customer_list", "*#customer_names", "*#customer_phones",
                                         "*#customer_review", "*#customer_terms", "*#customers", "*#days",
                                         "*#history", "*#inbox", "*#money_due", "*#phones", "*#senders",
                                         "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#callers", "*#conflicts", "*#owed_texts",
                                         "*#series_dates", "*#texted", "*#unmet", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#callers", "*#last_texts", "*#owed_texts",
                                         "*#receipts", "*#series_dates", "*#texted", "*#texts_status", "*#usage",
                                         "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#conflicts", "*#receipts", "*#series_dates", "*#texted",
                                         "*#unmet", "*#usage", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#texted", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#meters"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#log"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${AuditTable.Arn}/index/*
        # END GENERATED
            - Effect: Allow
              Action: [s3:ListBucket, s3:GetObject]
              Resource: [!GetAtt CheckpointBucket.Arn, !Sub "${CheckpointBucket.Arn}/*"]

  DeskIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: HasDesk
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt DeskFunction.Arn
      PayloadFormatVersion: "2.0"

  # A route's key cannot end in a slash, as the page's address does.
  DeskRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasDesk
    Properties:
      ApiId: !Ref Api
      RouteKey: $default
      Target: !Sub integrations/${DeskIntegration}

  DeskPermission:
    Type: AWS::Lambda::Permission
    Condition: HasDesk
    Properties:
      FunctionName: !Ref DeskFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # News: webhooks, texts, reminders, staff mail and calendar feeds. Neither function can write to the diary or the log.

  NotifyFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-notify}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-notify
      Timeout: 300
      # The function schedules its own retries, and spaces them out.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 120}
      Environment:
        Variables:
          SLOTKEEPER_MAIL_TOPICS: !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${AWS::StackName}-mail-
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute), Input: "{}"}
      Policies:
        # BEGIN GENERATED notify
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#away", "*#calendars", "*#days", "*#endpoints", "*#history",
                                         "*#series"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#business", "*#calendars", "*#customer_names",
                                         "*#customer_records", "*#customers", "*#endpoints", "*#messages",
                                         "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#due", "*#calendar_status", "*#conflicts", "*#failed", "*#held",
                                         "*#lookups", "*#notices", "*#owed_texts", "*#post", "*#told",
                                         "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#failed", "*#held", "*#last_texts", "*#links",
                                         "*#notices", "*#owed_texts", "*#post", "*#texted", "*#texts_status",
                                         "*#told", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#due", "*#failed", "*#held", "*#last_texts", "*#links", "*#lookups",
                                         "*#notices", "*#owed_texts", "*#post", "*#texted", "*#texts_status",
                                         "*#told"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#due", "*#failed", "*#held", "*#lookups", "*#notices", "*#owed_texts",
                                         "*#post", "*#told"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#warm-up", "*#log"]
        # END GENERATED
            - Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:ListStreams]
              Resource: !Sub ${AuditTable.Arn}/stream/*
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-notify
            - Effect: Allow
              Action: [sns:CreateTopic, sns:DeleteTopic, sns:Subscribe, sns:ListSubscriptionsByTopic, sns:Publish]
              Resource: !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${AWS::StackName}-mail-*
            # The secrets of webhooks and of Twilio.
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/slotkeeper/${AWS::StackName}/endpoint/*

  # The stream only wakes the notify function, which reads what to send from the log. As one of the function's Events,
  # this would come with leave to read every stream in the account.
  NotifyFunctionChanges:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref NotifyFunction
      EventSourceArn: !GetAtt AuditTable.StreamArn
      StartingPosition: TRIM_HORIZON
      BatchSize: 1000
      FilterCriteria:
        Filters:
          - Pattern: '{"dynamodb": {"Keys": {"sk": {"S": [{"prefix": "changes#"}]}}}}'

  CalendarFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-calendar}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-calendar
      Policies:
        # BEGIN GENERATED calendar feed
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#business", "*#feeds"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#warm-up"]
        # END GENERATED

  CalendarIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt CalendarFunction.Arn
      PayloadFormatVersion: "2.0"

  CalendarRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: GET /calendar/{path+}
      Target: !Sub integrations/${CalendarIntegration}

  CalendarPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref CalendarFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # The page that a text links to. It can read links, and cannot make one.

  PageFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-page}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-page
      Policies:
        # BEGIN GENERATED customer page
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#customer_phones", "*#customers", "*#days", "*#history",
                                         "*#senders", "*#series"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#business", "*#customer_records", "*#customers", "*#days",
                                         "*#file_revision", "*#phones", "*#visits", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#bookings", "*#customer_list", "*#customer_phones",
                                         "*#customer_records", "*#customer_review", "*#customers", "*#days",
                                         "*#history", "*#messages", "*#money_due", "*#phone_records", "*#phones",
                                         "*#requests", "*#senders", "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#days", "*#history", "*#inbox", "*#money_due", "*#phones",
                                         "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#waiters"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#links", "*#previews", "*#series_dates", "*#texted"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#callers", "*#previews", "*#receipts", "*#series_dates", "*#unmet"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#texted", "*#waiters", "*#waitlist"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#meters"]
        # END GENERATED

  PageIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt PageFunction.Arn
      PayloadFormatVersion: "2.0"

  PageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /b/{path+}
      Target: !Sub integrations/${PageIntegration}

  PagePermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref PageFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # The page at which a deposit is paid, and the timer that ends holds and makes refunds. No other role can read Stripe's key.

  PaymentsFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-payments}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-payments
      # A run starts no work after 45 seconds, and one invoice or refund can take 30.
      Timeout: 90
      # The next run is never far off.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 120}
      Events:
        EveryMinute:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)
            # The function takes only the HTTP API's events, so this has their shape. No route leads to its path.
            Input: '{"version": "2.0", "rawPath": "/timer", "requestContext": {"http": {"method": "POST"}}}'
      Policies:
        # BEGIN GENERATED payments
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#businesses", "*#away", "*#days", "*#money_due", "*#open_checkouts",
                                         "*#series"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#bookings", "*#business", "*#checkouts", "*#customer_records",
                                         "*#customers", "*#days", "*#file_revision", "*#phones", "*#visits",
                                         "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#bookings", "*#checkouts", "*#customers", "*#days",
                                         "*#history", "*#money_due", "*#open_checkouts", "*#series", "*#visits",
                                         "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#agenda", "*#days", "*#history", "*#money_due", "*#open_checkouts",
                                         "*#series", "*#visits", "*#waiting"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#series_dates"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#receipts", "*#series_dates", "*#unmet"]
        # END GENERATED
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/slotkeeper/${AWS::StackName}/stripe/*

  PaymentsIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt PaymentsFunction.Arn
      PayloadFormatVersion: "2.0"

  PayPageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: GET /pay/{token}
      Target: !Sub integrations/${PaymentsIntegration}

  PayButtonRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: POST /pay/{token}
      Target: !Sub integrations/${PaymentsIntegration}

  PaymentsPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref PaymentsFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # Staff's own calendars. It can write their times, and no booking.

  SyncFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-sync}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sync
      # The function starts no reading after 210 seconds, and holds up to six calendars of 40 MiB at once.
      Timeout: 280
      MemorySize: 1024
      # The next run is never far off.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 120}
      Events:
        EveryFiveMinutes:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes), Input: "{}"}
      Policies:
        # BEGIN GENERATED calendar sync
        - !Ref LogCallsPolicy
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#businesses", "*#agenda", "*#calendars"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#business", "*#calendars", "*#file_revision", "*#holidays"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away", "*#calendars", "*#holidays"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#away"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#conflicts"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt ScratchTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#calendar_status", "*#conflicts", "*#receipts"]
        # END GENERATED
            # Calendars' addresses. It deletes one when it removes the calendar of someone who has left.
            - Effect: Allow
              Action: [ssm:GetParameter, ssm:DeleteParameter]
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/slotkeeper/${AWS::StackName}/calendar/*

  # Checkpoints: what can write to the tables cannot write here, and what writes here cannot write to the tables.

  CheckpointBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      VersioningConfiguration: {Status: Enabled}
      ObjectLockEnabled: true
      ObjectLockConfiguration:
        ObjectLockEnabled: Enabled
        Rule:
          DefaultRetention: {Mode: COMPLIANCE, Days: !Ref CheckpointLockDays}
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: !Ref CheckpointLockDays}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  CheckpointBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref CheckpointBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: [s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${CheckpointBucket.Arn}/*
            Condition:
              ArnNotEquals:
                aws:PrincipalArn:
                  - !GetAtt CheckpointFunctionRole.Arn
                  # The same role, as the rehearsal's emulator names it. AWS gives the role's own ARN.
                  - !Sub arn:${AWS::Partition}:sts::${AWS::AccountId}:assumed-role/${CheckpointFunctionRole}/*

  CheckpointFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: slotkeeper-checkpoint}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-checkpoint
      Timeout: 900
      Events:
        Hourly:
          Type: Schedule
          Properties: {Schedule: rate(1 hour), Input: "{}"}
      Policies:
        # BEGIN GENERATED checkpoint
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#businesses", "*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks",
                                         "*#bookings", "*#business", "*#calendars", "*#checkouts",
                                         "*#customer_list", "*#customer_names", "*#customer_phones",
                                         "*#customer_records", "*#customer_review", "*#customer_terms",
                                         "*#customers", "*#days", "*#endpoints", "*#erased", "*#feeds",
                                         "*#file_revision", "*#history", "*#holidays", "*#inbox", "*#keys",
                                         "*#messages", "*#money_due", "*#open_checkouts", "*#pack_sales",
                                         "*#past_hours", "*#phone_records", "*#phones", "*#requests", "*#senders",
                                         "*#series", "*#sessions", "*#terms", "*#visits", "*#waiting",
                                         "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt DiaryTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#accounts", "*#agenda", "*#alerts", "*#away", "*#blocks", "*#bookings",
                                         "*#business", "*#calendars", "*#checkouts", "*#customer_list",
                                         "*#customer_names", "*#customer_phones", "*#customer_records",
                                         "*#customer_review", "*#customer_terms", "*#customers", "*#days",
                                         "*#endpoints", "*#erased", "*#feeds", "*#file_revision", "*#history",
                                         "*#holidays", "*#inbox", "*#keys", "*#messages", "*#money_due",
                                         "*#open_checkouts", "*#pack_sales", "*#past_hours", "*#phone_records",
                                         "*#phones", "*#requests", "*#senders", "*#series", "*#sessions",
                                         "*#terms", "*#visits", "*#waiting", "*#wide_blocks"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["#warm-up", "*#log"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt AuditTable.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#log"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${AuditTable.Arn}/index/*
        # END GENERATED
            - Effect: Allow
              Action: [s3:ListBucket, s3:GetObject]
              Resource: [!GetAtt CheckpointBucket.Arn, !Sub "${CheckpointBucket.Arn}/*"]
            - Effect: Allow
              Action: s3:PutObject
              Resource: !Sub ${CheckpointBucket.Arn}/*

  # Alarms

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlarmEmail

  ErrorFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref LogGroup
      FilterPattern: '{ $.level = "ERROR" }'
      MetricTransformations:
        - {MetricNamespace: Slotkeeper, MetricName: !Sub "${AWS::StackName}-errors", MetricValue: "1"}

  # A function that times out or crashes logs nothing itself. Lambda does, as plain text.
  CrashFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref LogGroup
      FilterPattern: '?"Task timed out" ?"Status: timeout" ?"Status: error" ?"Runtime.ExitError"'
      MetricTransformations:
        - {MetricNamespace: Slotkeeper, MetricName: !Sub "${AWS::StackName}-errors", MetricValue: "1"}

  TooManyRequestsFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref AccessLogGroup
      FilterPattern: '{ $.status = "429" }'
      MetricTransformations:
        - {MetricNamespace: Slotkeeper, MetricName: !Sub "${AWS::StackName}-too-many-requests", MetricValue: "1"}

  CheckpointAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The audit log did not verify, or its check ran out of time or has not run for two hours. Run slotkeeper verify.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref CheckpointFunction}]
      Statistic: Sum
      Period: 7200
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

  ErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A call was answered "unavailable", news could not be sent, a payment could not be settled, or a function crashed. The log group has the cause.
      Namespace: Slotkeeper
      MetricName: !Sub ${AWS::StackName}-errors
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  EndpointAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The router failed, timed out or was throttled.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  TooManyRequestsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The endpoint turned a request away with 429. The access log names the route whose limit was reached.
      Namespace: Slotkeeper
      MetricName: !Sub ${AWS::StackName}-too-many-requests
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ThrottleAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda throttled a function in this account and region. Check the account's concurrency quota.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  McpUrl:
    Value: !If [HasDomain, !Sub "https://${DomainName}/mcp", !Sub "${Api.ApiEndpoint}/mcp"]
  DeskUrl:
    Condition: HasDesk
    Value: !If [HasDomain, !Sub "https://${DomainName}/desk/", !Sub "${Api.ApiEndpoint}/desk/"]
  DomainTarget:
    Condition: HasDomain
    Description: Point DomainName at this, with a CNAME or an alias
    Value: !GetAtt Domain.RegionalDomainName
  DomainTargetZoneId:
    Condition: HasDomain
    Description: The target's zone, for an alias in a Route 53 zone of another account
    Value: !GetAtt Domain.RegionalHostedZoneId
  StaffFunctionName:
    Value: !Ref StaffFunction
  StaffPolicyArn:
    Description: Attach this to the users or roles of staff
    Value: !Ref StaffPolicy
  AlarmTopicArn:
    Value: !Ref AlarmTopic
