//! Puts a run's figures and chart into the manual's page.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::chart;
use crate::report::{Finding, Row, write_tables};

const START: &str = "<!-- The benchmark writes from here. -->\n";
const END: &str = "<!-- The benchmark writes to here. -->\n";

/// A page's text around its figures.
pub struct Page {
    path: PathBuf,
    before: String,
    after: String,
}

impl Page {
    /// Call it before the run, so that a wrong path does not waste one.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (before, after) = around_figures(&text)
            .with_context(|| format!("{} needs the lines {} and {}", path.display(), START.trim(), END.trim()))?;
        Ok(Self { path: path.into(), before: before.into(), after: after.into() })
    }

    /// The chart goes beside the page, under the same name.
    pub fn rewrite(
        self,
        rows: &[Row],
        findings: &[(String, Finding)],
        level: Option<&Path>,
        triangles: usize,
    ) -> anyhow::Result<()> {
        let picture = self.path.with_extension("svg");
        chart::draw(rows, &picture)?;
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let level = level.map_or("the generated one".into(), |path| format!("`{}`", name(path).replace('`', "'")));
        let mut text = Vec::new();
        writeln!(text, "{}{START}", self.before)?;
        writeln!(text, "![Bars of each peer's time in each scene](<{}>)\n", name(&picture))?;
        writeln!(text, "Hardware: {}. The level is {level}, with {triangles} triangles.\n", hardware())?;
        write_tables(&mut text, rows, findings)?;
        write!(text, "\n{END}{}", self.after)?;
        fs::write(&self.path, text).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn around_figures(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = text.split_once(START)?;
    Some((before, rest.split_once(END)?.1))
}

fn hardware() -> String {
    let facts = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = facts.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map_or(std::env::consts::ARCH, |(_, name)| name.trim());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{model}, {cores} cores, {}", std::env::consts::OS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_text_between_the_marks_is_given_up() {
        assert_eq!(around_figures(&format!("one\n{START}old\n{END}two\n")), Some(("one\n", "two\n")));
        assert_eq!(around_figures(&format!("one\n{END}old\n{START}two\n")), None);
    }
}
