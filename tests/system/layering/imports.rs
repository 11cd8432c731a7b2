//! Which modules of one crate use which others, as read from its source. Test-only modules are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A path from the crate's root, such as `["booking", "diary"]`.
type ModulePath = Vec<String>;

/// For each module, the siblings that it or any module inside it uses. Modules are named as `booking::diary`.
pub type SiblingUses = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
struct Module {
    /// The names of the types, functions and constants that it defines.
    defined: BTreeSet<String>,
    /// The name that each `use` binds, or `*`, with the path that it stands for.
    imports: Vec<(String, Vec<String>)>,
    /// Every path in it, whether in a `use` or in code.
    paths: Vec<Vec<String>>,
}

impl Module {
    fn add_import(&mut self, mut path: Vec<String>, tree: &UseTree) {
        let name = match tree {
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_import(path.clone(), tree);
                }
                return;
            }
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_import(path, &step.tree);
            }
            UseTree::Name(last) if last.ident == "self" => path.last().expect("a module before self").clone(),
            UseTree::Name(last) => {
                path.push(last.ident.to_string());
                last.ident.to_string()
            }
            UseTree::Rename(last) => {
                path.push(last.ident.to_string());
                last.rename.to_string()
            }
            UseTree::Glob(_) => "*".into(),
        };
        self.paths.push(path.clone());
        self.imports.push((name, path));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_import(vec![], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single name is a local, or was imported by a `use` that is counted already.
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

/// What a path leads to.
enum Target {
    Module(ModulePath),
    ItemIn(ModulePath),
}

#[derive(Default)]
struct Crate(BTreeMap<ModulePath, Module>);

fn parse(file: &Path) -> Vec<Item> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

fn is_for_tests(module: &syn::ItemMod) -> bool {
    let mut lists = module.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

fn child(parent: &[String], name: &str) -> ModulePath {
    [parent, &[name.to_owned()]].concat()
}

impl Crate {
    /// Adds a module and all those inside it, whose files are in `folder`.
    fn add(&mut self, path: ModulePath, items: &[Item], folder: &Path) {
        let mut module = Module::default();
        for item in items {
            match item {
                Item::Mod(inner) if is_for_tests(inner) => {}
                Item::Mod(inner) => {
                    let name = inner.ident.to_string();
                    let folder = folder.join(&name);
                    let items = match &inner.content {
                        Some((_, items)) => items,
                        None if folder.join("mod.rs").exists() => &parse(&folder.join("mod.rs")),
                        None => &parse(&folder.with_extension("rs")),
                    };
                    self.add(child(&path, &name), items, &folder);
                }
                item => {
                    module.defined.extend(name_of(item).map(ToString::to_string));
                    module.visit_item(item);
                }
            }
        }
        self.0.insert(path, module);
    }

    /// Follows `path`, as written in the module `from`, through any re-exports. Returns `None` if it leaves the crate.
    fn resolve(&self, from: &[String], path: &[String], follows_globs: bool) -> Option<Target> {
        let mut module = from.to_vec();
        for (position, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                name => match self.look_up(&module, name, follows_globs) {
                    Some(Target::Module(inner)) => module = inner,
                    // The item was made by a macro, whose output is not read.
                    None if position > 0 => return Some(Target::ItemIn(module)),
                    found => return found,
                },
            }
        }
        Some(Target::Module(module))
    }

    fn look_up(&self, path: &[String], name: &str, follows_globs: bool) -> Option<Target> {
        let module = &self.0[path];
        if self.0.contains_key(&child(path, name)) {
            return Some(Target::Module(child(path, name)));
        }
        if module.defined.contains(name) {
            return Some(Target::ItemIn(path.to_vec()));
        }
        if let Some((_, source)) = module.imports.iter().find(|(bound, source)| bound == name && source[0] != name) {
            return self.resolve(path, source, follows_globs);
        }
        let mut globs = module.imports.iter().filter(|(bound, _)| follows_globs && bound == "*");
        globs.find_map(|(_, source)| match self.resolve(path, source, false)? {
            Target::Module(source) => self.look_up(&source, name, false),
            Target::ItemIn(_) => None,
        })
    }
}

/// Reads the crate whose root file is `root`. A use between a module and one inside it, either way, is not listed.
pub fn sibling_uses(root: &Path) -> SiblingUses {
    let mut modules = Crate::default();
    modules.add(vec![], &parse(root), root.parent().expect("a folder"));
    let mut uses = SiblingUses::new();
    for (from, module) in &modules.0 {
        for target in module.paths.iter().filter_map(|path| modules.resolve(from, path, true)) {
            let (Target::Module(to) | Target::ItemIn(to)) = target;
            if let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) {
                uses.entry(from[..=fork].join("::")).or_default().insert(to[..=fork].join("::"));
            }
        }
    }
    uses
}

/// Each use that is part of a circle, as "a -> b".
pub fn circles(uses: &SiblingUses) -> Vec<String> {
    let leads_to = |start: &String, goal: &String| {
        let mut seen = BTreeSet::from([start]);
        let mut unvisited = vec![start];
        while let Some(module) = unvisited.pop() {
            unvisited.extend(uses.get(module).into_iter().flatten().filter(|next| seen.insert(*next)));
        }
        seen.contains(goal)
    };
    let pairs = uses.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    pairs.filter(|(from, to)| leads_to(to, from)).map(|(from, to)| format!("{from} -> {to}")).collect()
}
