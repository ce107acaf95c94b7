//! Madenur and Mittal's bounds for the four tree algorithms. Every link takes 1 ms, so a time in
//! milliseconds is a number of hops.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::passages::{HOP, Passage, Trial, trials};
use crate::support::simulate;

const ALGORITHMS: [&str; 4] = ["alpha", "beta", "gamma", "optimal"];

struct Tree {
    shape: &'static str,
    n: u64,
    /// h_I: from process 0.
    height: u64,
    /// h.
    diameter: u64,
}

const STAR: Tree = Tree { shape: "star", n: 4, height: 1, diameter: 2 };
const LINE: Tree = Tree { shape: "line", n: 5, height: 4, diameter: 4 };
const BINARY: Tree = Tree { shape: "binary", n: 7, height: 2, diameter: 4 };

impl Tree {
    fn options(&self, algorithm: &str) -> String {
        format!("--algorithm {algorithm} --topology {} --n {} --delay 1ms", self.shape, self.n)
    }

    /// Multiples of h_I for alpha and beta, and of h for gamma and optimal.
    fn bounds(&self, factors: [u64; 4]) -> [u64; 4] {
        [
            factors[0] * self.height,
            factors[1] * self.height,
            factors[2] * self.diameter,
            factors[3] * self.diameter,
        ]
    }

    /// `requests` are lines of process, group, time and hold.
    fn replay(&self, algorithm: &str, requests: &str) -> Trial {
        let file = format!("process,group,at_ms,hold_ms\n{requests}");
        trials(
            &format!("{} --trace requests.csv --trials 1", self.options(algorithm)),
            &[("requests.csv", &file)],
        )
        .remove(0)
    }

    /// No thinking, with few groups and with many, and with short holds and long.
    fn saturate(&self, algorithm: &str) -> Vec<Trial> {
        let run = |(groups, hold)| {
            let load = format!("--groups {groups} --think 0 --hold 1us+exp:{hold} --requests 500 --trials 2");
            trials(&format!("{} {load}", self.options(algorithm)), &[])
        };
        [(2, "1ms"), (3, "20ms"), (10, "5ms")].into_iter().flat_map(run).collect()
    }
}

/// For each switch whose entrant was waiting: the delay, and by how many hops the next round's first
/// request came before the ending round's first entry.
fn synchronization_delays(trial: &Trial) -> Vec<(u64, u64)> {
    let delay = |pair: &[&[Passage]]| {
        let last_exit = pair[0].iter().map(|passage| passage.exit_ns).max()?;
        let lead =
            pair[0][0].enter_ns.saturating_sub(pair[1].iter().map(|passage| passage.request_ns).min()?);
        (pair[1][0].request_ns <= last_exit)
            .then(|| ((pair[1][0].enter_ns - last_exit).div_ceil(HOP), lead / HOP))
    };
    trial.rounds().windows(2).filter_map(delay).collect()
}

#[test]
fn theorem_2_and_section_1_bound_the_messages_of_an_entry_amortized() {
    for tree in [STAR, LINE, BINARY] {
        let mut bounds = tree.bounds([1, 4, 4, 3]);
        bounds[0] += 3 * (tree.n - 1);
        for (groups, think) in [(2, "0"), (1000, "0"), (3, "exp:20ms"), (1000, "exp:10s")] {
            let line = format!(
                "{} --groups {groups} --think {think} --hold exp:2ms --requests 200",
                tree.options(&ALGORITHMS.join(","))
            );
            for (row, bound) in simulate(&line).iter().zip(bounds) {
                let messages = row.messages_per_entry.mean.unwrap();
                assert!(messages <= bound as f64, "{} sends {messages} for {line}", row.algorithm);
            }
        }
    }
}

/// Only a Root grows: it names a waiting group once in its queue, and once more for the sender's
/// side. Results give the mean size, so this tests how that grows, under the heaviest load.
#[test]
fn theorem_2_optimals_message_size_grows_with_the_lesser_of_n_and_m() {
    let numbers = |n: u32, groups: u32| {
        let line =
            format!("--algorithm optimal --n {n} --groups {groups} --think 0 --requests 30 --trials 2");
        let numbers = (simulate(&line)[0].bytes_per_message.mean.unwrap() - 1.0) / 4.0;
        assert!(numbers <= f64::from(n.min(groups)), "{numbers} numbers for {line}");
        numbers
    };
    let small = numbers(15, 1_000);
    assert!(numbers(15, 10_000) < 1.1 * small, "more groups than processes add nothing");
    assert!(numbers(240, 5) < 1.1 * numbers(60, 5), "nor do more processes than groups");
    let growth = numbers(60, 4_000) / small;
    assert!((2.0..4.4).contains(&growth), "{growth} times the size, for 4 times as many of both");
}

/// Why OptimalGME loses with two groups, as docs/reproduction.md tells it.
#[test]
fn section_4_1_with_two_groups_gamma_gains_by_letting_a_process_enter_again() {
    // The entries of a round, and the different processes that make them.
    let [(gamma_entries, gamma_members), (entries, members)] = ["gamma", "optimal"].map(|algorithm| {
        let load = "--n 25 --groups 2 --think exp:4ms --hold uniform:0..4ms --delay exp:4ms --requests 250";
        let trial = trials(&format!("--algorithm {algorithm} {load} --trials 1"), &[]).remove(0);
        let rounds = trial.rounds();
        let members =
            |round: &&[Passage]| BTreeSet::from_iter(round.iter().map(|entry| &entry.process)).len();
        let per_round = |count: usize| count as f64 / rounds.len() as f64;
        (per_round(trial.0.len()), per_round(rounds.iter().map(members).sum()))
    });
    assert!((gamma_members / members - 1.0).abs() < 0.05, "{gamma_members} and {members} processes");
    assert!(gamma_entries > 1.15 * gamma_members, "{gamma_entries} entries by {gamma_members}");
    assert!(entries < 1.05 * members, "{entries} entries by {members}");
}

#[test]
fn theorem_2_and_section_1_a_lone_request_waits_for_one_round_trip() {
    for tree in [STAR, LINE, BINARY] {
        let deepest = format!("{},A,0,1", tree.n - 1);
        let waits = ALGORITHMS.map(|algorithm| tree.replay(algorithm, &deepest).0[0].hops_waited());
        // That is at most 2h, and on the line exactly.
        assert_eq!(waits, [2 * tree.height; 4], "{}", tree.shape);
    }
}

#[test]
fn theorem_2s_waiting_time_does_not_hold_behind_an_idle_open_session() {
    let waits =
        ALGORITHMS.map(|algorithm| STAR.replay(algorithm, "1,A,0,1\n2,A,20,1\n3,B,40,1").0[2].hops_waited());
    assert_eq!(waits, STAR.bounds([4, 4, 4, 3]));
}

#[test]
fn behind_an_idle_open_session_a_lone_request_waits_at_most_4h_or_with_optimal_3h() {
    for tree in [STAR, LINE, BINARY] {
        // Every two processes share a session, and then each process asks for another group.
        let mut requests = String::new();
        for case in 0..tree.n.pow(3) {
            let processes = [case % tree.n, case / tree.n % tree.n, case / tree.n / tree.n];
            for (turn, (process, group)) in (3 * case..).zip(processes.iter().zip(["A", "A", "B"])) {
                writeln!(requests, "{process},{group},{},1", 100 * turn).unwrap();
            }
        }
        for (algorithm, bound) in ALGORITHMS.iter().zip(tree.bounds([4, 4, 4, 3])) {
            let longest = tree.replay(algorithm, &requests).0.iter().map(Passage::hops_waited).max().unwrap();
            assert!(longest <= bound, "{algorithm} on {}: {longest} hops", tree.shape);
        }
    }
}

#[test]
fn theorem_2_and_section_1_bound_the_synchronization_delay_only_under_heavy_load() {
    for (index, algorithm) in ALGORITHMS.iter().enumerate() {
        let mut exceeded = false;
        for tree in [STAR, LINE, BINARY] {
            let (printed, always) = (tree.bounds([3, 3, 3, 1])[index], tree.bounds([4, 4, 4, 3])[index]);
            let delays: Vec<_> = tree.saturate(algorithm).iter().flat_map(synchronization_delays).collect();
            let longest = |least_lead| {
                delays.iter().filter(|(_, lead)| *lead >= least_lead).map(|(delay, _)| *delay).max().unwrap()
            };
            // With so long a lead, the request was in the root's queue when the session opened.
            let (heavy, any) = (longest(3 * tree.diameter), longest(0));
            assert!(
                heavy <= printed && any <= always,
                "{algorithm} on {}: {heavy} and {any} hops",
                tree.shape
            );
            exceeded |= any > printed;
        }
        assert!(exceeded, "{algorithm}: having no thinking does not make a load heavy");
    }
}

/// p, q and r are the leaves of a star. p is the root, p and q leave at 100 ms, and r asks at `at`.
fn example_1(algorithm: &str, at: u64) -> u64 {
    let trial = STAR.replay(algorithm, &format!("1,A,0,98\n2,A,10,86\n3,B,{at},1"));
    assert_eq!([trial.0[0].exit_ns, trial.0[1].exit_ns], [100 * HOP; 2]);
    synchronization_delays(&trial)[0].0
}

#[test]
fn example_1s_3h_against_h_compares_two_different_schedules() {
    let h = STAR.diameter;
    assert_eq!([example_1("gamma", 50), example_1("optimal", 50)], [2 * h, h], "r asks early");
    assert_eq!(
        [example_1("gamma", 100 - h), example_1("optimal", 100 - h)],
        [3 * h, 2 * h],
        "r's request reaches p as it leaves"
    );
}

#[test]
fn a_request_made_at_the_last_exit_breaks_the_printed_synchronization_delays() {
    // p2 leaves last, at 100 ms, just as p3 asks. Its session opened with an empty queue.
    let delay = |(algorithm, enters_at): (&str, u64)| {
        let trial = STAR.replay(algorithm, &format!("1,A,0,1\n2,A,10,{}\n3,B,100,1", 100 - enters_at));
        synchronization_delays(&trial)[0].0
    };
    assert_eq!(
        [("alpha", 10), ("beta", 12), ("gamma", 14), ("optimal", 14)].map(delay),
        STAR.bounds([4, 4, 4, 3])
    );
}

#[test]
fn a_queued_group_waits_for_at_most_min_n_m_minus_1_other_sessions() {
    for (algorithm, groups) in [("alpha", 3), ("beta", 3), ("beta", 50)] {
        let line = format!(
            "{} --groups {groups} --think 0 --hold 1us+exp:5ms --requests 300 --trials 1",
            BINARY.options(algorithm)
        );
        let trial = trials(&line, &[]).remove(0);
        // The fixed root's own requests are queued at once. One session may have opened already,
        // with its first entry still to come.
        let at_root = trial.waits().into_iter().filter(|(passage, ..)| passage.process == "0");
        let most = at_root.map(|(_, switches, _)| switches).max().unwrap();
        let bound = groups.min(7) - 1;
        assert!((bound..=bound + 1).contains(&most), "{most} for {line}");
    }
}

#[test]
fn counted_from_the_request_a_slow_link_leaves_forum_switches_unbounded() {
    for algorithm in ["beta", "gamma", "optimal"] {
        let line = format!(
            "--algorithm {algorithm} --topology links.csv --groups 3 --choice fixed --think 1ms --hold 1ms --requests 200 --trials 1"
        );
        let trial = trials(&line, &[("links.csv", "a,b,1ms\na,c,200ms")]).remove(0);
        let most = trial.waits().iter().map(|(_, switches, _)| *switches).max().unwrap();
        assert!(most > 20, "{algorithm}: {most} switches, with 3 processes");
    }
}
