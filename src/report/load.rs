//! Reads saved results, and refuses those that cannot be trusted.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;

use super::journal::{self, JOURNAL};
use super::json;
use crate::base::error::{Error, Result, shortened};
use crate::experiment::{FORMAT_VERSION, Record, Results};

pub struct Saved {
    pub results: Results,
    pub warning: Option<String>,
}

/// Reads a folder, or one of its two files. None if the folder has neither. A journal goes first:
/// it is there only while it holds more than `results.json`.
pub fn load(place: &Path) -> Result<Option<Saved>> {
    let paths = if place.is_file() {
        vec![place.to_owned()]
    } else {
        vec![place.join(JOURNAL), place.join("results.json")]
    };
    for path in paths {
        let saved = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => return Err(Error::reading(&path)(error)),
            Ok(text) if path.ends_with(JOURNAL) => journal::read(&path, &text)?,
            Ok(text) => Saved { results: read_whole(&path, &text)?, warning: None },
        };
        return Ok(Some(saved));
    }
    Ok(None)
}

fn read_whole(path: &Path, text: &[u8]) -> Result<Results> {
    let mut results = parse(path, text)?;
    if !json::is_intact(text) {
        return Err(damaged(path, "it does not match its checksum"));
    }
    if results.records.is_empty() && results.failures.is_empty() && !results.partial {
        return Err(Error::in_file(path, "it has no trials; give the results.json that --out saves"));
    }
    results.settle();
    Ok(results)
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    let cause = shortened(&cause.to_string(), 120);
    Error::in_file(
        path,
        format!("it is damaged ({cause}); restore it from a copy, or run it again with --force"),
    )
}

pub(super) fn parse(path: &Path, text: &[u8]) -> Result<Results> {
    #[derive(Deserialize)]
    struct Format {
        format_version: u64,
    }
    let Format { format_version } = serde_json::from_slice(text).map_err(|cause| damaged(path, cause))?;
    if format_version > FORMAT_VERSION.into() {
        let cause = format!(
            "it has format {format_version}, and this gme-bench reads up to {FORMAT_VERSION}; upgrade it"
        );
        return Err(Error::in_file(path, cause));
    }
    let results = serde_json::from_slice(text).map_err(|cause| damaged(path, cause))?;
    if is_consistent(&results) { Ok(results) } else { Err(damaged(path, "its parts disagree")) }
}

/// What the reports take for granted.
fn is_consistent(results: &Results) -> bool {
    let mut trials = HashSet::new();
    let is_sound = |Record { row, tree, tally, .. }: &Record| {
        tree.iter().flatten().all(|parent| *parent < tree.len())
            && tally.timeline.iter().all(|passage| passage.process < row.scenario.n)
    };
    results.records.iter().all(|record| trials.insert((&record.row, record.trial)) && is_sound(record))
        && results.sweep.as_ref().is_none_or(|outline| outline.is_consistent())
}
