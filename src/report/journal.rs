//! A sweep's journal: a line for each trial, written as the trial ends.
//!
//! The first line holds the results without their trials. Each line starts with a checksum of
//! its JSON, so a line that a crash tore or a disk spoilt is known, and its trial is run again.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rayon::prelude::*;
use serde::Serialize;

use super::json::checksum;
use super::load::{Saved, damaged, parse};
use super::save::{ASIDE, Destination};
use crate::base::error::{Error, Result};
use crate::experiment::{Entry, Results};

pub const JOURNAL: &str = "journal.log";
/// The journal cannot be its own lock, since it is replaced and removed.
const LOCK: &str = ".lock";

pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
}

impl Journal {
    /// Takes a folder for one sweep alone, whatever it holds.
    pub fn claim(folder: &Path) -> Result<Destination> {
        // Opening the destination reports a folder that cannot be written.
        let _ = fs::create_dir_all(folder).and_then(|()| File::create_new(folder.join(LOCK)));
        let destination = Destination::open(folder, true)?;
        for entry in fs::read_dir(folder).map_err(Error::reading(folder))?.flatten() {
            // What a killed run was writing aside. It only takes up room.
            if entry.file_name().to_string_lossy().starts_with(ASIDE) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(destination)
    }

    /// Starts with all that `results` hold, so that the journal alone is enough to go on from.
    pub fn start(folder: &Path, results: &Results) -> Result<Self> {
        let path = folder.join(JOURNAL);
        let attempt = || -> io::Result<File> {
            let aside = tempfile::Builder::new().prefix(ASIDE).tempdir_in(folder)?;
            let mut out = BufWriter::new(File::create(aside.path().join(JOURNAL))?);
            out.write_all(&line(results)?)?;
            for record in &results.records {
                out.write_all(&line(&Entry::Record(Box::new(record.clone())))?)?;
            }
            out.into_inner()?.sync_all()?;
            fs::rename(aside.path().join(JOURNAL), &path)?;
            File::options().append(true).open(&path)
        };
        Ok(Self { file: Mutex::new(attempt().map_err(Error::writing(&path))?), path })
    }

    pub fn append(&self, entry: &Entry) -> Result<()> {
        line(entry).and_then(|line| self.file.lock().write_all(&line)).map_err(Error::writing(&self.path))
    }
}

/// Refuses a folder in which a sweep is running. The lock ends with the process, however that ends.
pub fn lock(folder: &Path) -> Result<Option<File>> {
    let Ok(file) = File::options().write(true).open(folder.join(LOCK)) else { return Ok(None) };
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            let cause = "another run is using it; wait for that to end, or give each run its own folder";
            Err(Error::option("out", &folder.to_string_lossy(), cause))
        }
        // Some cluster file systems have no locks, which is no reason not to run.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(file)),
    }
}

fn line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let json = serde_json::to_vec(value)?;
    Ok([checksum(&json).as_bytes(), b" ", &json, b"\n"].concat())
}

fn json_of(line: &[u8]) -> Option<&[u8]> {
    let (sum, json) = line.split_first_chunk::<16>()?;
    json.strip_prefix(b" ").filter(|json| checksum(json).as_bytes() == sum)
}

pub fn read(path: &Path, text: &[u8]) -> Result<Saved> {
    let mut lines: Vec<&[u8]> = text.split(|byte| *byte == b'\n').collect();
    // What follows the last line break is empty, or was being written when the run was killed.
    lines.pop();
    let head = lines.first().copied().and_then(json_of);
    let mut results = parse(path, head.ok_or_else(|| damaged(path, "its first line is spoilt"))?)?;
    let entries: Vec<Entry> =
        lines[1..].par_iter().filter_map(|line| serde_json::from_slice(json_of(line)?).ok()).collect();
    let spoilt = lines.len() - 1 - entries.len();
    results.add(entries);
    let warning =
        format!("{}: {spoilt} of its lines are damaged, and their trials are left out", path.display());
    Ok(Saved { results, warning: (spoilt > 0).then_some(warning) })
}
