//! The `slotkeeper` command: the endpoint on this machine, and every staff action here or against a deployment.

mod backend;
mod command_line;
mod commands;
#[cfg(test)]
mod fuzz;
mod input;
mod printing;
mod servers;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::FromArgMatches;
use serde_json::json;
use slotkeeper_actions::Action;
use slotkeeper_engine::Reply;
use slotkeeper_rules::base::refusal::BadInput;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::backend::Backend;
use crate::command_line::args::{Args, Command};
use crate::command_line::{action, help};
use crate::commands::{business_file, connect, doctor, export, import, log, workbook_reader};
use crate::printing::replies::Subject;
use crate::printing::{replies, terminal};
use crate::servers::{pages, serve, stdio, table};

/// Lambda's own limit on a payload.
const MAX_PAYLOAD_MIB: u64 = 6;

fn main() -> ExitCode {
    let is_workbook_reader = std::env::args_os().nth(1).is_some_and(|it| it == workbook_reader::READ_WORKBOOK);
    if is_workbook_reader { workbook_reader::read_workbook() } else { command() }
}

#[tokio::main]
async fn command() -> ExitCode {
    let args = Args::from_arg_matches(&help::command().get_matches()).unwrap_or_else(|error| error.exit()).checked();
    let own_warnings = Targets::new().with_target("slotkeeper", tracing::Level::WARN);
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
        .with(own_warnings)
        .init();

    match run(args).await {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // Whatever was reading the output has seen enough.
        Err(error) if error.downcast_ref::<std::io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::complain(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Whether the command was done, as opposed to refused.
async fn run(Args { options, command }: Args) -> Result<bool> {
    let backend = Backend::open(&options);
    let show = |subject, reply: Reply| replies::show(subject, &reply, options.json).map(|()| reply.is_ok());
    let show_action = |action, reply| show(Subject::Action(action), reply);
    match command {
        Command::Init { file, sample } => business_file::init(&file, sample).map(|()| true),
        Command::Completions { shell } => Ok(help::completions(shell).map(|()| true)?),
        Command::Table { port } => table::serve(port).await.map(|()| true),
        Command::Serve { port, public_url } => serve::http(backend.await?, port, public_url).await.map(|()| true),
        Command::Desk { port } => pages::desk(backend.await?, port).await.map(|()| true),
        Command::Demo { port } => pages::demo(port).await.map(|()| true),
        Command::Connect { client, url, role } => {
            connect::connect(&backend.await?, &client, url, role).await.map(|()| true)
        }
        Command::Doctor(doctor) => doctor::examine(&doctor, options.json).await,
        Command::Stdio { role, staff } => stdio::serve(backend.await?, role, staff).await.map(|()| true),
        Command::Invoke => {
            let text = input::read(std::io::stdin(), "The payload", MAX_PAYLOAD_MIB);
            let reply = match text.and_then(|text| serde_json::from_str(&text).context("The payload is not JSON")) {
                Ok(payload) => backend.await?.invoke(payload).await?,
                Err(error) => Reply::refusal(&BadInput::CommandFailed { why: format!("{error:#}") }.into()),
            };
            terminal::json(&reply.0).map(|()| reply.is_ok())
        }
        Command::Apply { file, create, overwrite } => {
            show_action(Action::Apply, business_file::apply(&backend.await?, &file, create, overwrite).await?)
        }
        Command::AddTexts(texts) => show_action(Action::AddTexts, backend.await?.invoke(texts.payload()?).await?),
        Command::Import(import) => show_action(Action::Import, import::import(&backend.await?, &import).await?),
        Command::Export { file, from, to } => {
            export::export(&backend.await?, file.as_deref(), from, to).await.map(|()| true)
        }
        Command::Verify { checkpoint } => {
            show_action(Action::Verify, log::verify(&backend.await?, checkpoint.as_deref()).await?)
        }
        Command::Checkpoint { restart } => show(Subject::Checkpoint, log::checkpoint(&backend.await?, restart).await?),
        Command::Action(action::ActionCommand::Audit { booking_id, from, to, raw: true }) => {
            let payload = json!({"action": "audit", "booking_id": booking_id, "from": from, "to": to, "raw": true});
            log::export(&backend.await?, payload).await.map(|()| true)
        }
        Command::Action(action) => {
            let payload = serde_json::to_value(&action)?;
            let action = payload["action"].as_str().and_then(Action::named).context("that is no staff action")?;
            show_action(action, backend.await?.whole(payload).await?)
        }
    }
}
