//! Windows that are long enough by evidence, overload, and intervals that cover the long-run value.

use gme_bench::{Estimate, Summary};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::{Folder, gme_bench, json, number, simulate};

fn kinds(row: &Summary) -> Vec<&str> {
    row.marks.iter().map(|mark| mark.kind).collect()
}

fn result(line: &str) -> Value {
    json(&mut gme_bench(&format!("--engine sim {line}")))["results"][0].clone()
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, share: f64) {
    assert!((found.unwrap() / expected - 1.0).abs() < share, "{found:?} is not {expected}");
}

#[test]
fn long_thinking_and_a_common_start_give_the_long_run_figures() {
    let row = &simulate("--algorithm gamma --think 400ms")[0];
    assert_near(row.throughput_per_s.mean, 62.2, 0.005);
    assert_near(row.wait_ns.mean, 1.18e6, 0.04);
    let other = &simulate("--algorithm gamma --think uniform:0..2s")[0];
    assert_near(other.throughput_per_s.mean, 24.9, 0.02);
    assert_eq!([kinds(row), kinds(other)], [[""; 0]; 2]);
}

#[test]
fn near_capacity_the_default_window_gives_the_wait_of_queueing_theory() {
    // M/D/1 at a load of 0.95 waits 9.5 holds.
    let row = &simulate("--algorithm raymond --n 1 --hold 1ms --rate 950")[0];
    assert_near(row.wait_ns.mean, 9.5e6, 0.08);
    assert_eq!(row.marks, []);
}

#[test]
fn a_rare_group_is_met_often_enough_and_trials_without_it_count() {
    let line = "--algorithm central --n 5 --choice read-write:0.0002 --trials";
    // A write begins two rounds, so a round has 2,500 entries. A short trial adds its first round.
    let row = &simulate(&format!("{line} 10"))[0];
    assert_near(row.round_size.mean, 2_500.0, 0.2);
    assert_eq!(row.marks, []);
    let short = &simulate(&format!("{line} 400 --duration 700ms"))[0];
    assert_near(short.round_size.mean, 2_500.0, 0.15);
    assert_eq!(kinds(short), ["short-window"]);
}

#[test]
fn a_tail_too_heavy_for_the_budget_is_marked() {
    let row = &simulate("--algorithm raymond --n 1 --rate 500 --hold lognormal:500us:5 --trials 1")[0];
    assert_eq!(kinds(row), ["short-window"]);
    assert!(row.marks[0].message.contains("rare events"), "{:?}", row.marks);
}

#[test]
fn switches_that_never_happen_lengthen_only_the_warm_up() {
    let scenario = &result("--algorithm ra2 --trials 1 --switch-cost 2s --groups 1")["scenario"];
    assert_eq!([&scenario["warmup"], &scenario["duration"]], ["2.07s", "700ms"]);
}

#[test]
fn a_window_that_is_too_short_is_marked_with_one_that_does() {
    for (scenario, length) in [
        ("--algorithm raymond --n 1 --hold 1ms --rate 900", "--duration 1s"),
        ("--algorithm gamma --think 400ms", "--duration 700ms"),
        ("--algorithm gamma --think 400ms", "--warmup 0 --duration 10s"),
        ("--algorithm ra1", "--warmup 0 --duration 500ms"),
    ] {
        let row = &simulate(&format!("{scenario} {length}"))[0];
        assert_eq!(kinds(row), ["short-window"], "{scenario}");
        let advice = row.marks[0].message.split_once("; use ").unwrap().1;
        assert_eq!(simulate(&format!("{scenario} {advice}"))[0].marks, [], "{scenario} {advice}");
    }
    assert_eq!(simulate("--algorithm gamma --warmup 0")[0].marks, []);
}

#[test]
fn a_row_does_not_depend_on_its_company_or_its_window_on_the_seed() {
    let alone = result("--algorithm gamma --rate 1150");
    let both = json(&mut gme_bench("--engine sim --algorithm gamma,ra1 --rate 1150"));
    assert_eq!(alone["wait_ns"], both["results"][0]["wait_ns"]);
    assert_ne!(alone["scenario"]["duration"], both["results"][1]["scenario"]["duration"]);
    assert_eq!(
        alone["scenario"]["duration"],
        result("--algorithm gamma --rate 1150 --seed 2")["scenario"]["duration"]
    );
}

#[test]
fn threads_simulate_a_long_warm_up_and_run_only_its_end() {
    // All requests of the window are counted once, so nothing is lost or doubled at the change.
    let line = "--algorithm ra1 --n 3 --rate 300 --warmup 20min --duration 100ms --trials 2";
    let threaded = &json(&mut gme_bench(&format!("{line} --waiting park")))["results"][0];
    assert_eq!(threaded["offered_per_s"], result(line)["offered_per_s"]);
    assert_eq!((&threaded["violations"], &threaded["trials"]), (&0.into(), &2.into()));
}

#[test]
fn any_excess_of_load_is_overload_whatever_the_length() {
    for (rate, length) in [
        (1040, "--duration 10s"),
        (1040, "--duration 100s"),
        (1002, "--duration 10s"),
        (1040, "--requests 500"),
        (1040, ""),
    ] {
        let row = &simulate(&format!("--algorithm raymond --n 1 --hold 1ms --rate {rate} {length}"))[0];
        assert_eq!(kinds(row), ["overload"], "{rate} {length}");
        assert!(row.marks[0].message.contains(&format!("grows by {}.", rate - 1000)), "{:?}", row.marks);
    }
    // Many trials make the growth from an empty start significant, and it is still no overload.
    let row = &simulate("--algorithm raymond --n 1 --hold 1ms --rate 950 --duration 200ms --trials 200")[0];
    assert_eq!(kinds(row), ["short-window"]);
}

fn on_trace(rows: impl Iterator<Item = (f64, f64)>, options: &str) -> Summary {
    let rows: String =
        rows.enumerate().map(|(row, (at, hold))| format!("{at:.4},{hold:.4},{}\n", row % 2)).collect();
    let folder = Folder::new().with("t.csv", format!("at_ms,hold_ms,group\n{rows}"));
    simulate(&format!("{options} --trace '{}'", folder.path("t.csv").display())).remove(0)
}

#[test]
fn an_overloaded_stretch_of_a_trace_is_named() {
    let every =
        |gap: f64, count: u32, from: f64| (0..count).map(move |row| (from + f64::from(row) * gap, 200.0));
    let marks = |rows: &mut dyn Iterator<Item = (f64, f64)>| {
        on_trace(rows, "--algorithm raymond --delay 0 --trials 1").marks.into_iter().map(|mark| mark.message)
    };
    let mark = marks(&mut every(50.0, 2_000, 0.0).chain(every(0.0, 1, 3.7e6))).next().unwrap();
    assert!(mark.starts_with("overloaded from 0 to 99."), "{mark}");
    let calm = |from| every(1_000.0, 1_000, from);
    let mark = marks(&mut calm(0.0).chain(every(100.0, 500, 1e6)).chain(calm(1.05e6))).next().unwrap();
    assert!(mark.starts_with("overloaded from 1000s to 1050s"), "{mark}");
    assert_eq!(marks(&mut every(196.0, 2_000, 0.0).chain(calm(4e5))).count(), 1);
    assert_eq!(marks(&mut every(201.0, 2_000, 0.0)).count(), 0);
}

#[test]
fn a_rate_holds_to_the_last_request() {
    let row = result("--algorithm central --rate 1000 --requests 20");
    assert_near(Some(number(&row, "/offered_per_s/mean")), 1_000.0, 0.01);
    assert_eq!(row["entries"], 5 * 25 * 20);
}

fn estimates(row: &Summary) -> [Estimate; 7] {
    let (wait, sync) = (&row.wait_ns, &row.sync_delay_ns);
    [
        row.throughput_per_s,
        Estimate { mean: wait.mean, ci95: wait.ci95 },
        Estimate { mean: wait.p99.map(|time| time as f64), ci95: wait.p99_ci95 },
        Estimate { mean: sync.mean, ci95: sync.ci95 },
        row.hops_per_entry,
        row.round_size,
        row.fairness,
    ]
}

/// A quick part of scripts/measure-coverage.py. Of 60 intervals that each cover 95% of the time,
/// fewer than 50 do so once in 5,000 tries.
fn assert_coverage(truth: &Summary, of_seed: impl Fn(u64) -> Summary) {
    let mut covering = [0; 7];
    for row in (1..=60).map(of_seed) {
        assert_eq!(row.marks, []);
        for ((count, found), truth) in covering.iter_mut().zip(estimates(&row)).zip(estimates(truth)) {
            *count += u32::from((found.mean.unwrap() - truth.mean.unwrap()).abs() <= found.ci95.unwrap());
        }
    }
    assert!(covering.iter().all(|count| *count >= 50), "{covering:?}");
    assert!(covering.iter().any(|count| *count < 60), "{covering:?}");
}

#[test]
fn intervals_cover_the_long_run_value() {
    for (scenario, long_run) in [
        ("--algorithm gamma --n 8", "--duration 100s"),
        ("--algorithm central --n 3 --think exp:20ms --requests 30", "--trials 600"),
    ] {
        let truth = &simulate(&format!("{scenario} {long_run} --seed 0"))[0];
        assert_coverage(truth, |seed| simulate(&format!("{scenario} --seed {seed}")).remove(0));
    }
}

#[test]
fn a_traces_intervals_cover_the_process_that_wrote_the_log() {
    let log = |seed, rows| {
        let (mut draws, mut at) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0.0);
        let rows = (0..rows).map(move |_| {
            at -= 2.0 * (1.0 - draws.random::<f64>()).ln();
            (at, draws.random())
        });
        on_trace(rows, "--algorithm optimal --n 5 --clients 3 --delay 100us --trials 2")
    };
    assert_coverage(&log(0, 200_000), |seed| log(seed, 2_000));
}
