use super::{Document, join, policy_hash};

const SCRIPT: &str = r#"<script type="module" src="main.js"></script>"#;

/// Joins `html`, as the page `web/page.html`, with `files` as all that exists.
fn joined(html: &str, files: &[(&str, &str)]) -> Result<Document, String> {
    let read = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, text)| text.to_string());
    join("web/page.html", html, &read).map_err(|error| error.to_string())
}

fn error(html: &str, files: &[(&str, &str)]) -> String {
    joined(html, files).err().expect("the page was joined")
}

#[test]
fn modules_of_one_name_are_told_apart_by_their_paths_and_each_runs_once_before_its_importers() {
    let files = [
        ("web/main.js", "import { b } from \"./b/view.js\";\nimport {\n  a,\n} from \"./a/view.js\";\nb(a);"),
        ("web/a/view.js", "export const a = 1;"),
        ("web/b/view.js", "import { a } from \"../a/view.js\";\nexport async function b() {}"),
    ];
    let script = r#"const joinedModules = {};
joinedModules["web/a/view.js"] = (() => {
const a = 1;
return { a };
})();
joinedModules["web/b/view.js"] = (() => {
const { a } = joinedModules["web/a/view.js"];
async function b() {}
return { b };
})();
joinedModules["web/main.js"] = (() => {
const { b } = joinedModules["web/b/view.js"];
const { a } = joinedModules["web/a/view.js"];
b(a);
return {  };
})();
"#;
    let document = joined(SCRIPT, &files).unwrap();
    assert_eq!(document.html, format!("<script type=\"module\">{script}</script>\n"));
    assert!(document.policy.contains(&format!("script-src {};", policy_hash(script))));
}

#[test]
fn a_stylesheet_is_inlined_and_allowed_by_its_hash() {
    let html = "<head>\n  <link rel=\"stylesheet\" href=\"../shared/style.css\">";
    let document = joined(html, &[("shared/style.css", "abc")]).unwrap();
    assert_eq!(document.html, "<head>\n<style>abc</style>\n");
    assert!(document.policy.ends_with("style-src 'sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0='"));
}

#[test]
fn a_missing_file_is_reported_where_it_is_named() {
    let main = ("web/main.js", "// A comment.\nimport { h } from \"./dom.js\";");
    let elsewhere = ("web/lib/dom.js", "export function h() {}");
    assert_eq!(error(SCRIPT, &[main, elsewhere]), "web/main.js:2: there is no file web/dom.js");
    assert_eq!(error(SCRIPT, &[]), "web/page.html:1: there is no file web/main.js");
    assert_eq!(error("\n<link rel=\"stylesheet\" href=\"a.css\">", &[]), "web/page.html:2: there is no file web/a.css");
}

#[test]
fn a_path_cannot_lead_out_of_the_repository() {
    let files = [("web/main.js", "import { a } from \"../../a.js\";"), ("a.js", "export const a = 1;")];
    assert_eq!(error(SCRIPT, &files), "web/main.js:1: ../../a.js leads out of the repository");
}

#[test]
fn an_import_circle_is_listed() {
    let files = [
        ("web/main.js", "import { a } from \"./a.js\";"),
        ("web/a.js", "import { b } from \"./b.js\";\nexport const a = 1;"),
        ("web/b.js", "\nimport { a } from \"./a.js\";\nexport const b = 1;"),
    ];
    assert_eq!(error(SCRIPT, &files), "web/b.js:2: these modules import in a circle: web/a.js -> web/b.js -> web/a.js");
}

#[test]
fn an_imported_name_must_be_exported() {
    let files =
        [("web/main.js", "import { a, b } from \"./a.js\";"), ("web/a.js", "export const a = 1;\nconst b = 2;")];
    assert_eq!(error(SCRIPT, &files), "web/main.js:1: web/a.js does not export `b`");
}

#[test]
fn other_forms_of_import_and_export_are_refused() {
    for line in [
        r#"import a from "./a.js";"#,
        r#"import * as all from "./a.js";"#,
        r#"import { a as b } from "./a.js";"#,
        r#"import "./a.js";"#,
        r#"import { a } from "a.js";"#,
        r#"import { a } from './a.js';"#,
        r#"import { a } from "./a.js""#,
        r#"import { a } from "./a.js"; run("b");"#,
        r#"import { a } from "./a.js" with { type: "json" };"#,
        r#"import{ a } from "./a.js";"#,
        r#"  import { a } from "./a.js";"#,
        r#"export const load = () => import("./a.js");"#,
        "const url = import.meta.url;",
        "export default 1;",
        "export { a };",
        r#"export * from "./a.js";"#,
        "export let a = 1;",
        "export const [a, b] = [1, 2];",
        "export function* a() {}",
        "/** A comment. */ export const a = 1;",
    ] {
        let error = error(SCRIPT, &[("web/main.js", &format!("\n{line}")), ("web/a.js", "export const a = 1;")]);
        assert!(error.starts_with("web/main.js:2: the only "), "{line}: {error}");
    }
}

#[test]
fn the_words_import_and_export_may_stand_in_comments_strings_and_names() {
    let source = r#"// We import nothing.
/** @type {import("./a.js").A} */
/**
 * export it
 */
const important = { import: "say \"import\" or export", exported: actions.export };"#;
    assert!(joined(SCRIPT, &[("web/main.js", source)]).unwrap().html.contains(source));
}

#[test]
fn a_tag_that_would_not_be_inlined_is_refused() {
    for tag in [r#"<script src="main.js"></script>"#, r#"<link href="a.css" rel="stylesheet">"#, "<style>"] {
        assert!(error(tag, &[]).starts_with("web/page.html:1: write "), "{tag}");
    }
}

#[test]
fn a_stylesheet_cannot_import_another() {
    let error = error("<link rel=\"stylesheet\" href=\"a.css\">", &[("web/a.css", "\n@import \"b.css\";")]);
    assert!(error.starts_with("web/a.css:2: @import"), "{error}");
}

#[test]
fn a_module_cannot_close_the_script_element() {
    let error = error(SCRIPT, &[("web/main.js", "\nconst tag = \"</SCRIPT>\";")]);
    assert!(error.starts_with("web/main.js:2: `</script`"), "{error}");
}
