//! Joins an HTML page, its stylesheets and its JavaScript modules into one document.
//!
//! A request for each module would be more at once than the endpoint's throttle lets in, and a bundler would make Node
//! a requirement for building Slotkeeper. The build scripts of the desk and the command call [`build`], so a page that
//! cannot be joined is a compile error.
//!
//! Paths are counted from the repository's root, such as `functions/desk/web/lib/dom.js`.

mod modules;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::{env, fmt, fs, io};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

/// Joins `page`, and writes `page.html` and its content security policy, `page.policy`, to the build's `OUT_DIR`.
///
/// `folders` says where on disk each folder of the repository is. They differ when crates are built from packages.
pub fn build(page: &str, folders: &[(&str, &Path)]) -> io::Result<()> {
    let read = |path: &str| {
        let file =
            folders.iter().find_map(|(name, folder)| Some(folder.join(Path::new(path).strip_prefix(name).ok()?)))?;
        println!("cargo::rerun-if-changed={}", file.display());
        fs::read_to_string(file).ok()
    };
    let html = read(page).ok_or_else(|| io::Error::other(format!("{page} cannot be read")))?;
    match join(page, &html, &read) {
        Ok(document) => {
            let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
            fs::write(Path::new(&out).join("page.html"), document.html)?;
            fs::write(Path::new(&out).join("page.policy"), document.policy)?;
        }
        // Cargo prints this and fails the build.
        Err(error) => println!("cargo::error={error}"),
    }
    Ok(())
}

/// The name by which a content security policy allows an inline script or style.
pub fn policy_hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

/// Gives the text of the file at a path, if there is one.
type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

struct Document {
    html: String,
    /// The `script-src` and `style-src` directives that allow what was inlined, and nothing else.
    policy: String,
}

/// Replaces each stylesheet link and script tag of the page at `path` with what it names.
fn join(path: &str, html: &str, read: Read) -> Result<Document, Error> {
    let mut joined = String::new();
    let mut script_hashes = vec![];
    let mut style_hashes = vec![];
    for (at, line) in Location::lines(path, html) {
        let tag = |start, end| line.trim().strip_prefix(start)?.strip_suffix(end).filter(|it| !it.contains('"'));
        if let Some(href) = tag(r#"<link rel="stylesheet" href=""#, r#"">"#) {
            let style_path = at.resolve(href)?;
            let style = at.read(&style_path, read)?;
            if let Some((at, _)) = Location::lines(&style_path, &style).find(|(_, line)| line.contains("@import")) {
                return Err(at.error("@import is not followed. Link the stylesheet from the page instead"));
            }
            style_hashes.push(policy_hash(&style));
            joined += &format!("<style>{style}</style>\n");
        } else if let Some(src) = tag(r#"<script type="module" src=""#, r#""></script>"#) {
            let script = modules::join(at, src, read)?;
            script_hashes.push(policy_hash(&script));
            joined += &format!("<script type=\"module\">{script}</script>\n");
        } else if ["<script", "<style", "\"stylesheet\""].iter().any(|it| line.contains(it)) {
            return Err(at.error(
                r#"write `<script type="module" src="…"></script>` or `<link rel="stylesheet" href="…">`, on one line"#,
            ));
        } else {
            joined += &format!("{line}\n");
        }
    }
    let policy = format!("script-src {}; style-src {}", script_hashes.join(" "), style_hashes.join(" "));
    Ok(Document { html: joined, policy })
}

/// A line of a file.
#[derive(Clone, Copy)]
struct Location<'a> {
    path: &'a str,
    line: usize,
}

impl<'a> Location<'a> {
    fn lines(path: &'a str, text: &'a str) -> impl Iterator<Item = (Self, &'a str)> {
        (1..).zip(text.lines()).map(move |(line, text)| (Self { path, line }, text))
    }

    fn error(self, problem: impl fmt::Display) -> Error {
        Error(format!("{}:{}: {problem}", self.path, self.line))
    }

    /// The path that `relative` names in this file. In `web/diary/grid.js`, `../lib/dom.js` is `web/lib/dom.js`.
    fn resolve(self, relative: &str) -> Result<String, Error> {
        let mut steps: Vec<&str> = self.path.split('/').collect();
        steps.pop();
        for step in relative.split('/') {
            match step {
                "." => {}
                ".." => {
                    steps.pop().ok_or_else(|| self.error(format!("{relative} leads out of the repository")))?;
                }
                name => steps.push(name),
            }
        }
        Ok(steps.join("/"))
    }

    /// Reads a file that this line names, to be put inside a `<script>` or `<style>` element.
    fn read(self, path: &str, read: Read) -> Result<String, Error> {
        let text = read(path).ok_or_else(|| self.error(format!("there is no file {path}")))?;
        for (at, line) in Location::lines(path, &text) {
            if let Some(tag) = ["</script", "</style", "<!--"].iter().find(|tag| line.to_lowercase().contains(*tag)) {
                return Err(at.error(format!("`{tag}` would break the element that this file is put in")));
            }
        }
        Ok(text)
    }
}

/// Why a page cannot be joined, as `FILE:LINE: PROBLEM`.
#[derive(Debug)]
struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
