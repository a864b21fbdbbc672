//! Joins the app's modules into three scripts, and its style sheets into one, since a request for each takes seconds
//! on a phone.
//!
//! Each module becomes a function that runs once, in import order, and leaves its exports in `$modules`. That is enough
//! for the syntax which ESLint allows in the app: named imports and exports, laid out by Prettier, and no cycles.

use std::{
    collections::{BTreeMap, HashSet},
    sync::LazyLock,
};

use anyhow::{Context, Result};
use regex::{Captures, Regex};

pub type Sources = BTreeMap<String, Vec<u8>>;

/// A script holds what its first module imports, unless an earlier script does: what a visitor needs, then a player.
const MAIN: &str = "main.js";
const SHELL: &str = "shell.js";
/// Holds whatever else is loaded by `import()`.
const OFFICE: &str = "office.js";

static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^(import|export) \{([^}]*)\} from "([^"]+)";"#));
static LAZY_IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"import\(\s*"(\.[^"]+)"\s*\)"#));
static EXPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^export ((?:const|class|(?:async )?function\*?) ([0-9A-Za-z_$]+))"));
static DOC_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ */\*\*(?:[^*]|\*+[^*/])*\*+/\n"));
static CSS_IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"@import "([^"]+)";"#));

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

struct Module {
    path: String,
    code: String,
}

impl Module {
    /// The paths that the last group of each match names.
    fn paths(&self, of: &Regex) -> Vec<String> {
        of.captures_iter(&self.code).map(|found| resolve(&self.path, group(&found, found.len() - 1))).collect()
    }
}

/// Each script's path and text.
pub fn scripts(sources: &Sources) -> Result<Vec<(String, String)>> {
    let mut walk = Walk { sources, seen: HashSet::new(), lazy: Vec::new() };
    let (mut main, mut shell, mut office) = (Vec::new(), Vec::new(), Vec::new());
    walk.add(MAIN, &mut main)?;
    walk.add(SHELL, &mut shell)?;
    while let Some(path) = walk.lazy.pop() {
        walk.add(&path, &mut office)?;
    }

    let scripts = [(MAIN, main), (SHELL, shell), (OFFICE, office)];
    let script_of = |path: &str| {
        let holder = scripts.iter().find(|(_, modules)| modules.iter().any(|module| module.path == path));
        holder.map_or(OFFICE, |(name, _)| *name)
    };
    let mut head = "export const $modules = {};\n".to_owned();
    let mut texts = Vec::new();
    for (name, modules) in &scripts {
        let body: String = modules.iter().map(|module| as_function(module, script_of)).collect();
        texts.push(((*name).to_owned(), head + &body));
        head = format!("import {{ $modules }} from \"./{name}\";\nexport {{ $modules }};\n");
    }
    Ok(texts)
}

struct Walk<'a> {
    sources: &'a Sources,
    seen: HashSet<String>,
    lazy: Vec<String>,
}

impl Walk<'_> {
    /// Adds a module after all that it imports.
    fn add(&mut self, path: &str, script: &mut Vec<Module>) -> Result<()> {
        if !self.seen.insert(path.to_owned()) {
            return Ok(());
        }
        let code = DOC_COMMENT.replace_all(&text_of(self.sources, path)?, "").into_owned();
        let module = Module { path: path.to_owned(), code };
        for imported in module.paths(&IMPORT) {
            self.add(&imported, script).with_context(|| format!("imported by {path}"))?;
        }
        self.lazy.extend(module.paths(&LAZY_IMPORT));
        script.push(module);
        Ok(())
    }
}

fn as_function(Module { path, code }: &Module, script_of: impl Fn(&str) -> &'static str) -> String {
    let mut exports = Vec::new();
    let code = IMPORT.replace_all(code, |found: &Captures| {
        let module = format!("$modules[{:?}]", resolve(path, group(found, 3)));
        if group(found, 1) == "import" {
            return format!("const {{{}}} = {module};", group(found, 2).replace(" as ", ": "));
        }
        for export in group(found, 2).split(',').map(str::trim).filter(|export| !export.is_empty()) {
            let (name, alias) = export.split_once(" as ").unwrap_or((export, export));
            exports.push(format!("{alias}: {module}.{name}"));
        }
        String::new()
    });
    let code = LAZY_IMPORT.replace_all(&code, |found: &Captures| {
        let imported = resolve(path, group(found, 1));
        format!("import(\"./{}\").then(() => $modules[{imported:?}])", script_of(&imported))
    });
    let code = EXPORT.replace_all(&code, |found: &Captures| {
        exports.push(group(found, 2).to_owned());
        group(found, 1).to_owned()
    });
    format!("$modules[{path:?}] = (() => {{\n{code}return {{ {} }};\n}})();\n", exports.join(", "))
}

/// A style sheet with the text of each that it imports. They share a folder, so their relative addresses still hold.
pub fn style_sheet(sources: &Sources, path: &str) -> Result<String> {
    let own = text_of(sources, path)?;
    let mut sheet = String::new();
    for found in CSS_IMPORT.captures_iter(&own) {
        sheet += &text_of(sources, &resolve(path, group(&found, 1)))?;
    }
    Ok(sheet + &CSS_IMPORT.replace_all(&own, ""))
}

/// With the line ends that the patterns expect, whatever Git checked out.
pub fn text_of(sources: &Sources, path: &str) -> Result<String> {
    let bytes = sources.get(path).with_context(|| format!("the web app has no {path}"))?;
    Ok(str::from_utf8(bytes)?.replace("\r\n", "\n"))
}

fn group<'a>(found: &Captures<'a>, index: usize) -> &'a str {
    found.get(index).map_or("", |group| group.as_str())
}

/// The path that `relative` names in the file `from`. As in a URL, `..` stops at the top.
fn resolve(from: &str, relative: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
