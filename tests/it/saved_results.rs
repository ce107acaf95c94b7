//! `report`, and what becomes of saved results when files are damaged or the disk is full.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, json, refusal, stdout};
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
fn passages_outlast_an_extension_and_a_merge_and_damage_is_noticed() {
    let folder = Folder::new();
    for (out, more) in [
        ("all", "ra1,gamma --trials 2"),
        ("grown", "ra1 --trials 1"),
        ("grown", "ra1,gamma --trials 2"),
        ("a", "ra1 --trials 2"),
        ("b", "gamma --trials 2"),
    ] {
        let line = format!("--engine sim --n 4 --requests 10 --passages --out {out} --algorithm {more}");
        folder.gme_bench(&line).assert().success();
    }
    folder.gme_bench("report a b --out merged").assert().success();
    fs::remove_dir_all(folder.path("a")).unwrap();
    folder.gme_bench("report merged --out copy").assert().success();
    let all = folder.read("all/passages.csv");
    assert_eq!(all.lines().count(), 1 + 2 * 2 * 40);
    assert_eq!([folder.read("grown/passages.csv"), folder.read("copy/passages.csv")], [all.as_str(); 2]);

    let file = fs::read_dir(folder.path("all/.gme-bench-passages")).unwrap().next().unwrap().unwrap().path();
    fs::write(&file, vec![0; 40 * 48]).unwrap();
    assert!(refusal(&mut folder.gme_bench("report all --out other")).contains("is damaged"));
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
        let script = format!("ulimit -f {}; exec \"$0\" {line}", bytes / 512);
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

#[test]
fn more_trials_or_another_algorithm_extend_a_saved_run() {
    let folder = Folder::new().with("plan.toml", SMALL);
    let comparison = "--engine sim --n 4 --requests 10";
    for (command, changes, counts) in [
        ("sweep plan.toml", ["--trials 2", "--trials 3"], "12 trials are saved in out; 6 are"),
        (comparison, ["--algorithm ra1", "--algorithm beta,ra1"], "5 trials are saved in out; 5 are"),
    ] {
        let [first, second] = changes.map(|change| format!("{command} {change}"));
        for (line, out) in [(&first, "out"), (&first, "fewer"), (&second, "straight")] {
            folder.gme_bench(&format!("{line} --out {out} --force")).assert().success();
        }
        let said = stderr(&mut folder.gme_bench(&format!("{second} --out out")), 0);
        assert!(said.starts_with(counts), "{said}");
        assert_same_results(&folder, "straight", "out");
        assert!(refusal(&mut folder.gme_bench(&format!("{first} --out out"))).contains("add --force"));
        assert_eq!(
            json(&mut folder.gme_bench("report straight fewer"))["results"],
            json(&mut folder.gme_bench("report out"))["results"]
        );
    }
}

#[test]
fn only_our_own_files_are_replaced_or_removed() {
    let folder = Folder::new().with("plan.toml", SMALL);
    folder.gme_bench(&format!("{COMPARISON} --out out")).assert().success();
    fs::create_dir(folder.path("out/.saving-notes")).unwrap();
    let mine = [
        "plots/mine.svg",
        "plots/plan-throughput-by-groups.svg",
        "hdr/mine.hgrm",
        ".saving-notes/a",
        "passages.csv",
    ];
    let folder = mine.iter().fold(folder, |folder, name| folder.with(&format!("out/{name}"), "mine"));
    for line in
        ["sweep plan.toml --out out --force", "sweep plan.toml --out out", "report out --out out --force"]
    {
        folder.gme_bench(line).assert().success();
        assert!(mine.iter().all(|name| folder.read(&format!("out/{name}")) == "mine"), "{line}");
    }
    assert!(!folder.path("out/plots/throughput-binary.svg").exists());
    assert!(folder.read("out/report.html").contains("plots/plan-throughput-by-groups-2.svg"));
    let line = refusal(&mut folder.gme_bench(&format!("{COMPARISON} --out out --force --passages")));
    assert!(line.contains("a passages.csv that gme-bench did not write"), "{line}");
}

#[test]
fn forcing_one_shard_keeps_the_others() {
    let folder = Folder::new().with("plan.toml", SMALL);
    for shard in ["1/3", "2/3", "1/3 --force"] {
        folder.gme_bench(&format!("sweep plan.toml --out out --shard {shard}")).assert().success();
    }
    let said = stderr(&mut folder.gme_bench("report out"), 0);
    assert!(said.contains("10 of 30 trials have not been run; missing or unfinished: shard 3/3"), "{said}");
}

#[test]
fn a_refusal_in_mid_run_keeps_the_finished_trials() {
    let plan =
        "engine = 'sim'\nalgorithm = 'raymond'\nrequests = 9\nhold = ['1ms', '3000d', '2ms', '3ms', '4ms']";
    let folder = Folder::new().with("plan.toml", plan);
    let said = stderr(folder.gme_bench("sweep plan.toml --out out").env("RAYON_NUM_THREADS", "1"), 2);
    assert!(said.contains("200 years"), "{said}");
    let saved = json(&mut folder.gme_bench("report out"));
    assert_eq!((&saved["partial"], &saved["results"][0]["trials"]), (&true.into(), &5.into()));
}

/// A copy of the saved results in `from`, changed.
fn edited(folder: &Folder, from: &str, to: &str, change: impl Fn(&mut Value)) {
    let mut saved: Value = serde_json::from_str(&folder.read(&format!("{from}/results.json"))).unwrap();
    change(&mut saved);
    fs::create_dir_all(folder.path(to)).unwrap();
    fs::write(folder.path(&format!("{to}/results.json")), format!("{saved:#}")).unwrap();
}

fn rows(document: &Value) -> Vec<String> {
    let row = |row: &Value| format!("{} {}", row["algorithm"].as_str().unwrap(), row["trials"]);
    document["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn runs_that_waited_in_different_ways_both_stay() {
    let folder = Folder::new();
    for (algorithm, way) in [("gamma", "clock"), ("optimal", "park")] {
        let line = format!("--algorithm {algorithm} --n 2 --requests 2 --trials 2 --out {way}");
        folder.gme_bench(&line).assert().success();
        // What `auto` chooses depends on the machine.
        edited(&folder, way, way, |saved| {
            saved["records"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|it| it["timing"]["waiting"] = way.into());
        });
    }
    assert_eq!(rows(&json(&mut folder.gme_bench("report clock park"))), ["gamma 2", "optimal 2"]);
}

#[test]
fn an_interrupted_run_and_its_complete_rerun_are_whole() {
    let folder = Folder::new();
    folder.gme_bench(&format!("{COMPARISON} --out whole")).assert().success();
    edited(&folder, "whole", "part", |saved| saved["records"].as_array_mut().unwrap().truncate(3));
    assert!(stdout(&mut folder.gme_bench("report part")).contains("Partial"));
    assert_eq!(
        stdout(&mut folder.gme_bench("report part whole")),
        stdout(&mut folder.gme_bench("report whole"))
    );
}

#[test]
fn a_timed_scenario_that_another_machine_began_is_run_whole() {
    let folder = Folder::new().with("plan.toml", TIMED);
    let line = "sweep plan.toml --shard 1/2 --out out";
    folder.gme_bench(line).assert().success();
    edited(&folder, "out", "out", |saved| {
        let records = saved["records"].as_array_mut().unwrap();
        records.pop();
        // Hosts can share a name, and so an id.
        records.iter_mut().for_each(|record| record["machine"]["cpu"] = "another".into());
    });
    assert_eq!(rows(&json(&mut folder.gme_bench(line))), ["gamma 2", "optimal 2"]);
    assert!(
        stdout(&mut folder.gme_bench("report out")).contains("Left out, though on record: 3 timed trials")
    );
    assert!(folder.read("out/results.json").contains("\"another\""));
}

#[test]
fn a_file_is_one_scenario_by_whatever_path() {
    let folder = Folder::new().with("e.csv", "a,b,1ms\n");
    for (path, algorithm) in [("e.csv", "ra1"), ("./e.csv", "ra2")] {
        let line =
            format!("--engine sim --requests 5 --topology {path} --algorithm {algorithm} --out {algorithm}");
        folder.gme_bench(&line).assert().success();
    }
    assert_eq!(stdout(&mut folder.gme_bench("report ra1 ra2")).matches("on engine sim").count(), 1);
}

#[test]
fn no_name_steers_a_terminal() {
    let folder = Folder::new().with("e\u{202e}.csv", "\u{1b}[2Ja\u{202e},\u{9b}b\u{2066},1ms\n");
    for format in ["table", "csv", "json", "markdown"] {
        let line = format!("--engine sim --requests 5 --topology e\u{202e}.csv --format {format}");
        let output = folder.gme_bench(&line).assert().success().get_output().clone();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains("202e") && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2066}']),
            "{text}"
        );
    }
}
