//! Busy processes, many clients and a resource with limits, against exact answers.

use gme_bench::{Catalog, Summary};

use crate::support::{Folder, json, number, refusal, run_with, simulate, stdout};

fn one(line: &str) -> Summary {
    simulate(line).remove(0)
}

#[track_caller]
fn assert_near(value: Option<f64>, exact: f64) {
    assert!((value.unwrap() / exact - 1.0).abs() < 0.03, "{value:?} is not {exact}");
}

#[test]
fn a_plain_lock_has_the_throughput_of_the_machine_repair_model() {
    for sites in ["--n 5", "--n 1 --clients 5", "--n 3 --clients 0,1=2,2=3"] {
        let row = one(&format!(
            "--algorithm raymond {sites} --delay 0 --think exp:4ms --hold exp:1ms --duration 10s"
        ));
        assert_near(row.throughput_per_s.mean, 800.9);
    }
}

#[test]
fn a_saturated_coordinator_serves_a_whole_group_for_each_switch() {
    let line = "--algorithm central --n 8 --groups 2 --choice fixed --delay 0 --think 0 --hold exp:1ms";
    assert_near(one(&format!("{line} --switch-cost 2ms --duration 10s")).throughput_per_s.mean, 979.6);
}

#[test]
fn slots_follow_erlangs_formula() {
    let line = "--algorithm central --groups 1 --delay 0 --slots 8 --rate 6000 --hold exp:1ms --duration 50s";
    for clients in ["--n 1 --clients 100", "--n 3 --clients auto"] {
        let row = one(&format!("{line} {clients}"));
        assert_near(row.start_ns.mean, 178_490.0);
        assert_near(row.concurrency.mean, 6.0);
        assert!(row.wait_ns.mean < Some(100.0) && row.marks.is_empty(), "{row:?}");
    }
    // The clients of a site share its arrivals, so they are servers too.
    let pooled = one(&line.replace("--slots 8", "--n 1 --clients 8"));
    assert_near(pooled.queueing_ns.unwrap().mean, 178_490.0);
}

#[test]
fn a_saturated_coordinator_makes_an_entry_for_three_handlings() {
    let row = one(
        "--algorithm central --topology star --n 2500 --clients 1,0=0 --handling 50us --warmup 5s --duration 20s --trials 2",
    );
    assert_near(row.throughput_per_s.mean, 6_667.0);
    assert_near(row.utilization.mean, 1.0);
    assert_near(row.busiest_messages_per_entry.mean, 3.0);
    assert_eq!((row.busiest_process.as_deref(), row.coordinator.as_deref()), (Some("0"), Some("0")));
}

/// A client two links from the coordinator sends a Request of 5 bytes, and gets an Admit of 1.
#[test]
fn a_lone_request_pays_for_each_end_and_for_its_bytes() {
    let line =
        "--algorithm central --topology line --n 3 --clients 0,2=1 --coordinator 0 --delay 1ms --requests 1";
    for (costs, wait_us) in [
        ("", 4_000),
        ("--handling 100us", 4_400),
        ("--bandwidth 8kbit", 10_000),
        ("--handling 100us --bandwidth 0.008Mbit/s", 10_400),
    ] {
        let row = one(&format!("{line} {costs}"));
        assert_eq!((row.wait_ns.max, row.hops_per_entry.mean), (Some(1_000 * wait_us), Some(6.0)), "{costs}");
    }
}

/// Three Requests arrive together at 5 ms, and each Admit takes 1 ms.
#[test]
fn a_process_sends_one_message_at_a_time() {
    let row = one(
        "--algorithm central --topology star --n 4 --clients 1,0=0 --groups 1 --delay 0 --think 0 --hold 1s --requests 1 --bandwidth 8kbit",
    );
    assert_eq!((row.wait_ns.mean, row.wait_ns.max), (Some(7e6), Some(8_000_000)));
}

const LOG: &str =
    "at_s,group,hold_s,process\n0,llama,1,a\n100,speech,1,a\n200,speech,1,c\n300,llama,1,c\n400,llama,1,c\n";
const OWN: &str = "--engine sim --algorithm central --topology net.csv --trace log.csv";

fn own() -> Folder {
    Folder::new().with("log.csv", LOG).with("net.csv", "a,b,10ms\nb,c,1ms\n")
}

#[test]
fn each_group_takes_its_own_time_to_load() {
    let folder = own();
    let line = format!("{OWN} --switch-cost 2s,llama=20s --coordinator b --out out --passages");
    let row = &json(&mut folder.gme_bench(&line))["results"][0];
    assert!((number(row, "/start_ns_by_group/llama/mean") - 40.024e9 / 3.0).abs() < 1.0);
    assert_eq!(number(row, "/start_ns_by_group/speech/mean"), 2.022e9 / 2.0);
    assert!(folder.read("out/passages.csv").contains(",llama,0,20000000,21020000000,20020000000\n"));
    assert!(folder.path("out/hdr/net-central-start.hgrm").exists());
    assert!(folder.read("out/report.html").contains("Time to start"));
    assert!(stdout(&mut folder.gme_bench("report out")).contains("start: llama"));
}

#[test]
fn the_coordinator_is_nearest_to_the_requests_unless_it_is_placed() {
    let folder = own();
    for (place, site, mean_wait_ms) in [("", "c", 8.8), ("--coordinator a", "a", 13.2)] {
        let row = &json(&mut folder.gme_bench(&format!("{OWN} {place}")))["results"][0];
        assert_eq!((&row["coordinator"], number(row, "/wait_ns/mean")), (&site.into(), mean_wait_ms * 1e6));
    }
    assert!(stdout(&mut folder.gme_bench(OWN)).contains("the coordinator is at c"));
    // A first token starts there too.
    let line = "--algorithm raymond --topology line --n 4 --clients 0,3=1 --delay 1ms --requests 1";
    assert_eq!(
        ["", "--coordinator 2"].map(|at| one(&format!("{line} {at}")).wait_ns.max),
        [Some(6_000_000), Some(2_000_000)]
    );
}

/// Ten requests a second from one gateway, each held for a second.
fn gateway() -> Folder {
    let rows: String = (0..1_000).map(|row| format!("{},m,1,a\n", f64::from(row) / 10.0)).collect();
    own().with("log.csv", format!("at_s,group,hold_s,process\n{rows}"))
}

#[test]
fn a_trace_gets_enough_clients_and_an_overload_names_its_cause() {
    let folder = gateway();
    let row = |options: &str| json(&mut folder.gme_bench(&format!("{OWN} {options}")))["results"][0].clone();
    assert_eq!((number(&row(""), "/queueing_ns/max"), row("")["marks"].as_array().unwrap().len()), (0.0, 0));
    assert_eq!(row("--slots 12")["marks"].as_array().unwrap().len(), 0);
    assert!((number(&row("--load 2"), "/offered_per_s/mean") / 20.0 - 1.0).abs() < 0.01);
    for (options, advice) in [
        ("--clients 1", "raise --clients"),
        ("--clients 4", "raise --clients"),
        ("--slots 12 --load 1.5", "the slots are full"),
    ] {
        let message = row(options)["marks"][0]["message"].as_str().unwrap().to_owned();
        assert!(message.starts_with("overloaded") && message.contains(advice), "{options}: {message}");
        assert_eq!(message.contains("lower the load"), options.contains("slots"));
    }
}

#[test]
fn a_log_without_sites_goes_to_any_free_client() {
    let folder = Folder::new().with("log.csv", "at_s,hold_s\n0,100\n1,1\n3,1\n");
    let line = "--engine sim --algorithm central --n 2 --groups 1 --delay 0 --trace log.csv";
    let longest = |clients| {
        number(&json(folder.gme_bench(line).args(["--clients", clients]))["results"][0], "/wait_ns/max")
    };
    assert_eq!(["auto", "0,1=2", "1"].map(longest), [0.0, 0.0, 97e9]);
}

#[test]
fn every_algorithm_is_sound_in_such_a_system_on_both_engines() {
    let system = "--algorithm all --n 4 --clients 2,0=0,3=3 --coordinator 2 --slots 2 --switch-cost 200us --handling exp:10us --bandwidth 10Mbit --requests 4 --trials 1";
    for engine in
        ["sim", "sim --rate 3000 --choice read-write:0.3", "threads --waiting park", "threads --rate 3000"]
    {
        let results = run_with(&Catalog::built_in(), &format!("{system} --engine {engine}"));
        assert_eq!(results.failures(), []);
        assert!(results.summaries().iter().all(|row| row.entries == 28 && row.concurrency.mean <= Some(2.0)));
    }
}

#[test]
fn the_short_help_fits_a_screen_and_the_long_one_has_every_option() {
    let [short, long] = ["-h", "--help"].map(|line| stdout(&mut own().gme_bench(line)));
    assert!(short.lines().count() <= 45 && !short.contains("--handling"), "{short}");
    assert!(["--handling", "--clients", "--load", "--passages"].iter().all(|option| long.contains(option)));
}

#[test]
fn the_system_makes_axes_and_columns_of_a_sweep() {
    let plan = "engine = 'sim'\nalgorithm = 'central'\nn = 3\nrequests = 5\nslots = 2\nhandling = ['1us', '9us']\nclients = [2, '1,0=3']";
    let folder = own().with("plan.toml", plan);
    folder.gme_bench("sweep plan.toml --out out").assert().success();
    assert!(
        folder.read("out/plots/plan-utilization-clients-2-by-handling.csv").contains("central,9us,9000,0.")
    );
    assert!(folder.path("out/plots/plan-time-to-start-handling-1us-by-clients.svg").exists());
    assert!(folder.read("out/results.csv").contains(",utilization,utilization_ci95,"));
}

#[test]
fn a_mistake_in_the_system_gets_one_clear_line() {
    let folder = own();
    for (line, expected) in [
        (format!("{OWN} --coordinator d"), "--coordinator 'd': there is no site 'd'; choose from a, b, c"),
        (format!("{OWN} --clients 2,paris=3"), "there is no site 'paris'"),
        (format!("{OWN} --switch-cost lama=2s"), "there is no group 'lama'; did you mean llama?"),
        (format!("{OWN} --clients c=0"), "the trace has requests from 'c'"),
        ("--switch-cost 4=1s".into(), "they go by their numbers, 0 to 3"),
        ("--switch-cost 1s,2s".into(), "give one value"),
        ("--switch-cost 1=1s,1=2s".into(), "a second value"),
        ("--clients 0".into(), "nobody would ask"),
        ("--clients auto".into(), "auto needs --rate or --trace"),
        ("--slots 0".into(), "give a number from 1"),
        ("--bandwidth 100".into(), "with their unit"),
        ("--bandwidth 100MB".into(), "with their unit"),
        ("--load 2".into(), "there is no --trace"),
        ("--clients 100".into(), "2500 processes are over the limit of 2000 threads; lower --n or --clients"),
        ("--clients 100000 --engine sim".into(), "over the limit of 200000"),
    ] {
        let said = refusal(&mut folder.gme_bench(&line));
        assert!(said.contains(expected), "{line}: {said}");
    }
}
