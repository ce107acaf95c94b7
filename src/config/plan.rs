//! Reads a plan: TOML whose keys are the options' names, in which a list makes an axis.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::figure::Paper;
use super::options::SPECS;
use super::topology::Topology;
use super::value::Engine;
use crate::base::{Error, Result, choose_from, limits, program_name, quoted, shell_word};

/// The value that leaves an option out, where a figure would otherwise inherit it.
pub const LEFT_OUT: &str = "false";
/// The keys that are not options. They make no axes.
const FIGURE_KEYS: [&str; 6] = ["title", "x", "curves", "measures", "ratios", "claims"];

/// A grid of scenarios, and the figures to draw of it. docs/sweeps.md has the format.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) texts: Vec<String>,
    /// The command that runs it.
    pub(super) command: String,
    /// A plan without figures is one itself.
    pub(super) sections: Vec<Section>,
}

/// A figure's keys, with those that it inherits from the top of the plan.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub path: PathBuf,
    /// None for a plan without figures.
    pub line: Option<u64>,
    pub keys: IndexMap<&'static str, Values>,
}

#[derive(Clone, Debug)]
pub struct Values {
    /// None if they come from the command line.
    pub line: Option<u64>,
    pub values: IndexSet<String>,
}

impl Section {
    pub fn values(&self, key: &str) -> impl Iterator<Item = &String> {
        let all = self.keys.get(key).into_iter().flat_map(|setting| &setting.values);
        all.filter(|value| *value != LEFT_OUT)
    }

    /// The options whose values span the grid: all but the algorithms, which share each scenario.
    pub fn dimensions(&self) -> impl Iterator<Item = (&'static str, &IndexSet<String>)> {
        let options = self.keys.iter().map(|(key, setting)| (*key, &setting.values));
        options.filter(|(key, _)| *key != "algorithm" && !FIGURE_KEYS.contains(key))
    }

    pub fn scenario_count(&self) -> usize {
        self.dimensions().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }

    /// Names the line of `key`, or else that of the figure.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        Error::Input(cause.to_string())
            .in_plan(&self.path, self.keys.get(key).map_or(self.line, |it| it.line))
    }

    /// Gives an error about an option the line of that option, unless the command line gave it.
    pub fn locate(&self, error: Error) -> Error {
        let given = if let Error::Option { name, .. } = &error { self.keys.get(name) } else { None };
        match given {
            Some(Values { line: None, .. }) => error,
            _ => error.in_plan(&self.path, given.map_or(self.line, |it| it.line)),
        }
    }
}

impl Plan {
    /// Reads a file of TOML.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let file = File::open(path).map_err(Error::reading(path))?;
        file.take(limits::PLAN_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
        if bytes.len() as u64 > limits::PLAN_BYTES {
            return Err(Error::in_file(path, "a plan is at most 1 MB of TOML; is this another file?"));
        }
        let text = String::from_utf8(bytes).map_err(|_| Error::in_file(path, "save the plan as UTF-8"))?;
        Self::parse(path, &text)
    }

    /// As if the text were in a file at `path`, from whose folder the paths in it start.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        let path = path.as_ref();
        let reader = Reader { path, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
        let mut top = DeTable::parse(text)
            .map_err(|error| {
                let cause = format!("{}; a plan is TOML, as in hold = \"exp:2ms\"", error.message());
                reader.error(error.span().unwrap_or_default(), cause)
            })?
            .into_inner();
        // A failed copy leaves such a file, and it would run the default comparison.
        if top.is_empty() {
            let cause = "the plan is empty; give it options, as in groups = [2, 5, 10]";
            return Err(Error::in_file(path, cause));
        }
        let figures = top.remove("figure");
        let common = reader.section(&top, Section { path: path.into(), ..Section::default() })?;
        let sections = match figures {
            Some(figures) => reader.figures(&figures, &common)?,
            None => reader.check_size(common.scenario_count()).map(|()| vec![common])?,
        };
        let command = format!("{} sweep {}", program_name(), shell_word(&path.to_string_lossy()));
        Ok(Self { texts: vec![text.into()], command, sections })
    }

    /// What `gme-bench reproduce` runs: the experiments of one paper, or of all.
    pub fn reproduction(paper: Option<Paper>, engine: Engine) -> Self {
        let text = |paper| match (paper, engine) {
            (Paper::Joung, Engine::Sim) => include_str!("../../plans/joung.toml"),
            (Paper::Joung, Engine::Threads) => include_str!("../../plans/joung-threads.toml"),
            (Paper::MadenurMittal, Engine::Sim) => include_str!("../../plans/madenur-mittal.toml"),
            (Paper::MadenurMittal, Engine::Threads) => {
                include_str!("../../plans/madenur-mittal-threads.toml")
            }
        };
        let papers = Paper::ALL.into_iter().filter(|each| paper.is_none_or(|paper| paper == *each));
        let plans = papers.map(|it| Self::parse(it.name(), text(it)).expect("the built-in plans are valid"));
        let named = paper.map(|paper| format!(" {}", paper.name())).unwrap_or_default();
        let engine = if engine == Engine::Threads { " --engine threads" } else { "" };
        let (texts, sections): (Vec<_>, Vec<_>) = plans.map(|it| (it.texts, it.sections)).unzip();
        let command = format!("{} reproduce{named}{engine}", program_name());
        Self { texts: texts.concat(), command, sections: sections.concat() }
    }

    /// Gives an option one value in every figure, as `sweep --trials` does.
    pub fn with(mut self, name: &str, value: impl Display) -> Result<Self> {
        let (key, value) = (known_key(name).map_err(Error::Input)?, value.to_string());
        let replaced: &[&str] = match (key, value.as_str()) {
            ("requests", _) => &["duration", "warmup"],
            ("engine", "sim") => &["waiting", "time-scale"],
            _ => &[],
        };
        for section in &mut self.sections {
            let values = items(key, &value, &section.path).into_iter().collect();
            section.keys.insert(key, Values { line: None, values });
            section.keys.retain(|key, _| !replaced.contains(key));
        }
        self.command += &format!(" --{key} {}", shell_word(&value));
        Ok(self)
    }

    /// Adds the algorithms of a comma list to every figure that names its own.
    pub fn with_more_algorithms(mut self, list: &str) -> Self {
        for named in self.sections.iter_mut().filter_map(|section| section.keys.get_mut("algorithm")) {
            named.values.extend(list.split(',').map(|name| name.trim().into()));
            named.line = None;
        }
        self.command += &format!(" --algorithm {}", shell_word(list));
        self
    }
}

struct Reader<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

impl Reader<'_> {
    fn line(&self, span: Range<usize>) -> u64 {
        1 + self.line_ends.partition_point(|end| *end < span.start) as u64
    }

    fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::at_line(self.path, self.line(span), cause)
    }

    fn check_size(&self, scenarios: usize) -> Result<()> {
        let most = limits::SWEEP_SCENARIOS;
        if scenarios > most {
            let cause = format!("the grid is over the limit of {most} scenarios; shorten its lists");
            return Err(Error::in_file(self.path, cause));
        }
        Ok(())
    }

    fn figures(&self, figures: &Spanned<DeValue>, common: &Section) -> Result<Vec<Section>> {
        let form = |span| self.error(span, "start each figure with a line [[figure]]");
        let figures =
            figures.get_ref().as_array().filter(|all| !all.is_empty()).ok_or(form(figures.span()))?;
        let (mut sections, mut scenarios) = (Vec::new(), 0_usize);
        for figure in figures.iter() {
            let table = figure.get_ref().as_table().ok_or_else(|| form(figure.span()))?;
            let line = Some(self.line(figure.span()));
            let section = self.section(table, Section { line, ..common.clone() })?;
            scenarios = scenarios.saturating_add(section.scenario_count());
            self.check_size(scenarios)?;
            sections.push(section);
        }
        Ok(sections)
    }

    fn section(&self, table: &DeTable, mut section: Section) -> Result<Section> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut seen = IndexSet::new();
        for (written, value) in entries {
            let key = known_key(written.get_ref()).map_err(|cause| self.error(written.span(), cause))?;
            if !seen.insert(key) {
                return Err(self.error(written.span(), format!("{key} is given twice; leave one out")));
            }
            let setting = Values { line: Some(self.line(written.span())), values: self.values(key, value)? };
            section.keys.insert(key, setting);
        }
        Ok(section)
    }

    fn values(&self, key: &str, value: &Spanned<DeValue>) -> Result<IndexSet<String>> {
        let listed = match value.get_ref() {
            DeValue::Array(listed) if !["title", "x"].contains(&key) => &listed[..],
            _ => std::slice::from_ref(value),
        };
        let mut values = IndexSet::new();
        for item in listed {
            let unfit = || self.error(item.span(), format!("give {key} a number, or a text in quotes"));
            let text = scalar(item.get_ref()).ok_or_else(unfit)?;
            values.extend(items(key, &text, self.path));
        }
        let most = if key == "algorithm" || FIGURE_KEYS.contains(&key) {
            limits::PLAN_NAMES
        } else {
            limits::SWEEP_SCENARIOS
        };
        match values.len() {
            0 if !FIGURE_KEYS.contains(&key) => {
                Err(self.error(value.span(), format!("the list of {key} is empty; give a value or more")))
            }
            count if count > most => {
                Err(self.error(value.span(), format!("{key} is over the limit of {most} values; shorten it")))
            }
            _ => Ok(values),
        }
    }
}

fn scalar(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => {
            Some(i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
        }
        DeValue::Float(number) => Some(number.as_str().into()),
        DeValue::Datetime(date) => Some(date.to_string()),
        DeValue::Boolean(false) => Some(LEFT_OUT.into()),
        DeValue::Boolean(true) | DeValue::Array(_) | DeValue::Table(_) => None,
    }
}

/// The command line's comma lists are lists here too.
fn items(key: &str, text: &str, plan: &Path) -> Vec<String> {
    match key {
        "algorithm" => text.split(',').map(|name| name.trim().into()).collect(),
        "topology" => Topology::list(text, plan.parent().unwrap_or(plan)),
        _ => vec![text.into()],
    }
}

fn known_key(written: &str) -> Result<&'static str, String> {
    let known = || SPECS.iter().map(|spec| spec.name).chain(FIGURE_KEYS);
    let spelling = written.replace('_', "-");
    if let Some(key) = known().find(|key| *key == spelling) {
        return Ok(key);
    }
    let way_out = match spelling.as_str() {
        "figure" => "start each figure with a line [[figure]]".into(),
        "out" | "format" | "force" | "shard" => format!("give --{spelling} on the command line"),
        _ => choose_from(&spelling, known().chain(["figure"])),
    };
    Err(format!("there is no key {}; {way_out}", quoted(written)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Catalog, Sweep};

    #[rustfmt::skip]
    const VALUES: [&str; 24] = [
        "0", "3", "-1", "0x10", "1e400", "nan", "false", "true", "[]", "[2, 3]", "[[2]]", "{ n = 2 }", "''", "'all'",
        "'sim'", "'ra2:3'", "['ra1', false]", "'groups'", "'contention'", "'wait_ns_p99'", "['0', 'exp:1ms']",
        "'joung'", "1979-05-27T07:32:00Z", "99999999999999999999999999999999999999999",
    ];

    /// Mostly keys and values that exist, since random text hardly gets past TOML's own rules.
    fn line() -> impl Strategy<Value = String> {
        let keys: Vec<&str> = SPECS.iter().map(|spec| spec.name).chain(FIGURE_KEYS).collect();
        let setting = (prop::sample::select(keys), prop::sample::select(&VALUES[..]));
        prop_oneof![
            12 => setting.prop_map(|(key, value)| format!("{key} = {value}")),
            3 => Just("[[figure]]".to_owned()),
            1 => "[\\[\\]{}=.,'\"#\\\\a-z0-9 é\u{feff}\r\u{0}]{0,30}",
            1 => ".{0,30}",
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1_500, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn no_text_makes_a_plan_panic_or_hang(lines in prop::collection::vec(line(), 0..5)) {
            let plan = Plan::parse(Path::new("plan.toml"), &lines.join("\n"));
            if let Err(error) = plan.and_then(|plan| Sweep::new(&plan, &Catalog::built_in())) {
                prop_assert!(error.to_string().starts_with("plan.toml"), "{error}");
            }
        }
    }

    #[test]
    fn deep_or_vast_plans_are_refused() {
        let hundred: Vec<u32> = (1..=100).collect();
        let vast: String = SPECS.iter().map(|spec| format!("{} = {hundred:?}\n", spec.name)).collect();
        for (text, cause) in [
            (format!("n = {}", "[".repeat(100_000)), "line 1"),
            (format!("{}n = 1", "a.".repeat(100_000)), "line 1"),
            ("[[figure]]\n".repeat(20_000), "limit"),
            (vast, "limit"),
        ] {
            let error = Plan::parse(Path::new("plan.toml"), &text).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
