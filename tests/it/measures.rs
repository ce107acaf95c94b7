//! Every measure, against answers worked out by hand or by queueing theory.

use serde_json::{Value, json};

use crate::support::{Folder, gme_bench, json, number, simulate};

const MS: f64 = 1e6;

/// `central` on a line of 3, where the coordinator is process 1 and a hop takes 1 ms:
///
/// | process | group | arrives | asks | enters | exits |
/// |---------|-------|---------|------|--------|-------|
/// | 0       | a     | 0       | 0    | 2      | 12    |
/// | 2       | a     | 2       | 2    | 4      | 8     |
/// | 1       | b     | 4       | 4    | 13     | 19    |
/// | 2       | a     | 5       | 8    | 20     | 22    |
fn four_passages(more: &str) -> (Value, String) {
    let folder =
        Folder::new().with("t.csv", "process,group,at_ms,hold_ms\n0,a,0,10\n2,a,2,4\n1,b,4,6\n2,a,5,2\n");
    let line = "--engine sim --algorithm central --topology line --n 3 --delay 1ms --trace t.csv --trials 1 --clients 1 --coordinator 1";
    let document = json(&mut folder.gme_bench(&format!("{line} --out out --passages {more}")));
    (document["results"][0].clone(), folder.read("out/passages.csv"))
}

fn assert_numbers(result: &Value, expected: &[(&str, f64)]) {
    for (pointer, expected) in expected {
        let found = number(result, pointer);
        assert!((found - expected).abs() <= 1e-9 * expected, "{pointer} is {found}, not {expected}");
    }
}

#[test]
fn four_passages_give_the_figures_worked_out_by_hand() {
    let (result, passages) = four_passages("");
    assert_numbers(
        &result,
        &[
            ("/entries", 4.0),
            ("/throughput_per_s/mean", 4.0 / 0.022),
            ("/wait_ns/mean", (2.0 + 2.0 + 9.0 + 15.0) / 4.0 * MS),
            ("/wait_ns/max", 15.0 * MS),
            ("/queueing_ns/mean", 3.0 / 4.0 * MS),
            ("/response_ns/mean", (12.0 + 6.0 + 15.0 + 17.0) / 4.0 * MS),
            ("/sync_delay_ns/count", 2.0),
            ("/sync_delay_ns/mean", MS),
            ("/messages_per_entry/mean", 9.0 / 4.0),
            ("/bytes_per_message/mean", (5.0 + 1.0 + 1.0) / 3.0),
            ("/round_size/mean", 4.0 / 3.0),
            ("/rounds_per_s/mean", 3.0 / 0.022),
            ("/forum_switches/mean", 1.0 / 4.0),
            ("/concurrency/mean", 22.0 / 18.0),
            ("/fairness/mean", 19.5 * 19.5 / (3.0 * (2.0 * 2.0 + 9.0 * 9.0 + 8.5 * 8.5))),
            ("/offered_per_s/mean", 4.0 / 0.005),
            ("/achieved_per_s/mean", 4.0 / 0.020),
        ],
    );
    assert_eq!(result["worst_process"], json!({"name": "1", "mean_wait_ns": 9.0 * MS}));
    assert_eq!(result["worst_group"]["name"], "b");
    assert_eq!(
        passages.lines().next(),
        Some("topology,algorithm,trial,process,group,request_ns,enter_ns,exit_ns,start_ns")
    );
    assert_eq!(passages.lines().nth(4), Some("line,central,0,2,a,5000000,20000000,22000000,20000000"));
}

/// The holds are now from 5 to 15, from 5 to 9, from 19 to 25 and from 29 to 31.
#[test]
fn a_switch_cost_delays_holds_and_is_not_holding() {
    assert_numbers(
        &four_passages("--switch-cost 3ms").0,
        &[
            ("/wait_ns/mean", (2.0 + 2.0 + 12.0 + 21.0) / 4.0 * MS),
            ("/response_ns/mean", (15.0 + 7.0 + 21.0 + 26.0) / 4.0 * MS),
            ("/concurrency/mean", 22.0 / 18.0),
        ],
    );
}

#[test]
fn a_routed_message_is_one_message_and_several_hops() {
    let row = &simulate("--algorithm ricart-agrawala --topology line --n 3 --requests 10")[0];
    // The ends are 1 and 2 hops from the others, the middle 1 and 1, each there and back.
    assert_eq!((row.messages_per_entry.mean, row.hops_per_entry.mean), (Some(4.0), Some(16.0 / 3.0)));
}

#[test]
fn a_window_counts_only_what_falls_inside_it() {
    // Entries come at 1, 3, 5 ms and so on.
    let row =
        &simulate("--algorithm ra1 --n 1 --think 1ms --hold 1ms --warmup 2.5ms --duration 9ms --trials 2")[0];
    assert_eq!((row.entries, row.wait_ns.count), (10, 10));
    assert_eq!(row.throughput_per_s.mean, Some(5.0 / 0.009));
}

#[test]
fn a_request_after_the_last_exit_has_no_synchronization_delay() {
    let result =
        &json(&mut gme_bench("--engine sim --algorithm ra1 --n 1 --think 1ms --requests 50"))["results"][0];
    let nothing = json!({"count": 0, "mean": null, "ci95": null, "p50": null, "p90": null, "p99": null, "p99_ci95": null, "p999": null, "max": null});
    assert_eq!(result["sync_delay_ns"], nothing);
    assert_eq!(result["bytes_per_message"], json!({"mean": null, "ci95": null}));
}

#[test]
fn waits_are_reported_by_role() {
    // Process 1 answers at 1 ms, so process 0 enters at 2 ms, and its Start arrives at 3 ms.
    let folder = Folder::new().with("t.csv", "at_ms,process\n0,0\n0.5,2\n");
    let line =
        "--engine sim --algorithm ra2 --topology star --n 3 --delay 1ms --groups 1 --hold 9ms --trace t.csv";
    let result = &json(&mut folder.gme_bench(line))["results"][0];
    assert_numbers(
        result,
        &[("/wait_ns_by_role/captain/mean", 2.0 * MS), ("/wait_ns_by_role/successor/mean", 2.5 * MS)],
    );
}

#[test]
fn requests_that_the_load_does_not_wait_for_are_counted_with_their_age() {
    // Both ask at 0. The second enters at 100 ms, long after the cap at 20 ms.
    let line = "--engine sim --algorithm raymond --n 2 --delay 0 --think 0 --hold 100ms --warmup 0 --duration 10ms --trials 1";
    let result = &json(&mut gme_bench(line))["results"][0];
    assert_numbers(
        result,
        &[("/unserved", 1.0), ("/oldest_unserved_age_ns", 20.0 * MS), ("/wait_ns/max", 100.0 * MS)],
    );
    assert_eq!([&result["marks"][0]["kind"], &result["marks"][1]["kind"]], ["short-window", "unserved"]);
}

#[test]
fn one_process_under_poisson_arrivals_has_the_waits_of_mm1_and_md1() {
    // At a load of 0.6, the mean wait is 1.5 holds and half of that.
    for (hold, wait_ms) in [("exp:1ms", 1.5), ("1ms", 0.75)] {
        let row =
            &simulate(&format!("--algorithm raymond --n 1 --rate 600 --hold {hold} --duration 200s"))[0];
        assert!((row.wait_ns.mean.unwrap() / MS / wait_ms - 1.0).abs() < 0.02, "{hold}: {:?}", row.wait_ns);
        assert_eq!(row.marks, []);
    }
}

#[test]
fn an_overloaded_algorithm_is_marked_and_no_arrival_is_lost() {
    let line = "--engine sim --algorithm raymond --n 2 --delay 0 --rate 4000 --hold 1ms --warmup 0 --duration 1s --trials 1";
    let result = &json(&mut gme_bench(line))["results"][0];
    assert_eq!(result["marks"][0]["kind"], "overload");
    assert!((999.0..=1000.0).contains(&number(result, "/achieved_per_s/mean")));
    // By the cap at 2 s, 2,000 have entered.
    assert_eq!(number(result, "/unserved"), number(result, "/offered_per_s/mean") - 2000.0);
}

#[test]
fn the_default_window_gives_the_throughput_of_one_a_hundred_times_longer() {
    for (short, long) in simulate("").iter().zip(simulate("--duration 70s --trials 1")) {
        let ratio = short.throughput_per_s.mean.unwrap() / long.throughput_per_s.mean.unwrap();
        assert!((ratio - 1.0).abs() < 0.03, "{}: {ratio}", short.algorithm);
        assert_eq!(short.marks, []);
    }
}
