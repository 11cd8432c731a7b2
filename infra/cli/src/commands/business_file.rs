//! Writes a sample business file, and applies one. The file is TOML, and its mistakes are reported by line.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use slotkeeper_engine::Reply;
use slotkeeper_rules::base::mistake::Mistake;
use slotkeeper_rules::base::refusal::Refusal;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::backend::Backend;
use crate::input::{line_of, read_file};
use crate::printing::terminal;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Sample {
    Salon,
    Clinic,
    Studio,
}

impl Sample {
    fn text(self) -> &'static str {
        match self {
            Self::Salon => include_str!("../../samples/salon.toml"),
            Self::Clinic => include_str!("../../samples/clinic.toml"),
            Self::Studio => include_str!("../../samples/studio.toml"),
        }
    }

    /// The sample as the `apply` action takes it.
    pub fn config(self) -> Result<Value> {
        Ok(to_json(&DeValue::Table(DeTable::parse(self.text())?.into_inner())))
    }
}

pub fn init(file: &Path, sample: Sample) -> Result<()> {
    let written = std::fs::File::create_new(file).and_then(|mut file| file.write_all(sample.text().as_bytes()));
    written.with_context(|| format!("cannot create {}", file.display()))?;
    terminal::say(&format!("Wrote {0}. Edit it, then run: slotkeeper apply {0}", file.display()))
}

pub async fn apply(backend: &Backend, file: &Path, create: bool, overwrite: bool) -> Result<Reply> {
    // The parser would keep Windows' line ends inside a text of several lines.
    let text = read_file(file, 1)?.replace("\r\n", "\n");
    let (mut reply, offset) = match DeTable::parse(&text) {
        Ok(table) => {
            let root = DeValue::Table(table.into_inner());
            let reply = backend
                .invoke(json!({"action": "apply", "config": to_json(&root), "create": create, "overwrite": overwrite}))
                .await?;
            let offset = reply.0["path"].as_array().and_then(|path| locate(&root, path));
            (reply, offset)
        }
        Err(error) => {
            let offset = error.span().map(|span| span.start);
            let line = offset.and_then(|offset| text.split('\n').nth(line_of(&text, offset) - 1)).unwrap_or_default();
            let line: String = line.trim().chars().take(80).collect();
            let mistake = Mistake::at("", format!("{}, in {line:?}", error.message()));
            (Reply::refusal(&Refusal::BadConfig(mistake)), offset)
        }
    };
    if let Some(line) = offset.map(|offset| line_of(&text, offset)) {
        let message = reply.0["message"].as_str().unwrap_or_default();
        reply.0["message"] = format!("{}, line {line}: {message}", file.display()).into();
        reply.0["line"] = line.into();
    }
    Ok(reply)
}

/// Decimals and dates become text as written, so that a price is never rounded and `15.000` is not taken for 15.
fn to_json(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(it) => {
            i64::from_str_radix(it.as_str(), it.radix()).map_or_else(|_| it.as_str().into(), Value::from)
        }
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, it)| (key.get_ref().to_string(), to_json(it.get_ref()))).collect()
        }
    }
}

/// The offset in the text of the value at `path` or, if it is missing, of the nearest table or list that would hold it.
fn locate(value: &DeValue, path: &[Value]) -> Option<usize> {
    let (step, rest) = path.split_first()?;
    let step = step.as_str()?;
    let inner: &Spanned<DeValue> = value.get(step).or_else(|| value.get(step.parse::<usize>().ok()?))?;
    locate(inner.get_ref(), rest).or(Some(inner.span().start))
}
