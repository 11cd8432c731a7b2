//! `add-texts` and `whatsapp-templates`.

use super::Desk;

const ACCOUNT: &str = "AC00000000000000000000000000000000";
const KEY: &str = "SK00000000000000000000000000000000";

/// Runs `add-texts` with these environment variables, and gives all that it prints.
fn add_texts(variables: &[(&str, &str)]) -> String {
    let desk = Desk::salon();
    let mut command = desk.command(&["add-texts", ACCOUNT, "+551135550100"]);
    let output = command.envs(variables.iter().copied()).output().expect("the command");
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()
}

#[test]
fn an_api_key_and_its_secret_come_from_the_environment() {
    let said = add_texts(&[("TWILIO_API_KEY", KEY), ("TWILIO_API_SECRET", "hush")]);
    assert!(said.starts_with("Connected") && !said.contains("hush"), "{said}");
}

#[test]
fn an_api_key_without_its_secret_names_the_variable_to_set() {
    let said = add_texts(&[("TWILIO_API_KEY", KEY)]);
    assert!(said.contains("set TWILIO_API_SECRET"), "{said}");
}

#[test]
fn half_an_api_key_in_the_environment_does_not_displace_the_token() {
    let said = add_texts(&[("TWILIO_API_KEY", KEY), ("TWILIO_AUTH_TOKEN", "hush")]);
    assert!(said.starts_with("Connected"), "{said}");
}

#[test]
fn the_whatsapp_templates_are_printed_with_their_samples_before_any_business_exists() {
    let said = Desk::empty().ok(&["whatsapp-templates", "pt"]);
    assert_eq!(said.matches("\nOlá, aqui é {{1}}.").count(), 9);
    assert!(said.starts_with("booked\n") && said.contains("\n{{2}} Corte\n"), "{said}");
}
