//! Pauses, crashes and cuts, on both timed engines and in the checker.

use gme_bench::{Catalog, Check, FaultKind, Links, Property, Summary};

use crate::support::{Folder, gme_bench, json, number, options, refusal, run_with, simulate};

/// Process 4 asks for nothing.
const SYSTEM: &str = "--topology complete --n 5 --clients 1,4=0 --coordinator 0 --delay 100us --trials 3";

fn rows<const N: usize>(line: &str) -> [Summary; N] {
    simulate(&format!("{SYSTEM} {line}")).try_into().unwrap()
}

fn stall_ms(row: &Summary) -> f64 {
    row.longest_stall_ns.mean.unwrap() / 1e6
}

fn kinds(row: &Summary) -> Vec<&str> {
    row.marks.iter().map(|mark| mark.kind).collect()
}

#[test]
fn a_bystanders_pause_or_cut_stalls_ricart_agrawala_for_its_length_and_central_not_at_all() {
    for outage in ["--pause", "--isolate"] {
        let [asking, central] = rows(&format!("--algorithm ricart-agrawala,central {outage} 4@100ms+300ms"));
        assert!((295.0..302.0).contains(&stall_ms(&asking)), "{}", stall_ms(&asking));
        let window = format!(
            "--warmup {} --duration {}",
            central.scenario.get("warmup").unwrap(),
            central.scenario.get("duration").unwrap()
        );
        let [undisturbed] = rows(&format!("--algorithm central {window}"));
        assert_eq!(
            (central.longest_stall_ns, &central.wait_ns),
            (undisturbed.longest_stall_ns, &undisturbed.wait_ns)
        );
        assert_eq!([kinds(&asking), kinds(&central)], [[""; 0]; 2]);
    }
}

#[test]
fn after_a_holders_crash_central_is_blocked_and_a_lease_goes_on_within_its_term() {
    let line = format!("--engine sim {SYSTEM} --algorithm central,lease:90ms,lease:3s --crash holder@100ms");
    let rows = json(&mut gme_bench(&line))["results"].take();
    assert_eq!((&rows[0]["blocked"], &rows[0]["marks"][0]["kind"]), (&9.into(), &"blocked".into()));
    for (row, term_ms) in [(&rows[1], 90.0), (&rows[2], 3_000.0)] {
        let stall_ms = number(row, "/longest_stall_ns/mean") / 1e6;
        assert!(stall_ms > term_ms * 2.0 / 3.0 && stall_ms <= term_ms + 0.2, "{stall_ms}");
        assert_eq!((&row["blocked"], row["marks"].as_array().unwrap().len()), (&0.into(), 0));
    }
}

#[test]
fn a_holder_that_pauses_past_its_lease_is_a_violation_and_under_central_none() {
    let line = format!(
        "--engine sim {SYSTEM} --algorithm central,lease:500ms,lease:90ms --pause holder@100ms+200ms"
    );
    let results = run_with(&Catalog::built_in(), &line);
    assert_eq!(Vec::from_iter(results.summaries().iter().map(|row| row.violations)), [0, 0, 3]);
    assert!((190.0..202.0).contains(&stall_ms(&results.summaries()[0])));
    let fault = &results.failures()[0].fault;
    assert_eq!(fault.kind, FaultKind::Violation);
    assert!(
        fault.evidence[0].starts_with("two groups are inside")
            && fault.evidence[1].contains("paused from 10"),
        "{fault}"
    );
}

/// One client, 1 ms from its coordinator, asks at 10 ms and holds for 5.
#[test]
fn a_pause_holds_all_that_a_process_does_and_a_cut_only_its_messages() {
    let line = "--algorithm central --n 2 --clients 0,1=1 --coordinator 0 --delay 1ms --think 10ms --hold 5ms --requests 1";
    for (outage, wait_ms, response_ms) in [
        ("--pause none", 2, 7),
        ("--pause 1@5ms+15ms", 2, 7),
        ("--pause coordinator@5ms+15ms", 11, 16),
        ("--pause holder@13ms+7ms", 2, 10),
        ("--pause 1@11ms+4ms,1@14ms+6ms", 10, 15),
        ("--isolate 1@5ms+15ms", 12, 17),
        ("--isolate 1@11ms+9ms", 10, 15),
        ("--isolate 1@11ms+9ms --pause 1@11ms+4ms", 10, 15),
        ("--isolate holder@13ms+7ms", 2, 7),
        ("--handling 1ms --pause coordinator@11500us+8500us", 14, 19),
    ] {
        let row = simulate(&format!("{line} {outage}")).remove(0);
        assert_eq!(
            [row.wait_ns.max, row.response_ns.max],
            [wait_ms, response_ms].map(|ms| Some(ms * 1_000_000)),
            "{outage}"
        );
    }
}

#[test]
fn a_sites_other_clients_take_its_arrivals_and_those_behind_a_blocked_one_count() {
    let log = String::from_iter((0..200).map(|at| format!("{at},{},0.001\n", at % 2)));
    let folder = Folder::new().with("log.csv", format!("at_s,group,hold_s\n{log}"));
    let run = |outage| {
        let line = "--engine sim --algorithm central --n 1 --clients 4 --trace log.csv --trials 10";
        json(&mut folder.gme_bench(&format!("{line} {outage}")))["results"][0].take()
    };
    for outage in ["--crash 0/2@10.5s,0/3@20.5s", "--pause 0/2@10.5s+50s,0/3@20.5s+50s --crash 0/3@30s"] {
        let row = run(outage);
        assert_eq!(
            ["/entries", "/wait_ns/max", "/blocked"].map(|at| number(&row, at)),
            [2_000.0, 0.0, 0.0],
            "{outage}"
        );
    }
    let row = run("--crash coordinator@99.5s");
    assert_eq!(
        (&row["entries"], &row["blocked"], row["longest_stall_ns"]["mean"].as_f64()),
        (&1_000.into(), &1_000.into(), None)
    );
}

#[test]
fn every_algorithm_stays_safe_and_ends_on_both_engines() {
    let outages = "--pause holder@2ms+3ms,1@4ms+3ms --isolate 2@1ms+5ms,coordinator@9ms+1ms";
    for load in ["--requests 20", "--rate 1000 --requests 20 --clients 2 --handling 30us --slots 2"] {
        for (engine, crash) in [("sim", "none"), ("sim", "holder@12ms"), ("threads --waiting park", "1@12ms")]
        {
            let line = format!(
                "--algorithm all,lease:10s --n 4 --trials 1 {load} {outages} --crash {crash} --engine {engine}"
            );
            let line =
                if engine == "sim" { line } else { line.replace("all,lease:10s", "central,ra2,gamma") };
            let results = run_with(&Catalog::built_in(), &line);
            assert_eq!(results.failures(), [], "{line}");
            assert!(
                crash != "none"
                    || results.summaries().iter().all(|row| row.entries % 80 == 0 && row.blocked == 0)
            );
        }
    }
}

#[test]
fn on_threads_a_crash_blocks_central_and_a_lease_outlives_it() {
    let line =
        "--algorithm central,lease:2s --n 3 --crash holder@5ms --requests 40 --trials 1 --waiting park";
    let rows = run_with(&Catalog::built_in(), line).summaries();
    assert_eq!([rows[0].blocked, rows[1].blocked], [2, 0]);
    assert!(rows[1].entries > 80 && stall_ms(&rows[1]) > 1_300.0);
}

#[test]
fn an_unknown_process_or_a_late_outage_is_refused_with_the_cause() {
    for (line, cause) in [
        ("--pause 25@1s+1s", "there is no process '25'"),
        ("--pause 3@1s", "give it a length"),
        ("--crash 3@1s+1s", "a crash has no end"),
        ("--isolate 3", "not of the form holder@10s+2s"),
        ("--crash 3@2s --duration 1s", "the run ends at 1.1s"),
        ("--crash 3@1s --warmup 2s", "in the warm-up"),
        ("--crash 3@1h --requests 5", "too early for the outage at 3600s"),
        ("--pause holder@1h+1s --requests 5", "too early for the outage"),
    ] {
        for engine in ["sim", "threads"] {
            let said = refusal(&mut gme_bench(&format!("--algorithm central --engine {engine} {line}")));
            assert!(said.contains(cause), "{said}");
        }
    }
}

fn fault(algorithm: &str, links: Links, crashes: usize, search: bool) -> Option<Property> {
    let options = options(&format!("--algorithm {algorithm} --n 3"));
    let check = Check::new(&options, &Catalog::built_in()).unwrap().links(links).crashes(crashes);
    let checked = if search { check.schedules(0) } else { check.no_search().schedules(200) }.run();
    let found = checked.faults().next().map(|fault| fault.counterexample.property);
    assert_eq!(checked.passed(), found.is_none());
    found
}

#[test]
fn the_checker_loses_messages_and_crashes_processes() {
    for search in [true, false] {
        assert_eq!(fault("ricart-agrawala", Links::Reorder, 0, search), None);
        assert_eq!(fault("ricart-agrawala", Links::Lossy, 0, search), Some(Property::NoDeadlock));
        assert_eq!(fault("central", Links::Ordered, 1, search), Some(Property::NoDeadlock));
    }
    let output = gme_bench("check --algorithm central --crashes 1 --links lossy")
        .assert()
        .code(1)
        .get_output()
        .stdout
        .clone();
    let text = String::from_utf8(output).unwrap();
    gme_bench(text.split("Replay: gme-bench").nth(1).unwrap().lines().next().unwrap()).assert().code(1);
}
