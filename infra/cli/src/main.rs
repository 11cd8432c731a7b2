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

use anyhow::Result;
use clap::CommandFactory;
use slotkeeper_actions::Action;
use slotkeeper_engine::Reply;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::backend::Backend;
use crate::command_line::{ActionCommand, Args, Command};
use crate::commands::{business_file, connect, doctor, export, import, invoke, log, texts, workbook_reader};
use crate::printing::{replies, terminal};
use crate::servers::{pages, serve, stdio, table};

fn main() -> ExitCode {
    let is_workbook_reader = std::env::args_os().nth(1).is_some_and(|it| it == workbook_reader::READ_WORKBOOK);
    if is_workbook_reader { workbook_reader::read_workbook() } else { command() }
}

#[tokio::main]
async fn command() -> ExitCode {
    let args = Args::read();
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

/// Returns whether the command was done, as opposed to refused.
async fn run(Args { options, command }: Args) -> Result<bool> {
    let backend = Backend::open(&options);
    let show = |action, reply: Reply| replies::show(action, &reply, options.json).map(|()| reply.is_ok());
    match command {
        Command::Init { file, sample } => business_file::init(&file, sample).map(|()| true),
        Command::Completions { shell } => Ok(command_line::completions(Args::command(), shell).map(|()| true)?),
        Command::Table { port } => table::serve(port).await.map(|()| true),
        Command::Serve { port, public_url } => serve::http(backend.await?, port, public_url).await.map(|()| true),
        Command::Desk { port } => pages::desk(backend.await?, port).await.map(|()| true),
        Command::Demo { port } => pages::demo(port).await.map(|()| true),
        Command::Connect { client, url, role } => {
            connect::connect(&backend.await?, &client, url, role).await.map(|()| true)
        }
        Command::Doctor(doctor) => doctor::examine(&doctor, &options).await,
        Command::Stdio { role, staff } => stdio::serve(backend.await?, role, staff).await.map(|()| true),
        Command::Invoke => invoke::invoke(&options).await,
        Command::Apply { file, create, overwrite } => {
            show(Action::Apply, business_file::apply(&backend.await?, &file, create, overwrite).await?)
        }
        Command::AddTexts(texts) => show(Action::AddTexts, backend.await?.invoke(texts.payload()?).await?),
        Command::AddPayments(payments) => show(Action::AddPayments, backend.await?.invoke(payments.payload()?).await?),
        Command::WhatsappTemplates { language } => texts::print_templates(language, options.json).map(|()| true),
        Command::Import(import) => show(Action::Import, import::import(&backend.await?, &import).await?),
        Command::Export(export) => export::export(&backend.await?, export).await.map(|()| true),
        Command::Verify { checkpoint } => {
            show(Action::Verify, log::verify(&backend.await?, checkpoint.as_deref()).await?)
        }
        Command::Checkpoint { restart } => {
            let reply = log::checkpoint(&backend.await?, restart).await?;
            replies::show_checkpoint(&reply, options.json).map(|()| reply.is_ok())
        }
        Command::Action(ActionCommand { action: Action::Audit, payload }) if payload["raw"] == true => {
            log::export(&backend.await?, payload).await.map(|()| true)
        }
        Command::Action(ActionCommand { action, payload }) => {
            show(action, backend.await?.whole(action, payload).await?)
        }
    }
}
