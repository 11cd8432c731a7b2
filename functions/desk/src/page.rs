//! The page's files, which are in `web/` and are built into the binary.
//!
//! A page goes out as one document. A request for each module would be more at once than the endpoint lets in.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::StatusCode;
use http::header::CACHE_CONTROL;
use rust_embed::{Embed, EmbeddedFile};
use sha2::{Digest, Sha256};

use crate::{Answer, answer};

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub static DESK: LazyLock<Page> = LazyLock::new(|| Page::new("desk.html", |_| None));

/// Finds a file that is not one of the desk's own.
pub type Others = fn(&str) -> Option<EmbeddedFile>;

pub struct Page {
    html: String,
    policy: String,
}

pub(crate) fn read(name: &str, others: Others) -> String {
    let file = Web::get(name).or_else(|| others(name));
    file.map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default()
}

/// How a content security policy names an inline script or style.
pub(crate) fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

/// The file that the last quoted path in `text` names.
fn named(text: &str) -> &str {
    text.rsplit('"').nth(1).and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

/// The module in a scope of its own, after those that it imports. It knows `import { a } from` and `export` on a declaration.
fn module(name: &str, others: Others, done: &mut BTreeSet<String>) -> String {
    if !done.insert(name.into()) {
        return String::new();
    }
    let (source, mut before, mut body, mut exported) = (read(name, others), String::new(), String::new(), vec![]);
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        if let Some(start) = line.strip_prefix("import ") {
            let mut import = start.to_owned();
            while let Some(more) = (!import.ends_with(';')).then(|| lines.next()).flatten() {
                import += more;
            }
            before += &module(named(&import), others, done);
            body += &format!(
                "const {} = modules[{:?}];",
                import.split(" from ").next().unwrap_or_default(),
                named(&import)
            );
        } else if let Some(declaration) = line.strip_prefix("export ") {
            exported.extend(declaration.split([' ', '(']).find(|word| !["async", "function", "const"].contains(word)));
            body += declaration;
        } else {
            body += line;
        }
        body.push('\n');
    }
    format!("{before}modules[{name:?}] = (() => {{\n{body}return {{ {} }};\n}})();\n", exported.join(", "))
}

impl Page {
    pub fn new(name: &str, others: Others) -> Self {
        let (mut scripts, mut styles) = (vec![], vec![]);
        let inline = |line: &str| match line.trim_start() {
            link if link.starts_with("<link rel=\"stylesheet\"") => {
                let style = read(named(link), others);
                styles.push(hash(&style));
                format!("<style>{style}</style>\n")
            }
            script if script.starts_with("<script") => {
                let script = format!("const modules = {{}};\n{}", module(named(script), others, &mut BTreeSet::new()));
                scripts.push(hash(&script));
                format!("<script type=\"module\">{script}</script>\n")
            }
            _ => format!("{line}\n"),
        };
        let html = read(name, others).lines().map(inline).collect();
        let own = "connect-src 'self'; img-src 'self'; manifest-src 'self'; form-action 'none'";
        Self { html, policy: format!("script-src {}; style-src {}; {own}", scripts.join(" "), styles.join(" ")) }
    }

    pub fn answer(&self) -> Answer {
        answer::html(StatusCode::OK, self.html.clone(), &self.policy)
    }
}

/// An icon, or the manifest that lists them for a phone's home screen.
pub fn picture(name: &str) -> Option<Answer> {
    let file = Web::get(name).filter(|_| name.starts_with("icon.") || name == "manifest.json")?;
    let answer = answer::of(StatusCode::OK, file.metadata.mimetype(), file.data.to_vec());
    Some(answer::with(answer, CACHE_CONTROL, "max-age=86400"))
}
