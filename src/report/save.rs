//! Saves results in a folder, without harm to what is there if a write fails.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use super::journal::{self, JOURNAL};
use super::scene::Scene;
use super::{csv, hdr, html, json};
use crate::base::error::{Error, Result};
use crate::experiment::{Results, Summary, Trials};
use crate::measure::{Samples, Tally};

/// Everything that a save may hold. `results.json` is moved after all that derives from it, and
/// only then does a sweep's journal go.
const SAVED: [&str; 7] =
    ["results.csv", "passages.csv", "report.html", "hdr", "plots", "results.json", JOURNAL];
/// What a save writes aside starts with this.
pub(super) const ASIDE: &str = ".saving";
/// The kinds of file that a save puts in its subfolders.
const EXTENSIONS: [&str; 4] = ["hgrm", "hlog", "svg", "csv"];

/// A folder that is known to take writes.
pub struct Destination {
    folder: PathBuf,
    overwrite: bool,
    /// The results were read from this folder, so its passages are still theirs.
    pub keeps_passages: bool,
    /// Keeps sweeps out, in a folder that one has used.
    _lock: Option<fs::File>,
}

impl Destination {
    /// Call it before the run, so that a bad folder costs no time.
    pub fn open(folder: &Path, overwrite: bool) -> Result<Self> {
        let destination = Self {
            folder: folder.to_owned(),
            overwrite,
            keeps_passages: false,
            _lock: journal::lock(folder)?,
        };
        destination.check_for_earlier_results()?;
        fs::create_dir_all(folder).and_then(|()| Staging::inside(folder)).map_err(|cause| {
            Error::option(
                "out",
                &folder.to_string_lossy(),
                format!("cannot write there ({cause}); choose another folder"),
            )
        })?;
        Ok(destination)
    }

    /// The name of a file that a save would replace.
    pub fn earlier_result(&self) -> Option<&'static str> {
        SAVED.into_iter().rev().find(|name| self.folder.join(name).exists())
    }

    fn check_for_earlier_results(&self) -> Result<()> {
        match self.earlier_result() {
            Some(name) if !self.overwrite => {
                let cause =
                    format!("it holds {name} already; choose another folder, or add --force to overwrite");
                Err(Error::option("out", &self.folder.to_string_lossy(), cause))
            }
            _ => Ok(()),
        }
    }

    /// Writes every file aside first, and moves them in only when all are whole.
    pub fn save(&self, results: &Results, summaries: &[Summary]) -> Result<()> {
        let mut staging = Staging::inside(&self.folder).map_err(Error::writing(&self.folder))?;
        staging.write("results.json", |out| json::write_all(results, summaries, out))?;
        staging.write("results.csv", |out| csv::write_summaries(summaries, out))?;
        if results.records.iter().any(|record| !record.passages.is_empty()) {
            staging.write("passages.csv", |out| csv::write_passages(&results.records, out))?;
        }
        let scenes = Scene::all(results, summaries);
        write_hdr(&scenes, &mut staging)?;
        html::save(results, &scenes, summaries, &mut staging)?;
        self.check_for_earlier_results()?;
        for name in SAVED.into_iter().filter(|name| !(self.keeps_passages && *name == "passages.csv")) {
            let target = self.folder.join(name);
            replace(&staging.aside.path().join(name), &target).map_err(Error::writing(&target))?;
        }
        Ok(())
    }
}

impl Results {
    /// Saves the files of `--out` in a folder. Earlier results there are an error, unless
    /// `overwrite` is set.
    pub fn save(&self, folder: impl AsRef<Path>, overwrite: bool) -> Result<()> {
        Destination::open(folder.as_ref(), overwrite)?.save(self, &self.summaries())
    }
}

/// Leaves nothing of an earlier save to be taken for part of this one.
fn replace(new: &Path, old: &Path) -> io::Result<()> {
    if old.is_dir() {
        for entry in fs::read_dir(old)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|ours| extension == *ours)) {
                fs::remove_file(path)?;
            }
        }
        for entry in fs::read_dir(new).into_iter().flatten() {
            let entry = entry?;
            fs::rename(entry.path(), old.join(entry.file_name()))?;
        }
        Ok(())
    } else if new.exists() {
        fs::rename(new, old)
    } else if old.exists() {
        fs::remove_file(old)
    } else {
        Ok(())
    }
}

pub struct Staging {
    folder: PathBuf,
    aside: TempDir,
    stems: HashSet<String>,
}

impl Staging {
    fn inside(folder: &Path) -> io::Result<Self> {
        let aside = tempfile::Builder::new()
            .prefix(ASIDE)
            .tempdir_in(folder)
            .map_err(|error| io::Error::from(error.kind()))?;
        Ok(Self { folder: folder.to_owned(), aside, stems: HashSet::new() })
    }

    pub fn write(&self, name: &str, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let path = self.aside.path().join(name);
        let attempt = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut out = BufWriter::new(fs::File::create(&path)?);
            content(&mut out)?;
            let file = out.into_inner()?;
            // The other files can be made again from this one.
            if name == "results.json" { file.sync_all() } else { Ok(()) }
        };
        attempt().map_err(Error::writing(&self.folder.join(name)))
    }

    /// `subfolder/STEM`, with a stem made from any text that is safe and not yet taken.
    pub fn unique_name(&mut self, subfolder: &str, text: &str) -> String {
        let words: Vec<&str> =
            text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        let stem = words.join("-");
        let stem = &stem[..stem.floor_char_boundary(150)];
        (1..)
            .map(|count| {
                if count == 1 { format!("{subfolder}/{stem}") } else { format!("{subfolder}/{stem}-{count}") }
            })
            .find(|name| self.stems.insert(name.to_lowercase()))
            .expect("the numbers do not run out")
    }
}

/// Files are named by topology and algorithm, and by whatever else differs between scenarios.
fn write_hdr(scenes: &[Scene], staging: &mut Staging) -> Result<()> {
    let mut rows = Vec::new();
    for scene in scenes {
        for trials in &scene.trials {
            let name = format!("{} {}{}", scene.topology, trials.row.algorithm, scene.suffix());
            rows.push((staging.unique_name("hdr", &name), trials));
        }
    }
    let write = |stem: String, trials: &Trials, samples: fn(&Tally) -> &Samples| {
        let intervals = || trials.records.iter().map(|record| (samples(&record.tally), record.tally.span_ns));
        let merged = Samples::merged(intervals().map(|(samples, _)| samples));
        staging.write(&format!("{stem}.hgrm"), |out| hdr::write_percentiles(&merged, out))?;
        staging.write(&format!("{stem}.hlog"), |out| hdr::write_log(intervals(), out))
    };
    rows.par_iter().try_for_each(|(stem, trials)| {
        write(format!("{stem}-wait"), trials, |tally| &tally.wait)?;
        write(format!("{stem}-sync-delay"), trials, |tally| &tally.sync_delay)
    })
}
