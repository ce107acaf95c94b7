//! The layout that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// By module path, such as `engine::sim`: the code outside its tests and comments.
fn read_modules(folder: &Path, module: &str, all: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = if stem == "mod" { module.into() } else { format!("{module}::{stem}") };
        if path.is_dir() {
            read_modules(&path, &name, all);
        } else if !module.is_empty() && !stem.starts_with("planted") && stem != "tests" {
            let text = fs::read_to_string(&path).unwrap();
            let starts_tests = |line: &str| line.ends_with("mod tests {") || line == "mod planted_mistakes {";
            let code = text.lines().take_while(|line| !starts_tests(line));
            all.insert(name[2..].into(), code.filter(|line| !line.trim().starts_with("//")).collect());
        }
    }
}

/// For each file, the files that its `use` lines name.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut modules);
    let file_of = |mut path: Vec<&str>| loop {
        if path.is_empty() || modules.contains_key(&path.join("::")) {
            return path.join("::");
        }
        path.pop();
    };
    let of = |(module, code): (&String, &String)| {
        let mut files = BTreeSet::new();
        for statement in code.split("use ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0)) {
            let (prefix, items) = statement.split_once("::{").unwrap_or((statement, ""));
            for item in
                items.split(',').map(|item| item.trim_matches(|c: char| c == '}' || c.is_whitespace()))
            {
                let mut path: Vec<&str> = module.split("::").collect();
                for part in prefix.split("::").chain([item]) {
                    match part {
                        "crate" => path.clear(),
                        "super" => _ = path.pop(),
                        _ => path.push(part),
                    }
                }
                files.extend(Some(file_of(path)).filter(|file| file != module));
            }
        }
        (module.clone(), files)
    };
    modules.iter().map(of).collect()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let table = include_str!("../../docs/architecture.md").split("| Module | Job |").nth(1).unwrap();
    let order: Vec<&str> = table.lines().skip(2).map_while(|row| row.split('`').nth(1)).collect();
    // An import from the crate's root is of the library's face, which only the command line is below.
    let place = |file: &str| order.iter().position(|name| file.split("::").next() == Some(name));
    for (file, used) in imports() {
        for other in used {
            let other_place = place(if other.is_empty() { "cli" } else { &other });
            assert!(other_place.unwrap() <= place(&file).unwrap(), "{file} uses {other}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(
        left["engine::sim"].contains("engine::sim::queue") && left["engine::sim"].contains("engine::fault")
    );
    let is_outside = |file: &String, left: &BTreeMap<String, BTreeSet<String>>| {
        !left[file].iter().any(|used| left.contains_key(used))
            || !left.values().any(|used| used.contains(file))
    };
    while let Some(file) = left.keys().find(|file| is_outside(file, &left)).cloned() {
        left.remove(&file);
    }
    assert!(left.is_empty(), "{left:#?}");
}
