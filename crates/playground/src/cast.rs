//! The player, and the characters that follow a scenario's script.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CharacterTick, StableId};
use surefoot::glam::DVec3;
use surefoot::{BodyId, Character, Event, Filter, Queries, Spawn, World as _};
use surefoot_scene::{ConfigFile, Scenario};

use crate::appearance::Appearance;
use crate::figure::Figure;
use crate::look::{ORANGE, SKY_BLUE};
use crate::notice::Notice;
use crate::options::Options;
use crate::player::{Player, Request, Steered};
use crate::stage::{Stage, stations::STATIONS};

/// How deep in metres a crusher must press before the player starts again.
const FATAL_CRUSH: f64 = 0.3;
/// How far in metres below the level a fall ends.
const FATAL_FALL: f64 = 30.0;

/// Everyone as they spawn. The first is the player.
#[derive(Resource)]
pub struct Start(Vec<Character>);

impl Start {
    pub fn new(options: &Options, stage: &Stage) -> Result<Self, Box<dyn std::error::Error>> {
        let spawned = stage.scenario.actors().iter().map(|actor| actor.spawn(&stage.script));
        let mut all = spawned.collect::<Result<Vec<_>, _>>()?;
        let mut config = match (&options.config, all.first()) {
            (Some(file), _) => ConfigFile::load(file)?,
            (None, Some(first)) => first.config().clone(),
            (None, None) => Config::clone(Scenario::course().actors()[0].config()),
        };
        // The crowd gives way only to one who pushes.
        config.collision.pushing |= stage.is_course && options.config.is_none();
        if all.is_empty() {
            let feet = options.spawn.map(DVec3::from).or_else(|| place_to_stand(stage, &config));
            let feet = feet.ok_or("found no floor with room to stand on; give a place with --spawn X,Y,Z")?;
            all.push(Character::spawn(config, Spawn::at(feet).with_id(stage.scenario.first_free_id()), &stage.script)?);
        } else {
            all[0].set_config(config)?;
            options.spawn.map(|feet| all[0].teleport(feet)).transpose()?;
        }
        Ok(Self(all))
    }

    pub fn player(&self) -> &Character {
        &self.0[0]
    }
}

/// The lowest floor with headroom, as near the level's middle as there is one.
fn place_to_stand(stage: &Stage, config: &Config) -> Option<DVec3> {
    const STEPS: i32 = 12;
    let (world, bounds) = (&stage.script, stage.bounds);
    let surfaces: Vec<_> = stage.scenario.bodies().iter().map(|prop| prop.body().shape().triangles()).collect();
    let mut columns: Vec<_> = (-STEPS..=STEPS).flat_map(|x| (-STEPS..=STEPS).map(move |z| (x, z))).collect();
    columns.sort_by_key(|(x, z)| x * x + z * z);
    let floors_of = |(x, z): (i32, i32)| {
        let offset = DVec3::new(x.into(), 0.0, z.into()) * bounds.size() / f64::from(2 * STEPS + 1);
        let below = |from: DVec3| {
            world
                .cast_ray(from, DVec3::Y * (bounds.min.y - 1.0 - from.y), Filter::default(), world.now())
                .ok()
                .flatten()
        };
        let top = below((bounds.centre() + offset).with_y(bounds.max.y + 1.0));
        std::iter::successors(top, |hit| below(hit.point - DVec3::Y * 0.01))
            .take(64)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
    };
    let has_room = |hit: &surefoot::Hit| {
        let capsule = surefoot::Capsule::standing(hit.point + DVec3::Y * 0.1, DVec3::Y, config.radius, config.height);
        hit.surface_normal.y > 0.9
            && world.overlaps(capsule, Filter::default(), world.now()).is_ok_and(|found| found.is_empty())
    };
    // The inside of a closed prop has headroom too, but its floor is wound to face down.
    let faces_up = |hit: &surefoot::Hit| {
        let corners = surfaces[hit.body.0 as usize].get(hit.triangle as usize);
        let turn = world.body(hit.body, world.now()).map(|view| view.end.rotation).unwrap_or_default();
        corners.is_some_and(|&[a, b, c]| (turn * (b - a).cross(c - a)).y > 0.0)
    };
    let floors = || columns.iter().copied().flat_map(floors_of).filter(has_room);
    floors().find(faces_up).or_else(|| floors().next()).map(|hit| hit.point + DVec3::Y * 0.1)
}

/// Plays the script of the scenario's character with this index.
#[derive(Component)]
struct Acting(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, act)
        .add_systems(Update, (move_player, stop_acting))
        .add_observer(note_crush);
}

fn spawn(mut commands: Commands, start: Res<Start>, stage: Res<Stage>) {
    for (index, character) in start.0.iter().enumerate() {
        let id = character.id().unwrap_or(BodyId::ANONYMOUS);
        let name = stage.scenario.name_of(id).unwrap_or("player");
        commands
            .spawn((
                Name::new(name.to_owned()),
                StableId(id.0),
                CharacterController::new(character.config().clone()),
                CharacterState(character.state()),
                Appearance::of(character, character.mode_name(), character.config()),
                Figure::new(if name.starts_with("orange") { ORANGE } else { SKY_BLUE }),
            ))
            .insert_if(Acting(index), || index < stage.scenario.actors().len())
            .insert_if(Player, || index == 0);
    }
}

fn act(
    mut actors: Query<(&Acting, &mut CharacterInput, &mut CharacterState, &mut CharacterController, Has<Player>)>,
    mut start: ResMut<Start>,
    stage: Res<Stage>,
    next: Res<CharacterTick>,
) -> Result {
    let (first, last) = (stage.scenario.first_tick().number(), stage.scenario.last_tick().number());
    let Some(played) = next.0.checked_sub(first + 1) else { return Ok(()) };
    let number = if stage.is_course { first + 1 + played % (last - first) } else { next.0 };
    for (&Acting(index), mut input, mut state, mut controller, is_player) in &mut actors {
        let (actor, character) = (&stage.scenario.actors()[index], &mut start.0[index]);
        let fresh = character.state();
        if number != first + 1 || is_player {
            character.set_state(state.0);
        }
        let acted = actor.act(number, character);
        state.0 = character.state();
        character.set_state(fresh);
        acted?;
        if let Some(config) = actor.config_change(number) {
            controller.config = Config::clone(config);
        }
        input.set(if number <= last { actor.input(number) } else { Input::default() });
    }
    Ok(())
}

/// The player takes over from the first character's script with the first touch of a control.
fn stop_acting(mut commands: Commands, player: Single<Entity, (With<Steered>, With<Acting>)>) {
    commands.entity(*player).remove::<Acting>();
}

fn note_crush(
    event: On<CharacterEvent>,
    players: Query<(), With<Steered>>,
    mut requests: MessageWriter<Request>,
    mut notice: ResMut<Notice>,
) {
    if matches!(event.kind, Event::Crushed { depth, .. } if depth > FATAL_CRUSH) && players.contains(event.entity) {
        requests.write(Request::Respawn);
        notice.show("Crushed.");
    }
}

fn move_player(
    mut requests: MessageReader<Request>,
    mut state: Single<&mut CharacterState, With<Player>>,
    start: Res<Start>,
    stage: Res<Stage>,
) -> Result {
    let home = start.player();
    let has_fallen = (state.position() - stage.bounds.centre()).dot(state.up())
        < -stage.bounds.size().dot(state.up().abs()) / 2.0 - FATAL_FALL;
    for request in requests.read().chain(has_fallen.then_some(&Request::Respawn)) {
        let (feet, yaw) = match *request {
            Request::Respawn => (home.position(), home.yaw()),
            Request::Visit(index) => (STATIONS[index].approach().to_surefoot(), STATIONS[index].yaw.into()),
            _ => continue,
        };
        state.teleport(feet)?;
        state.set_yaw(yaw)?;
    }
    Ok(())
}
