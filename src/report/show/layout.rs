//! Where the parts of a diagram go. Each step has a row of its own, with one label, and the processes
//! stand as far apart as their labels need. So no two labels can overlap.

use std::collections::HashSet;

use super::run::Run;
use crate::base::rounded;
use crate::engine::{Activity, Transmission};
use crate::protocol::ProcessId;
use crate::report::draw::canvas::{FONT, LINE};
use crate::report::draw::text::{fit, widest, width, wrap};

pub const MARGIN: f64 = 12.0;
/// Between a process's line and its labels.
pub const INDENT: f64 = 12.0;
/// The size at which bold text is measured.
pub const BOLD_FONT: f64 = 1.1 * FONT;
const WIDEST_LABEL: f64 = 300.0;
const MOST_LINES: usize = 8;
const ROW_GAP: f64 = 7.0;
/// The lines of a few processes spread over this width.
const SPREAD: f64 = 500.0;
/// Of the messages that are still on their way at the end, so many get a row.
const MOST_PENDING: usize = 12;

pub struct Row<'a> {
    pub process: ProcessId,
    /// The step's number and time. Empty for a message that is still on its way.
    pub margin: [String; 2],
    /// The message whose arrow ends here.
    pub message: Option<&'a Transmission>,
    /// The label, each line with whether it tells what the process does. Other lines are a message's content.
    pub lines: Vec<(String, bool)>,
    pub is_left: bool,
    /// Of its first line, from the top of the processes' lines.
    pub y: f64,
}

pub struct Layout<'a> {
    /// First one for each step.
    pub rows: Vec<Row<'a>>,
    pub pending_left_out: usize,
    /// Each process's line and name.
    pub columns: Vec<(f64, String)>,
    /// Where the steps' numbers and times end.
    pub margins: [f64; 2],
    pub width: f64,
    pub height: f64,
}

pub fn line_width((text, is_action): &(String, bool)) -> f64 {
    width(text, if *is_action { BOLD_FONT } else { FONT })
}

impl<'a> Layout<'a> {
    pub fn of(run: &Run<'a>) -> Self {
        let (mut rows, pending_left_out) = rows(run);
        let mut height = ROW_GAP;
        for row in &mut rows {
            row.y = height + LINE / 2.0;
            height += row.lines.len() as f64 * LINE + ROW_GAP;
        }
        let n = run.before.len();
        let names = Vec::from_iter((0..n).map(|process| fit(&run.process(process), BOLD_FONT, 140.0)));
        let least = (SPREAD / (n.max(3) - 1) as f64).max(widest(&names, BOLD_FONT) + INDENT).max(40.0);
        // Before each process's line, and after the last.
        let mut gaps = vec![least; n + 1];
        (gaps[0], gaps[n]) = (widest(&names, BOLD_FONT) / 2.0, widest(&names, BOLD_FONT) / 2.0);
        for row in &rows {
            let place = row.process + usize::from(!row.is_left);
            let indents = if place == 0 || place == n { INDENT } else { 2.0 * INDENT };
            gaps[place] = row.lines.iter().map(|line| line_width(line) + indents).fold(gaps[place], f64::max);
        }
        let [numbers, times] = [0, 1].map(|at| widest(rows.iter().map(|row| &row.margin[at]), FONT));
        let margins = [MARGIN + numbers, MARGIN + numbers + times + 8.0];
        let mut x = margins[1] + 4.0;
        let mut column = |(name, gap): (String, &f64)| {
            x = (x + gap).round();
            (x, name)
        };
        let columns = names.into_iter().zip(&gaps).map(&mut column).collect();
        Self {
            rows,
            pending_left_out,
            columns,
            margins,
            width: x + gaps[n] + MARGIN,
            height: height + ROW_GAP,
        }
    }
}

fn rows<'a>(run: &Run<'a>) -> (Vec<Row<'a>>, usize) {
    let row = |process, message: Option<&'a Transmission>, content: &str, actions: &[String], margin| {
        let lines = |text: &str, is_action| {
            let size = if is_action { BOLD_FONT } else { FONT };
            wrap(text, size, WIDEST_LABEL, MOST_LINES).into_iter().map(move |line| (line, is_action))
        };
        let lines = lines(content, false).chain(lines(&actions.join("; "), true)).collect();
        // An arrow points at its label. Other labels face away from the middle, where arrows are fewest.
        let sender = message.map(|it| it.from).filter(|from| *from != process);
        let is_left = sender.map_or(2 * process + 1 < run.before.len(), |from| from > process);
        Row { process, margin, message, lines, is_left, y: 0.0 }
    };
    let mut rows = Vec::new();
    for (number, step) in (run.first_number..).zip(run.steps) {
        let margin = [number.to_string(), step.at_ns.map(|it| rounded(it as f64)).unwrap_or_default()];
        let (message, mut actions) = (step.event.message(), step.effects());
        let mut content = step.event.caption(run.names);
        if message.is_none() {
            actions.insert(0, std::mem::take(&mut content));
        }
        rows.push(row(step.process, message, &content, &actions, margin));
    }
    let arrived: HashSet<u64> = rows.iter().filter_map(|row| Some(row.message?.id)).collect();
    let periods = run.periods();
    let sent = run.steps.iter().flat_map(|step| &step.sends);
    let mut pending = sent.filter(|it| !arrived.contains(&it.id) && it.to < run.before.len());
    for it in pending.by_ref().take(MOST_PENDING) {
        let has_crashed = periods.iter().any(|of| of.process == it.to && of.activity == Activity::Crashed);
        let fate = if has_crashed { "never handled" } else { "on its way" };
        rows.push(row(it.to, Some(it), &format!("{fate}: {}", it.label()), &[], Default::default()));
    }
    (rows, pending.count())
}
