//! report.html in headless Chromium. These tests need the browser, so they run only when asked:
//! `cargo test --test it browser -- --ignored`. `CHROMIUM` names it, if it is not `chromium`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use crate::report::{Saved, swept, with_hostile_names};

const POLICY: &str = "default-src 'none';";
const WIDTHS: [u32; 2] = [360, 1400];

#[derive(Debug, Deserialize)]
struct Finding {
    width: u32,
    plots: usize,
    faults: Vec<String>,
}

fn chromium(profile: &Path) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    command.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    command.args(["--disable-background-networking", "--disable-component-update"]);
    command.args(["--host-resolver-rules=MAP * ~NOTFOUND", "--virtual-time-budget=20000", "--dump-dom"]);
    command.arg(format!("--user-data-dir={}", profile.display())).timeout(Duration::from_secs(600));
    // Chromium does not start as root otherwise.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        command.arg("--no-sandbox");
    }
    command
}

/// Shows the page in frames, since a headless window cannot be as narrow as a phone.
fn audit(page: &str) -> Vec<Finding> {
    let folder = tempfile::tempdir().unwrap();
    assert!(page.contains(POLICY));
    let script = format!("<script nonce=\"audit\">{}</script><title>", include_str!("audit.js"));
    let page = page
        .replacen(POLICY, &format!("{POLICY} script-src 'nonce-audit';"), 1)
        .replacen("<title>", &script, 1);
    fs::write(folder.path().join("report.html"), page).unwrap();
    let listener = "addEventListener('message', (event) => document.body.append(`\\nFOUND ${JSON.stringify(event.data)}\\n`))";
    let frames = WIDTHS.map(|width| format!("<iframe src='report.html' width={width} height=900></iframe>"));
    let outer = folder.path().join("frames.html");
    fs::write(&outer, format!("<script>{listener}</script>{}", frames.concat())).unwrap();
    let output = chromium(&folder.path().join("profile")).arg(outer).output().expect("Chromium is installed");
    let dom = String::from_utf8_lossy(&output.stdout);
    let findings = dom.lines().filter_map(|line| line.strip_prefix("FOUND "));
    let mut findings: Vec<Finding> = findings.map(|json| serde_json::from_str(json).unwrap()).collect();
    findings.sort_by_key(|finding| finding.width);
    let widths: Vec<u32> = findings.iter().map(|finding| finding.width).collect();
    assert_eq!(widths, WIDTHS, "{}", String::from_utf8_lossy(&output.stderr));
    findings
}

#[track_caller]
fn assert_sound(saved: &Saved) {
    let plots = saved.plots("svg").len();
    assert!(plots >= 9);
    for finding in audit(&saved.read("report.html")) {
        assert_eq!((finding.plots, finding.faults), (plots, Vec::new()), "{} pixels wide", finding.width);
    }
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
fn the_reproduction() {
    assert_sound(&Saved::by("reproduce joung --requests 2 --trials 2"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_audit_finds_a_request_an_overlap_and_what_is_cut_off() {
    let page = Saved::by("--engine sim --algorithm ra1 --n 2 --requests 2").read("report.html");
    let texts = "<text x='9' y='20'>over the title</text><text x='410' y='20'>past the edge</text></svg>";
    let page =
        page.replacen("</svg>", texts, 1).replacen("</main>", "<img src='missing.png' width=2000></main>", 1);
    for finding in audit(&page) {
        for fault in ["request: ", "overlap: over the title", "cut off: past the edge"] {
            assert!(finding.faults.iter().any(|found| found.starts_with(fault)), "{fault}: {finding:?}");
        }
    }
}
