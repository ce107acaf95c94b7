//! Standard output, which carries one document, and standard error, which carries the rest.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use crate::base::error::{Error, Result, printable};
use crate::base::interrupt;
use crate::experiment::{Progress, Results, Summary};
use crate::report::{self, Format};

const FAILURES_SHOWN: usize = 3;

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

/// Shows only on a terminal. It has no thread of its own, so it never disturbs a timed trial.
pub fn progress_bar(trials: usize) -> ProgressBar {
    progress_bar_of(trials, "trials")
}

pub fn progress_bar_of(count: usize, things: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {things}, {{eta}} left"))
        .expect("the template is valid");
    let bar = ProgressBar::new(count as u64).with_style(style);
    bar.tick();
    bar
}

pub fn show(bar: &ProgressBar, progress: Progress) {
    match progress {
        Progress::Finished(trials) => bar.set_position(trials as u64),
        Progress::Notice(notice) => bar.suspend(|| eprintln!("note: {notice}")),
        Progress::Timed(_) => {}
    }
}

/// Tables show their notes and marks themselves.
pub fn warn_of_marks(format: Format, summaries: &[Summary]) {
    if !matches!(format, Format::Json | Format::Csv) {
        return;
    }
    report::notes(summaries).iter().for_each(|note| eprintln!("note: {}", printable(note)));
    for summary in summaries {
        summary.marks.iter().for_each(|mark| eprintln!("warning: {}: {}", summary.algorithm, mark.message));
    }
}

/// Tells of failures and of an interruption.
pub fn conclude(results: &Results) -> Status {
    for failure in results.failures.iter().take(FAILURES_SHOWN) {
        eprintln!("{failure}");
    }
    if results.failures.len() > FAILURES_SHOWN {
        eprintln!("{} trials failed in all; results.json has each", results.failures.len());
    }
    if !results.failures.is_empty() {
        Status::Fault
    } else if results.partial && interrupt::requested() {
        eprintln!("interrupted after {} trials; the results are partial", results.records.len());
        Status::Interrupted
    } else {
        Status::Success
    }
}
