//! The starter in Python, and the walk-through of docs/any-language.md.

use serde_json::Value;

use super::show::texts;
use crate::support::{Folder, json, stdout};

const PAGE: &str = include_str!("../../../docs/any-language.md");
const STARTER: &str = include_str!("../../../examples/starter.py");

/// Standard output, and then standard error.
fn printed(folder: &Folder, line: &str, status: i32) -> String {
    let output = folder.gme_bench(line).assert().code(status).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
#[ignore = "needs Python"]
fn the_walk_through_goes_as_written() {
    let mut commands = PAGE.lines().filter_map(|line| line.strip_prefix("gme-bench "));
    let mut next = |folder: &Folder, status| printed(folder, commands.next().unwrap(), status);
    let folder = Folder::new();
    next(&folder, 0);
    let sound = folder.read("mine.py");
    assert!(next(&folder, 0).contains("\nPASSED"));
    assert!(next(&folder, 0).starts_with("mine: 3 entries"));

    let [right, wrong] = ["if self.inside == 0:", "if self.inside <= 1:"];
    assert!(PAGE.contains(&format!("`{right}` to `{wrong}`")));
    let folder = folder.with("mine.py", sound.replace(right, wrong));
    let found = next(&folder, 1);
    let shown = PAGE.split_once("```text\nFAULT").unwrap().1.split_once("```").unwrap().0;
    assert!(found.contains(shown), "{found}");
    assert_eq!(
        texts(&folder.read("faults/mine-safety.svg")),
        texts(include_str!("../../../docs/mine-safety.svg"))
    );

    let folder = folder.with("mine.py", sound);
    assert!(next(&folder, 0).contains("\nPASSED") && !folder.path("faults/mine-safety.svg").exists());
    let table = next(&folder, 0);
    assert!(["\nmine ", "\ncentral ", "\noptimal "].iter().all(|row| table.contains(row)), "{table}");
}

#[test]
#[ignore = "needs Python"]
fn ricart_and_agrawalas_algorithm_has_the_built_in_ones_figures() {
    let example = include_str!("../../../examples/ricart_agrawala.py");
    let folder = Folder::new().with("starter.py", STARTER).with("ricart-agrawala.py", example);
    for system in ["--n 4 --duration 100ms", "--n 7 --requests 20 --handling exp:5us --bandwidth 1Mbit"] {
        let line = format!("--algorithm ricart-agrawala --engine sim --trials 2 {system}");
        let rows = |more: &str| -> Value {
            json(&mut folder.gme_bench(&format!("{line} {more}")))["results"].take()
        };
        assert_eq!(rows("--external 'python3 ricart-agrawala.py'"), rows(""));
    }
    let listed = stdout(&mut folder.gme_bench("list --external 'python3 ricart-agrawala.py'"));
    assert!(listed.contains("python3 ricart-agrawala.py"), "the program takes the built-in one's place");
}

/// Each is a change to the starter, with the status of a check and what it then prints.
#[test]
#[ignore = "needs Python"]
fn what_students_write_works_or_is_explained() {
    let (field, exit) = ("self.inside = 0\n", "out.send(self.coordinator, \"Release\")\n");
    let after = |line: &str, more: &str| STARTER.replacen(line, &format!("{line}        {more}\n"), 1);
    let pairs = "self.seen[self.inside] = {(1, 'a'), (2, 'b')}";
    for (program, status, said) in [
        (after(exit, "print('leaving', self.inside)"), 0, "leaving 0"),
        (after(exit, pairs).replace(field, &format!("{field}        self.seen = {{}}\n")), 0, "PASSED"),
        (after(exit, "self.queue.pop()"), 1, "IndexError: pop from empty list (token.py, line "),
        (after(exit, "out.now_ns()"), 1, "set reads_time = True"),
        (after(field, "self.seen = __import__('collections').Counter()"), 1, "may hold only plain values"),
        (after(exit, "out.send(self.coordinator, 'Pair', pair=(1, 2))"), 2, "but no tuples"),
        (after(exit, "self.luck = __import__('random').random()"), 2, "not deterministic"),
        (after(exit, "oops("), 2, "SyntaxError"),
    ] {
        let folder = Folder::new().with("token.py", program);
        let output = printed(&folder, "check --external 'python3 token.py' --n 2 --schedules 3", status);
        assert!(output.contains(said), "{output}");
    }
}

#[test]
#[ignore = "needs Python"]
fn timers_roles_and_the_time_cross_the_pipe() {
    let program = "from starter import serve
class Slow:
    reads_time = True
    def __init__(self, site): pass
    def on_request(self, group, out):
        self.asked = out.now_ns()
        out.set_timer(7, 2_000_000)
        out.set_timer(8, 1_000_000)
        out.set_timer(8, None)
    def on_timer(self, timer, out): out.enter(f'{timer} after {out.now_ns() - self.asked}')
    def on_exit(self, out): pass
serve(Slow)";
    let folder = Folder::new().with("starter.py", STARTER).with("slow.py", program);
    let text = stdout(&mut folder.gme_bench("show --external 'python3 slow.py' --n 1"));
    assert!(text.contains("p0's timer 7 fires; enters as 7 after 2000000\n"), "{text}");

    let line = "--external 'python3 slow.py' --algorithm slow --engine sim --n 1 --requests 2 --out saved";
    printed(&folder, line, 0);
    assert!(printed(&folder, line, 0).contains("0 are left to run"));
    let folder = folder.with("starter.py", format!("{STARTER}# An edit to a file that it imports.\n"));
    assert!(printed(&folder, line, 2).contains("another build of slow"));
}
