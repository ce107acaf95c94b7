//! What a newcomer reads: the first run's screen, `list`, errors, and LaTeX.

use gme_bench::Catalog;

use crate::support::{Folder, gme_bench, refusal, simulate, stdout};

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_threaded_run_of_the_default_algorithms_fits_a_screen_and_explains_each_column() {
    let text = stdout(&mut gme_bench("--requests 3 --trials 2 --waiting park"));
    // A run as short as this, on a busy machine, may be marked.
    let lines =
        Vec::from_iter(text.lines().filter(|line| !line.starts_with("! ") && !line.starts_with("  ")));
    assert!(lines.len() <= 34 && text.lines().all(|line| line.chars().count() <= 100), "{text}");
    let legend = words(text.split("The columns").nth(1).unwrap());
    for term in
        ["entries/s", "wait", "p50", "p99", "sync delay", "hops", "round", "fidelity", "late", "overhold"]
    {
        assert!(legend.contains(&format!("{term}: ")), "{term}");
    }
    assert!(!legend.contains("start: "));
}

/// Two processes take turns with holds of 8 ms. A turn takes 2 hops of 1 ms under central, and 4 under etcd.
#[test]
fn findings_say_who_won_by_how_much_and_at_what_cost() {
    let system = "--topology star --n 3 --clients 1,0=0 --coordinator 0 --groups 2 --choice fixed --think 0 --delay 1ms";
    let said = |algorithms| {
        words(&stdout(&mut gme_bench(&format!(
            "--engine sim {system} --hold 8ms --duration 60s --algorithm {algorithms}"
        ))))
    };
    let text = said("etcd,central");
    assert!(text.contains("central has the highest throughput: 100 entries/s, 20% above etcd's."), "{text}");
    assert!(text.contains("The cost of central: 3.00 hops an entry, the lowest;"), "{text}");
    assert!(said("central,lease:1s").contains("the same as lease:1s's, which is a tie."));
    assert!(!said("central").contains("highest"));
}

#[test]
fn after_a_crash_findings_rank_only_those_that_go_on_and_a_long_name_stays_whole() {
    let text = stdout(&mut gme_bench("--engine sim --algorithm ricart-agrawala,lease:3s --crash holder@1s"));
    assert!(
        text.contains(
            "The crash blocks 1 of 2 algorithms.\nOf those that go on, lease:3s stalls least: 3.00s."
        ),
        "{text}"
    );
    assert_eq!(text.matches("\nricart-agrawala !  ").count(), 2, "{text}");
}

#[test]
fn list_says_when_each_is_a_good_choice_and_sets_stand_for_their_members() {
    let text = stdout(&mut gme_bench("list"));
    let advice = text.split("a good choice with").nth(1).unwrap();
    for algorithm in Catalog::built_in().algorithms() {
        let line = advice.lines().find(|line| line.split(' ').next() == Some(algorithm.name())).unwrap();
        assert!(line.split_whitespace().count() > 4, "{line}");
    }
    let names = |list| {
        Vec::from_iter(
            simulate(&format!("--requests 1 --trials 1 {list}")).into_iter().map(|it| it.algorithm),
        )
        .join(",")
    };
    assert_eq!(names("--algorithm papers"), names(""));
    assert_eq!(names("--algorithm etcd,coordinators,ra1"), "etcd,central,greedy,balanced,ra1");
    assert_eq!(names("--algorithm trees"), "alpha,beta,gamma,optimal,raymond,adaptive");
}

#[test]
fn errors_point_to_the_command_that_was_meant() {
    let folder = Folder::new();
    for (line, advice) in [
        ("--groups 2,5,10", "put groups = [2, 5, 10] into plan.toml, and run gme-bench sweep plan.toml"),
        ("--hold 1ms,2ms", r#"hold = ["1ms", "2ms"]"#),
        ("--groups 2,many", "give a number"),
        ("a.toml", "did you mean gme-bench sweep a.toml?"),
        (".", "did you mean gme-bench report .?"),
        ("requests.csv", "--trace requests.csv"),
        ("ra2", "did you mean --algorithm ra2?"),
        ("check ra2", "did you mean --algorithm ra2?"),
        ("chekc", "did you mean gme-bench check?"),
        ("--n 3 check", "a command comes before its options"),
        ("--algo ra2", "did you mean --algorithm?"),
        ("--trails 3", "did you mean --trials?"),
        ("--verbose", "there is no option '--verbose'; see --help"),
        ("--list", "did you mean gme-bench list?"),
        ("--slo x", "it belongs to gme-bench capacity"),
        ("sweep a.toml --n 3", "it goes into the plan"),
    ] {
        let said = refusal(&mut folder.gme_bench(line));
        assert!(said.contains(advice), "{line}: {said}");
    }
}

#[test]
fn latex_is_a_booktabs_table_in_which_names_stay_text() {
    let folder = Folder::new().with("log.csv", "at_s,group,hold_ms\n0,\\input{x}_1&%,5\n1,[b]^~,5\n");
    let line = "--engine sim --algorithm central,ra1 --n 3 --trace log.csv --switch-cost 1ms --format latex";
    let text = stdout(&mut folder.gme_bench(line));
    assert!(
        text.contains(r"start: \textbackslash{}input\{x\}\_1\&\%")
            && text.contains(r"{[}b]\textasciicircum{}"),
        "{text}"
    );
    for table in text.split(r"\begin{tabular}{").skip(1) {
        let (columns, rows) = (table.find('}').unwrap(), table.lines().filter(|line| line.ends_with(r"\\")));
        assert_eq!(Vec::from_iter(rows.map(|row| row.split(" & ").count())), [columns; 3]);
        assert!(table.contains("\\toprule\n") && table.contains("\\bottomrule\n\\end{tabular}"));
    }
}
