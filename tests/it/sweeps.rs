//! `sweep`: plans, resuming and shards.

use std::fs;
use std::process::Command;

use crate::support::{Folder, json, refusal, stdout};

const BINARY: &str = env!("CARGO_BIN_EXE_gme-bench");
pub const SMALL: &str = "engine = 'sim'\nalgorithm = ['ra2', 'optimal']\nbaseline = 'gamma'\nn = 6\nrequests = 30\ngroups = [2, 5]\n";
pub const TIMED: &str =
    "algorithm = ['gamma', 'optimal']\nn = 3\nrequests = 5\ngroups = [2, 3]\ntrials = 2\nwaiting = 'park'\n";

pub fn stderr(command: &mut assert_cmd::Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

pub fn assert_same_results(folder: &Folder, a: &str, b: &str) {
    for file in ["results.json", "results.csv", "report.html"] {
        assert!(folder.read(&format!("{a}/{file}")) == folder.read(&format!("{b}/{file}")), "{file} differs");
    }
}

#[test]
fn a_sweep_gives_the_figures_of_single_comparisons() {
    let folder = Folder::new().with("plan.toml", SMALL);
    let swept = json(&mut folder.gme_bench("sweep plan.toml"));
    let single =
        json(&mut folder.gme_bench(
            "--engine sim --algorithm ra2,optimal --baseline gamma --n 6 --requests 30 --groups 5",
        ));
    assert_eq!(swept["results"].as_array().unwrap()[3..], single["results"].as_array().unwrap()[..]);
    insta::assert_snapshot!(stdout(&mut folder.gme_bench("report plan-results")));
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_by_gnu_parallel_and_merged_equal_the_straight_run() {
    let folder = Folder::new().with("plan.toml", SMALL);
    folder.gme_bench("sweep plan.toml --out straight").assert().success();
    let mut parallel = Command::new("parallel");
    parallel.args(["-q", BINARY]).args("sweep plan.toml --shard {}/3 --out shards/{} ::: 1 2 3".split(' '));
    let output = parallel.current_dir(folder.path("")).env("HOME", folder.path("")).output();
    assert!(output.expect("GNU parallel is installed").status.success());

    let said = stderr(&mut folder.gme_bench("report shards/3 shards/1 shards/3 --out part"), 0);
    assert!(said.contains("10 trials of shards/3 were there already"), "{said}");
    let missing = "10 of 30 trials have not been run; missing or unfinished: shard 2/3";
    assert!(said.contains(missing) && folder.read("part/report.html").contains(missing), "{said}");

    folder.gme_bench("report shards/2 shards/3 shards/1 part --out merged").assert().success();
    assert_same_results(&folder, "straight", "merged");
    assert!(stderr(&mut folder.gme_bench("sweep plan.toml --out part --force"), 0).contains("10 are left"));
    assert_same_results(&folder, "straight", "part");
}

/// With an `sbatch` that runs a job at once. The first time, the last task is out of time.
#[cfg(unix)]
#[test]
fn the_slurm_lines_can_be_submitted_again() {
    let sbatch = r#"gme-bench() { "$0" "$@"; }
        sbatch() {
            case $1 in
                --parsable) for SLURM_ARRAY_TASK_ID in $(seq "$TASKS"); do eval "${!#}" >&2; done; echo '7;cluster' ;;
                --dependency=afterany:7) eval "${!#}" ;;
                *) exit 9 ;;
            esac
        }"#;
    let lines = include_str!("../../docs/sweeps.md").split("With Slurm:\n\n```text\n").nth(1).unwrap();
    let script = format!("set -e\n{sbatch}\n{}", lines.split("```").next().unwrap());
    let folder = Folder::new().with("plan.toml", SMALL);
    for tasks in ["7", "8"] {
        let mut shell = assert_cmd::Command::new("bash");
        shell
            .args(["-c", &script, BINARY])
            .env("TASKS", tasks)
            .current_dir(folder.path(""))
            .assert()
            .success();
        assert_eq!(folder.read("merged/report.html").contains("shard 8/8"), tasks == "7");
    }
}

#[test]
fn a_changed_plan_or_input_file_is_never_mixed_in() {
    let plan = "engine = 'sim'\nalgorithm = 'gamma'\ntopology = 'edges.csv'\nrequests = 5\ngroups = [2, 3]\n";
    let folder = Folder::new();
    fs::create_dir(folder.path("study")).unwrap();
    let folder = folder.with("study/plan.toml", plan).with("study/edges.csv", "a,b,1ms\n");
    folder.gme_bench("sweep study/plan.toml --shard 1/2 --out out").assert().success();
    let before = folder.read("out/results.json");
    let sweep = "sweep study/plan.toml --out out";

    let folder = folder.with("study/plan.toml", plan.replace("3]", "4]"));
    assert!(refusal(&mut folder.gme_bench(sweep)).contains("a different plan"));
    let folder = folder.with("study/plan.toml", plan).with("study/edges.csv", "a,b,2ms\n");
    assert!(refusal(&mut folder.gme_bench(sweep)).contains("a different version of an input file"));
    folder.gme_bench("sweep study/plan.toml --shard 2/2 --out other").assert().success();
    assert!(refusal(&mut folder.gme_bench("report out other")).contains("cannot be merged"));
    assert!(folder.read("out/results.json") == before);
    folder.gme_bench("sweep study/plan.toml --out other --force").assert().success();

    // Neither the working folder nor what is plotted makes another sweep.
    let folder = folder
        .with("study/plan.toml", format!("{plan}measures = 'fairness'"))
        .with("study/edges.csv", "a,b,1ms\n");
    let said = stderr(folder.gme_bench("sweep plan.toml --out ../out").current_dir(folder.path("study")), 0);
    assert!(said.starts_with("5 trials are saved in ../out; 5 are left"), "{said}");

    let after = folder.read("out/results.json");
    folder.gme_bench("sweep study/plan.toml --out out --seed 2 --force").assert().success();
    assert!(folder.read("out/results.json") != after);
}

#[test]
fn a_comparison_is_not_overwritten_by_a_sweep() {
    let folder = Folder::new().with("plan.toml", SMALL);
    folder.gme_bench("--engine sim --algorithm gamma --requests 1 --out out").assert().success();
    assert!(
        refusal(&mut folder.gme_bench("sweep plan.toml --out out")).contains("a comparison, not a sweep")
    );
    fs::remove_file(folder.path("out/results.json")).unwrap();
    assert!(refusal(&mut folder.gme_bench("sweep plan.toml --out out")).contains("add --force"));
}

#[test]
fn a_mistake_in_a_plan_gets_its_line_before_anything_runs() {
    let hundred: Vec<u32> = (1..=100).collect();
    for (plan, expected) in [
        ("n = 3\ngrups = [2, 3]", "line 2: there is no key 'grups'; did you mean groups?"),
        ("n = 3\n\n[[figure]]\nswitch_cost = [0, 5]", "line 4: switch-cost '5': '5' has no unit"),
        ("n = 3\nhold = 2ms", "line 2:"),
        ("n = []", "line 1: the list of n is empty"),
        ("\nalgorithm = ['ra1', 'ra3']", "line 2: algorithm 'ra1,ra3': there is no algorithm 'ra3'"),
        ("groups = [2, 3]\nx = 'n'", "line 2: 'n' is no axis here"),
        ("measures = 'wait'", "line 1: there is no measure 'wait'; did you mean wait_ns?"),
        ("ratios = 'wait_ns'", "line 1: ratios need a baseline"),
        ("[figure]\nn = 3", "line 1: start each figure with a line [[figure]]"),
        ("out = 'here'", "line 1: there is no key 'out'; give --out on the command line"),
        ("claims = 'lamport'", "line 1: there is no paper 'lamport'"),
        ("duration = '1s'\n[[figure]]\nrequests = 5", "line 1: duration '1s': with --requests"),
        (&format!("n = {hundred:?}\ngroups = {hundred:?}\nseed = [1, 2]"), "limit of 10000 scenarios"),
        (&format!("n = {hundred:?}\ntrials = 10000"), "lower --trials or --n"),
        (&format!("n = 2\ngroups = {hundred:?}\ntrials = 10000"), "trials are over the limit of 200000"),
    ] {
        let folder = Folder::new().with("plan.toml", plan);
        let line = refusal(&mut folder.gme_bench("sweep plan.toml --out out"));
        assert!(line.starts_with("error: plan.toml") && line.contains(expected), "{plan}: {line}");
        assert!(!folder.path("out").exists());
    }
    let folder = Folder::new().with("plan.toml", SMALL);
    assert!(refusal(&mut folder.gme_bench("sweep plan.toml --shard 0/3")).contains("I from 1 to N"));
    assert!(refusal(&mut folder.gme_bench("sweep plan.toml --trials 0")).starts_with("error: --trials '0'"));
}

#[test]
fn a_timed_sweep_shards_by_scenario_and_resumes_by_trial() {
    let folder = Folder::new().with("plan.toml", TIMED);
    let shard = json(&mut folder.gme_bench("sweep plan.toml --shard 2/2 --out out"));
    let rows = shard["results"].as_array().unwrap();
    assert_eq!(rows.len(), 2);
    assert!(rows.iter().all(|row| row["trials"] == 2 && row["scenario"]["groups"] == 3), "{shard}");

    let mut saved: serde_json::Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    saved["records"].as_array_mut().unwrap().pop();
    let folder = folder.with("out/results.json", format!("{saved:#}"));
    assert!(
        stderr(&mut folder.gme_bench("sweep plan.toml --out out"), 0)
            .starts_with("3 trials are saved in out; 5 are left")
    );
    let whole: serde_json::Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    assert_eq!(whole["partial"], false);
    assert!(whole["records"].as_array().unwrap()[4..7] == saved["records"].as_array().unwrap()[..]);
}

#[test]
fn a_plans_text_stays_text() {
    let plan = format!("title = '../<script>=*x*'\n{SMALL}");
    let folder = Folder::new().with("plan.toml", plan);
    let markdown = stdout(&mut folder.gme_bench("sweep plan.toml --out out --format markdown"));
    assert!(markdown.starts_with("## ../\\<script\\>=\\*x\\*\n"), "{markdown}");
    assert!(!folder.read("out/report.html").contains("<script>=*x*"));
    assert!(folder.path("out/plots/script-x-throughput-by-groups.svg").exists());
}

#[test]
fn an_option_is_refused_only_if_no_scenario_of_the_plan_has_a_use_for_it() {
    let plan =
        "engine = 'sim'\nalgorithm = 'ra2'\nrequests = 1\ndelay = ['1ms', '10ms']\ntopology = ['own.csv'";
    let folder = Folder::new().with("own.csv", "a,b,4ms").with("void.toml", format!("{plan}]"));
    let line = refusal(&mut folder.gme_bench("sweep void.toml"));
    assert!(line.contains("line 4: delay '1ms': every link has a delay of its own"), "{line}");
    let folder = folder.with("used.toml", format!("{plan}, 'star']")).with("timed.toml", TIMED);
    folder.gme_bench("sweep used.toml").assert().success();
    folder.gme_bench("sweep timed.toml --engine sim").assert().success();
    assert!(refusal(&mut folder.gme_bench("sweep used.toml --time-scale 2")).contains("virtual time"));
}

#[test]
fn an_empty_plan_is_refused() {
    let folder = Folder::new().with("plan.toml", "# nothing yet\n");
    assert!(refusal(&mut folder.gme_bench("sweep plan.toml")).contains("plan.toml: the plan is empty"));
}
