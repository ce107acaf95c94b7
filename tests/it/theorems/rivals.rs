//! The published bounds of the token and quorum algorithms. With a delay of 1 ms, a time in
//! milliseconds is a number of hops.

use std::collections::BTreeSet;
use std::fmt::Write;

use gme_bench::Summary;

use super::passages::{HOP, Passage, trials};
use crate::support::{Folder, json, number, simulate};

/// Some numbers of processes, each with the size q of its quorums.
const QUORUMS: [(u32, f64); 3] = [(7, 3.0), (25, 6.0), (100, 12.0)];
const ERRATIC: &str = "--delay lognormal:1ms:8 --hold lognormal:5ms:4 --think lognormal:1ms:4 --requests 20";
/// One request at a time, each from a random process: about one in 10,000 overlaps another.
const LIGHT: &str = "--delay 1us --hold 1us --rate 10";
const REPLAY: &str = "--topology complete --delay 1ms --trace requests.csv --clients 1 --trials 1";

fn row(algorithm: &str, n: u32, load: &str) -> Summary {
    simulate(&format!("--algorithm {algorithm} --n {n} --topology complete --trials 2 {load}")).remove(0)
}

fn messages(algorithm: &str, n: u32, load: &str) -> f64 {
    row(algorithm, n, load).messages_per_entry.mean.unwrap()
}

/// A trace in which these processes ask in turn, each for a new group, and long after the last has left.
fn one_at_a_time(askers: &[u32]) -> String {
    let mut trace = String::from("process,group,at_ms,hold_ms\n");
    for (turn, process) in askers.iter().enumerate() {
        writeln!(trace, "{process},{turn},{},1", 100 * turn).unwrap();
    }
    trace
}

fn messages_in_all(algorithm: &str, n: u32, askers: &[u32]) -> f64 {
    let folder = Folder::new().with("requests.csv", one_at_a_time(askers));
    let document =
        json(&mut folder.gme_bench(&format!("--engine sim --algorithm {algorithm} --n {n} {REPLAY}")));
    (number(&document, "/results/0/messages_per_entry/mean") * askers.len() as f64).round()
}

#[test]
fn a_lone_request_waits_two_hops() {
    let waits = |algorithm: &str| {
        let trace = one_at_a_time(&[3, 17, 8]);
        let trial = trials(&format!("--algorithm {algorithm} --n 25 {REPLAY}"), &[("requests.csv", &trace)]);
        Vec::from_iter(trial[0].0.iter().map(Passage::hops_waited))
    };
    for algorithm in ["suzuki-kasami", "token-gme", "maekawa", "maekawa-m"] {
        assert_eq!(waits(algorithm), [2, 2, 2], "{algorithm}");
    }
    assert_eq!(waits("surrogate"), [2, 4, 4], "an idle leader must first be told to release its quorum");
}

#[test]
fn the_synchronization_delay_is_one_hop_with_a_token_and_two_with_quorums() {
    let load =
        "--topology complete --n 25 --delay 1ms --think 0 --hold 9ms+exp:9ms --groups 10 --requests 20";
    let tokens = ["suzuki-kasami", "naimi-trehel", "token-gme"].map(|algorithm| (algorithm, 1));
    for (algorithm, hops) in tokens.into_iter().chain([("maekawa", 2), ("surrogate", 2), ("maekawa-m", 2)]) {
        let trial = trials(&format!("--algorithm {algorithm} {load} --trials 1"), &[]).remove(0);
        // Only a request that all have heard of in time shows the delay of a handover alone.
        let delay = |pair: &[&[Passage]]| {
            let last_exit = pair[0].iter().map(|passage| passage.exit_ns).max()?;
            (pair[1][0].request_ns + 20 * HOP <= last_exit)
                .then(|| (pair[1][0].enter_ns - last_exit).div_ceil(HOP))
        };
        let mut delays = Vec::from_iter(trial.rounds().windows(2).filter_map(delay));
        assert!(delays.len() >= 50, "{algorithm}");
        // Maekawa_M's arbiters may have lent to a younger group, and must then call the locks back.
        if algorithm == "maekawa-m" {
            delays.sort_unstable();
            delays.truncate(delays.len() / 2);
        }
        let longest = delays.into_iter().max().unwrap();
        assert!((1..=hops).contains(&longest), "{algorithm}: {longest}");
    }
}

#[test]
fn token_gme_lets_every_member_in_one_hop_after_the_primarys_holder_leaves() {
    let trace = "process,group,at_ms,hold_ms\n0,a,0,50\n1,b,10,5\n2,b,11,5\n3,b,12,5\n";
    let trial =
        trials(&format!("--algorithm token-gme --n 4 {REPLAY}"), &[("requests.csv", trace)]).remove(0);
    let entries = BTreeSet::from_iter(trial.0[1..].iter().map(|passage| passage.enter_ns));
    assert_eq!(entries, [trial.0[0].exit_ns + HOP].into());
}

#[test]
fn token_gme_serves_the_larger_group_first_until_the_smaller_has_aged() {
    let trace = "process,group,at_ms,hold_ms\n0,a,0,50\n1,lone,10,50\n2,b,11,50\n3,b,12,50\n4,b,13,50\n\
        5,c,60,50\n6,c,61,50\n";
    let trial =
        trials(&format!("--algorithm token-gme --n 7 {REPLAY}"), &[("requests.csv", trace)]).remove(0);
    assert_eq!(Vec::from_iter(trial.rounds().iter().map(|it| it[0].group.as_str())), ["a", "b", "lone", "c"]);
}

#[test]
fn naimi_trehel_sends_h_of_n_minus_1_messages_on_average() {
    for n in [2, 5, 25, 200] {
        let harmonic: f64 = (1..n).map(|k| 1.0 / f64::from(k)).sum();
        let sent = messages("naimi-trehel", n, &format!("{LIGHT} --requests {}", 20_000 / n));
        assert!((sent / harmonic - 1.0).abs() < 0.02, "{sent}, not {harmonic}, with n={n}");
    }
}

#[test]
fn naimi_trehel_sends_n_messages_once_the_pointers_form_a_chain() {
    let sent = |askers| messages_in_all("naimi-trehel", 4, askers);
    assert_eq!(sent(&[1, 2, 1, 3]) - sent(&[1, 2, 1]), 4.0);
}

#[test]
fn suzuki_kasami_sends_0_or_n_messages() {
    assert_eq!(messages_in_all("suzuki-kasami", 25, &[0, 3, 3, 17, 17, 17, 3]), 3.0 * 25.0);
    let light = messages("suzuki-kasami", 25, &format!("{LIGHT} --requests 200"));
    assert!((light / 24.0 - 1.0).abs() < 0.01, "{light}");
    assert!(messages("suzuki-kasami", 25, ERRATIC) <= 25.0);
}

#[test]
fn suzuki_kasamis_token_has_n_to_2n_minus_1_numbers() {
    // Of every 25 messages, 24 are requests of 5 bytes.
    let numbers = |load: &str| {
        let bytes =
            row("suzuki-kasami", 25, &format!("{load} --requests 40")).bytes_per_message.mean.unwrap();
        (25.0 * bytes - 24.0 * 5.0 - 1.0) / 4.0
    };
    let (light, heavy) = (numbers(LIGHT), numbers("--think 0 --hold 10ms"));
    assert!((light - 25.0).abs() < 0.01 && (45.0..=49.0).contains(&heavy), "{light} and {heavy}");
}

#[test]
fn token_gme_sends_at_most_2n_minus_1_messages_of_constant_size_on_average() {
    for n in [2, 7, 25, 100] {
        for groups in [2, 10, 1_000] {
            let row = row("token-gme", n, &format!("{ERRATIC} --groups {groups}"));
            let (sent, bytes) = (row.messages_per_entry.mean.unwrap(), row.bytes_per_message.mean.unwrap());
            assert!(sent <= f64::from(2 * n - 1) && bytes < 25.0, "{sent} of {bytes}: n={n}, m={groups}");
        }
    }
    assert!(messages("token-gme", 25, &format!("{ERRATIC} --groups 2")) > 0.8 * 49.0);
    assert_eq!(messages_in_all("token-gme", 25, &[3, 17, 17, 8]), 3.0 * 25.0);
    assert_eq!(messages("token-gme", 25, "--groups 1 --warmup 50ms --duration 100ms"), 0.0);
}

#[test]
fn a_request_without_a_rival_costs_three_messages_for_each_other_arbiter() {
    for (n, q) in QUORUMS {
        for algorithm in ["maekawa", "maekawa-m"] {
            assert_eq!(messages_in_all(algorithm, n, &[1, 5, 2, 2]), 4.0 * 3.0 * (q - 1.0), "{algorithm}");
        }
        assert_eq!(messages("maekawa-m", n, &format!("{ERRATIC} --groups 1")), 3.0 * (q - 1.0));
        // The first leader's quorum is locked and released, and the second's only locked so far.
        assert_eq!(messages_in_all("surrogate", n, &[1, 1]), (3.0 + 2.0) * (q - 1.0));
    }
}

#[test]
fn under_load_maekawa_and_surrogate_stay_within_5q_messages_and_maekawa_m_does_not() {
    for (n, q) in QUORUMS {
        for (algorithm, groups) in [("maekawa", 2), ("surrogate", 1), ("surrogate", 2), ("surrogate", 100)] {
            let sent = messages(algorithm, n, &format!("{ERRATIC} --groups {groups}"));
            assert!(
                (3.0 * (q - 1.0)..=5.0 * q).contains(&sent),
                "{algorithm}: {sent} with n={n}, m={groups}"
            );
        }
    }
    let sent = messages("maekawa-m", 100, &format!("{ERRATIC} --groups 2"));
    assert!((5.0 * 12.0..100.0 * 12.0).contains(&sent), "{sent}");
}

#[test]
fn all_n_can_be_inside_together() {
    for algorithm in ["token-gme", "maekawa-m", "surrogate"] {
        let line = "--topology complete --n 25 --groups 1 --hold 1s --requests 1 --trials 1";
        let trial = trials(&format!("--algorithm {algorithm} {line}"), &[]).remove(0);
        assert!(trial.0[24].enter_ns < trial.0[0].exit_ns, "{algorithm}");
    }
}

#[test]
fn the_coordinators_site_has_the_first_token() {
    for algorithm in ["suzuki-kasami", "naimi-trehel", "token-gme"] {
        assert_eq!(messages_in_all(&format!("{algorithm} --coordinator 3"), 5, &[3, 3]), 0.0, "{algorithm}");
    }
}
