//! `report`, and what becomes of saved results when files are damaged or the disk is full.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, json, number, refusal, stdout};
use crate::sweeps::{SMALL, TIMED, assert_same_results, stderr};

const COMPARISON: &str = "--engine sim --n 4 --requests 10 --trials 2";

#[test]
fn report_draws_a_comparison_again_and_keeps_its_passages() {
    let folder = Folder::new();
    let table =
        stdout(&mut folder.gme_bench(&format!("{COMPARISON} --topology star,line --out a --passages")));
    assert_eq!(stdout(&mut folder.gme_bench("report a --out b")), table);
    assert_same_results(&folder, "a", "b");
    assert!(refusal(&mut folder.gme_bench("report a --out a")).contains("--force"));
    folder.gme_bench("report a --out a --force").assert().success();
    assert!(folder.path("a/passages.csv").exists());
}

#[test]
fn comparisons_merge_into_the_one_that_runs_them_all() {
    let folder = Folder::new();
    for (out, algorithms) in [("a", "ra1,gamma"), ("b", "gamma,optimal"), ("all", "ra1,gamma,optimal")] {
        folder.gme_bench(&format!("{COMPARISON} --algorithm {algorithms} --out {out}")).assert().success();
    }
    assert_eq!(
        json(&mut folder.gme_bench("report a b"))["results"],
        json(&mut folder.gme_bench("report all"))["results"]
    );

    let mut other: Value = serde_json::from_str(&folder.read("b/results.json")).unwrap();
    other["records"][0]["tally"]["messages"] = 1.into();
    let folder = folder.with("b/results.json", format!("{other:#}"));
    assert!(refusal(&mut folder.gme_bench("report a b")).contains("gamma behaves differently"));
}

#[test]
fn timings_of_different_machines_stay_apart() {
    let folder = Folder::new().with("plan.toml", TIMED);
    let here = json(&mut folder.gme_bench("sweep plan.toml --out here"));
    let saved: Value = serde_json::from_str(&folder.read("here/results.json")).unwrap();
    let id = here["machine"]["id"].to_string();
    let folder = folder.with("there.json", format!("{saved:#}").replace(&id, "\"elsewhere\""));
    let merged = json(&mut folder.gme_bench("report here there.json --out both"));
    let rows = merged["results"].as_array().unwrap();
    assert_eq!(rows.len(), 2 * here["results"].as_array().unwrap().len());
    assert!(rows.iter().all(|row| row["trials"] == 2));
    assert!(folder.read("both/plots/plan-throughput-by-groups.csv").contains("gamma, machine=elsewhere"));
}

#[test]
fn damaged_results_are_refused_and_left_as_they_are() {
    let folder = Folder::new().with("plan.toml", SMALL);
    folder.gme_bench("sweep plan.toml --out out").assert().success();
    let (whole, table) = (folder.read("out/results.json"), folder.read("out/results.csv"));
    let mut astray: Value = serde_json::from_str(&whole).unwrap();
    astray["sweep"]["figures"][0]["cells"][0]["task"] = 99.into();
    for (text, cause) in [
        (String::new(), "damaged"),
        (whole[..whole.len() / 2].into(), "damaged"),
        (whole.replace("\"entries\":180", "\"entries\":181"), "checksum"),
        (format!("{astray:#}"), "damaged"),
        (
            "{\"format_version\": 3, \"records\": 0}".into(),
            "format 3, and this gme-bench reads up to 2; upgrade",
        ),
    ] {
        fs::write(folder.path("out/results.json"), &text).unwrap();
        for command in ["report out --out out --force", "sweep plan.toml --out out"] {
            let line = refusal(&mut folder.gme_bench(command));
            assert!(line.contains("results.json") && line.contains(cause), "{line}");
        }
        assert!(folder.read("out/results.json") == text && folder.read("out/results.csv") == table);
    }
    assert!(refusal(&mut folder.gme_bench("report nowhere")).contains("no results.json"));
    folder.gme_bench("sweep plan.toml --out out --force").assert().success();
    assert!(folder.read("out/results.json") == whole);
}

/// A limit on the size of files fails a write in the middle, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_spoilt_journal_loses_no_earlier_trial() {
    let folder = Folder::new().with("plan.toml", SMALL);
    folder.gme_bench("sweep plan.toml --out straight").assert().success();
    folder.gme_bench("sweep plan.toml --out out --shard 1/30").assert().success();
    let earlier = folder.read("out/results.json");
    let cramped = |bytes: usize, line: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" {line}", bytes / 512);
        let mut shell = assert_cmd::Command::new("sh");
        stderr(shell.args(["-c", &script, env!("CARGO_BIN_EXE_gme-bench")]).current_dir(folder.path("")), 2)
    };
    let room = folder.read("straight/results.json").len() / 2;
    for (bytes, line, file) in [
        (512, "sweep plan.toml --out out", "journal.log"),
        (room, "sweep plan.toml --out out", "journal.log"),
        (room, "report straight --out out --force", "results.json"),
    ] {
        let said = cramped(bytes, line);
        assert!(said.contains(&format!("error: cannot write out/{file}")), "{said}");
        assert!(folder.read("out/results.json") == earlier);
    }

    let journal = folder.read("out/journal.log");
    let saved = journal.matches('\n').count() - 1;
    let folder = folder.with("out/journal.log", journal.replacen("\"entries\":180", "\"entries\":181", 1));
    let said = stderr(&mut folder.gme_bench("sweep plan.toml --out out"), 0);
    assert!(
        said.contains("1 of its lines are damaged")
            && said.contains(&format!("{} trials are saved", saved - 1)),
        "{said}"
    );
    assert!(saved > 2);
    assert_same_results(&folder, "straight", "out");
}

/// Never make the fixture anew: users have files like it. It holds both engines, a network and a
/// trace from files, and figures.
#[test]
fn results_of_format_1_still_give_their_figures() {
    let folder = Folder::new().with("old.json", include_str!("../data/format-1/results.json"));
    let then: Value = serde_json::from_str(&folder.read("old.json")).unwrap();
    let now = json(&mut folder.gme_bench("report old.json --out out"));
    let records = then["records"].as_array().unwrap();
    let [then, now] = [&then, &now].map(|document| document["results"].as_array().unwrap());
    assert_eq!((then.len(), now.len()), (6, 6));
    for (then, now) in then.iter().zip(now) {
        for key in ["/algorithm", "/engine", "/entries", "/wait_ns/p99", "/lateness_ns/p99", "/worst_group"] {
            assert_eq!(then.pointer(key), now.pointer(key), "{key}");
        }
        let is_its = |record: &&Value| ["algorithm", "scenario"].iter().all(|key| record[key] == then[key]);
        let sum = |key| records.iter().filter(is_its).map(|record| number(record, key)).sum::<f64>();
        // Format 1 stated the mean of the trials' throughputs; now it is the ratio of their sums.
        let throughput = 1e9 * sum("/tally/entries") / sum("/tally/span_ns");
        for (key, expected) in
            [("/throughput_per_s/mean", throughput), ("/wait_ns/mean", number(then, "/wait_ns/mean"))]
        {
            assert!((number(now, key) / expected - 1.0).abs() < 1e-12, "{key}");
        }
    }
    assert!(folder.path("out/plots/simulated-throughput-over-gamma-by-algorithm.svg").exists());
}
