//! However a run is stopped, nothing is lost, and the same command goes on.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, json};
use crate::sweeps::{assert_same_results, stderr};

/// Each has 120 trials, long enough for a signal to land between two.
const PLAN: &str = "engine = 'sim'\nalgorithm = 'ra1'\nrequests = 40\ngroups = [2, 3, 4]\ntrials = 40\n";
const COMPARISON: &str = "--engine sim --algorithm ra1,ra2 --requests 40 --trials 60";
const ENDLESS: &str = "--engine sim --algorithm ra1 --requests 1000 --trials 10000 --out out";
const MINE: [&str; 3] = ["notes.txt", "plots/mine.svg", "hdr/mine.hgrm"];

/// The binary, after some lines of shell. Its output goes to pipes that are closed.
fn start(folder: &Folder, shell: &str, line: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell}\nexec \"$0\" {line}"), env!("CARGO_BIN_EXE_gme-bench")]);
    command.current_dir(folder.path("")).env("RAYON_NUM_THREADS", "2");
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    (run.stdout, run.stderr) = (None, None);
    run
}

fn journalled(folder: &Folder) -> usize {
    let text = fs::read(folder.path("out/journal.log")).unwrap_or_default();
    text.split(|byte| *byte == b'\n').count().saturating_sub(2)
}

/// Waits until the journal in `out` has so many trials, or the run has ended.
fn await_trials(folder: &Folder, run: &mut Child, trials: usize) {
    while journalled(folder) < trials && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The run may have ended.
fn signal(run: &mut Child, name: &str) {
    if run.try_wait().unwrap().is_none() {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", run.id())]).output().unwrap();
    }
}

fn saved(folder: &Folder) -> usize {
    let Ok(results) = gme_bench::Results::load(folder.path("out")) else { return 0 };
    results.summaries().iter().map(|row| row.trials).sum()
}

fn files(folder: &Folder, name: &str) -> BTreeSet<std::ffi::OsString> {
    let entries =
        ["", "plots", "hdr"].iter().flat_map(|part| fs::read_dir(folder.path(name).join(part)).unwrap());
    entries.map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn a_run_stopped_at_random_moments_equals_the_unbroken_one() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for command in ["sweep plan.toml", COMPARISON] {
        let mut folder = Folder::new().with("plan.toml", PLAN);
        for path in ["out", "straight"].iter().flat_map(|out| MINE.map(|name| format!("{out}/{name}"))) {
            fs::create_dir_all(folder.path(&path).parent().unwrap()).unwrap();
            folder = folder.with(&path, "mine");
        }
        folder
            .gme_bench(command)
            .args(["--out", "straight"])
            .env("RAYON_NUM_THREADS", "1")
            .assert()
            .success();
        let line = format!("{command} --out out");
        for stop in
            ["size", "INT", "KILL", "size", "TERM", "HUP", "KILL", "TERM", "KILL in the save", "output"]
        {
            let (before, blocks) = (saved(&folder), random.random_range(4..150));
            let mut run = start(
                &folder,
                &if stop == "size" { format!("ulimit -f {blocks}") } else { String::new() },
                &line,
            );
            let moment = if stop.ends_with("save") { 120 } else { before + random.random_range(1..12) };
            let mut seen = before;
            if !["size", "output"].contains(&stop) {
                await_trials(&folder, &mut run, moment);
                seen = seen.max(journalled(&folder));
                signal(&mut run, stop.split(' ').next().unwrap());
            }
            let (status, after) = (run.wait().unwrap().code(), saved(&folder));
            let expected = match stop {
                "size" => Some(2),
                "HUP" => Some(129),
                "INT" => Some(130),
                "TERM" => Some(143),
                "output" => Some(0),
                _ => None,
            };
            assert!(after >= seen, "{line}, {stop}: {after} of {seen} trials");
            assert!(status == expected || after == 120 && stop != "output", "{line}, {stop}: {status:?}");
            assert!(MINE.iter().all(|name| folder.read(&format!("out/{name}")) == "mine"), "{line}, {stop}");
        }
        assert_same_results(&folder, "straight", "out");
        assert_eq!(files(&folder, "out"), files(&folder, "straight"));
    }
}

#[test]
fn a_run_keeps_others_out_and_a_signal_saves_what_it_has() {
    for (name, status) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new().with("plan.toml", PLAN);
        let mut run = start(&folder, "trap '' HUP", &format!("{ENDLESS} --force"));
        await_trials(&folder, &mut run, 2);
        let lines = ["sweep plan.toml --out out --force", "--engine sim --requests 1 --out out --force"];
        let refused = lines.map(|line| folder.gme_bench(line).output().unwrap());
        // It is ignored, as under nohup.
        signal(&mut run, "HUP");
        await_trials(&folder, &mut run, journalled(&folder) + 4);
        signal(&mut run, name);
        assert_eq!(run.wait().unwrap().code(), Some(status));
        for output in refused {
            assert!(
                String::from_utf8_lossy(&output.stderr).contains("another run is using it"),
                "{output:?}"
            );
        }
        let saved = json(&mut folder.gme_bench("report out/results.json"));
        assert!(saved["partial"] == true && saved["results"][0]["trials"].as_u64() >= Some(6));
    }
}

#[test]
fn warnings_to_a_closed_pipe_lose_nothing() {
    let folder = Folder::new();
    let line = "--engine sim --algorithm raymond --rate 5000 --duration 100ms --format json --out out";
    assert_eq!(start(&folder, "", line).wait().unwrap().code(), Some(0));
    assert!(stderr(&mut folder.gme_bench("report out --format json"), 0).contains("warning: raymond"));
}

#[test]
fn ctrl_c_ends_a_report() {
    let folder = Folder::new();
    fs::create_dir(folder.path("a")).unwrap();
    assert!(Command::new("mkfifo").arg(folder.path("a/results.json")).status().unwrap().success());
    let mut run = start(&folder, "", "report a --out b");
    // This returns once the program reads.
    let _pipe = fs::File::create(folder.path("a/results.json")).unwrap();
    signal(&mut run, "INT");
    assert_eq!(run.wait().unwrap().code(), Some(130));
}
