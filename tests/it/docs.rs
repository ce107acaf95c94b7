//! The manual's commands run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([Path::new(ROOT).join("README.md")]).collect()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Blocks marked `sh`. Those that build, install or take minutes are marked otherwise, and
/// scripts/check-install.sh runs the main ones.
#[test]
fn the_commands_of_each_page_succeed_in_order() {
    let mut commands_run = 0;
    for page in pages() {
        let folder = Folder::new();
        for sample in ["examples", "plans"] {
            copy_folder(&Path::new(ROOT).join(sample), &folder.path(sample));
        }
        let text = fs::read_to_string(&page).unwrap().replace("\\\n", " ");
        for block in text.split("```sh\n").skip(1) {
            for line in block.lines().take_while(|line| *line != "```") {
                let arguments = line.strip_prefix("gme-bench").unwrap_or_else(|| panic!("{page:?}: {line}"));
                folder.gme_bench(arguments).assert().success();
                commands_run += 1;
            }
        }
    }
    assert!(commands_run >= 15);
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn links_between_files_are_whole() {
    let results = files_in(&Path::new(ROOT).join("results"));
    assert!(results.len() <= 60);
    for page in pages().into_iter().chain(results) {
        let text = fs::read_to_string(&page).unwrap();
        let links = ["](", "href=\""].into_iter().flat_map(|start| text.split(start).skip(1));
        for target in links.filter_map(|rest| rest.split([')', '#', '"']).next()) {
            assert!(
                target.contains(':') || page.with_file_name(target).exists(),
                "{page:?} links to {target}"
            );
        }
    }
}
