//! The generated parts of `template.yaml`: each tool's function, and what each role may do to the tables.
//!
//! They follow from each operation's `ACCESS`. With `INSTA_UPDATE=always`, the test writes them anew.

use std::collections::BTreeSet;

use slotkeeper_engine::shelves::LOG_CALL;
use slotkeeper_router::function_name;
use slotkeeper_store::{Access, Partition, Shelf, Tables, Verb, WARM_UP};
use slotkeeper_tools::Tool;

use super::template::at_root;

const BEGIN: &str = "# BEGIN GENERATED ";
const END: &str = "# END GENERATED";
const LINE_WIDTH: usize = 100;

/// Every function's name and access.
fn roles() -> Vec<(&'static str, Access)> {
    let mut roles = vec![
        ("router", slotkeeper_router::ACCESS),
        ("staff", slotkeeper_actions::access()),
        ("desk", slotkeeper_desk::access()),
        ("notify", slotkeeper_notify::ACCESS),
        ("calendar feed", slotkeeper_calendar::ACCESS),
        ("customer page", slotkeeper_page::ACCESS),
        ("payments", slotkeeper_payments::ACCESS),
        ("calendar sync", slotkeeper_sync::ACCESS),
        ("checkpoint", slotkeeper_checkpoint::ACCESS),
    ];
    roles.extend(slotkeeper_tools::ALL.iter().map(|tool| (tool.handler.name, tool.handler.access)));
    roles
}

/// The lines between the markers that have this name.
fn section(name: &str) -> Vec<String> {
    match name {
        "tools" => {
            slotkeeper_tools::ALL.iter().map(|tool| tool_function(tool)).collect::<Vec<_>>().join(&String::new())
        }
        "log calls" => statements(LOG_CALL, None),
        "tool ARNs" => {
            slotkeeper_tools::ALL.iter().map(|tool| format!("- !GetAtt {}.Arn", resource_name(tool))).collect()
        }
        _ => {
            let role = roles().into_iter().find(|(role, _)| *role == name);
            policies(role.unwrap_or_else(|| panic!("nothing generates the template's section {name:?}")).1)
        }
    }
}

/// `FindSlotsFunction` for `find_slots`.
fn resource_name(tool: &Tool) -> String {
    let words = tool.handler.name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
    words.collect::<String>() + "Function"
}

fn tool_function(tool: &Tool) -> Vec<String> {
    let mut lines = vec![
        format!("{}:", resource_name(tool)),
        "  Type: AWS::Serverless::Function".into(),
        "  Metadata:".into(),
        "    BuildMethod: rust-cargolambda".into(),
        format!("    BuildProperties: {{Binary: {}}}", function_name("slotkeeper", tool)),
        "  Properties:".into(),
        format!("    FunctionName: !Sub {}", function_name("${AWS::StackName}", tool)),
        "    Policies:".into(),
    ];
    lines.extend(policies(tool.handler.access).iter().map(|line| format!("      {line}")));
    lines
}

/// A role that logs its calls shares one policy for that, and has statements of its own for the rest.
fn policies(access: Access) -> Vec<String> {
    let logs_calls = LOG_CALL.without(access) == Access::NONE;
    let mut lines = Vec::from_iter(logs_calls.then(|| "- !Ref LogCallsPolicy".to_owned()));
    lines.push("- Statement:".into());
    lines.extend(statements(access, logs_calls.then_some(LOG_CALL)).iter().map(|line| format!("    {line}")));
    lines
}

fn iam_actions(verb: Verb) -> &'static str {
    match verb {
        Verb::List => "dynamodb:Query",
        Verb::Get => "dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:ConditionCheckItem",
        Verb::Put => "dynamodb:PutItem",
        Verb::Delete => "dynamodb:DeleteItem",
        Verb::Update => "dynamodb:UpdateItem",
    }
}

/// One statement for each verb on each table, unless a `shared` policy has the same. `ForAllValues` holds all the keys of a batch
/// or a transaction to one statement, so a statement repeats the shelves of the shared policy that it adds to.
fn statements(access: Access, shared: Option<Access>) -> Vec<String> {
    let tables = Tables { diary: "DiaryTable".into(), audit: "AuditTable".into(), scratch: "ScratchTable".into() };
    let mut lines = vec![];
    for table in [&tables.diary, &tables.scratch, &tables.audit] {
        for verb in Verb::ALL {
            let keys_of = |access: Access| {
                let granted = Partition::all().filter(|it| it.table(&tables) == table && access.allows(verb, *it));
                let warms_up = verb == Verb::List && *table == tables.audit;
                granted.filter_map(Partition::key_pattern).chain(warms_up.then(|| WARM_UP.into())).collect()
            };
            let keys: BTreeSet<String> = keys_of(access);
            if keys != shared.map(keys_of).unwrap_or_default() {
                lines.extend(statement(verb, &format!("!GetAtt {table}.Arn")));
                lines.extend(leading_keys(&keys));
            }
        }
    }
    if access.allows(Verb::List, Partition::LogIndexes) {
        lines.extend(statement(Verb::List, "!Sub ${AuditTable.Arn}/index/*"));
    }
    lines
}

fn statement(verb: Verb, resource: &str) -> [String; 3] {
    ["- Effect: Allow".into(), format!("  Action: [{}]", iam_actions(verb)), format!("  Resource: {resource}")]
}

fn leading_keys(keys: &BTreeSet<String>) -> Vec<String> {
    let mut lines = vec!["  Condition:".to_owned(), "    ForAllValues:StringLike:".into()];
    let opening = "      dynamodb:LeadingKeys: [";
    let mut line = opening.to_owned();
    for key in keys {
        if line.len() + key.len() > LINE_WIDTH {
            lines.push(line.trim_end().into());
            line = " ".repeat(opening.len());
        }
        line += &format!("\"{key}\", ");
    }
    lines.push(format!("{}]", line.trim_end_matches(", ")));
    lines
}

fn regenerated(template: &str) -> String {
    let mut written = String::new();
    let mut lines = template.lines();
    while let Some(line) = lines.next() {
        written += &format!("{line}\n");
        if let Some((indent, name)) = line.split_once(BEGIN) {
            for generated in section(name) {
                written += format!("{indent}{generated}").trim_end();
                written += "\n";
            }
            let end = lines.find(|line| line.trim() == END).expect("an end to each generated section");
            written += &format!("{end}\n");
        }
    }
    written
}

#[test]
fn the_templates_generated_sections_are_current() {
    let path = at_root("template.yaml");
    let template = std::fs::read_to_string(&path).unwrap();
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        return std::fs::write(&path, regenerated(&template)).unwrap();
    }
    assert!(regenerated(&template) == template, "template.yaml is out of date. Run INSTA_UPDATE=always cargo test");
}

#[test]
fn no_role_is_granted_a_table_outside_the_generated_sections() {
    let template = std::fs::read_to_string(at_root("template.yaml")).unwrap();
    let by_hand = template.split(BEGIN).map(|part| part.split_once(END).map_or(part, |(_, after)| after));
    let actions: Vec<&str> = by_hand.flat_map(str::lines).filter(|line| line.contains("dynamodb:")).collect();
    assert!(actions.iter().all(|line| line.contains("dynamodb:DescribeStream")), "{actions:?}");
}

fn who_may(verbs: &[Verb], shelf: Shelf) -> Vec<&'static str> {
    let may = |access: Access| verbs.iter().any(|verb| access.allows(*verb, Partition::Shelf(shelf)));
    roles().into_iter().filter(|(_, access)| may(*access)).map(|(name, _)| name).collect()
}

const READ: &[Verb] = &[Verb::List, Verb::Get];
const WRITE: &[Verb] = &[Verb::Put, Verb::Delete, Verb::Update];

#[test]
fn no_role_may_delete_a_booking_or_a_log_entry() {
    for shelf in [Shelf::Bookings, Shelf::Log] {
        assert_eq!(who_may(&[Verb::Delete, Verb::Update], shelf), [""; 0], "{shelf}");
    }
}

#[test]
fn only_the_staff_function_makes_keys_and_only_it_and_the_desk_sign_anyone_in() {
    assert_eq!(who_may(WRITE, Shelf::Keys), ["staff"]);
    assert_eq!(who_may(WRITE, Shelf::Accounts), ["staff", "desk"]);
    assert_eq!(who_may(WRITE, Shelf::SignInUsage), ["desk"]);
}

#[test]
fn no_function_that_the_internet_reaches_reads_the_records_that_held_secrets_before_the_upgrade() {
    assert_eq!(who_may(READ, Shelf::Endpoints), ["staff", "notify", "checkpoint"]);
    assert_eq!(who_may(READ, Shelf::Calendars), ["staff", "notify", "calendar sync", "checkpoint"]);
}

#[test]
fn only_the_payments_function_records_what_stripe_says_of_a_checkout() {
    for shelf in [Shelf::Checkouts, Shelf::OpenCheckouts] {
        assert_eq!(who_may(WRITE, shelf), ["payments"], "{shelf}");
    }
}

#[test]
fn no_tool_can_find_a_request_by_its_id_and_so_none_can_decide_one() {
    assert_eq!(who_may(READ, Shelf::Requests), ["staff", "desk", "checkpoint"]);
}

#[tokio::test]
#[cfg(debug_assertions)]
#[should_panic(expected = "a look-up does Get on Shelf(Business), which AWS would deny")]
async fn the_store_stops_a_request_that_its_holder_did_not_declare() {
    use slotkeeper_tests::shop::{Shop, salon};
    let shop = Shop::open(salon()).await;
    let store = shop.engine.store.limited_to("a look-up", Access::NONE.lists(&[Shelf::Business]));
    _ = store.of(&"aurora".to_owned().try_into().unwrap()).config().await;
}
