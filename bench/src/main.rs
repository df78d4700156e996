//! Times Surefoot beside Rapier's and Jolt's character controllers. `docs/performance.md` has the method.

mod level;
mod peer;
mod studies;

use rig::options::{Options, label};
use rig::report::{self, Row};
use rig::scene::Scene;
use rig::timing::race;
use rig::{chart, page, targets};

use crate::studies::Setting;

fn main() -> anyhow::Result<()> {
    let options = Options::from_command_line();
    let page = options.page.as_deref().map(page::Page::open).transpose()?;
    let level = level::load(options.level.as_deref())?;
    let interior = level::load(options.interior.as_deref())?;
    let (gait, plan) = (peer::gait(), options.plan());

    let mut rows = Vec::new();
    for &name in options.scenes() {
        eprintln!("scene {}", label(name));
        let scene = Scene::named(name, options.scene_characters(), &level, &gait)?;
        let entrants: Vec<_> = options.peers().iter().map(|peer| (peer.builder(peer::build), &scene)).collect();
        let figures = race(&entrants, &gait, &plan)?;
        rows.extend(options.peers().iter().zip(figures).map(|(&peer, figures)| Row { scene: name, peer, figures }));
    }

    let mut findings = if options.json { Vec::new() } else { targets::against_peers(&rows) };
    let setting = Setting { characters: options.study_characters(), level: &level, interior: &interior, gait, plan };
    for &study in options.studies() {
        eprintln!("study {}", label(study));
        findings.extend(setting.run(study)?.into_iter().map(|finding| (label(study), finding)));
    }

    let mut out = std::io::stdout().lock();
    match options.json {
        true => report::write_json(&mut out, &rows, &findings)?,
        false => report::write_tables(&mut out, &rows, &findings)?,
    }
    if let Some(path) = &options.chart {
        chart::draw(&rows, path)?;
    }
    page.map_or(Ok(()), |page| page.rewrite(&rows, &findings, options.level.as_deref(), level.triangles.len()))
}
