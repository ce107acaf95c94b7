//! The programs in examples/, run as their comments say; and `show`, `new` and `--external`.

#[cfg(target_os = "linux")]
mod external;
#[cfg(unix)]
mod python;
mod show;

use assert_cmd::Command;

use crate::support::{json, stdout};

/// Through Cargo, since `cargo test --test it` does not build the examples.
fn example(name: &str, line: &str) -> Command {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut command = Command::new(env!("CARGO"));
    command
        .args(["run", "--quiet", "--profile", profile, "--example", name, "--"])
        .args(line.split_whitespace());
    command
}

#[test]
fn an_algorithm_of_ones_own_is_listed_and_checked() {
    assert!(include_str!("../../examples/own_algorithm.rs").lines().count() < 100);
    assert!(stdout(&mut example("own_algorithm", "list")).contains("Lamport, with groups"));
    let checked = json(&mut example("own_algorithm", "check --algorithm lamport --n 3 --schedules 100"));
    assert_eq!(checked["examinations"][0]["verdicts"]["concurrent_occupancy"], "verified");
    assert_eq!(checked["examinations"][1]["schedules"], 100);
}

#[test]
fn reordering_breaks_lamports_algorithm_and_not_ricart_and_agrawalas() {
    let check =
        |name| example("own_algorithm", &format!("check --algorithm {name} --links reorder --schedules 100"));
    let text = String::from_utf8(check("lamport").assert().code(1).get_output().stdout.clone()).unwrap();
    assert!(text.contains("FAULT: lamport violates 'safety'"), "{text}");
    check("ricart-agrawala").assert().success();
}

#[test]
fn an_algorithm_of_ones_own_runs_on_both_timed_engines() {
    for engine in ["sim", "threads --waiting park"] {
        let line = format!("--algorithm lamport,ra1 --n 4 --requests 10 --trials 2 --engine {engine}");
        let row = &json(&mut example("own_algorithm", &line))["results"][0];
        assert_eq!(row["algorithm"], "lamport");
        assert_eq!(row["entries"], 80);
        assert_eq!(row["messages_per_entry"]["mean"], 9.0);
    }
}

#[test]
fn a_comparison_is_called_from_rust() {
    let printed = stdout(&mut example("compare", ""));
    assert!(printed.starts_with("2 groups: beta makes "), "{printed}");
    assert!(printed.contains("100 groups: raymond makes "), "{printed}");
}
