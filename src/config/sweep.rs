//! Spreads a plan into tasks and figures, and checks every scenario before anything runs.

use std::path::Path;

use super::experiment::{Experiment, Uses};
use super::figure::{CONTENTION, Figure, Manifest, Plotted};
use super::options::Options;
use super::plan::{LEFT_OUT, Plan, Section};
use super::scenario::LastLog;
use crate::algorithms::Catalog;
use crate::base::{Error, Result, limits, quoted};
use crate::measure::{Measure, Quantity};

pub fn experiment(plan: &Plan, catalog: &Catalog) -> Result<Experiment> {
    let mut experiment = Experiment::default();
    let mut manifest = Manifest { plans: plan.texts.clone(), ..Manifest::default() };
    for sections in plan.sections.chunk_by(|a, b| a.path == b.path) {
        let mut uses = Uses::new();
        for section in sections {
            let figure = figure(section, &manifest.figures, &mut experiment, catalog, &mut uses)?;
            manifest.figures.push(figure);
            for name in section.values("claims") {
                let paper = name.parse().map_err(|cause| section.error("claims", cause))?;
                manifest.claims.extend(Some(paper).filter(|paper| !manifest.claims.contains(paper)));
            }
        }
        if let Some((line, error)) = uses.into_iter().find_map(|((line, _), error)| Some((line, error?))) {
            return Err(if line.is_some() { error.in_plan(&sections[0].path, line) } else { error });
        }
    }
    let trials: usize =
        experiment.tasks.values().flat_map(|task| &task.algorithms).map(|it| it.1 as usize).sum();
    if trials > limits::SWEEP_TRIALS {
        let most = limits::SWEEP_TRIALS;
        let cause =
            format!("{trials} trials are over the limit of {most}; shorten the lists, or lower trials");
        return Err(Error::in_file(&plan.sections[0].path, cause));
    }
    (experiment.command, experiment.sweep, experiment.logs) =
        (plan.command.clone(), Some(manifest), LastLog::default());
    Ok(experiment)
}

fn figure(
    section: &Section,
    earlier: &[Figure],
    experiment: &mut Experiment,
    catalog: &Catalog,
    uses: &mut Uses,
) -> Result<Figure> {
    let list = section.values("algorithm").cloned().reduce(|list, name| format!("{list},{name}"));
    let axes = section.dimensions().filter(|(_, values)| values.len() > 1);
    let axes: Vec<String> = axes.map(|(key, _)| key.into()).collect();
    let (x, curves) = layout(section, &axes)?;
    let common = list.iter().try_fold(Options::new(), |options, list| options.with("algorithm", list))?;
    let points = (0..section.scenario_count()).map(|index| point(section, index, common.clone()));
    let (values, points): (Vec<_>, Vec<_>) = points.collect::<Result<_>>()?;
    let plotted = plotted(section, &points)?;
    let folder = section.path.parent().unwrap_or(Path::new(""));
    let cells = experiment.add(&points, folder, catalog, uses, |name| section.keys[name].line);
    let mut cells = cells.map_err(|error| section.locate(error))?;
    cells.iter_mut().zip(values).for_each(|(cell, values)| cell.values = values);
    let algorithms = catalog.select(list.as_deref()).into_iter().flatten().map(|it| it.name).collect();
    Ok(Figure { title: title(section, earlier), x, curves, plotted, algorithms, axes, cells })
}

/// The scenario at this place in the grid, in which the last list varies fastest, with its value
/// on each axis.
fn point(section: &Section, index: usize, mut options: Options) -> Result<(Vec<String>, Options)> {
    let (mut on_axes, mut stride) = (Vec::new(), section.scenario_count());
    for (key, values) in section.dimensions() {
        stride /= values.len();
        let value = &values[index / stride % values.len()];
        if value != LEFT_OUT {
            options = options.with(key, value)?;
        }
        if values.len() > 1 {
            on_axes.push(if value == LEFT_OUT { "left out".into() } else { value.clone() });
        }
    }
    Ok((on_axes, options))
}

fn title(section: &Section, earlier: &[Figure]) -> String {
    let number = earlier.len() + 1;
    match section.values("title").next() {
        Some(title) if earlier.iter().any(|other| other.title == *title) => format!("{title} ({number})"),
        Some(title) => title.clone(),
        None if section.line.is_some() => format!("Figure {number}"),
        None => section.path.file_stem().unwrap_or_default().to_string_lossy().into(),
    }
}

fn layout(section: &Section, axes: &[String]) -> Result<(Option<String>, Vec<String>)> {
    let axis = |key: &str, written: &String| {
        let name = written.replace('_', "-");
        let option = if key == "x" && name == CONTENTION { "think" } else { &name };
        if option == "algorithm" || axes.iter().any(|axis| axis == option) {
            return Ok(name);
        }
        let known = axes.iter().fold("algorithm".to_owned(), |known, axis| format!("{known}, {axis}"));
        let name = quoted(written);
        Err(section.error(key, format!("{name} is no axis here; give it a list, or choose from {known}")))
    };
    let x = section.values("x").next().map(|name| axis("x", name)).transpose()?;
    let curves = match section.keys.contains_key("curves") {
        true => section.values("curves").map(|name| axis("curves", name)).collect::<Result<_>>()?,
        false => vec!["algorithm".into()],
    };
    Ok((x, curves))
}

fn plotted(section: &Section, points: &[Options]) -> Result<Vec<Plotted>> {
    let listed = |key: &str| -> Result<Option<Vec<Quantity>>> {
        let parse = |name: &String| name.clone().try_into().map_err(|cause| section.error(key, cause));
        section.keys.contains_key(key).then(|| section.values(key).map(parse).collect()).transpose()
    };
    let has_baseline = section.values("baseline").next().is_some();
    let utilization = points.iter().any(Options::has_message_costs).then_some(Measure::Utilization);
    let headlines = Measure::headlines(points.iter().any(Options::delays_starts));
    let main = || headlines.into_iter().chain(utilization).map(Quantity::Mean).collect::<Vec<_>>();
    let (measures, ratios) = match (listed("measures")?, listed("ratios")?) {
        (_, Some(ratios)) if !ratios.is_empty() && !has_baseline => {
            return Err(section.error("ratios", "ratios need a baseline; add one, as in baseline = \"ra1\""));
        }
        (measures, Some(ratios)) if !ratios.is_empty() => (measures.unwrap_or_default(), ratios),
        (measures, None) if has_baseline => (measures.clone().unwrap_or(main()), measures.unwrap_or(main())),
        (measures, _) => (measures.unwrap_or(main()), Vec::new()),
    };
    let all = measures.into_iter().map(|it| (it, false)).chain(ratios.into_iter().map(|it| (it, true)));
    let all = Vec::from_iter(all.map(|(quantity, is_ratio)| Plotted { quantity, is_ratio }));
    let empty = || section.error("measures", "nothing is plotted; name a measure, such as wait_ns");
    Some(all).filter(|all| !all.is_empty()).ok_or_else(empty)
}
