//! Results, and all that can be done with them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Summary};
use crate::base::{Error, Result};
use crate::papers::{self, Claim};
use crate::report::{self, Format};
use crate::store::{self, Dataset, Failure, Folder, PASSAGES};

/// Everything that a run has measured. It serializes with its records, as `results.json` has them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Results {
    pub(crate) data: Dataset,
    /// The folders that it was loaded from.
    #[serde(skip)]
    sources: Vec<PathBuf>,
    #[serde(skip)]
    notes: Vec<String>,
}

impl Results {
    pub(super) fn new(data: Dataset) -> Self {
        Self { data, sources: Vec::new(), notes: Vec::new() }
    }

    /// Reads what `--out` has saved, finished or not, in any released format: a folder, its
    /// `results.json` or its `journal.log`.
    pub fn load(place: impl AsRef<Path>) -> Result<Self> {
        let place = place.as_ref();
        let nothing = "there is no results.json in it; name folders that --out has saved, as in shards/*";
        let (data, warning) = store::load(place)?.ok_or_else(|| Error::in_file(place, nothing))?;
        Ok(Self { data, sources: vec![place.into()], notes: Vec::from_iter(warning) })
    }

    /// Loads several places, and merges them.
    pub fn load_all(places: &[impl AsRef<Path> + Sync]) -> Result<Self> {
        let all: Vec<Result<Self>> = places.par_iter().map(Self::load).collect();
        Self::merge(all.into_iter().collect::<Result<Vec<_>>>()?)
    }

    /// Joins the shards of a sweep, or separate comparisons. A trial that several hold counts once.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let (mut data, mut names, mut sources, mut notes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (number, part) in (1..).zip(parts) {
            names.push(part.sources.first().cloned().unwrap_or(format!("part {number}").into()));
            data.push(part.data);
            sources.extend(part.sources);
            notes.extend(part.notes);
        }
        if data.is_empty() {
            return Err(Error::Input("there is nothing to merge".into()));
        }
        let unfit =
            |what| format!("it is from {what}, so it cannot be merged with the others; report them apart");
        let (data, repeated) =
            store::merge(data).map_err(|(at, what)| Error::in_file(&names[at], unfit(what)))?;
        let note = |(name, count): (&PathBuf, _)| {
            format!("{count} trials of {} were there already, and count once", name.display())
        };
        notes.extend(names.iter().zip(repeated).filter(|(_, count)| *count > 0).map(note));
        Ok(Self { data, sources, notes })
    }

    /// Saves the files of `--out` in a folder. Earlier results there are an error, unless
    /// `overwrite` is set, or they are an unfinished part of these.
    pub fn save(&self, folder: impl AsRef<Path>, overwrite: bool) -> Result<()> {
        let mut folder = Folder::open(folder.as_ref())?;
        let adds_nothing = |both: Self| both.data.records == self.data.records;
        let is_part = |(earlier, _): (Dataset, _)| {
            earlier.header.partial && Self::merge([self.clone(), Self::new(earlier)]).is_ok_and(adds_nothing)
        };
        let may_replace = || overwrite || store::load(&folder.path).ok().flatten().is_some_and(is_part);
        if let Some(name) = folder.earlier_result().filter(|_| !may_replace()) {
            return Err(folder.refuse_to_overwrite(&format!("{name} already")));
        }
        // Format 1 has its passages in no other file.
        let is_source =
            self.sources.iter().any(|source| source.canonicalize().ok() == folder.path.canonicalize().ok());
        report::save(&Analysis::of(&self.data), &mut folder, is_source.then_some(PASSAGES))
    }

    /// Writes what `--format` does.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        report::write(format, &Analysis::of(&self.data), out)
    }

    /// The figures of each algorithm on each scenario. Those of one scenario stand together.
    pub fn summaries(&self) -> Vec<Summary> {
        Analysis::of(&self.data).summaries().cloned().collect()
    }

    /// The verdicts on the papers that a plan names.
    pub fn claims(&self) -> Vec<Claim> {
        papers::claims(&Analysis::of(&self.data))
    }

    /// The trials that ended in a violation, deadlock, livelock or panic.
    pub fn failures(&self) -> &[Failure] {
        &self.data.header.failures
    }

    /// What they lack, if not all trials were run.
    pub fn shortfall(&self) -> Option<String> {
        self.data.shortfall()
    }

    /// What loading and merging had to leave out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
