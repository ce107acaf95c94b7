//! The coordinator's policies, against exact answers and their own rules.

use gme_bench::{Catalog, Check, Property, Summary};

use crate::support::{Folder, json, number, options, simulate, stdout};

/// Each request of a log with no network delay, as its start in seconds, in order of arrival.
fn starts(algorithm: &str, log: &str, system: &str) -> Vec<f64> {
    let folder = Folder::new().with("log.csv", format!("at_s,group,hold_s\n{}", log.replace(' ', "\n")));
    let line = format!("--engine sim --n 1 --clients 500 --delay 0 --trials 1 --trace log.csv {system}");
    folder.gme_bench(&format!("{line} --algorithm {algorithm} --passages --out o")).assert().success();
    let times = |line: &str| [5, 8].map(|at| line.split(',').nth(at).unwrap().parse::<u64>().unwrap());
    let mut passages = Vec::from_iter(folder.read("o/passages.csv").lines().skip(1).map(times));
    passages.sort_unstable();
    passages.iter().map(|[_, start]| *start as f64 / 1e9).collect()
}

#[test]
fn each_policy_admits_in_its_own_order() {
    let log = "0,a,10 1,b,10 2,a,10 3,c,10 6,a,10 7,b,10";
    for (algorithm, expected) in [
        ("central", [0.0, 10.0, 20.0, 30.0, 20.0, 10.0]),
        ("lease:5s", [0.0, 10.0, 20.0, 30.0, 20.0, 10.0]),
        ("greedy", [0.0, 16.0, 2.0, 26.0, 6.0, 16.0]),
        ("greedy:3s", [0.0, 12.0, 2.0, 22.0, 32.0, 12.0]),
        ("etcd", [0.0, 10.0, 20.0, 30.0, 40.0, 50.0]),
    ] {
        assert_eq!(starts(algorithm, log, ""), expected, "{algorithm}");
    }
}

/// With a mean hold of 4.6 s so far in its group, a latecomer beside one who is inside extends the
/// round by 4.6 ln(3/2) = 1.9 s. Left out, it would be away for 20 + (4.6 + 4) ln 2 = 26 s. So it joins
/// until 1.9 x 3 w^2 is 1.25 x 26^3, which is when the rival has waited w = 62 s. A third group's holds have no say.
#[test]
fn balanced_lets_a_latecomer_join_while_that_costs_the_rival_less() {
    let earlier = "0,b,4 ".repeat(99) + &"15,c,0 ".repeat(300) + &"30,a,4 ".repeat(99);
    let log = |at| format!("{earlier}50,a,100 51,b,1 {at},a,1");
    assert_eq!([112, 114].map(|at| starts("balanced", &log(at), "--switch-cost 10s")[500]), [112.0, 171.0]);
}

#[test]
fn balanced_takes_a_cheap_or_a_crowded_group_before_a_slightly_older_one() {
    assert_eq!(starts("balanced", "0,a,50 1,b,1 2,c,1", "--switch-cost 1s,b=20s")[1..], [73.0, 52.0]);
    assert_eq!(starts("balanced", "0,a,50 1,b,1 2,c,1 2,c,1 2,c,1", "--switch-cost 500s")[2], 1050.0);
}

/// One group alone offers twice what the slots can run.
#[test]
fn balanced_does_not_let_an_overload_keep_a_rival_out() {
    let log = Vec::from_iter((0..400).map(|at| format!("{at},a,2"))).join(" ") + " 10.5,b,1";
    let rival = |algorithm| starts(algorithm, &log, "--slots 1 --switch-cost 1s")[11];
    assert!(rival("greedy") > 800.0 && rival("balanced") < 40.0, "{}", rival("balanced"));
}

#[test]
fn balanced_has_a_shorter_mean_than_central_and_a_shorter_tail_than_greedy() {
    let system = "--n 1 --clients 2000 --delay 0 --slots 8 --groups 2 --choice zipf:2 --switch-cost 5s";
    let load = "--rate 1.6 --hold lognormal:3s:1 --requests 5 --trials 1";
    let [balanced, central, greedy]: [Summary; 3] =
        simulate(&format!("--algorithm balanced,central,greedy {system} {load}")).try_into().unwrap();
    assert!(balanced.start_ns.mean.unwrap() < 0.5 * central.start_ns.mean.unwrap());
    assert!(
        balanced.start_ns.p99 < central.start_ns.p99
            && balanced.start_ns.p99 < greedy.start_ns.p99.map(|it| it * 3 / 5)
    );
}

/// A group with rate L and holds of D keeps a rare rival waiting for (e^(LD) - 1 - LD) / L.
#[test]
fn greedy_keeps_a_rare_rival_waiting_for_a_gap() {
    let line =
        "--engine sim --algorithm greedy --n 1 --clients 30 --delay 0 --groups 2 --choice zipf:7 --hold 1ms";
    let rows =
        json(&mut crate::support::gme_bench(&format!("{line} --slots 30 --rate 3023.4375 --requests 8000")));
    let holds = number(&rows, "/results/0/start_ns_by_group/1/mean") / 1e6;
    assert!((holds / ((3f64.exp() - 4.0) / 3.0) - 1.0).abs() < 0.05, "{holds}");
}

#[test]
fn a_lone_entry_under_etcd_takes_6_messages_and_waits_4_hops() {
    let line = "--algorithm etcd --topology star --n 3 --coordinator 0 --delay 1ms --requests 1 --think 0 --hold 10ms";
    let row = simulate(&format!("{line} --clients 0,1=1")).remove(0);
    assert_eq!((row.messages_per_entry.mean, row.wait_ns.max), (Some(6.0), Some(4_000_000)));
    // The second also sends Watch, hears Deleted and asks again. It enters 4 hops after the exit.
    let row = simulate(&format!("{line} --clients 1,0=0 --groups 2 --choice fixed")).remove(0);
    assert_eq!((row.messages_per_entry.mean, row.sync_delay_ns.max), (Some(8.0), Some(4_000_000)));
}

#[test]
fn check_shows_greedy_starving_a_request_and_that_is_no_fault() {
    let text = stdout(&mut crate::support::gme_bench("check --algorithm greedy --no-search --schedules 100"));
    assert!(
        text.contains("* Not claimed, no fault: greedy violates 'no starvation'")
            && text.contains("still waits"),
        "{text}"
    );
    let options = options("--algorithm greedy,greedy:1h,balanced,etcd,lease:1s");
    let checked = Check::new(&options, &Catalog::built_in()).unwrap().no_search().schedules(100).run();
    let found =
        checked.examinations.iter().map(|it| it.findings.first().map(|it| it.counterexample.property));
    assert_eq!(
        Vec::from_iter(found),
        [Some(Property::NoStarvation), None, None, None, Some(Property::Safety)]
    );
    assert!(checked.passed());
}

/// The slots could run 6.2 times the log's traffic. Requests gather while a model loads, and that is no overload.
#[test]
fn requests_that_gather_for_their_turn_are_no_overload() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gpu");
    let log = format!("--trace '{examples}/requests.csv' --columns at=Time,group=Model,hold=Tokens:20ms");
    let line =
        format!("--algorithm greedy,balanced {log} --n 1 --slots 4 --switch-cost speech=1s,image=3s,chat=5s");
    for (load, is_overload) in [(3.5, false), (3.8, false), (4.0, false), (7.0, true), (20.0, true)] {
        for row in simulate(&format!("{line} --trials 1 --load {load}")) {
            assert_eq!(
                row.marks.iter().any(|mark| mark.kind == "overload"),
                is_overload,
                "{load} {:?}",
                row.marks
            );
        }
    }
}
