//! `capacity`, against exact answers.

use serde_json::Value;

use crate::support::{Folder, gme_bench, json, number, refusal, stdout};

const ONE_SERVER: &str = "--algorithm raymond --n 1 --groups 1";

fn capacity(line: &str) -> Value {
    json(&mut gme_bench(&format!("capacity {line}")))["results"][0].take()
}

/// At load r, P(wait > t) = r e^(-(1 - r) t / h), so a p99 of 10 holds is reached at r = 0.592.
#[test]
fn one_process_with_exponential_holds_has_the_capacity_of_the_formula() {
    let found = capacity(&format!("--slo wait_ns_p99<10ms {ONE_SERVER} --hold exp:1ms --rate 400"));
    let [mean, ci95] = ["/capacity/mean", "/capacity/ci95"].map(|at| number(&found, at));
    assert!((mean - 592.0).abs() < ci95 && ci95 < 0.05 * 592.0, "{mean} {ci95}");
    assert_eq!(found["limit"], "objective");
}

fn steady_log() -> Folder {
    let rows = String::from_iter((0..2_000).map(|at| format!("{at},a,0.25\n")));
    Folder::new().with("log.csv", format!("at_s,group,hold_s\n{rows}"))
}

const ON_LOG: &str = "--algorithm central --n 1 --slots 1 --trace log.csv --trials 2";

#[test]
fn an_unstable_load_never_counts_however_loose_the_objective() {
    let found = json(&mut steady_log().gme_bench(&format!("capacity --slo start_ns<10h {ON_LOG}")));
    assert!((3.95..4.1).contains(&number(&found, "/results/0/capacity/mean")), "{found}");
    assert_eq!((&found["results"][0]["limit"], &found["option"]), (&"overload".into(), &"load".into()));
}

#[test]
fn it_starts_from_any_load_and_takes_any_column() {
    for (slo, start) in [("offered_per_s<2.5", 100.0), ("offered_per_s<=2.5", 0.01)] {
        let found =
            json(&mut steady_log().gme_bench(&format!("capacity --slo {slo} {ON_LOG} --load {start}")));
        assert!((2.47..2.5).contains(&number(&found, "/results/0/capacity/mean")), "{found}");
    }
}

#[test]
fn it_says_so_where_no_load_meets_the_objective() {
    let (folder, line) = (steady_log(), format!("capacity --slo response_ns<200ms {ON_LOG}"));
    assert_eq!(json(&mut folder.gme_bench(&line))["results"][0]["capacity"]["mean"], Value::Null);
    assert!(stdout(&mut folder.gme_bench(&line)).contains("No load meets the objective under central"));
}

#[test]
fn it_saves_a_plot_and_overwrites_only_its_own_run() {
    let (folder, line) = (steady_log(), format!("capacity {ON_LOG} --out o --slo start_ns_p99<"));
    let printed = json(&mut folder.gme_bench(&format!("{line}1s")));
    assert_eq!(serde_json::from_str::<Value>(&folder.read("o/capacity.json")).unwrap(), printed);
    assert!(roxmltree::Document::parse(&folder.read("o/capacity-plot.svg")).is_ok());
    assert!(folder.read("o/capacity.csv").starts_with("algorithm,topology,capacity,capacity_ci95,"));
    folder.gme_bench(&format!("{line}1s")).assert().success();
    for other in [format!("{line}2s"), format!("--engine sim {ON_LOG} --out o")] {
        assert!(refusal(&mut folder.gme_bench(&other)).contains("--force"));
    }
}

#[test]
fn bad_objectives_and_options_are_refused_with_the_cause() {
    for (line, cause) in [
        ("--slo wait_ns_p99", "as in 'start_ns_p99<30s'"),
        ("--slo wait_ns_p99<30", "unit"),
        ("--slo wait_p99<30s", "did you mean wait_ns_p99?"),
        ("--slo wiat_ns<30s --algorithm central --n 1", "did you mean wait_ns?"),
        ("--slo wait_ns<1s --engine threads", "simulated"),
        ("--slo wait_ns<1s --requests 5", "stable"),
        ("--slo wait_ns<1s --crash 1@1s", "not steady"),
    ] {
        let said = refusal(&mut gme_bench(&format!("capacity {line}")));
        assert!(said.contains(cause), "{said}");
    }
}
