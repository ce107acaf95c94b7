//! The journal, with a line for each trial as it ends, and the loading of a folder.
//!
//! The first line holds the header. Each line starts with a checksum of its JSON, so a line that
//! a crash tore or a disk spoilt is known, and its trial is run again.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::dataset::{Dataset, Header};
use super::folder::{Folder, JOURNAL, RESULTS};
use super::format::{assemble, checksum, damaged, is_intact, parse};
use super::migrate;
use super::record::Entry;
use crate::base::{Error, Result};

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Starts with all the trials so far, so that the journal alone is enough to go on from.
    pub fn start(folder: &mut Folder, header: &Header, entries: &[Entry]) -> Result<Self> {
        let (staging, path) = (folder.staging()?, folder.path.join(JOURNAL));
        staging.write(JOURNAL, |out| {
            out.write_all(&line(header)?)?;
            entries.iter().try_for_each(|entry| out.write_all(&line(entry)?))
        })?;
        folder.add(staging)?;
        Ok(Self { file: File::options().append(true).open(&path).map_err(Error::writing(&path))?, path })
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        line(entry).and_then(|line| self.file.write_all(&line)).map_err(Error::writing(&self.path))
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

/// Reads a folder, or one of its two files, and gives a warning if some of it is damaged. None if
/// the folder has neither. A journal goes first: it is there only while it is the newer.
pub fn load(place: &Path) -> Result<Option<(Dataset, Option<String>)>> {
    let paths =
        if place.is_file() { vec![place.to_owned()] } else { vec![place.join(JOURNAL), place.join(RESULTS)] };
    for path in paths {
        return match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => Err(Error::reading(&path)(error)),
            Ok(text) if path.ends_with(JOURNAL) => read_journal(&path, &text).map(Some),
            Ok(text) => match parse(&path, &text)? {
                _ if !is_intact(&text) => Err(damaged(&path, "it does not match its checksum")),
                (header, entries) if entries.is_empty() && !header.partial => {
                    Err(Error::in_file(&path, "it has no trials; give the results.json that --out saves"))
                }
                (header, entries) => Ok(Some((assemble(&path, header, entries)?, None))),
            },
        };
    }
    Ok(None)
}

fn read_journal(path: &Path, text: &[u8]) -> Result<(Dataset, Option<String>)> {
    let mut lines: Vec<&[u8]> = text.split(|byte| *byte == b'\n').collect();
    // What follows the last line break is empty, or was being written when the run was killed.
    lines.pop();
    let head =
        lines.first().copied().and_then(json_of).ok_or_else(|| damaged(path, "its first line is spoilt"))?;
    let (header, mut entries) = parse(path, head)?;
    let read = |line: &&[u8]| -> Option<Entry> {
        if header.format_version > 1 {
            return serde_json::from_slice(json_of(line)?).ok();
        }
        let mut entry: Value = serde_json::from_slice(json_of(line)?).ok()?;
        entry.get_mut("record").map_or(Some(()), migrate::record)?;
        serde_json::from_value(entry).ok()
    };
    let expected = entries.len() + lines.len() - 1;
    entries.par_extend(lines[1..].par_iter().filter_map(read));
    let spoilt = expected - entries.len();
    let warning =
        format!("{}: {spoilt} of its lines are damaged, and their trials are left out", path.display());
    Ok((assemble(path, header, entries)?, (spoilt > 0).then_some(warning)))
}
