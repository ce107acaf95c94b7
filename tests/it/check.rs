//! `check`, from the command line and from Rust.

use gme_bench::{
    Algorithm, Cap, Catalog, Check, Checked, Finding, Group, Method, Outbox, ProcessId, Property, Protocol,
    Reach, Verdict,
};

use crate::support::{Folder, gme_bench, json, options, refusal, run_with, stdout};

/// A process that misbehaves in the way that its parameter names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Rogue {
    me: ProcessId,
    way: String,
}

impl Protocol for Rogue {
    type Message = u32;

    fn on_request(&mut self, _: Group, out: &mut Outbox<u32>) {
        match self.way.as_str() {
            "barges" => out.enter(),
            "doubles" => (0..2).for_each(|_| out.enter()),
            "strays" => out.send(2, 0),
            "panics" => panic!("out of ideas"),
            "counts" => out.send(self.me, 0),
            _ => {}
        }
    }

    fn on_exit(&mut self, _: &mut Outbox<u32>) {}

    fn on_message(&mut self, from: ProcessId, count: u32, out: &mut Outbox<u32>) {
        out.send(from, count + 1);
    }

    fn numbers_in(&self, _: &u32) -> usize {
        1
    }
}

fn rogue(line: &str) -> Check {
    let catalog = Catalog::built_in().with_family("rogue", |way| {
        let way = way.to_owned();
        Ok(Algorithm::new("rogue", Reach::TreeNeighbours, move |site| {
            assert!(way != "stillborn", "no such site");
            Rogue { me: site.id(), way: way.clone() }
        }))
    });
    Check::new(&options(&format!("--algorithm rogue:{line}")), &catalog).unwrap()
}

fn first_fault(checked: &Checked) -> &Finding {
    assert!(!checked.passed());
    checked.faults().next().unwrap()
}

#[test]
fn alone_it_passes_every_algorithm_and_shows_the_known_finding() {
    let printed = stdout(&mut gme_bench("check"));
    let catalog = Catalog::built_in();
    for name in catalog.algorithms().iter().map(Algorithm::name).chain(["ra2:0", "ra2:3"]) {
        let rows = || printed.lines().filter(|line| line.split(' ').next() == Some(name));
        assert!(
            rows().any(|row| row.contains("binary,fork,line,star  3  2  1  verified  verified")),
            "{name}"
        );
        assert!(rows().any(|row| row.contains("none found") && row.ends_with(" 1000")), "{name}");
    }
    assert!(printed.contains("Theorem 4.9") && printed.contains("enters as successor"), "{printed}");
    for name in ["ra2", "ra2:3", "ra2-star"] {
        assert!(printed.contains(&format!("Known finding, no fault: {name} violates 'occupancy'")), "{name}");
        let rows = printed.lines().filter(|line| line.split(' ').next() == Some(name));
        assert!(rows.clone().all(|row| row.matches("verified").count() < 3), "{printed}");
    }
    assert!(printed.ends_with("PASSED: no fault in these systems and schedules.\n"), "{printed}");
}

#[test]
fn every_ra2_that_captures_is_shown_to_lack_occupancy() {
    let check = |name: &str| {
        let options = options(&format!("--algorithm {name} --n 2"));
        Check::new(&options, &Catalog::built_in()).unwrap().schedules(0).run()
    };
    let members = (1..=12).chain([1001]).map(|generations| format!("ra2:{generations}"));
    for name in members.chain(["ra2".into(), "ra2-star".into()]) {
        let checked = check(&name);
        let verdicts = checked.examinations.iter().map(|done| done.verdicts[&Property::ConcurrentOccupancy]);
        assert_eq!(verdicts.collect::<Vec<_>>(), [Verdict::OnlyHere, Verdict::Violated], "{name}");
        let found = &checked.examinations[1].findings[0];
        assert!(checked.passed() && found.counterexample.conclusion.starts_with("p1 waits while"), "{name}");
    }
    assert_eq!(check("ra2:0").examinations[0].verdicts[&Property::ConcurrentOccupancy], Verdict::Verified);
}

#[test]
fn a_known_run_that_is_too_long_to_replay_is_still_told_of() {
    let ended = gme_bench("check --algorithm ra2:4294967295 --n 2 --schedules 0").assert().code(3);
    let printed = String::from_utf8_lossy(&ended.get_output().stdout);
    assert!(printed.contains("lack occupancy") && printed.contains("too many to replay"), "{printed}");
}

#[test]
fn notes_on_a_network_file_reach_the_user_in_every_format() {
    let folder = Folder::new();
    for format in ["table", "json"] {
        let line = format!(
            "check --algorithm raymond --topology ring.txt --no-search --schedules 1 --format {format}"
        );
        let ended = folder.gme_bench(&line).assert().success();
        let notes = String::from_utf8_lossy(&ended.get_output().stderr);
        assert!(notes.starts_with("note: ") && notes.contains(" links"), "{notes}");
    }
}

/// The user's own algorithm, told from every built-in one by its sending no message.
fn barger(name: &str) -> Algorithm {
    Algorithm::new(name, Reach::Everyone, |site| Rogue { me: site.id(), way: "barges".into() })
}

/// Each row's name, and whether the user's algorithm ran there.
fn rows_of(catalog: &Catalog, list: &str) -> Vec<(String, bool)> {
    let line = format!("--engine sim --n 3 --groups 1 --requests 2 --trials 1 --algorithm {list}");
    let rows = run_with(catalog, &line).summaries().into_iter();
    rows.map(|row| (row.algorithm, row.messages_per_entry.mean == Some(0.0))).collect()
}

#[test]
fn a_name_that_the_user_has_registered_gives_the_users_algorithm() {
    let with = |name| Catalog::built_in().with(barger(name));
    let with_family = |name| Catalog::built_in().with_family(name, |_| Ok(barger("member")));
    for (catalog, list, expected) in [
        (with("Raymond"), "Raymond,raymond", vec![("Raymond", true), ("raymond", false)]),
        (with("Raymond"), "RAYMOND", vec![("Raymond", true)]),
        (with("raymond"), "Raymond", vec![("raymond", true)]),
        (with("ra2:3"), "ra2:3,RA2:3,ra2:4", vec![("ra2:3", true), ("ra2:4", false)]),
        (with("RA2:3"), "RA2:3,ra2:3", vec![("RA2:3", true), ("ra2:3", false)]),
        (with("all"), "all", vec![("all", true)]),
        (with_family("RA2"), "RA2:3,ra2:3", vec![("RA2:3", true), ("ra2:3", false)]),
        (with_family("ra2"), "ra2:3", vec![("ra2:3", true)]),
    ] {
        let expected: Vec<_> = expected.into_iter().map(|(name, own)| (name.to_owned(), own)).collect();
        assert_eq!(rows_of(&catalog, list), expected);
    }
}

#[test]
fn alone_it_checks_each_name_once_and_refuses_one_that_no_list_can_hold() {
    let check = |name| Check::new(&options("--n 1"), &Catalog::built_in().with(barger(name)));
    for name in ["all", "ra2:3", "Raymond"] {
        let checked = check(name).unwrap().no_search().schedules(1).run();
        let count = |name| checked.examinations.iter().filter(|done| done.algorithm == name).count();
        assert_eq!([count(name), count("raymond")], [1, 1], "{name}");
    }
    for name in ["alpha,beta", "gamma "] {
        assert!(check(name).err().unwrap().to_string().contains("rename it"), "{name}");
    }
}

#[test]
fn the_search_visits_each_state_once() {
    let states = |checked: Checked| match checked.examinations[0].method {
        Method::Search { states, .. } => states,
        _ => unreachable!(),
    };
    // Each process has not asked, is inside, or has left.
    assert_eq!(states(rogue("barges --n 4 --groups 1").schedules(0).run()), 3 * 3 * 3 * 3);
    // Pinned, so that a model that has shrunk is noticed.
    let ra1 = Check::new(&options("--algorithm ra1 --n 3"), &Catalog::built_in()).unwrap();
    assert_eq!(states(ra1.schedules(0).run()), 20_747);
}

#[test]
fn each_fault_comes_with_its_shortest_trace() {
    for (way, property, steps, conclusion) in [
        ("barges", Property::Safety, 2, "p0 is inside with group 0, and p1 with group 1"),
        ("doubles", Property::Safety, 1, "p0 entered without a request"),
        ("strays", Property::Safety, 1, "p0 sent 0 to p2, which is out of its reach"),
        ("panics", Property::Safety, 1, "p0 panicked: out of ideas"),
        ("stillborn", Property::Safety, 0, "building a process panicked: no such site"),
        (
            "sulks",
            Property::NoDeadlock,
            1,
            "p0 waits for group 0, but nobody is inside and no message is on its way",
        ),
    ] {
        let check = || rogue(&format!("{way} --topology line --n 3"));
        let searched = check().schedules(0).run();
        let run = &first_fault(&searched).counterexample;
        assert_eq!((run.property, run.steps.len(), run.conclusion.as_str()), (property, steps, conclusion));
        assert_eq!(first_fault(&check().no_search().run()).counterexample.property, property, "{way}");
    }
}

#[test]
fn messages_without_end_leave_the_search_incomplete_and_fail_a_schedule() {
    let checked = rogue("counts --n 1 --groups 1").run();
    assert_eq!(checked.examinations[0].cap, Some(Cap::Steps(1_000)));
    assert_eq!(checked.examinations[0].verdicts[&Property::NoDeadlock], Verdict::Incomplete);
    let fault = first_fault(&checked);
    assert_eq!(fault.counterexample.property, Property::NoStarvation);
    assert_eq!((fault.counterexample.steps_left_out, fault.counterexample.steps.len()), (991, 30));
    assert!(fault.replay.ends_with("check --algorithm rogue:counts --n 1 --groups 1 --seed 1 --replay 0"));
}

#[test]
fn equal_seeds_give_equal_schedules() {
    let run = |seed| rogue(&format!("barges --n 20 --seed {seed}")).no_search().run().examinations;
    assert_eq!(run(7), run(7));
    assert_ne!(run(7)[0].findings[0].counterexample, run(8)[0].findings[0].counterexample);
}

#[test]
fn a_property_that_is_not_claimed_is_shown_and_its_command_finds_it_again() {
    let finding = |line: &str| json(&mut gme_bench(line))["examinations"][0]["findings"][0].clone();
    let first = finding("check --algorithm raymond --topology star --n 4");
    assert_eq!((&first["property"], &first["claimed"]), (&"concurrent_occupancy".into(), &false.into()));
    assert_eq!(finding(first["replay"].as_str().unwrap().strip_prefix("gme-bench ").unwrap()), first);
}

#[test]
fn a_cap_gives_status_3_and_never_reads_as_a_pass() {
    for (line, cap) in [("--n 3 --max-states 20746", "cap of 20746 states"), ("--n 9", "cap of 8 processes")]
    {
        let ended = gme_bench(&format!("check --algorithm ra1 --schedules 5 {line}")).assert().code(3);
        let printed = String::from_utf8_lossy(&ended.get_output().stdout);
        assert!(printed.contains(cap) && printed.contains("INCOMPLETE"), "{printed}");
        assert!(!printed.contains("verified") && !printed.contains("PASSED"), "{printed}");
    }
    gme_bench("check --algorithm ra1 --schedules 5 --n 3 --max-states 20747").assert().success();
}

#[test]
fn a_file_of_edges_is_checked_at_its_own_size() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ring.csv"), "a,b\nb,c\nc,d\nd,a").unwrap();
    let checked =
        json(gme_bench("check --algorithm gamma --topology ring.csv --schedules 20").current_dir(&folder));
    let scope = serde_json::json!({"topologies": ["ring.csv"], "n": 4, "groups": 2, "requests": 1});
    assert_eq!(checked["examinations"][0]["scope"], scope);
}

#[test]
fn bad_options_are_refused_in_one_line() {
    for (line, cause) in [
        ("--n 0", "from 1 to 200"),
        ("--n -1", "from 1 to 200"),
        ("--groups 0", "--groups"),
        ("--requests many", "--requests"),
        ("--algorithm nobody", "choose from"),
        ("--topology nowhere", "nowhere"),
        ("--max-states 0", "--max-states"),
        ("--no-search --schedules 0", "checks nothing"),
    ] {
        let refused = refusal(&mut gme_bench(&format!("check {line}")));
        assert!(refused.contains(cause), "{refused}");
    }
    assert!(Check::new(&options("--hold 1ms"), &Catalog::built_in()).is_err());
}
