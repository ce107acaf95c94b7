//! Options, formats and saved files, through the binary.

use crate::support::{Folder, gme_bench, json, number, refusal, stdout};

const QUICK: &str = "--engine sim --requests 10 --trials 2";

#[test]
fn a_bad_option_gets_one_line_with_the_way_out() {
    let folder = Folder::new();
    for (line, way_out) in [
        ("--n 0", "from 1 to"),
        ("--n -3", "from 1 to"),
        ("--groups 0", "from 1 to"),
        ("--hold -1ms", "give 0 or more"),
        ("--delay exp:5", "write it as 5ms"),
        ("--think gauss:1ms", "uniform:0..4ms"),
        ("--think uniform:4ms..1ms", "shorter time first"),
        ("--algorithm ra3", "choose from ra1"),
        ("--algorithm ra2:x", "as in ra2:3"),
        ("--baseline nobody", "choose from ra1"),
        ("--topology torus", "choose binary"),
        ("--topology kary:0", "as in kary:4"),
        ("--choice sticky:2", "from 0 to 1"),
        ("--engine gpu", "threads or sim"),
        ("--format xml", "table, json, csv, markdown"),
        ("--nn 3", "did you mean --n?"),
        ("--passages", "--out"),
        ("--duration 0", "such as 1s"),
        ("--requests 0", "from 1 to"),
        ("--trials 0", "from 1 to"),
        ("--requests 5 --duration 1s", "leave --duration out"),
        ("--think 0 --hold 0", "use --requests"),
        ("--rate 10 --think 1ms", "leave --think out"),
        ("--rate nan", "give a number"),
        ("--from 1s", "no --trace"),
        ("--out sites.csv/below", "choose another folder"),
        ("--n 2001 --algorithm optimal", "--engine sim"),
        ("--n 2001 --engine sim", "such as optimal, or central"),
        ("--n 200001 --engine sim --algorithm optimal", "from 1 to 200000"),
        (
            "--engine sim --algorithm optimal --topology line --n 100000 --groups 1000",
            "99500500 on this tree",
        ),
        ("--engine sim --algorithm raymond --n 200000 --trials 501", "100200000 in all"),
        ("--time-scale 1000", "--engine sim"),
        ("--engine sim --time-scale 2", "leave --time-scale out"),
        ("--engine sim --waiting park", "leave --waiting out"),
        ("--engine sim --hold 9years --requests 100", "fewer requests"),
    ] {
        let message = refusal(&mut folder.gme_bench(line));
        assert!(message.contains(way_out), "{line}: {message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_the_system_refuses_are_a_clear_refusal() {
    let script = "ulimit -v 400000 && exec \"$0\" --algorithm optimal --n 2000 --requests 1 --trials 1";
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_gme-bench")]).env("RAYON_NUM_THREADS", "1");
    assert!(refusal(&mut shell).contains("the system refused thread"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_long_trial_and_marks_the_results_partial() {
    use std::io::BufRead;
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_gme-bench"));
    command
        .args("--algorithm ra1 --n 1 --think 1h --requests 1 --waiting park --format json --out".split(' '))
        .arg(folder.path("out"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The notice of a long run comes after the handler is in place.
    let mut errors = std::io::BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(errors.next().unwrap().unwrap().contains("on threads"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["partial"], true);
}

#[test]
fn the_smallest_scenarios_work_on_both_engines() {
    for engine in ["sim", "threads"] {
        for (scenario, entries) in
            [("--n 1", 5), ("--n 4 --groups 1", 20), ("--n 4 --think 0 --hold 0 --delay 0", 20)]
        {
            let document = json(&mut gme_bench(&format!(
                "--engine {engine} --algorithm all --requests 5 --trials 1 {scenario}"
            )));
            for result in document["results"].as_array().unwrap() {
                assert_eq!(
                    (&result["entries"], &result["violations"]),
                    (&entries.into(), &0.into()),
                    "{scenario}"
                );
            }
        }
    }
}

#[test]
fn a_threaded_result_says_how_true_it_is() {
    // Holds of 0 cannot be shifted, so the twin is the one simulation.
    let line = "--algorithm ra1 --n 3 --requests 20 --trials 2 --hold 0";
    let result = &json(&mut gme_bench(&format!("{line} --waiting park")))["results"][0];
    assert_eq!(number(result, "/lateness_ns/count"), 2.0 * 60.0 * 4.0);
    assert_eq!(number(result, "/hold_overshoot_ns/count"), 2.0 * 60.0);
    assert_eq!(result["harness"]["waiting"], "park");
    let simulated = &json(&mut gme_bench(&format!("{line} --engine sim")))["results"][0];
    for (measure, key) in
        [("throughput", "throughput_per_s"), ("wait", "wait_ns"), ("sync_delay", "sync_delay_ns")]
    {
        let ratio = number(result, &format!("/{key}/mean")) / number(simulated, &format!("/{key}/mean"));
        assert!(
            (number(result, &format!("/fidelity/{measure}/mean")) / ratio - 1.0).abs() < 1e-9,
            "{measure}"
        );
    }
}

#[test]
fn a_row_that_no_machine_can_keep_up_with_is_marked() {
    let table = stdout(&mut gme_bench(
        "--algorithm ra1 --delay 1ns --hold 1ns --think 1ns --requests 5 --trials 2 --waiting park",
    ));
    assert!(table.contains("ra1 !") && table.contains("did not keep up"), "{table}");
}

/// Stops the run for longer than a stall may last, several times, so that one falls into a trial.
#[cfg(target_os = "linux")]
#[test]
fn a_suspended_run_is_noticed_under_either_way_of_waiting() {
    for waiting in ["clock", "park"] {
        let script = "\"$0\" --algorithm gamma --n 3 --think 20ms --requests 20 --trials 1 --format json --waiting $1 &
            while kill -STOP $! 2>/dev/null; do sleep 0.15; kill -CONT $!; sleep 0.15; done; wait $!";
        let mut shell = assert_cmd::Command::new("bash");
        let printed = stdout(shell.args(["-c", script, env!("CARGO_BIN_EXE_gme-bench"), waiting]));
        let row = &serde_json::from_str::<serde_json::Value>(&printed).unwrap()["results"][0];
        assert_eq!((&row["harness"]["reruns"], &row["marks"][0]["kind"]), (&2.into(), &"disturbed".into()));
    }
}

#[test]
fn a_complete_network_has_one_tree_however_it_is_given_and_the_output_names_it() {
    let links: String = (0..5).flat_map(|a| (a + 1..5).map(move |b| format!("{a},{b}\n"))).collect();
    let folder = Folder::new().with("all.csv", links);
    let line = format!("{QUICK} --algorithm adaptive --n 5 --topology complete,all.csv");
    let rows = &json(&mut folder.gme_bench(&line))["results"];
    assert_eq!(rows[0]["wait_ns"], rows[1]["wait_ns"]);
    assert_eq!(stdout(&mut folder.gme_bench(&line)).matches("run on the star from process 0").count(), 2);
}

#[test]
fn notes_reach_the_user_in_every_command_and_format() {
    let plan = "engine = 'sim'\nalgorithm = 'ra1'\ntopology = 'sites.csv'\nrequests = 2\ngroups = [2, 3]";
    let folder = Folder::new().with("plan.toml", plan);
    for command in [&format!("{QUICK} --topology sites.csv"), "sweep plan.toml --out out", "report out"] {
        for format in ["table", "markdown", "csv", "json"] {
            let output = folder.gme_bench(&format!("{command} --format {format}")).output().unwrap();
            let shown = if ["csv", "json"].contains(&format) { output.stderr } else { output.stdout };
            assert!(
                String::from_utf8_lossy(&shown).contains("6 processes and 5 links"),
                "{command} {format}"
            );
        }
    }
    assert!(folder.read("out/report.html").contains("6 processes and 5 links"));
}

#[test]
fn the_table_fits_100_columns_and_suggests_saving() {
    let table = stdout(&mut gme_bench(&format!("{QUICK} --algorithm all --topology all --baseline gamma")));
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
    assert_eq!(table.matches("over gamma").count(), 6);
    assert!(table.lines().last().unwrap().contains("--out DIR"));
}

#[test]
fn tables_show_the_figures() {
    let line = "--engine sim --algorithm raymond,central --n 3 --choice fixed --think 1ms --hold 2ms --delay 1ms --requests 50 --trials 2 --baseline raymond";
    insta::assert_snapshot!("table", stdout(&mut gme_bench(line)));
    insta::assert_snapshot!("markdown", stdout(&mut gme_bench(&format!("{line} --format markdown"))));
}

#[test]
fn csv_and_json_agree() {
    let (document, text) =
        (json(&mut gme_bench(QUICK)), stdout(&mut gme_bench(&format!("{QUICK} --format csv"))));
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 6);
    for (row, result) in rows.iter().zip(document["results"].as_array().unwrap()) {
        assert_eq!(row["algorithm"], result["algorithm"]);
        assert_eq!(row["throughput_per_s"].parse(), Ok(number(result, "/throughput_per_s/mean")));
        assert_eq!(row["wait_ns_p99"].parse(), Ok(number(result, "/wait_ns/p99")));
        assert_eq!((row["wait_ns_p999"].as_str(), row["n"].as_str()), ("", "25"));
    }
}

#[test]
fn earlier_results_are_replaced_only_by_force_and_then_wholly() {
    let folder = Folder::new();
    stdout(&mut folder.gme_bench(&format!("{QUICK} --algorithm ra2:3 --out out --passages")));
    let (first, folder) = (folder.read("out/results.json"), folder.with("out/notes.txt", "mine"));
    assert!(folder.read("out/hdr/binary-ra2-3-wait.hgrm").contains("Total count    =          500]"));
    assert!(refusal(&mut folder.gme_bench(&format!("{QUICK} --out out"))).contains("--force"));
    assert_eq!(folder.read("out/results.json"), first);
    stdout(&mut folder.gme_bench(&format!("{QUICK} --algorithm beta --out out --force")));
    let exists = |name: &str| folder.path("out").join(name).exists();
    assert!(exists("hdr/binary-beta-sync-delay.hlog") && exists("notes.txt"));
    assert!(!exists("hdr/binary-ra2-3-wait.hgrm") && !exists("passages.csv"));
}

#[test]
fn list_names_every_algorithm_and_marks_the_reconstructions() {
    let list = stdout(&mut gme_bench("list"));
    for algorithm in gme_bench::Catalog::built_in().algorithms() {
        let line = list.lines().find(|line| line.split(' ').next() == Some(algorithm.name())).unwrap();
        assert_eq!(
            line.contains("reconstruction"),
            ["alpha", "beta", "gamma", "optimal"].contains(&algorithm.name())
        );
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(stdout(&mut gme_bench(&format!("completions {shell}"))).contains("switch-cost"));
    }
}
