//! `diff` and `--precision`.

use gme_bench::{Catalog, Diff, Results};

use crate::support::{Folder, json, number, refusal, run_with, stdout};

const SMALL: &str = "--engine sim --algorithm gamma --n 8";
/// Every time is 1/0.9 of the default's.
const SLOWER: &str = "--delay exp:111.111us --think exp:1.11111ms --hold exp:555.556us";

fn run(line: &str) -> Results {
    run_with(&Catalog::built_in(), &format!("{SMALL} {line}"))
}

#[test]
fn chance_passes_and_a_true_loss_fails() {
    let fails = |old: &Results, new: &Results| !Diff::new(old, new, Some(0.05)).unwrap().passed();
    let runs =
        |changes| Vec::from_iter((1..=6).map(|seed| run(&format!("--requests 800 --seed {seed} {changes}"))));
    let (usual, slower) = (runs(""), runs(SLOWER));
    for (a, b) in (0..6).flat_map(|a| (0..6).map(move |b| (a, b))) {
        assert!(
            !fails(&usual[a], &usual[b]) && fails(&usual[a], &slower[b]) && !fails(&slower[a], &usual[b])
        );
    }
}

#[test]
fn the_same_requests_are_paired() {
    let old = run("--requests 100");
    let change = |line| {
        Diff::new(&old, &run(&format!("--requests 100 {SLOWER} {line}")), None).unwrap().rows()[0].clone()
    };
    let [paired, apart] = ["", "--seed 2"].map(change);
    let [close, loose] = [&paired, &apart].map(|row| row.changes["throughput_per_s"].change);
    assert!(paired.paired && (close.mean.unwrap() + 0.1).abs() < 0.01, "{close:?}");
    assert!(
        !apart.paired && (loose.mean.unwrap() + 0.1).abs() < loose.ci95.unwrap() && loose.ci95 > close.ci95
    );
    assert_eq!(paired.differences[0], "delay=exp:100us to exp:111.111us");
}

#[test]
fn the_command_has_status_1_only_with_a_tolerance_and_says_what_is_worse() {
    let folder = Folder::new();
    for (out, changes) in [("old", ""), ("new", "--delay exp:200us"), ("one", "--trials 1")] {
        folder.gme_bench(&format!("{SMALL} --requests 100 {changes} --out {out}")).assert().success();
    }
    assert!(stdout(&mut folder.gme_bench("diff old new")).contains("Changed: delay=exp:100us to exp:200us."));
    let failed = folder.gme_bench("diff old new --fail-over 5%").assert().code(1).get_output().stdout.clone();
    assert!(String::from_utf8(failed).unwrap().contains("WORSE: gamma on binary: throughput_per_s, wait_ns"));
    let same = json(&mut folder.gme_bench("diff old old/results.json --fail-over 0%"));
    assert_eq!(number(&same, "/results/0/changes/wait_ns_p99/mean"), 0.0);
    assert!(refusal(&mut folder.gme_bench("diff old one --fail-over 5%")).contains("too few trials"));
    assert!(refusal(&mut folder.gme_bench("diff old new --fail-over 5")).contains("as in 5%"));
}

#[test]
fn a_new_overload_fails_and_runs_with_nothing_in_common_are_refused() {
    let open = |rate| run(&format!("--rate {rate} --requests 50"));
    assert!(
        Diff::new(&open(500), &open(9000), Some(1e6)).unwrap().rows()[0].worse.contains(&"overload".into())
    );
    assert!(Diff::new(&run("--requests 5"), &run("--requests 5 --algorithm beta"), None).is_err());
}

#[test]
fn a_run_of_the_last_release_is_compared_with_todays() {
    let (folder, old) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/sim"));
    let command = Results::load(old).unwrap().summaries()[0].scenario.values();
    let options = String::from_iter(command.iter().map(|(name, value)| format!(" --{name} '{value}'")));
    folder.gme_bench(&format!("--engine sim --algorithm all --out new {options}")).assert().success();
    let text = stdout(&mut folder.gme_bench(&format!("diff '{old}' new")));
    assert!(
        text.contains("The old run is from version 0.1.0") && text.contains("Only in the new run"),
        "{text}"
    );
}

#[test]
fn precision_adds_trials_to_all_rows_until_their_intervals_are_within_it() {
    let line = format!("{SMALL} --algorithm gamma,beta --requests 100").replacen("--algorithm gamma ", "", 1);
    let folder = Folder::new();
    let rows = json(&mut folder.gme_bench(&format!("{line} --precision 1.5% --out o")))["results"].take();
    for row in rows.as_array().unwrap() {
        let share = |key| number(row, &format!("/{key}/ci95")) / number(row, &format!("/{key}/mean"));
        assert!(
            share("throughput_per_s").max(share("wait_ns")) <= 0.015 && row["trials"] == rows[0]["trials"]
        );
    }
    assert!((10.0..200.0).contains(&number(&rows, "/0/trials")));
    // They are the trials of a plain run, and the same command finds them saved.
    assert_eq!(
        json(&mut folder.gme_bench(&format!("{line} --trials {}", rows[0]["trials"])))["results"],
        rows
    );
    assert_eq!(json(&mut folder.gme_bench(&format!("{line} --precision 1.5% --out o")))["results"], rows);
}

#[test]
fn precision_stops_at_its_cap_and_says_so() {
    let mut command = crate::support::gme_bench(&format!("{SMALL} --requests 2 --precision 0.01%"));
    let output = command.assert().success().get_output().stderr.clone();
    assert!(String::from_utf8(output).unwrap().contains("after 1000 trials, at the cap"));
}

#[test]
fn a_plans_curves_show_the_trials_that_precision_added() {
    let plan = "engine = 'sim'\nalgorithm = 'gamma'\nn = [4, 6]\nrequests = 100\nprecision = '2%'\nmeasures = ['wait_ns']";
    let folder = Folder::new().with("p.toml", plan);
    let table = stdout(&mut folder.gme_bench("sweep p.toml"));
    let percents =
        Vec::from_iter(table.split('±').filter_map(|it| it.split_once('%')?.0.parse::<f64>().ok()));
    assert!(percents.len() == 2 && percents.iter().all(|it| *it <= 2.0), "{table}");
    assert!(refusal(&mut folder.gme_bench("sweep p.toml --shard 1/2")).contains("shard"));
}
