//! What `show` writes.

use std::io::{self, Write};

use serde_json::json;

use super::run::Run;
use super::{diagram, perfetto};
use crate::base::{counted, printable, rounded};
use crate::engine::Activity;
use crate::report::json::write_pretty;
use crate::run::Shown;

/// How a run is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShowFormat {
    /// Numbered steps.
    Text,
    /// A space-time diagram.
    Svg,
    /// A trace in Chrome's JSON format, which Perfetto opens.
    Perfetto,
    /// The steps as data.
    Json,
}

impl Shown {
    /// Writes the run.
    pub fn write(&self, format: ShowFormat, out: &mut dyn Write) -> io::Result<()> {
        let Self { algorithm, command, steps, fault, n, names, .. } = self;
        let sent = steps.iter().flat_map(|step| &step.sends).filter(|it| it.from != it.to).count();
        let entries = steps.iter().filter(|step| step.enters).count();
        let noun = if entries == 1 { "entry" } else { "entries" };
        let conclusion = fault.as_ref().map(ToString::to_string);
        let run = Run {
            title: format!("{}: {entries} {noun}, {}", printable(algorithm), counted(sent, "message")),
            command,
            names,
            before: &vec![Activity::Thinking; *n],
            first_number: 1,
            steps,
            conclusion: conclusion.as_deref().and_then(|it| it.lines().next()),
        };
        match format {
            ShowFormat::Text => write_text(&run, out),
            ShowFormat::Svg => writeln!(out, "{}", diagram::draw(&run)),
            ShowFormat::Perfetto => perfetto::write(&run, out),
            ShowFormat::Json => {
                let processes = Vec::from_iter((0..*n).map(|process| run.process(process)));
                let document = json!({"algorithm": algorithm, "command": command, "processes": processes, "steps": steps, "fault": fault});
                write_pretty(&document, out)
            }
        }
    }
}

fn write_text(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", run.title)?;
    for (number, step) in (run.first_number..).zip(run.steps) {
        let time = rounded(step.at_ns.unwrap_or(0) as f64);
        writeln!(out, "{number:>3}. {time:>8}  {}", step.sentence(run.names))?;
    }
    run.conclusion.iter().try_for_each(|it| writeln!(out, "Result: {}.", printable(it)))?;
    writeln!(out, "Replay: {}", printable(run.command))
}
