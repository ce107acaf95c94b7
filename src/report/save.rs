//! Every file of `--out`.

use rayon::prelude::*;

use super::{csv, hdr, html, json};
use crate::analysis::{Analysis, Row};
use crate::base::Result;
use crate::measure::{Measure, Samples};
use crate::store::{Folder, PASSAGES, RESULTS, Staging};

/// Replaces the folder's earlier results, but for the file `kept`.
pub fn save(analysis: &Analysis, folder: &mut Folder, kept: Option<&str>) -> Result<()> {
    let (mut staging, records) = (folder.staging()?, &analysis.data.records);
    staging.write(RESULTS, |out| json::write_all(analysis, out))?;
    staging.write("results.csv", |out| csv::write_summaries(analysis, out))?;
    let with_passages =
        records.iter().filter_map(|record| Some((record, record.passages.as_ref().filter(|it| it.exist())?)));
    let with_passages = Vec::from_iter(with_passages);
    if !with_passages.is_empty() {
        staging.write(PASSAGES, |out| csv::write_passages(&with_passages, out))?;
        with_passages
            .iter()
            .try_for_each(|(_, passages)| staging.link(&passages.name(), &passages.path()))?;
    }
    write_hdr(analysis, &mut staging)?;
    html::save(analysis, &mut staging)?;
    folder.replace(staging, kept)
}

/// Files are named by topology and algorithm, and by whatever else differs between scenarios.
fn write_hdr(analysis: &Analysis, staging: &mut Staging) -> Result<()> {
    let mut files: Vec<(String, &Row, Measure)> = Vec::new();
    for (table, row) in
        analysis.tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)))
    {
        let name = format!("{} {}{}", table.topology(), row.summary.algorithm, table.suffix());
        let start = table.has_starts().then_some(("start", Measure::Start));
        for (end, time) in
            [("wait", Measure::Wait), ("sync-delay", Measure::SyncDelay)].into_iter().chain(start)
        {
            let name = format!("{} {end}", &name[..name.floor_char_boundary(130)]);
            files.push((staging.unique_name("hdr", &name), row, time));
        }
    }
    files.par_iter().try_for_each(|(stem, row, time)| {
        let intervals =
            || row.records.iter().map(|record| (time.samples(&record.tally), record.tally.span_ns));
        let merged = Samples::merged(intervals().map(|(samples, _)| samples));
        staging.write(&format!("{stem}.hgrm"), |out| hdr::write_percentiles(&merged, out))?;
        staging.write(&format!("{stem}.hlog"), |out| hdr::write_log(intervals(), out))
    })
}
