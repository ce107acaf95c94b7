//! A check's verdicts and counterexamples, for a terminal, as JSON or as diagrams.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::json;

use super::json::write_pretty;
use super::layout::{Block, Markup, TextTable};
use super::show::{Run, draw};
use crate::base::{Result, printable};
use crate::engine::check::{Cap, Links, Property};
use crate::model::Names;
use crate::run::check::{Checked, Examination, Finding, Method, Scope, Verdict};
use crate::store::Folder;

pub const JSON: &str = "check.json";

pub fn write_json(checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
    let Checked { seed, links, crashes, examinations } = checked;
    let document = json!({"passed": checked.passed(), "seed": seed, "links": links, "crashes": crashes, "examinations": examinations});
    write_pretty(&document, out)
}

/// Replaces the files of an earlier check. Gives the names of the diagrams of faults, and then of the others.
pub fn save(checked: &Checked, folder: &mut Folder) -> Result<[Vec<String>; 2]> {
    let (mut staging, mut names) = (folder.staging()?, [Vec::new(), Vec::new()]);
    for (algorithm, finding) in findings(checked) {
        let (run, stem) =
            (&finding.counterexample, format!("{algorithm} {}", finding.counterexample.property.name()));
        let standing = if finding.claimed { "" } else { "Not claimed, no fault: " };
        let diagram = draw(&Run {
            title: format!("{standing}{}", headline(algorithm, finding)),
            command: &finding.replay,
            names: &Names::default(),
            before: &run.before,
            first_number: run.steps_left_out + 1,
            steps: &run.steps,
            conclusion: Some(&run.conclusion),
        });
        let name = format!("{}.svg", staging.unique_name("", &stem).trim_start_matches('/'));
        staging.write(&name, |out| writeln!(out, "{diagram}"))?;
        names[usize::from(!finding.claimed)].push(name);
    }
    staging.write(JSON, |out| write_json(checked, out))?;
    folder.replace(staging, None).map(|()| names)
}

pub fn write_text(checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
    let tables = [searches(checked), known_runs(checked), schedules(checked)];
    Markup::Text.write(&tables.into_iter().flatten().collect::<Vec<_>>(), out)?;
    let alone = checked.examinations.iter().all(|other| other.algorithm == checked.examinations[0].algorithm);
    for (algorithm, finding) in first_findings(checked) {
        let in_full = finding.known.is_some() || finding.claimed || alone;
        write_finding(algorithm, finding, in_full, out)?;
    }
    writeln!(out)?;
    Markup::Text.write(&conclusion(checked), out)
}

/// Searches that differ only in their topology share a row.
fn searches(checked: &Checked) -> Vec<Block> {
    let mut searches = Vec::new();
    for examination in &checked.examinations {
        if let Method::Search { scope, states } = &examination.method {
            searches.push((row(examination, Some(scope), &Property::ALL[..3]), scope, *states));
        }
    }
    let rows = searches.chunk_by(|one, other| one.0 == other.0).map(|alike| {
        let mut topologies: Vec<&str> =
            alike.iter().flat_map(|(_, scope, _)| &scope.topologies).map(String::as_str).collect();
        topologies.sort_unstable();
        let mut row = alike[0].0.clone();
        row.insert(1, topologies.join(","));
        row.push(alike.iter().map(|(_, _, states)| states).sum::<usize>().to_string());
        row
    });
    let properties = Property::ALL.map(Property::name);
    let header = [&["algorithm", "topology", "n", "m", "R"], &properties[..3], &["states"]].concat();
    let heading = "Every order of steps: n processes, m groups, R requests each";
    table(heading.into(), TextTable::new(&header, 8, rows))
}

fn known_runs(checked: &Checked) -> Vec<Block> {
    let rows = checked.examinations.iter().filter_map(|examination| {
        let Method::KnownRun { scope } = &examination.method else { return None };
        Some(row(examination, Some(scope), &[Property::ConcurrentOccupancy]))
    });
    let header = ["algorithm", "n", "m", "R", Property::ConcurrentOccupancy.name()];
    table("Known runs: these algorithms lack occupancy".into(), TextTable::new(&header, 5, rows))
}

fn schedules(checked: &Checked) -> Vec<Block> {
    let rows = checked.examinations.iter().filter_map(|examination| {
        let Method::Schedules { schedules } = examination.method else { return None };
        Some([row(examination, None, &Property::ALL), vec![schedules.to_string()]].concat())
    });
    let header = [&["algorithm"], &Property::ALL.map(Property::name)[..], &["schedules"]].concat();
    table(format!("Faults in random schedules, with seed {}", checked.seed), TextTable::new(&header, 5, rows))
}

fn table(heading: String, grid: TextTable) -> Vec<Block> {
    if grid.rows.is_empty() { Vec::new() } else { vec![Block::Heading(heading), Block::Table(grid)] }
}

/// The algorithm, the system's size, and a verdict on each property.
fn row(examination: &Examination, scope: Option<&Scope>, properties: &[Property]) -> Vec<String> {
    let faults = examination.findings.iter().filter(|finding| finding.claimed);
    let is_fault = |property| faults.clone().any(|fault| fault.counterexample.property == property);
    let word = |property: &Property| match examination.verdicts.get(property) {
        Some(Verdict::Verified) => "verified",
        Some(Verdict::OnlyHere) => "only here*",
        Some(Verdict::NoneFound) => "none found",
        Some(Verdict::Violated) if is_fault(*property) => "violated",
        Some(Verdict::Violated) => "violated*",
        Some(Verdict::Incomplete) => "incomplete",
        None => "not claimed",
    };
    let size = scope.iter().flat_map(|it| [it.n.to_string(), it.groups.to_string(), it.requests.to_string()]);
    let verdicts = properties.iter().map(word).map(String::from);
    [examination.algorithm.clone()].into_iter().chain(size).chain(verdicts).collect()
}

fn findings(checked: &Checked) -> impl Iterator<Item = (&str, &Finding)> {
    checked.examinations.iter().flat_map(|of| of.findings.iter().map(|it| (&*of.algorithm, it)))
}

/// One for each algorithm and property, from the smallest system; faults last, where they are seen.
fn first_findings(checked: &Checked) -> Vec<(&str, &Finding)> {
    let mut seen = BTreeSet::new();
    let all = findings(checked);
    let mut first =
        Vec::from_iter(all.filter(|(name, it)| seen.insert((*name, it.counterexample.property, it.claimed))));
    first.sort_by_key(|(_, finding)| finding.claimed);
    first
}

fn describe(Scope { topologies, n, groups, requests }: &Scope) -> String {
    format!("{}, n={n}, m={groups}, R={requests}", topologies[0])
}

fn headline(algorithm: &str, Finding { counterexample, scope, .. }: &Finding) -> String {
    format!("{algorithm} violates '{}' on {}", counterexample.property.name(), describe(scope))
}

/// Steps and commands are not wrapped, so that they can be searched and pasted.
fn write_finding(algorithm: &str, finding: &Finding, in_full: bool, out: &mut dyn Write) -> io::Result<()> {
    let Finding { parents, counterexample: run, claimed, known, replay, .. } = finding;
    let standing = match known {
        _ if *claimed => "FAULT:",
        Some(_) => "* Known finding, no fault:",
        None => "* Not claimed, no fault:",
    };
    let mut head = vec![Block::Paragraph(format!("{standing} {}.", headline(algorithm, finding)))];
    head.extend(known.filter(|_| in_full).map(|text| Block::Paragraph(text.into())));
    writeln!(out)?;
    Markup::Text.write(&head, out)?;
    if in_full {
        let link = |(child, parent): (usize, &Option<usize>)| Some(format!("p{}-p{child}", (*parent)?));
        let links: Vec<String> = parents.iter().enumerate().filter_map(link).collect();
        if !links.is_empty() {
            writeln!(out, "  The tree, parents first: {}", links.join(" "))?;
        }
        if run.steps_left_out > 0 {
            writeln!(out, "  After {} earlier steps:", run.steps_left_out)?;
        }
        for (number, step) in (run.steps_left_out + 1..).zip(&run.steps) {
            writeln!(out, "  {number:>3}. {step}")?;
        }
        writeln!(out, "  Result: {}.", run.conclusion)?;
        for state in run.states.iter().filter(|_| *claimed) {
            writeln!(out, "  {state}")?;
        }
    }
    writeln!(out, "  Replay: {}", printable(replay))
}

fn conclusion(checked: &Checked) -> Vec<Block> {
    let links = match checked.links {
        Links::Ordered => None,
        Links::Reorder => Some("Links could reorder messages.".into()),
        Links::Lossy => Some("Links could lose messages.".into()),
    };
    let crashes =
        (checked.crashes > 0).then(|| format!("Up to {} of the processes could crash.", checked.crashes));
    let mut lines = Vec::from_iter(links.into_iter().chain(crashes));
    for Examination { algorithm, method, cap, .. } in &checked.examinations {
        let line = match (method, cap) {
            (_, None | Some(Cap::Fault | Cap::Unclaimed)) => continue,
            (_, Some(Cap::Interrupted)) => "Interrupted.".into(),
            (Method::Search { scope, .. }, Some(cap)) => {
                format!("The search of {algorithm} on {} {cap}.", describe(scope))
            }
            (Method::KnownRun { .. }, Some(Cap::Steps(most))) => {
                format!("The known run of {algorithm} has over {most} steps, too many to replay.")
            }
            (Method::KnownRun { .. }, Some(cap)) => format!("The known run of {algorithm} {cap}."),
            (Method::Schedules { .. }, Some(_)) => continue,
        };
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.push(String::from(if checked.passed() {
        "PASSED: no fault in these systems and schedules."
    } else if checked.faults().next().is_some() {
        "FAILED: a property that the algorithm must have is violated."
    } else {
        "INCOMPLETE: no fault so far, but not everything was tried."
    }));
    lines.into_iter().map(Block::Paragraph).collect()
}
