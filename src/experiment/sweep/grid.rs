//! Spreads plans into tasks, and checks every one before anything runs.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::outline::{Cell, Figure, Outline, Plotted, Task};
use super::plan::{CONTENTION, LEFT_OUT, Plan, Section};
use super::quantity::Quantity;
use crate::base::error::{Error, Result, quoted};
use crate::base::limits;
use crate::experiment::catalog::Catalog;
use crate::experiment::comparison::Comparison;
use crate::experiment::options::Options;
use crate::experiment::record::Engine;
use crate::experiment::setup::Setup;
use crate::measure::Measure;
use crate::network::Shape;

const PROBE: [(&str, &str); 5] =
    [("engine", "sim"), ("n", "9"), ("groups", "3"), ("requests", "40"), ("trials", "1")];

/// Plans, checked and ready to run.
pub struct Sweep {
    pub(super) outline: Outline,
    /// For each task. Networks and traces are large, so they are made again when their turn comes.
    pub(super) recipes: Vec<Recipe>,
    pub(super) catalog: Catalog,
}

/// Options, with the folder that their paths start from.
pub struct Recipe {
    pub options: Options,
    pub folder: PathBuf,
}

impl Recipe {
    /// The same options, as they are given from the working folder.
    pub fn with_full_paths(&self) -> Result<Options> {
        self.paths().try_fold(self.options.clone(), |options, (key, path)| {
            options.with(key, self.folder.join(path).display())
        })
    }

    fn paths(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let edges = self.options.given("topology").filter(|name| Shape::parse(name).is_none());
        [("topology", edges), ("trace", self.options.given("trace"))]
            .into_iter()
            .filter_map(|(key, path)| Some((key, path?)))
    }

    /// Its scenario keeps paths as the plan writes them, so it is the same from any working folder.
    pub fn comparison(&self, catalog: &Catalog) -> Result<Comparison> {
        let mut comparison = Comparison::of_grid(&self.with_full_paths()?, catalog)?;
        let setup = &mut comparison.scenarios[0].setup;
        for (key, path) in self.paths() {
            let full = self.folder.join(path).display().to_string();
            setup.notes.iter_mut().for_each(|note| *note = note.replace(&full, path));
            match key {
                "trace" => setup.trace = Some(path.into()),
                _ => setup.topology = path.into(),
            }
        }
        Ok(comparison)
    }
}

/// For each option of a plan, by its line: its refusal, while no scenario has had a use for it.
type Uses = IndexMap<(Option<u64>, &'static str), Option<Error>>;
type Tasks = IndexMap<(Engine, Setup), (Task, Recipe)>;

impl Sweep {
    pub fn new(plans: &[Plan], catalog: &Catalog) -> Result<Self> {
        let (mut outline, mut tasks) = (Outline::default(), Tasks::new());
        for plan in plans {
            outline.plans.push(plan.text.clone());
            let mut uses = Uses::new();
            for section in &plan.sections {
                let grid = Grid { plan, section, catalog };
                let figure = grid.figure(&outline.figures, &mut tasks, &mut uses)?;
                outline.figures.push(figure);
                for name in section.values("claims") {
                    let paper = name.parse().map_err(|cause| plan.error(section, "claims", cause))?;
                    outline.claims.extend(Some(paper).filter(|paper| !outline.claims.contains(paper)));
                }
            }
            uses.into_values().flatten().next().map_or(Ok(()), Err)?;
        }
        let recipes;
        (outline.tasks, recipes) = tasks.into_values().unzip();
        if outline.trial_count() > limits::SWEEP_TRIALS {
            let (trials, most) = (outline.trial_count(), limits::SWEEP_TRIALS);
            let cause =
                format!("{trials} trials are over the limit of {most}; shorten the lists, or lower trials");
            return Err(Error::in_file(&plans[0].path, cause));
        }
        for (name, _) in outline.tasks.iter().flat_map(|task| &task.algorithms) {
            if !outline.probes.contains_key(name) {
                outline.probes.insert(name.clone(), probe(name, catalog)?);
            }
        }
        Ok(Self { outline, recipes, catalog: catalog.clone() })
    }
}

fn probe(algorithm: &str, catalog: &Catalog) -> Result<String> {
    let options = Options::new().with("algorithm", algorithm)?;
    let options = PROBE.into_iter().try_fold(options, |options, (key, value)| options.with(key, value))?;
    let comparison = Comparison::new(&options, catalog)?;
    let record = comparison.jobs(|_, _| true).and_then(|jobs| comparison.simulate(&jobs[0]));
    let tally = record.ok().map(|record| record.tally);
    let sums = tally.map(|tally| (tally.span_ns, tally.rounds, tally.messages, tally.bytes, tally.wait.sum));
    Ok(format!("{:016x}", xxh3_64(format!("{sums:?}").as_bytes())))
}

/// One figure of a plan.
struct Grid<'a> {
    plan: &'a Plan,
    section: &'a Section,
    catalog: &'a Catalog,
}

impl Grid<'_> {
    fn error(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        self.plan.error(self.section, key, cause)
    }

    /// Gives an error about an option the line of that option.
    fn located(&self, error: Error) -> Error {
        let text = error.to_string();
        let cause = text.strip_prefix("--");
        self.error(
            cause.and_then(|cause| cause.split(' ').next()).unwrap_or_default(),
            cause.unwrap_or(&text),
        )
    }

    fn figure(&self, earlier: &[Figure], tasks: &mut Tasks, uses: &mut Uses) -> Result<Figure> {
        let list = self.section.values("algorithm").cloned().reduce(|list, name| format!("{list},{name}"));
        let chosen = self.catalog.select(list.as_deref()).map_err(|cause| {
            self.located(Error::option("algorithm", list.as_deref().unwrap_or_default(), cause))
        })?;
        let algorithms: Vec<String> = chosen.into_iter().map(|algorithm| algorithm.name).collect();
        let axes = self.section.dimensions().filter(|(_, values)| values.len() > 1);
        let axes: Vec<String> = axes.map(|(key, _)| key.into()).collect();
        let (x, curves) = self.layout(&axes)?;
        let plotted = self.plotted()?;
        let cells = self.cells(&algorithms, tasks, uses)?;
        Ok(Figure { title: self.title(earlier), x, curves, plotted, algorithms, axes, cells })
    }

    fn title(&self, earlier: &[Figure]) -> String {
        let number = earlier.len() + 1;
        match self.section.values("title").next() {
            Some(title) if earlier.iter().any(|other| other.title == *title) => format!("{title} ({number})"),
            Some(title) => title.clone(),
            None if self.section.line.is_some() => format!("Figure {number}"),
            None => self.plan.path.file_stem().unwrap_or_default().to_string_lossy().into(),
        }
    }

    fn layout(&self, axes: &[String]) -> Result<(Option<String>, Vec<String>)> {
        let axis = |key: &str, written: &String| {
            let name = written.replace('_', "-");
            let option = if key == "x" && name == CONTENTION { "think" } else { &name };
            if option == "algorithm" || axes.iter().any(|axis| axis == option) {
                return Ok(name);
            }
            let known = axes.iter().fold("algorithm".to_owned(), |known, axis| format!("{known}, {axis}"));
            let name = quoted(written);
            Err(self.error(key, format!("{name} is no axis here; give it a list, or choose from {known}")))
        };
        let x = self.section.values("x").next().map(|name| axis("x", name)).transpose()?;
        let curves = match self.section.settings.contains_key("curves") {
            true => self.section.values("curves").map(|name| axis("curves", name)).collect::<Result<_>>()?,
            false => vec!["algorithm".into()],
        };
        Ok((x, curves))
    }

    fn plotted(&self) -> Result<Vec<Plotted>> {
        let listed = |key: &str| -> Result<Option<Vec<Quantity>>> {
            let parse = |name: &String| name.clone().try_into().map_err(|cause| self.error(key, cause));
            let given = self.section.settings.contains_key(key);
            given.then(|| self.section.values(key).map(parse).collect()).transpose()
        };
        let has_baseline = self.section.values("baseline").next().is_some();
        let main = || Measure::HEADLINES.map(Quantity::Mean).to_vec();
        let (measures, ratios) = match (listed("measures")?, listed("ratios")?) {
            (_, Some(ratios)) if !ratios.is_empty() && !has_baseline => {
                return Err(self.error("ratios", "ratios need a baseline; add one, as in baseline = \"ra1\""));
            }
            (measures, Some(ratios)) if !ratios.is_empty() => (measures.unwrap_or_default(), ratios),
            (measures, None) if has_baseline => {
                (measures.clone().unwrap_or(main()), measures.unwrap_or(main()))
            }
            (measures, _) => (measures.unwrap_or(main()), Vec::new()),
        };
        let all = [(measures, false), (ratios, true)].into_iter().flat_map(|(quantities, is_ratio)| {
            quantities.into_iter().map(move |quantity| Plotted { quantity, is_ratio })
        });
        Some(all.collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
            .ok_or_else(|| self.error("measures", "nothing is plotted; name a measure, such as wait_ns"))
    }

    fn cells(&self, algorithms: &[String], tasks: &mut Tasks, uses: &mut Uses) -> Result<Vec<Cell>> {
        let check = |index| {
            let (values, recipe) = self.recipe(index, algorithms)?;
            let comparison = recipe.comparison(self.catalog)?;
            let void = comparison.void_options(&recipe.options);
            let Comparison { scenarios, timed, trials, baseline, .. } = comparison;
            let engine = if timed.is_some() { Engine::Threads } else { Engine::Sim };
            Ok((values, recipe, (engine, scenarios[0].setup.clone()), trials, baseline, void))
        };
        let checked: Vec<Result<_>> = (0..self.section.scenario_count()).into_par_iter().map(check).collect();
        let mut cells = Vec::new();
        for outcome in checked {
            let (values, recipe, key, trials, baseline, void) =
                outcome.map_err(|error| self.located(error))?;
            let given = self.section.dimensions().filter(|(name, _)| recipe.options.given(name).is_some());
            for (name, _) in given.filter(|(name, _)| void.iter().all(|(void, _)| void != name)) {
                uses.insert((self.section.settings[name].line, name), None);
            }
            for (name, error) in void {
                uses.entry((self.section.settings[name].line, name)).or_insert(Some(self.located(error)));
            }
            let blank =
                Task { engine: key.0, scenario: key.1.clone(), algorithms: Vec::new(), baseline: None };
            let entry = tasks.entry(key);
            let (at, (task, _)) = (entry.index(), entry.or_insert((blank, recipe)));
            for name in algorithms.iter().chain(&baseline) {
                match task.algorithms.iter_mut().find(|(known, _)| known == name) {
                    Some((_, most)) => *most = trials.max(*most),
                    None => task.algorithms.push((name.clone(), trials)),
                }
            }
            task.baseline = task.baseline.take().or(baseline.clone());
            cells.push(Cell { values, task: at, trials, baseline });
        }
        Ok(cells)
    }

    /// The scenario at this place in the grid, in which the last list varies fastest, with its
    /// value on each axis.
    fn recipe(&self, index: usize, algorithms: &[String]) -> Result<(Vec<String>, Recipe)> {
        let mut options = Options::new().with("algorithm", algorithms.join(","))?;
        let (mut on_axes, mut stride) = (Vec::new(), self.section.scenario_count());
        for (key, values) in self.section.dimensions() {
            stride /= values.len();
            let value = &values[index / stride % values.len()];
            if value != LEFT_OUT {
                options = options.with(key, value)?;
            }
            if values.len() > 1 {
                on_axes.push(if value == LEFT_OUT { "left out".into() } else { value.clone() });
            }
        }
        let folder = self.plan.path.parent().unwrap_or(Path::new("")).to_owned();
        Ok((on_axes, Recipe { options, folder }))
    }
}
