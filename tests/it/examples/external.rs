//! `--external`, with programs in sh that keep or break the protocol.

use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, json, refusal, stdout};

const ENTER: &str = r#"answer '"enter":true'"#;

/// It lets everyone in at once, so it is right with one group. `on_request` is a line of sh.
fn program(hello: &str, on_request: &str) -> Folder {
    let text = format!(
        r#"echo $$ >> pids
answer() {{ echo "{{\"serial\":$serial,\"state\":0,$1}}"; }}
while read -r line; do
    serial=${{line#*:}}; serial=${{serial%%,*}}
    case $line in
        *'"hello"'*) echo '{{"version":1,"name":"open"{hello}}}' ;;
        *'"request"'*) {on_request} ;;
        *) answer '"enter":false' ;;
    esac
done"#
    );
    Folder::new().with("open.sh", text)
}

const COMPARE: &str = "--external 'sh open.sh' --algorithm open --engine sim --n 2 --requests 5 --trials 2";

/// A process that nobody has reaped yet runs no more.
#[track_caller]
fn assert_none_is_running(folder: &Folder) {
    let is_running = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    wait_until(|| !folder.read("pids").lines().any(is_running));
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    assert!((0..3_000).any(|_| is_so() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

#[test]
fn every_command_takes_a_program_on_either_side_of_it() {
    let plan = "engine = 'sim'\nalgorithm = 'open'\ngroups = 1\nn = [2, 3]\nrequests = 5\ntrials = 1";
    let folder = program("", ENTER).with("plan.toml", plan);
    for line in ["list", "check --groups 1 --schedules 5", "show --groups 1", "sweep plan.toml --force"] {
        for line in [format!("--external 'sh open.sh' {line}"), format!("{line} --external='sh open.sh'")] {
            assert!(stdout(&mut folder.gme_bench(&line)).contains("open"), "{line}");
        }
    }
    for engine in ["sim", "threads"] {
        let line = format!("{} --groups 1", COMPARE.replace("sim", engine));
        let row = &json(&mut folder.gme_bench(&line))["results"][0];
        assert_eq!((&row["entries"], row["fidelity"].is_object()), (&20.into(), engine == "threads"));
    }
    assert_none_is_running(&folder);
}

#[test]
fn faults_come_with_commands_that_start_the_program_again() {
    let folder = program("", ENTER);
    for line in [COMPARE, "check --external 'sh open.sh' --schedules 0", "show --external 'sh open.sh'"] {
        let output = folder.gme_bench(line).assert().code(1).get_output().clone();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let replay = said.lines().find_map(|line| Some(line.split_once("gme-bench ")?.1)).unwrap();
        assert!(replay.contains("--external 'sh open.sh'"), "{said}");
        folder.gme_bench(replay).assert().code(1);
    }
}

#[test]
fn a_program_that_fails_is_an_error_with_its_last_output() {
    let twice = format!("{ENTER}; {ENTER}");
    for (on_request, causes) in [
        ("echo 'out of luck' >&2; exit 3", ["exit status: 3", "standard error: out of luck"]),
        ("echo thinking >&2; sleep 1000 & echo $! >> pids; wait", ["no answer within 2s", "error: thinking"]),
        ("echo hello", ["no valid answer", "last output: hello"]),
        (r#"answer '"entre":true'"#, ["unknown field `entre`", r#""event":"request""#]),
        (&twice, ["exactly one answer", r#""enter":true"#]),
        (r#"answer '"send":[{"to":0,"message":18446744073709551616}]'"#, ["fit in 64 bits", "551616"]),
        (r#"answer "\"enter\":\"role $serial\"""#, ["not deterministic", "last output: {"]),
    ] {
        let hangs = on_request.contains("sleep");
        let timeout = if hangs { "2s" } else { "60s" };
        let lines = ["check --external 'sh open.sh'", COMPARE, "show --external 'sh open.sh'"];
        for line in &lines[..if hangs { 1 } else { 3 }] {
            let folder = program("", on_request);
            let mut command = folder.gme_bench(&format!("{line} --groups 1 --external-timeout {timeout}"));
            let said = String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap();
            let error = said.lines().find(|line| line.starts_with("error: --external 'sh open.sh'")).unwrap();
            assert!(causes.iter().all(|cause| error.contains(cause)), "{line}: {said}");
            assert_none_is_running(&folder);
        }
    }
}

#[test]
fn a_program_that_cannot_say_what_it_is_is_refused() {
    for (external, cause) in [
        ("no-such-program", "cannot be started"),
        ("", "needs a command"),
        (r#"echo '{"version":2}'"#, "its version is 2, and this is version 1"),
        (r#"echo '{"version":1,"name":"a,b"}'"#, "comma"),
    ] {
        let said = refusal(Folder::new().gme_bench("list --external").arg(external));
        assert!(said.contains(cause), "{said}");
    }
    let twice = "list --external 'sh open.sh' --external 'sh open.sh'";
    assert!(refusal(&mut program("", ENTER).gme_bench(twice)).contains("rename one"));
}

#[test]
fn no_signal_leaves_a_hung_program_running() {
    for signal in [Signal::KILL, Signal::INT] {
        let folder = program("", "sleep 1000 & echo $! >> pids; touch hung; wait");
        let mut command = Command::new(env!("CARGO_BIN_EXE_gme-bench"));
        command.args(["show", "--external", "sh open.sh", "--external-timeout", "1000s"]);
        let mut running = command.current_dir(folder.path("")).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| folder.path("hung").exists());
        kill_process(Pid::from_child(&running), signal).unwrap();
        assert!(!running.wait().unwrap().success());
        assert_none_is_running(&folder);
    }
}

#[test]
fn saved_trials_are_used_again_only_if_the_program_vouches_for_its_build() {
    let line = format!("{COMPARE} --groups 1 --out saved");
    for (first, second, is_resumed) in [
        ("", "", false),
        (r#","build":"1""#, r#","build":"2""#, false),
        (r#","build":"1""#, r#","build":"1""#, true),
    ] {
        let folder = program(first, ENTER);
        folder.gme_bench(&line).assert().success();
        let folder = folder.with("open.sh", program(second, ENTER).read("open.sh"));
        match is_resumed {
            true => _ = folder.gme_bench(&line).assert().success(),
            false => assert!(refusal(&mut folder.gme_bench(&line)).contains("another build of open")),
        }
        let started = folder.read("pids");
        assert!(stdout(&mut folder.gme_bench("report saved")).contains("open"));
        assert_eq!(folder.read("pids"), started);
    }
}

#[test]
fn no_plan_starts_a_program() {
    let folder = program("", ENTER).with("plan.toml", "external = 'sh open.sh'");
    assert!(refusal(&mut folder.gme_bench("sweep plan.toml")).contains("external"));
    assert!(!folder.path("pids").exists());
}

#[test]
fn new_replaces_nothing_and_writes_a_short_class() {
    let folder = Folder::new();
    folder.gme_bench("new mine.py").assert().success();
    let text = folder.read("mine.py");
    let class = text.split_once("\nclass Algorithm:").unwrap().1.split_once("\n\n\n").unwrap().0;
    assert!(class.lines().count() < 40 && class.matches("def on_").count() == 3);
    assert!(refusal(&mut folder.gme_bench("new mine.py")).contains("exists already"));
    assert!(refusal(&mut folder.gme_bench("check mine.py")).contains("--external 'python3 mine.py'"));
    assert!(refusal(&mut folder.gme_bench("new mine.rs")).contains("ends in .py"));
}
