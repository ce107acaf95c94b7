//! One running copy of a program: a line in, a line out, and an end that leaves nothing running.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use parking_lot::Mutex;

use crate::base::{printable, shortened};

const LONGEST_LINE: u64 = 16 << 20;
/// How long a program may take to end by itself, once its input has.
const GRACE: Duration = Duration::from_millis(300);
/// Looks are counted, and not time, so that a suspension is not taken for a hang.
const LOOKS: u32 = 20;

pub struct Child {
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    line: Vec<u8>,
    timeout: Duration,
    shared: Arc<Shared>,
    /// It closes when all of the program's standard error has been passed on.
    forwarding: Receiver<()>,
    /// Dropping it ends the watch for a hang.
    _watching: Sender<()>,
}

struct Shared {
    process: Mutex<Guarded>,
    /// Goes up with each question and each answer, so it is odd while an answer is due.
    turns: AtomicU64,
    has_hung: AtomicBool,
    last_error_line: Mutex<String>,
}

/// A process, with a shell that kills its whole group when the pipe from us closes. The system closes
/// that however we end, by SIGKILL too.
struct Guarded {
    process: process::Child,
    guard: Option<process::Child>,
}

impl Guarded {
    fn spawn(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Or else each copy of a Python program would order its sets of strings differently.
        command.env("PYTHONHASHSEED", "0");
        let mut this = Self { process: in_own_group(&mut command).spawn()?, guard: None };
        if cfg!(unix) {
            let mut guard = Command::new("/bin/sh");
            guard.args(["-c", "read _; kill -s KILL -- -$0 2>/dev/null", &this.process.id().to_string()]);
            this.guard = Some(in_own_group(&mut guard).stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?);
        }
        Ok(this)
    }

    fn kill(&mut self) {
        // Waiting closes the guard's input.
        let _ = self.guard.take().map(|mut guard| guard.wait());
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Ctrl-C then reaches only us, and we can save before the program ends.
fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

impl Child {
    pub fn spawn(words: &[String], timeout: Duration) -> io::Result<Self> {
        let mut guarded = Guarded::spawn(words)?;
        let process::Child { stdin, stdout, stderr, .. } = &mut guarded.process;
        let (input, (output, errors)) =
            (stdin.take(), stdout.take().zip(stderr.take()).expect("they are piped"));
        let (turns, has_hung, last_error_line) = Default::default();
        let shared = Arc::new(Shared { process: Mutex::new(guarded), turns, has_hung, last_error_line });
        let ((forwarded, forwarding), (_watching, watched)) = (bounded(0), bounded(0));
        let (forwarder, watcher) = (shared.clone(), shared.clone());
        let output = BufReader::new(output);
        let child = Self { input, output, line: Vec::new(), timeout, shared, forwarding, _watching };
        thread::Builder::new().spawn(move || forwarder.forward(errors, forwarded))?;
        thread::Builder::new().spawn(move || watcher.watch(&watched, timeout))?;
        Ok(child)
    }

    /// An error says what the program did instead of answering.
    pub fn ask(&mut self, question: &str) -> Result<&str, String> {
        self.shared.turns.fetch_add(1, Relaxed);
        // If it has ended, the reading shows that, and what it printed first.
        let _ = self.input.as_mut().map(|input| input.write_all(question.as_bytes()));
        self.line.clear();
        let _ = self.output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
        self.shared.turns.fetch_add(1, Relaxed);
        match self.line.last() {
            Some(b'\n') => str::from_utf8(&self.line).map_err(|_| "printed a line that is not UTF-8".into()),
            _ if self.line.len() as u64 == LONGEST_LINE => {
                Err(format!("printed a line of over {} MiB", LONGEST_LINE >> 20))
            }
            _ if self.shared.has_hung.load(Relaxed) => Err(format!(
                "gave no answer within {} (look for an endless loop or a missing flush, or raise --external-timeout)",
                humantime::format_duration(self.timeout)
            )),
            _ => Err(self.end().map_or("closed its output".into(), |status| format!("ended ({status})"))),
        }
    }

    /// Ends the program, and gives its last lines, each as a clause for an error.
    pub fn last_output(mut self) -> String {
        self.end();
        let clause = |place: &str, line: &str| match line.trim() {
            "" => String::new(),
            line => format!("; its last {place}: {}", excerpt(line)),
        };
        clause("output", &String::from_utf8_lossy(&self.line))
            + &clause("line on standard error", &self.shared.last_error_line.lock())
    }

    /// Gives its status if it ended by itself.
    fn end(&mut self) -> Option<process::ExitStatus> {
        self.input = None;
        let (mut guarded, deadline) = (self.shared.process.lock(), Instant::now() + GRACE);
        while matches!(guarded.process.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        let status = guarded.process.try_wait().ok().flatten();
        guarded.kill();
        let _ = self.forwarding.recv_timeout(10 * GRACE);
        status
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

pub fn excerpt(line: &str) -> String {
    printable(&shortened(line.trim(), 300))
}

impl Shared {
    /// Whole lines, so that those of two copies do not mix.
    fn forward(&self, errors: ChildStderr, _forwarded: Sender<()>) {
        let (mut errors, mut line) = (BufReader::new(errors), Vec::new());
        while errors.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            if !line.trim_ascii().is_empty() {
                *self.last_error_line.lock() = String::from_utf8_lossy(&line).into();
            }
            if !line.ends_with(b"\n") {
                line.push(b'\n');
            }
            let _ = io::stderr().write_all(&line);
            line.clear();
        }
    }

    fn watch(&self, watched: &Receiver<()>, timeout: Duration) {
        let (mut seen, mut looks) = (0, 0);
        while watched.recv_timeout(timeout / LOOKS) == Err(RecvTimeoutError::Timeout) {
            let turns = self.turns.load(Relaxed);
            (seen, looks) = (turns, if turns == seen && turns % 2 == 1 { looks + 1 } else { 0 });
            if looks == LOOKS {
                self.has_hung.store(true, Relaxed);
                return self.process.lock().kill();
            }
        }
    }
}
