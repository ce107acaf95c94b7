//! Joung, "The congenial talking philosophers problem in computer networks".

use super::passages::{Passage, dimension, trials};
use crate::support::{gme_bench, json, simulate, stdout};

/// Times that vary a thousandfold reach orders of events that gentler ones never do.
const ERRATIC: &str =
    "--topology complete --delay lognormal:1ms:8 --hold 1us+lognormal:1ms:4 --think lognormal:100us:4";
const AS_IN_THE_PAPER: &str =
    "--topology complete --n 30 --delay exp:2ms --hold exp:250ms --requests 100 --trials 2";

fn messages_per_other_process(line: &str, n: u32) -> Vec<f64> {
    simulate(line).iter().map(|row| row.messages_per_entry.mean.unwrap() / f64::from(n - 1)).collect()
}

/// The most forum switches, and the greatest dimension of passages, that any request waited for.
fn worst_waits(algorithm: &str, n: usize) -> (usize, usize) {
    let (mut most_switches, mut greatest_dimension) = (0, 0);
    for groups in [2, 20] {
        let line =
            format!("--algorithm {algorithm} --n {n} --groups {groups} {ERRATIC} --requests 5000 --trials 2");
        for trial in trials(&line, &[]) {
            for (_, switches, passed) in trial.waits() {
                let intervals: Vec<_> =
                    passed.iter().map(|Passage { enter_ns, exit_ns, .. }| (*enter_ns, *exit_ns)).collect();
                most_switches = most_switches.max(switches);
                greatest_dimension = greatest_dimension.max(dimension(&intervals));
            }
        }
    }
    (most_switches, greatest_dimension)
}

#[test]
fn theorem_3_4_ra1_and_ra2_0_send_exactly_2_n_minus_1_messages() {
    for (n, groups) in [(2, 2), (5, 1), (5, 3), (12, 2)] {
        let line = format!("--algorithm ra1,ra2:0 --n {n} --groups {groups} {ERRATIC} --requests 100");
        for messages in messages_per_other_process(&line, n) {
            assert!((messages - 2.0).abs() < 1e-9, "{messages} for {line}");
        }
    }
}

#[test]
fn theorem_3_4_ra1_waits_for_at_most_2_n_minus_1_forum_switches_and_passages() {
    for n in [2, 3] {
        assert_eq!(worst_waits("ra1", n), (2 * (n - 1), 2 * (n - 1)), "the bound is reached, with n={n}");
    }
    let (switches, passages) = worst_waits("ra1", 6);
    assert!(switches <= 10 && passages <= 10, "{switches} and {passages}");
}

#[test]
fn equation_2_ra1s_round_size_is_m_over_m_minus_1() {
    for (groups, think) in [(2, "0"), (3, "exp:1000ms"), (5, "0"), (10, "exp:9000ms"), (30, "0")] {
        let row =
            &simulate(&format!("--algorithm ra1 --groups {groups} --think {think} {AS_IN_THE_PAPER}"))[0];
        let (size, expected) = (row.round_size.mean.unwrap(), f64::from(groups) / f64::from(groups - 1));
        assert!((size / expected - 1.0).abs() < 0.03, "{size} for {groups} groups");
    }
}

#[test]
fn theorem_4_10_ra2_sends_at_most_3_n_minus_1_messages_amortized() {
    for (n, groups) in [(2, 1), (3, 2), (5, 1), (12, 1), (12, 2), (12, 5)] {
        let line =
            format!("--algorithm ra2,ra2:3,ra2-star --n {n} --groups {groups} {ERRATIC} --requests 200");
        for messages in messages_per_other_process(&line, n) {
            assert!(messages <= 3.0, "{messages} for {line}");
        }
    }
}

#[test]
fn section_4_4_ra2_sends_under_2_3_n_minus_1_messages_on_the_papers_loads() {
    for (groups, think) in [(2, "0"), (3, "exp:250ms"), (5, "exp:1000ms"), (30, "0")] {
        let line = format!("--algorithm ra2 --groups {groups} --think {think} {AS_IN_THE_PAPER}");
        let messages = messages_per_other_process(&line, 30)[0];
        assert!(messages < 2.3, "{messages} for {line}");
    }
}

#[test]
fn theorems_4_11_and_4_13_bound_ra2s_forum_switches_and_passages() {
    for n in [2, 3, 6] {
        let (switches, passages) = worst_waits("ra2", n);
        assert!((n..=2 * (n - 1)).contains(&switches), "{switches} switches with n={n}");
        assert!((n..=(n - 1) * (3 * n - 2) / 2).contains(&passages), "{passages} passages with n={n}");
    }
}

#[test]
fn theorems_3_1_to_3_3_hold_in_every_run_of_three_processes() {
    let checked = json(&mut gme_bench("check --algorithm ra1,ra2:0 --n 3 --schedules 0"));
    let all = serde_json::json!({"safety": "verified", "no_deadlock": "verified", "concurrent_occupancy": "verified"});
    assert_eq!(
        [&checked["examinations"][0]["verdicts"], &checked["examinations"][1]["verdicts"]],
        [&all, &all]
    );
}

#[test]
fn theorem_4_9_does_not_hold_for_figure_6() {
    let checked = json(&mut gme_bench("check --algorithm ra2 --n 3 --groups 1 --schedules 0"));
    let finding = &checked["examinations"][0]["findings"][0];
    assert_eq!(finding["property"], "concurrent_occupancy");
    assert!(finding["known"].as_str().unwrap().contains("Theorem 4.9"));
    assert!(finding["conclusion"].as_str().unwrap().starts_with("p1 waits while p2 is inside"));
    // p2 acknowledges p1. p0 enters, captures p2, leaves, and only then hears p1.
    let printed = stdout(&mut gme_bench("check --algorithm ra2 --n 3 --groups 1 --schedules 0"));
    let mut steps = printed.lines().filter_map(|line| Some(line.split_once(". ")?.1));
    for (start, end) in [
        ("p2 receives Request", "sends Ack { number: 1, entries: [0, 0, 0] } to p1"),
        ("p0 receives Ack", "enters as captain"),
        ("p0 receives Request", "generation: 1 } to p2"),
        ("p0 leaves", ""),
        ("p0 receives Request", "sends Ack { number: 1, entries: [1, 0, 1] } to p1"),
    ] {
        assert!(
            steps.any(|step| step.starts_with(start) && step.ends_with(end)),
            "{start} ... {end} in {finding:#}"
        );
    }
    assert_eq!(finding["steps"].as_array().unwrap().len(), 15);
}
