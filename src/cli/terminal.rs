//! Standard output, which carries one document, and standard error, which carries the rest.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use crate::base::{Error, Result, printable};
use crate::run::Progress;

/// Without a terminal, as in a batch job's log, progress is a line this often.
const LOG_EVERY: Duration = Duration::from_secs(30);

pub const SUCCESS: u8 = 0;
/// A violation, deadlock, livelock or panic.
pub const FAULT: u8 = 1;
/// Bad input, or a failed write.
pub const REFUSED: u8 = 2;
/// A check hit a cap.
pub const INCOMPLETE: u8 = 3;

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(document: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match document(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::writing(Path::new("standard output"))(error))
        }
        _ => Ok(()),
    }
}

/// A line on standard error. Unlike `eprintln!`, it does not panic if nobody reads that.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// It has no thread of its own, so it never disturbs a timed trial.
pub struct Bar {
    bar: ProgressBar,
    things: &'static str,
    logged: Mutex<Instant>,
}

impl Bar {
    pub fn of(things: &'static str) -> Self {
        let style =
            ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {things}, {{eta}} left"));
        let bar = ProgressBar::new(0).with_finish(ProgressFinish::AndClear);
        bar.set_style(style.expect("the template is valid"));
        Self { bar, things, logged: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, progress: Progress) {
        let (finished, total) = match progress {
            Progress::Note(note) => return self.bar.suspend(|| say(note)),
            Progress::Trials { finished, total } => (finished, total),
        };
        self.bar.set_length(total as u64);
        self.bar.set_position(finished as u64);
        let mut logged = self.logged.lock();
        if self.bar.is_hidden() && logged.elapsed() >= LOG_EVERY && (1..total).contains(&finished) {
            let left = self.bar.elapsed().mul_f64((total - finished) as f64 / finished as f64);
            say(&format!("{finished}/{total} {}, about {} left", self.things, HumanDuration(left)));
            *logged = Instant::now();
        }
    }
}
