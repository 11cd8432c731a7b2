//! Turns a module and all that it imports into one script.
//!
//! Each module becomes a function that runs once, after those that it imports, and returns its exports:
//!
//! ```js
//! joinedModules["web/greet.js"] = (() => {
//! const { h } = joinedModules["web/dom.js"];
//! const greet = () => h("p", {}, "Hello");
//! return { greet };
//! })();
//! ```

use std::collections::BTreeMap;

use crate::syntax::{self, Statement};
use crate::{Error, Location, Read};

/// The script for the module that the tag at `tag` names as `src`.
pub fn join(tag: Location, src: &str, read: Read) -> Result<String, Error> {
    let script = "const joinedModules = {};\n".into();
    let mut joiner = Joiner { read, script, exports: BTreeMap::new(), importers: vec![] };
    joiner.add(&tag.resolve(src)?, tag)?;
    Ok(joiner.script)
}

struct Joiner<'a> {
    read: Read<'a>,
    script: String,
    /// The names that each module in `script` exports, by its path.
    exports: BTreeMap<String, Vec<String>>,
    /// The chain of imports that is being followed, from the page's own module.
    importers: Vec<String>,
}

impl Joiner<'_> {
    /// Adds the module at `path`, unless the script has it already.
    fn add(&mut self, path: &str, named_at: Location) -> Result<(), Error> {
        if self.exports.contains_key(path) {
            return Ok(());
        }
        if let Some(start) = self.importers.iter().position(|importer| importer == path) {
            let circle = self.importers[start..].join(" -> ");
            return Err(named_at.error(format!("these modules import in a circle: {circle} -> {path}")));
        }
        let source = named_at.read(path, self.read)?;
        let mut imports = String::new();
        let mut body = String::new();
        let mut exports = vec![];
        self.importers.push(path.into());
        for (at, statement) in syntax::parse(path, &source)? {
            match statement {
                Statement::Import { names, from } => {
                    let from = at.resolve(&from)?;
                    self.add(&from, at)?;
                    if let Some(name) = names.iter().find(|name| !self.exports[&from].contains(name)) {
                        return Err(at.error(format!("{from} does not export `{name}`")));
                    }
                    imports += &format!("const {{ {} }} = joinedModules[{from:?}];\n", names.join(", "));
                }
                Statement::Export { name, declaration } => {
                    exports.push(name.to_owned());
                    body += &format!("{declaration}\n");
                }
                Statement::Other(line) => body += &format!("{line}\n"),
            }
        }
        self.importers.pop();
        let names = exports.join(", ");
        self.script += &format!("joinedModules[{path:?}] = (() => {{\n{imports}{body}return {{ {names} }};\n}})();\n");
        self.exports.insert(path.into(), exports);
        Ok(())
    }
}
