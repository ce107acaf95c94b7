//! report.html in headless Chromium. These tests need the browser and Poppler, so they run only when
//! asked: `cargo test --test it browser -- --ignored`. `CHROMIUM` names it, if it is not `chromium`.

mod chromium;
mod controls;
mod paper;

use self::chromium::Page;
use crate::report::{Saved, gpu, swept, with_hostile_names};

const PHONE: u32 = 360;
const DESKTOP: u32 = 1400;

/// The number of plots on display, and what is wrong.
fn audit(page: &mut Page) -> (usize, Vec<String>) {
    serde_json::from_value(page.evaluate(include_str!("audit.js"))).unwrap()
}

/// On a phone and on a desktop, and also with only every third algorithm.
#[track_caller]
fn assert_sound(saved: &Saved) {
    let plots = saved.plots("svg").len();
    assert!(plots >= 9);
    let mut page = Page::open(&saved.read("report.html"), PHONE, true);
    assert_eq!(audit(&mut page), (plots, Vec::new()), "on a phone");
    page.resize(DESKTOP);
    assert_eq!(audit(&mut page), (plots, Vec::new()));
    page.evaluate("document.querySelectorAll('#chooser label:not(:nth-child(3n + 2)) input').forEach((it) => it.click())");
    assert_eq!(audit(&mut page).1, [""; 0], "with some algorithms");
}

#[test]
#[ignore = "needs Chromium"]
fn all_algorithms_on_several_shapes() {
    assert_sound(&Saved::by(
        "--engine sim --algorithm all --topology binary,star,line --duration 100ms --trials 2",
    ));
}

#[test]
#[ignore = "needs Chromium"]
fn one_process_and_nothing_but_zeros() {
    let line = "--engine sim --algorithm optimal --n 1 --think 0 --hold 0 --delay 0 --requests 1 --trials 1";
    assert_sound(&Saved::by(line));
}

#[test]
#[ignore = "needs Chromium"]
fn a_large_tree_with_many_groups() {
    assert_sound(&Saved::by(
        "--engine sim --algorithm beta,raymond --topology random --n 200 --groups 50 --requests 3",
    ));
}

#[test]
#[ignore = "needs Chromium"]
fn threads() {
    assert_sound(&Saved::by("--algorithm ra2,optimal --n 4 --requests 10 --trials 2 --waiting park"));
}

#[test]
#[ignore = "needs Chromium"]
fn long_and_hostile_names() {
    assert_sound(&with_hostile_names());
}

#[test]
#[ignore = "needs Chromium"]
fn sweeps_along_numbers_and_categories_and_of_one_point() {
    let axes = "algorithm = 'all'\nn = [1, 2, 9]\nchoice = ['fixed', 'zipf:1']\ndelay = ['0', '1h']";
    let zeros = "algorithm = ['ra1']\nn = [1]\nthink = '0'\nhold = '0'";
    for plan in [axes, zeros] {
        assert_sound(&swept(plan));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_trace_with_a_clock() {
    assert_sound(&gpu(""));
}

#[test]
#[ignore = "needs Chromium"]
fn outages() {
    assert_sound(&Saved::by(
        "--engine sim --algorithm central,ra2 --n 4 --pause 3@20ms+30ms --crash holder@80ms --duration 100ms",
    ));
}

#[test]
#[ignore = "needs Chromium"]
fn the_reproduction() {
    assert_sound(&Saved::by("reproduce joung --requests 2 --trials 2"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_audit_finds_a_request_an_overlap_and_what_is_cut_off() {
    let page = Saved::by("--engine sim --algorithm ra1 --n 2 --requests 2").read("report.html");
    let texts = "<text x='9' y='20'>over the title</text><text x='410' y='20'>past the edge</text></svg>";
    let strays = "<img src='missing.png' width=2000><a href='#gone'>gone</a><script>1</script></main>";
    let mut page =
        Page::open(&page.replacen("</svg>", texts, 1).replacen("</main>", strays, 1), DESKTOP, true);
    let found = [audit(&mut page).1, std::mem::take(&mut page.faults)].concat().join("\n");
    for fault in
        ["missing.png", "inline script", "dead link", "overlap: over the title", "cut off: past the edge"]
    {
        assert!(found.contains(fault), "{fault}: {found}");
    }
}
