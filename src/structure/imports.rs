//! Imports run one way: down the layers, and in no cycle between files.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use regex::Regex;

/// A module's path from the crate's root, such as `store::quest`.
type Module = String;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// Each layer, the layers that it may import, and names that it must not contain.
const LAYERS: [(&str, &[&str], &[&str]); 11] = [
    ("domain", &[], &["diesel", "actix_web", "rand::", "Utc::now", "Instant::now"]),
    ("spreadsheet", &["domain"], &["diesel", "actix_web"]),
    ("store", &["domain", "spreadsheet"], &["actix_web", "thread_local"]),
    ("service", &["domain", "spreadsheet", "store"], &["diesel", "actix_web", "thread_local"]),
    ("runtime", &["domain", "service"], &["diesel"]),
    ("webhook", &["domain", "service", "runtime"], &["diesel"]),
    ("acme", &["service", "runtime"], &["diesel"]),
    ("discord", &["domain", "spreadsheet", "service", "runtime", "webhook"], &["diesel"]),
    ("api", &["acme", "discord", "domain", "spreadsheet", "service", "runtime", "webhook"], &["diesel"]),
    ("cli", &["acme", "discord", "domain", "service", "runtime", "api", "postgres"], &["diesel"]),
    ("postgres", &[], &["actix_web"]),
];

/// The source of each file under `folder`, which holds the children of `parent`.
fn sources(folder: &Path, parent: &str) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = if name == "mod" { parent.to_owned() } else { join(parent, name) };
        if path.is_dir() {
            found.extend(sources(&path, &module));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
    found
}

fn crate_sources() -> BTreeMap<Module, String> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "")
}

fn join(parent: &str, child: &str) -> String {
    if parent.is_empty() { child.to_owned() } else { format!("{parent}::{child}") }
}

fn parent_of(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |(parent, _)| parent)
}

/// Turns `a::{b, c::{self, d}}` into `a::b`, `a::c` and `a::c::d`.
fn flatten(tree: &str) -> Vec<String> {
    let mut prefixes = vec![String::new()];
    let mut paths = Vec::new();
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let name = piece.trim_end_matches(['{', '}', ',']).split_whitespace().next().unwrap_or_default();
        let path = format!("{}{name}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        paths.extend((!name.is_empty()).then(|| path.trim_end_matches("::self").to_owned()));
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// The files that `source` names, in a `use` or in a path in its code.
fn imports(module: &str, source: &str, files: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    static TEXT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"//.*|'"'|"(?:\\(?s:.)|[^"\\])*""#).unwrap());
    static USE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\buse ([^;]+);").unwrap());
    static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[a-z_0-9]+(?:::[A-Za-z_0-9]+)+").unwrap());

    let code = TEXT.replace_all(source, "");
    let used = Vec::from_iter(USE.captures_iter(&code).flat_map(|found| flatten(&found[1])));
    let absolute = |path: &str| -> Option<String> {
        let (first, rest) = path.split_once("::").unwrap_or((path, ""));
        match first {
            "crate" => Some(rest.to_owned()),
            "self" => Some(join(module, rest)),
            "super" => {
                let levels = path.split("::").take_while(|name| *name == "super").count();
                let base = (0..levels).fold(module, |base, _| parent_of(base));
                Some(join(base, path.trim_start_matches("super::")))
            }
            _ => files.contains_key(&join(module, first)).then(|| join(module, path)),
        }
    };
    let used = Vec::from_iter(used.iter().filter_map(|path| absolute(path)));
    let through_a_use = |path: &str| {
        let first = path.split("::").next()?;
        let imported = used.iter().find(|used| used.rsplit("::").next() == Some(first))?;
        Some(join(parent_of(imported), path))
    };
    let body = USE.replace_all(&code, "");
    let inline = PATH.find_iter(&body).filter_map(|path| absolute(path.as_str()).or(through_a_use(path.as_str())));
    let file_of = |path: String| {
        let mut ancestors = std::iter::successors(Some(&*path), |path| (!path.is_empty()).then(|| parent_of(path)));
        ancestors.find(|ancestor| files.contains_key(*ancestor)).map(str::to_owned)
    };
    used.iter().cloned().chain(inline).filter_map(file_of).collect()
}

/// Leaves out unit tests, and the imports between a module and its own descendants.
fn graph(files: &BTreeMap<Module, String>) -> Graph {
    let tests = Regex::new(r"#\[cfg\(test\)\]\n.*mod \w+ \{").unwrap();
    let contains = |outer: &str, inner: &str| format!("{inner}::").starts_with(&format!("{outer}::"));
    let edges = |(module, source): (&Module, &String)| {
        let mut imported = imports(module, tests.split(source).next().unwrap(), files);
        imported.retain(|other| !contains(module, other) && !contains(other, module) && !other.ends_with("::tests"));
        (module.clone(), imported)
    };
    files.iter().map(edges).collect()
}

/// One cycle for each import that closes one in a depth-first search.
fn cycles(graph: &Graph) -> Vec<String> {
    fn visit<'a>(
        graph: &'a Graph,
        module: &'a str,
        path: &mut Vec<&'a str>,
        seen: &mut BTreeSet<&'a str>,
    ) -> Vec<String> {
        if let Some(start) = path.iter().position(|earlier| *earlier == module) {
            return vec![format!("{} -> {module}", path[start..].join(" -> "))];
        }
        if !seen.insert(module) {
            return Vec::new();
        }
        path.push(module);
        let found = graph[module].iter().flat_map(|next| visit(graph, next, path, seen)).collect();
        path.pop();
        found
    }
    let mut seen = BTreeSet::new();
    graph.keys().flat_map(|module| visit(graph, module, &mut Vec::new(), &mut seen)).collect()
}

#[test]
fn a_layer_imports_only_the_layers_below_it() {
    let files = crate_sources();
    let layer_of = |module: &str| module.split("::").next().unwrap().to_owned();
    let mut faults = Vec::new();
    for (module, source) in &files {
        let layer = layer_of(module);
        if ["lib", "main", "structure"].contains(&layer.as_str()) {
            continue;
        }
        let (_, allowed, forbidden) = LAYERS.iter().find(|(name, ..)| *name == layer).expect("a row in LAYERS");
        let imported = imports(module, source, &files).into_iter();
        let upward = imported.filter(|other| layer_of(other) != layer && !allowed.contains(&&*layer_of(other)));
        let names = forbidden.iter().filter(|name| source.contains(*name)).map(ToString::to_string);
        faults.extend(upward.chain(names).map(|name| format!("{module} uses {name}")));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn no_file_is_in_an_import_cycle() {
    let found = cycles(&graph(&crate_sources()));
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    let cycles_with = |last: &str| {
        let files = [
            ("a", "pub mod one; use self::one::One;"),
            ("a::one", "use super::{Parent, two::{self, Two}};"),
            ("a::two", "use crate::b; fn f() { b::three::g() }"),
            ("b", ""),
            ("b::three", last),
        ];
        cycles(&graph(&files.into_iter().map(|(module, source)| (module.to_owned(), source.to_owned())).collect()))
    };
    for closing in ["fn g() { crate::a::one::h() }", "use super::super::a::one::One as Other;"] {
        assert_eq!(cycles_with(closing), ["a::one -> a::two -> b::three -> a::one"]);
    }
    for harmless in ["// crate::a::one", "use crate::a::Parent;", "#[cfg(test)]\nmod tests {\nuse crate::a::one;\n}"] {
        assert_eq!(cycles_with(harmless), [""; 0]);
    }
}
