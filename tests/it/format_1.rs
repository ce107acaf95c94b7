//! What version 0.1.0 saved opens whole. Never make the fixtures anew: users have files like them.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, gme_bench, json, number, refusal};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1");

fn fixture(name: &str) -> Value {
    serde_json::from_slice(&fs::read(format!("{FIXTURES}/{name}")).unwrap()).unwrap()
}

fn assert_same_rows(then: &Value, now: &Value) {
    let [then, now] = [then, now].map(|document| document["results"].as_array().unwrap());
    assert_eq!(then.len(), now.len());
    for (then, now) in then.iter().zip(now) {
        let keys = "algorithm engine trials entries wait_ns/p99 lateness_ns/p99 worst_group baseline machine";
        for key in keys.split(' ').map(|key| format!("/{key}")) {
            assert_eq!(then.pointer(&key), now.pointer(&key), "{key}");
        }
        assert!(
            then["scenario"].as_object().unwrap().iter().all(|(key, value)| now["scenario"][key] == *value)
        );
        // When holds started after a switch is not on record.
        assert_eq!(now["start_ns"]["mean"].is_null(), then["scenario"]["switch_cost"] != "0");
        assert!((number(now, "/wait_ns/mean") / number(then, "/wait_ns/mean") - 1.0).abs() < 1e-12);
    }
}

/// The sweep holds both engines, a network and a trace from files, and figures.
#[test]
fn finished_runs_give_their_figures_also_when_saved_again() {
    for (name, plot) in [
        ("sim", "timeline-ra2-binary"),
        ("threads", "fidelity-binary"),
        ("sweep", "simulated-throughput-over-gamma-by-algorithm"),
    ] {
        let (folder, then) = (Folder::new(), fixture(&format!("{name}/results.json")));
        let now = json(folder.gme_bench("report --out out").arg(format!("{FIXTURES}/{name}")));
        assert_same_rows(&then, &now);
        assert_eq!((&now["partial"], &now["command"]), (&false.into(), &then["command"]));
        assert_eq!(json(&mut folder.gme_bench("report out")), now);
        assert!(folder.path(&format!("out/plots/{plot}.svg")).exists(), "{plot}");
        for (old, new) in then["results"].as_array().unwrap().iter().zip(now["results"].as_array().unwrap()) {
            let records = then["records"].as_array().unwrap().iter();
            let records =
                records.filter(|record| ["algorithm", "scenario"].iter().all(|key| record[key] == old[key]));
            let sum = |key| records.clone().map(|record| number(record, key)).sum::<f64>();
            // Format 1 stated the mean of the trials' throughputs; now it is the ratio of their sums.
            let throughput = 1e9 * sum("/tally/entries") / sum("/tally/span_ns");
            assert!((number(new, "/throughput_per_s/mean") / throughput - 1.0).abs() < 1e-12);
            if old["engine"] == "threads" {
                let fidelity = |row| number(row, "/fidelity/throughput/mean");
                assert!(
                    (fidelity(new) / fidelity(old) - 1.0).abs() < 0.02,
                    "{} and {}",
                    fidelity(new),
                    fidelity(old)
                );
            }
        }
    }
}

/// The journal ends in a torn line. printed.json is what 0.1.0 made of it.
#[test]
fn the_journal_of_a_killed_sweep_gives_its_trials() {
    let now = json(gme_bench("report").arg(format!("{FIXTURES}/killed")));
    assert_same_rows(&fixture("killed/printed.json"), &now);
    assert_eq!((&now["partial"], &now["results"][0]["trials"]), (&true.into(), &3.into()));
}

#[test]
fn its_folder_has_no_list_of_files_and_a_users_own_still_stay() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("old/plots")).unwrap();
    fs::copy(format!("{FIXTURES}/sim/results.json"), folder.path("old/results.json")).unwrap();
    let folder = folder.with("old/report.html", "<a href=\"plots/ours.svg\">");
    let folder = folder.with("old/plots/ours.svg", "").with("old/plots/mine.svg", "");
    let line =
        "--engine sim --algorithm ra2,optimal --baseline ra2 --n 3 --duration 20ms --trials 2 --out old";
    assert!(refusal(&mut folder.gme_bench(line)).contains("results from version 0.1.0"));
    folder.gme_bench(line).arg("--force").assert().success();
    assert_eq!(
        ["ours", "mine"].map(|name| folder.path(&format!("old/plots/{name}.svg")).exists()),
        [false, true]
    );
}
