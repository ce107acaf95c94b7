//! How a run is carried out, as against what it measures.

use std::fmt;
use std::path::PathBuf;

use crate::base::Cancel;
use crate::config::Shard;

/// What a run tells of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// At the start, and after each trial. The count can go back, when trials are run again.
    Trials {
        /// In this run.
        finished: usize,
        /// Those that were left to do when it began.
        total: usize,
    },
    /// What it is doing now, in a few words.
    Activity(&'a str),
    /// Timed trials are about to start. Until the next `Activity`, whoever watches should seldom act unless called.
    Timing,
    /// A line for the user.
    Note(&'a str),
}

/// Where a run saves, which part it runs, and who watches or stops it. Set what you need, and take
/// the rest from `RunOptions::default()`.
#[derive(Clone, Default)]
pub struct RunOptions<'a> {
    /// `--out`: where each trial is saved as it ends, and where the same run goes on from.
    pub out: Option<PathBuf>,
    /// `--force`: overwrites other results there, and runs a finished run again.
    pub force: bool,
    /// `--passages`: with `out`, also saves every passage.
    pub passages: bool,
    /// `--shard`.
    pub shard: Shard,
    /// Stops the run, whose results are then partial.
    pub cancel: Cancel,
    /// Called from any thread, and never during a timed trial.
    pub watch: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl RunOptions<'_> {
    pub(crate) fn tell(&self, progress: Progress) {
        self.watch.inspect(|watch| watch(progress));
    }
}

impl fmt::Debug for RunOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { out, shard, .. } = self;
        f.debug_struct("RunOptions").field("out", out).field("shard", shard).finish_non_exhaustive()
    }
}
