//! Reads saved JSON of any released format, and refuses what cannot be trusted.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::dataset::{Dataset, FORMAT_VERSION, Header};
use super::migrate;
use super::record::Entry;
use crate::base::{Error, Result, limits, shortened};

/// The last key of `results.json`. Its value covers all the text before it.
const CHECKSUM_KEY: &str = ",\"checksum\":\"";

pub fn checksum(text: &[u8]) -> String {
    format!("{:016x}", xxh3_64(text))
}

/// Writes a JSON object with the checksum added, and never holds its text.
pub fn write_sealed(object: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    /// Holds the latest byte back, which in the end is the closing brace.
    struct Covered<'a>(&'a mut dyn Write, Xxh3, Option<u8>);
    impl Write for Covered<'_> {
        fn write(&mut self, text: &[u8]) -> io::Result<usize> {
            let Some((last, rest)) = text.split_last() else { return Ok(0) };
            for part in [self.2.replace(*last).as_slice(), rest] {
                self.0.write_all(part)?;
                self.1.update(part);
            }
            Ok(text.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            self.0.flush()
        }
    }
    let mut text = BufWriter::new(Covered(out, Xxh3::new(), None));
    serde_json::to_writer(&mut text, object)?;
    let Covered(out, hash, _) = text.into_inner().map_err(io::IntoInnerError::into_error)?;
    writeln!(out, "{CHECKSUM_KEY}{:016x}\"}}", hash.digest())
}

/// False if the text ends with a checksum as it was written, and disagrees with that. A file
/// that another program has laid out anew cannot be checked.
pub fn is_intact(text: &[u8]) -> bool {
    let parts = || {
        let (rest, sum) = text.trim_ascii_end().strip_suffix(b"\"}")?.split_last_chunk::<16>()?;
        Some((rest.strip_suffix(CHECKSUM_KEY.as_bytes())?, sum))
    };
    parts().is_none_or(|(covered, sum)| checksum(covered).as_bytes() == sum)
}

pub fn damaged(path: &Path, cause: impl Display) -> Error {
    let cause = shortened(&cause.to_string(), 120);
    let advice = "restore it from a copy, or run it again with --force";
    Error::in_file(path, format!("it is damaged ({cause}); {advice}"))
}

/// The header keeps the format that it was saved in.
pub fn parse(path: &Path, text: &[u8]) -> Result<(Header, Vec<Entry>)> {
    #[derive(Deserialize)]
    struct Format {
        format_version: u64,
    }
    let data = match serde_json::from_slice(text).map_err(|cause| damaged(path, cause))? {
        Format { format_version: 1 } => {
            let mut saved: Value = serde_json::from_slice(text).map_err(|cause| damaged(path, cause))?;
            migrate::format_1(&mut saved).ok_or_else(|| damaged(path, "a part is missing"))?;
            serde_json::from_value(saved)
        }
        Format { format_version } if format_version > FORMAT_VERSION.into() => {
            let cause = format!(
                "it has format {format_version}, and this gme-bench reads up to {FORMAT_VERSION}; upgrade it"
            );
            return Err(Error::in_file(path, cause));
        }
        Format { .. } => serde_json::from_slice(text),
    };
    data.map(Dataset::into_entries).map_err(|cause| damaged(path, cause))
}

/// Checks what the reports take for granted.
pub fn assemble(path: &Path, mut header: Header, mut entries: Vec<Entry>) -> Result<Dataset> {
    let mut tasks = IndexMap::new();
    header.tasks.drain(..).for_each(|task| _ = task.join(&mut tasks));
    (header.tasks, header.format_version) = (tasks.into_values().collect(), FORMAT_VERSION);
    let task_of = header.task_finder();
    let is_sound = |entry: &mut Entry| {
        let (key, trial) = entry.key();
        let planned = task_of(key).map_or(0, |task| header.tasks[task].trials_of(&key.algorithm));
        let Entry::Record(record) = entry else { return trial < planned };
        record.passages = record.passages.take().and_then(|it| it.found_in(path.parent()?));
        record.planned = record.planned.or(record.timing.as_ref().and(Some(planned)));
        trial < planned
            && record.tree.iter().flatten().all(|parent| *parent < record.tree.len())
            && record
                .tally
                .timeline
                .iter()
                .all(|passage| passage.process < record.tally.waits_by_process.len())
    };
    let mut figures = header.sweep.iter().flat_map(|sweep| &sweep.figures);
    let is_consistent = entries.iter_mut().all(is_sound)
        && header.tasks.iter().flat_map(|task| &task.algorithms).all(|(_, trials)| *trials <= limits::TRIALS)
        && figures.all(|it| {
            it.cells.iter().all(|cell| cell.task < header.tasks.len() && cell.values.len() == it.axes.len())
        });
    drop(task_of);
    if is_consistent { Ok(Dataset::new(header, entries)) } else { Err(damaged(path, "its parts disagree")) }
}
