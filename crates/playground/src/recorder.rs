//! The last 30 seconds, as a scenario.

use std::collections::VecDeque;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy_surefoot::StableId;
use bevy_surefoot::prelude::*;
use surefoot::glam::EulerRot;
use surefoot::{BodyId, Pose, State, World as _};
use surefoot_scene::{Recording, Scenario, Scene, Take};
use toml::{Table, Value};

use crate::notice::Notice;
use crate::player::Request;
use crate::stage::{Loose, Stage};

const SECONDS: f64 = 30.0;

/// One character's tick.
struct Move {
    before: State,
    config: Arc<Config>,
    input: Input,
    after: State,
}

#[derive(Component, Default)]
struct Moves {
    before: Option<State>,
    played: VecDeque<Move>,
}

/// A loose body's pose at the end of each remembered tick, and of the one before them.
#[derive(Component, Default)]
struct Poses(VecDeque<Pose>);

pub fn plugin(app: &mut App) {
    app.register_required_components::<CharacterController, Moves>()
        .register_required_components::<Loose, Poses>()
        .add_systems(
            FixedPostUpdate,
            (note_starts.before(SurefootSystems::Step), note_ends.after(SurefootSystems::Step)),
        )
        .add_systems(Update, save_on_request);
}

fn note_starts(mut characters: Query<(&CharacterState, &mut Moves), With<CharacterOutcome>>) {
    for (state, mut moves) in &mut characters {
        moves.before = Some(state.0);
    }
}

fn note_ends(
    mut characters: Query<(&CharacterController, &CharacterState, &CharacterInput, &mut Moves)>,
    mut bodies: Query<(&StableId, &mut Poses)>,
    world: Res<CharacterWorld>,
) {
    let kept = (SECONDS / world.tick().dt()).round() as usize;
    for (controller, state, input, mut moves) in &mut characters {
        let Some(before) = moves.before.take() else { continue };
        let same = moves.played.back().map(|last| last.config.clone()).filter(|last| **last == controller.config);
        let config = same.unwrap_or_else(|| controller.config.clone().into());
        moves.played.push_back(Move { before, config, input: input.played(), after: state.0 });
        if moves.played.len() > kept {
            moves.played.pop_front();
        }
    }
    for (id, mut poses) in &mut bodies {
        poses.0.extend(world.body(BodyId(id.0), world.tick()).map(|view| view.end));
        if poses.0.len() > kept + 1 {
            poses.0.pop_front();
        }
    }
}

fn save_on_request(
    mut requests: MessageReader<Request>,
    characters: Query<(&StableId, &Name, &Moves)>,
    bodies: Query<(&Name, &Poses)>,
    stage: Res<Stage>,
    world: Res<CharacterWorld>,
    mut notice: ResMut<Notice>,
) {
    if requests.read().filter(|&&request| request == Request::Record).count() == 0 {
        return;
    }
    let mut cast: Vec<_> = characters.iter().collect();
    cast.sort_by_key(|(id, ..)| id.0);
    let Some((player, last)) = cast.first().and_then(|(.., moves)| Some((moves, moves.played.back()?))) else { return };
    let (start, path) = (world.tick().number() - player.played.len() as u64, unused_path("recording"));
    let save = || -> Result<String, Box<dyn Error>> {
        let recording = Recording::new(&with_poses(&stage.scenario, start, bodies.iter())?, start);
        let takes = cast.iter().filter_map(|(_, name, moves)| take_of(name, &moves.played));
        takes.fold(recording, Recording::with_take).with_note("Recorded in the playground.").save(&path)?;
        let (seconds, end) = (player.played.len() as f64 * world.tick().dt(), last.after.position());
        let gap = replayed_end(&path)?.distance(end) * 1e3;
        Ok(format!(
            "Saved {seconds:.1} s to {}, ending at {end:.3}. Its replay ends {gap:.1} mm from there.",
            path.display()
        ))
    };
    notice.show(save().unwrap_or_else(|cause| format!("Not saved: {cause}")));
}

/// The first of `STEM-1.toml`, `STEM-2.toml` and so on that is not in the current folder.
pub fn unused_path(stem: &str) -> PathBuf {
    (1_u64..)
        .map(|number| PathBuf::from(format!("{stem}-{number}.toml")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}

fn take_of(name: &str, played: &VecDeque<Move>) -> Option<Take> {
    let first = played.front()?;
    let mut take = Take::from_state(name, first.config.clone(), first.before);
    let (mut state, mut config) = (first.before, &first.config);
    for one in played {
        if one.config != *config {
            take.set_config(one.config.clone());
        }
        if one.before != state {
            take.set_state(one.before);
        }
        take.push(one.input);
        (state, config) = (one.after, &one.config);
    }
    Some(take)
}

/// The scenario with keys that move each loose body as Avian did, since a replay has no physics engine.
fn with_poses<'a>(
    scenario: &Scenario,
    start: u64,
    bodies: impl Iterator<Item = (&'a Name, &'a Poses)>,
) -> Result<Scenario, Box<dyn Error>> {
    let mut file: Table = Recording::new(scenario, 0).to_toml(".")?.parse()?;
    for (name, Poses(poses)) in bodies {
        let has_name = |body: &&mut Value| body.get("name").and_then(Value::as_str) == Some(name.as_str());
        let listed = file.get_mut("body").and_then(Value::as_array_mut).into_iter().flatten().find(has_name);
        let Some(body) = listed.and_then(Value::as_table_mut) else { continue };
        let matters = |&at: &usize| {
            at == 0 || [at - 1, at + 1].iter().any(|&next| poses.get(next).is_some_and(|next| *next != poses[at]))
        };
        let key = |at: usize| {
            let (z, y, x) = poses[at].rotation.to_euler(EulerRot::ZYX);
            Table::from_iter([
                ("time".to_owned(), scenario.tick(start + at as u64).time().into()),
                ("position".to_owned(), poses[at].position.to_array().to_vec().into()),
                ("rotation".to_owned(), [x, y, z].map(f64::to_degrees).to_vec().into()),
            ])
        };
        let keys: Vec<Table> = (0..poses.len()).filter(matters).map(key).collect();
        body.extend(
            keys.first()
                .into_iter()
                .flatten()
                .filter(|(key, _)| *key != "time")
                .map(|(key, value)| (key.clone(), value.clone())),
        );
        body.extend((keys.len() > 1).then(|| ("keys".to_owned(), keys.into())));
    }
    Ok(Scenario::parse(&file.to_string())?)
}

/// Where the first character ends up when the file is played without Bevy.
fn replayed_end(path: &Path) -> Result<surefoot::glam::DVec3, surefoot_scene::Error> {
    let mut scene = Scene::new(&Scenario::load(path)?)?;
    while !scene.is_over() {
        scene.step()?;
    }
    Ok(scene.characters()[0].position())
}
