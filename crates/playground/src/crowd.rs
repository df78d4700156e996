//! The course's crowd: light figures to wade through, and a heavy one that hardly gives way.

use bevy::prelude::*;
use bevy_surefoot::StableId;
use bevy_surefoot::prelude::*;
use surefoot::glam::DVec3;
use surefoot::{Character, Spawn};

use crate::appearance::Appearance;
use crate::figure::Figure;
use crate::look::{ORANGE, SKY_BLUE};
use crate::stage::Stage;

/// The middle of the crowd, where the heavy one stands.
const MIDDLE: DVec3 = DVec3::new(10.0, 0.0, 12.5);
/// The rows on each side of the middle, and the metres between rows.
const ROWS: i32 = 2;
const SPACING: f64 = 0.85;
/// One who is within this many metres of its place stays where it is.
const NEAR_ENOUGH: f64 = 0.15;

/// The place that a member of the crowd walks back to.
#[derive(Component)]
struct Home(DVec3);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn.run_if(|stage: Res<Stage>| stage.is_course)).add_systems(FixedUpdate, walk_home);
}

fn spawn(mut commands: Commands, stage: Res<Stage>) -> Result {
    let places = (-ROWS..=ROWS).flat_map(|x| (-ROWS..=ROWS).map(move |z| DVec3::new(x.into(), 0.0, z.into())));
    for (id, place) in (stage.scenario.first_free_id().0..).zip(places) {
        let (mut config, is_heavy) = (Config::default(), place == DVec3::ZERO);
        (config.radius, config.height, config.collision.mass) =
            if is_heavy { (0.45, 2.7, 800.0) } else { (0.25, 1.3, 15.0) };
        (config.collision.pushing, config.facing.follows_movement, config.walk.speed) = (true, true, 1.5);
        let home = MIDDLE + place * SPACING;
        let character = Character::spawn(config.clone(), Spawn::at(home).facing(90.0), &stage.script)?;
        commands.spawn((
            Name::new(format!("crowd-{id}")),
            StableId(id),
            CharacterState(character.state()),
            Appearance::of(&character, character.mode_name(), &config),
            CharacterController::new(config),
            Figure::new(if is_heavy { ORANGE } else { SKY_BLUE }),
            Home(home),
        ));
    }
    Ok(())
}

fn walk_home(mut members: Query<(&Home, &mut CharacterState, &mut CharacterInput)>) -> Result {
    for (&Home(home), mut state, mut input) in &mut members {
        // One who has been pushed into the sea cannot swim back.
        if state.position().y < home.y - 2.0 {
            state.teleport(home)?;
        }
        let way = (home - state.position()).with_y(0.0);
        input.set(if way.length() > NEAR_ENOUGH { Input::default().moving(way * 2.0) } else { Input::default() });
    }
    Ok(())
}
