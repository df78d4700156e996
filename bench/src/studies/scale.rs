//! What a hundred times the characters, or ten times the triangles, cost.

use anyhow::Context;
use rig::peers::build_trimesh;
use rig::report::{Finding, Target};
use rig::scene::{LARGE_TERRAIN_CELLS, Mesh, Scene, TERRAIN_CELLS};
use rig::timing::{Least, Plan, cpu_time};
use surefoot::{BuiltinWorld, Error};

use super::Setting;
use crate::peer::{build, mesh_body};

pub fn large_crowd(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let counts = [setting.characters, 100 * setting.characters];
    let plan = Plan { warm_ticks: 12, timed_ticks: 8, most_turns: 2, ..setting.plan };
    let mut findings = Vec::new();
    for (solid_characters, name) in [(false, "box"), (true, "crowd")] {
        let scenes = counts.map(|count| Scene { solid_characters, ..Scene::crowd(count) });
        findings.extend(compare(setting, &scenes, counts.map(|count| format!("among {count} in {name}")), plan)?);
    }
    Ok(findings)
}

pub fn large_level(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let cells = [TERRAIN_CELLS, LARGE_TERRAIN_CELLS];
    let scenes = cells.map(|cells| Scene::terrain(setting.characters, cells));
    let mut findings =
        compare(setting, &scenes, cells.map(|cells| format!("on {} triangles", 2 * cells * cells)), setting.plan)?;

    let mesh = scenes[1].mesh.as_ref().context("the terrain has no mesh")?;
    let (mut ours, mut parrys, mut world) = (Least::default(), Least::default(), None);
    let bytes = allocation_counter::measure(|| world = Some(world_of(mesh))).bytes_current;
    world.transpose()?;
    for _ in 0..setting.turns() {
        // Parry keeps the vectors that it is given, so they are copied off the clock. Neither's drop is timed.
        let (copy, mut world, mut trimesh) = (mesh.clone(), None, None);
        ours.note(0, cpu_time(|| world = Some(world_of(mesh))));
        parrys.note(0, cpu_time(|| trimesh = Some(build_trimesh(copy))));
        trimesh.transpose()?;
    }
    findings.extend([
        Finding::new("ms to build the large one", ours.mean_micros() / 1e3),
        Finding::new("that ÷ parry's TriMesh", ours.mean_micros() / parrys.mean_micros()).against(Target::AtMost(1.0)),
        Finding::new("bytes a triangle", bytes as f64 / mesh.triangles.len() as f64).against(Target::AtMost(100.0)),
    ]);
    Ok(findings)
}

fn world_of(mesh: &Mesh) -> Result<BuiltinWorld, Error> {
    let mut world = BuiltinWorld::new();
    world.insert(0, mesh_body(mesh)?)?;
    Ok(world)
}

fn compare(setting: &Setting, scenes: &[Scene; 2], names: [String; 2], plan: Plan) -> anyhow::Result<Vec<Finding>> {
    let figures = setting.compare([(build, &scenes[0]), (build, &scenes[1])], plan)?;
    let (small, large) = (figures[0].micros_per_tick, figures[1].micros_per_tick);
    Ok(vec![
        Finding::new(format!("µs a tick {}", names[1]), large),
        Finding::new(format!("that ÷ a tick {}", names[0]), large / small).against(Target::AtMost(1.3)),
    ])
}
