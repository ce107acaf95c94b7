//! The page without its script, and on paper.

use super::chromium::Page;
use super::{DESKTOP, audit};
use crate::report::{Saved, gpu};

#[test]
#[ignore = "needs Chromium"]
fn without_scripts_all_plots_show_and_no_control_does() {
    let saved = gpu("");
    let mut page = Page::open(&saved.read("report.html"), DESKTOP, false);
    assert_eq!(audit(&mut page), (saved.plots("svg").len(), Vec::new()));
    assert_eq!(page.each("button, input, output", "it.outerHTML"), [""; 0]);
}

/// Every table's cells come in order on the paper, also those of folded scenarios.
#[track_caller]
fn assert_printed_whole(saved: &Saved, runs_scripts: bool) {
    let mut page = Page::open(&saved.read("report.html"), DESKTOP, runs_scripts);
    let printed = page.printed();
    let (plots, _) = audit(&mut page);
    let rows = page.each(".figures tbody tr", "[...it.cells].filter((cell) => !cell.matches('.text')).map((cell) => cell.textContent.split(' ')[0]).join(' ')");
    assert!(rows.len() >= 8);
    for row in rows {
        let is_on = |line: &str| {
            let mut words = line.split_whitespace();
            row.split_whitespace().all(|cell| words.any(|word| word == cell))
        };
        assert!(printed.lines().any(is_on), "{row} is not in\n{printed}");
    }
    assert!(printed.matches("engine=").count() >= plots && !printed.contains("SVG without title"));
}

#[test]
#[ignore = "needs Chromium"]
fn a4_loses_no_column_and_no_scenario() {
    let shapes = Saved::by(
        "--engine sim --algorithm ra2,ricart-agrawala --topology all --n 6 --requests 30 --baseline ra2",
    );
    assert_printed_whole(&shapes, false);
    assert_printed_whole(&shapes, true);
    assert_printed_whole(&gpu("--baseline ra2"), true);
    assert_printed_whole(
        &Saved::by("--algorithm ra2,optimal,beta,gamma --n 4 --requests 30 --trials 2 --waiting park"),
        true,
    );
}
