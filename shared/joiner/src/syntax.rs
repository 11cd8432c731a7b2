//! Finds a module's imports and exports. It reads by lines, as Biome formats them, and refuses any other form.

use crate::{Error, Location};

const KNOWN_IMPORT: &str = r#"the only import that can be joined is `import { a, b } from "./relative/path.js";`"#;
const KNOWN_EXPORTS: &str = "the only exports that can be joined are a named `const`, `function` or `class`";
/// `let` is not among them, as an importer would keep its first value.
const DECLARATIONS: [&str; 4] = ["const ", "function ", "async function ", "class "];

pub enum Statement<'a> {
    Import {
        names: Vec<String>,
        from: String,
    },
    /// The first line of an exported declaration, without the word `export`.
    Export {
        name: &'a str,
        declaration: &'a str,
    },
    /// Any other line.
    Other(&'a str),
}

pub fn parse<'a>(path: &'a str, source: &'a str) -> Result<Vec<(Location<'a>, Statement<'a>)>, Error> {
    let mut statements = vec![];
    let mut lines = Location::lines(path, source);
    while let Some((at, line)) = lines.next() {
        let statement = if line.starts_with("import ") {
            let mut text = line.to_owned();
            while !text.contains(';')
                && let Some((_, more)) = lines.next()
            {
                text += more;
            }
            import(&text).ok_or_else(|| at.error(KNOWN_IMPORT))?
        } else {
            let declaration = line.strip_prefix("export ");
            let code = without_strings_and_comments(declaration.unwrap_or(line));
            if has_keyword(&code, "import") {
                return Err(at.error(KNOWN_IMPORT));
            }
            if has_keyword(&code, "export") {
                return Err(at.error(KNOWN_EXPORTS));
            }
            match declaration {
                Some(declaration) => export(declaration).ok_or_else(|| at.error(KNOWN_EXPORTS))?,
                None => Statement::Other(line),
            }
        };
        statements.push((at, statement));
    }
    Ok(statements)
}

fn import(text: &str) -> Option<Statement<'static>> {
    let (names, from) = text.strip_prefix("import {")?.strip_suffix("\";")?.split_once("} from \"")?;
    let names: Vec<String> = names.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
    let is_relative = (from.starts_with("./") || from.starts_with("../")) && !from.contains('"');
    let are_plain_names = names.iter().all(|name| name.chars().all(is_in_a_name));
    (is_relative && are_plain_names).then(|| Statement::Import { names, from: from.into() })
}

fn export(declaration: &str) -> Option<Statement<'_>> {
    let rest = DECLARATIONS.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    let name = rest.split(|it| !is_in_a_name(it)).next().filter(|name| !name.is_empty())?;
    Some(Statement::Export { name, declaration })
}

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Whether `keyword` stands in `code` as a word, other than as the name of a property, as in `actions.import`.
fn has_keyword(code: &str, keyword: &str) -> bool {
    code.match_indices(keyword).any(|(start, _)| {
        let before = &code[..start];
        let after = &code[start + keyword.len()..];
        !before.ends_with(|it| is_in_a_name(it) || it == '.') && !after.starts_with(|it| is_in_a_name(it) || it == ':')
    })
}

/// The code of one line. A JSDoc type such as `import("./grid.js").Track` is in a comment, and so is no import.
fn without_strings_and_comments(line: &str) -> String {
    let mut code = String::new();
    // A line inside a block comment starts with a star.
    let mut rest = if line.trim_start().starts_with('*') { after(line, "*/") } else { line };
    while let Some(character) = rest.chars().next() {
        let (first, others) = rest.split_at(character.len_utf8());
        rest = match character {
            '/' if others.starts_with('/') => "",
            '/' if others.starts_with('*') => after(others, "*/"),
            '"' | '\'' | '`' => after(others, first),
            _ => {
                code.push(character);
                others
            }
        };
    }
    code
}

/// What follows the first `end` in `text` that no backslash escapes. It is empty if there is none.
fn after<'a>(text: &'a str, end: &str) -> &'a str {
    let is_escaped = |at: usize| text[..at].chars().rev().take_while(|it| *it == '\\').count() % 2 == 1;
    text.match_indices(end).find(|(at, _)| !is_escaped(*at)).map_or("", |(at, _)| &text[at + end.len()..])
}
