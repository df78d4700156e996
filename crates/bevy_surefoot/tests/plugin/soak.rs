//! A brief soak: a crowd of all shapes plays among Avian's bodies, and Avian's own contact query is the judge.

use avian3d::collision::collider::contact_query::contact;
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use surefoot::config::CharacterShape;
use surefoot::{Config, Event};

use crate::rig::*;

const BOTS: usize = 24;
const TICKS: usize = 900;

/// A closed room with a step, a ramp, a boulder, a turntable, a paddle, crates and, last, a piston. It gives all but
/// the crates.
fn room(rig: &mut Rig) -> Vec<Entity> {
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| {
        let size = Vec3::splat(18.0) - side.abs() * 17.0;
        (Collider::cuboid(size.x, 40.0, size.z), Transform::from_translation(side * 7.5))
    });
    let things = [
        (Collider::cuboid(3.0, 0.5, 3.0), Transform::from_xyz(5.0, 0.0, 5.0)),
        (
            Collider::cuboid(4.0, 0.2, 2.0),
            Transform::from_xyz(4.0, 0.6, -5.0).with_rotation(Quat::from_rotation_z(0.4)),
        ),
        (Collider::sphere(1.0), Transform::from_xyz(5.0, 0.2, 0.0)),
    ];
    let mut bodies = vec![rig.floor()];
    bodies.extend(walls.into_iter().chain(things).map(|body| rig.spawn((RigidBody::Static, body))));
    for (collider, z) in [(Collider::cuboid(3.0, 0.4, 3.0), 4.5), (Collider::cuboid(3.0, 4.0, 0.1), -4.5)] {
        bodies.push(rig.spawn((
            RigidBody::Kinematic,
            collider,
            Transform::from_xyz(-3.0, 0.0, z),
            AngularVelocity(Vec3::Y),
        )));
    }
    for x in [-3.0, -1.0, 1.0, 3.0] {
        rig.spawn((RigidBody::Dynamic, Collider::cuboid(0.6, 0.6, 0.6), Mass(20.0), Transform::from_xyz(x, 4.0, 0.0)));
    }
    bodies.push(rig.spawn((
        RigidBody::Kinematic,
        Collider::cuboid(1.0, 6.0, 4.0),
        Transform::from_xyz(-7.5, 0.0, 0.0),
    )));
    bodies
}

/// Mostly toward the middle, with a change of mind twice a second. Multiples of the golden ratio stand in for dice.
fn whim(feet: Vec3, place: usize, tick: usize) -> Input {
    let dice = |salt: f64| (((tick + 7 * place) / 30 * 31 + place) as f64 * salt * 1.618_033_988_75).fract() as f32;
    let aim = Vec3::new(dice(1.0) - 0.5, 0.0, dice(3.7) - 0.5) * 12.0 - feet.with_y(0.0);
    let input = Input::default().moving(aim.to_surefoot()).sprinting(dice(5.3) < 0.5).jumping(dice(7.1) < 0.2);
    input.crouching(dice(11.9) < 0.15).sliding(dice(13.3) < 0.15)
}

struct Solid {
    collider: Collider,
    position: Vec3,
    rotation: Quat,
    is_crushed: bool,
}

impl Solid {
    fn of_bot(rig: &Rig, bot: Entity) -> Self {
        let (radius, height) = (rig.state(bot).radius() as f32, rig.state(bot).height() as f32);
        let is_crushed =
            rig.get::<CharacterOutcome>(bot).events().iter().any(|event| matches!(event, Event::Crushed { .. }));
        let collider = match rig.state(bot).shape() {
            CharacterShape::Cylinder => Collider::cylinder(radius, height),
            CharacterShape::Box => Collider::cuboid(2.0 * radius, height, 2.0 * radius),
            _ => Collider::capsule(radius, height - 2.0 * radius),
        };
        Self { collider, position: rig.feet(bot) + Vec3::Y * (height / 2.0), rotation: Quat::IDENTITY, is_crushed }
    }

    fn of_body(rig: &Rig, body: Entity) -> Self {
        let (position, rotation) = (rig.get::<Position>(body).0, rig.get::<Rotation>(body).0);
        Self { collider: rig.get(body), position, rotation, is_crushed: false }
    }

    /// In metres, if they are within 2 cm.
    fn overlap(&self, other: &Self) -> Option<f32> {
        let found = contact(
            &self.collider,
            self.position,
            self.rotation,
            &other.collider,
            other.position,
            other.rotation,
            0.02,
        );
        found.unwrap().map(|contact| contact.penetration)
    }
}

#[test]
fn a_crowd_stays_out_of_the_scenery_and_of_each_other() {
    let mut rig = Rig::new();
    let bodies = room(&mut rig);
    let spawn = |place: usize| {
        let mut config = Config::default();
        config.shape = SHAPES[place % 3];
        config.collision.stand_on_characters = place.is_multiple_of(2);
        let feet = Transform::from_xyz((place % 6) as f32 - 2.5, 0.0, (place / 6) as f32 - 1.5);
        rig.spawn((CharacterController::new(config), feet))
    };
    let (bots, mut touches): (Vec<_>, _) = ((0..BOTS).map(spawn).collect(), [0; 2]);
    rig.run(3);
    for tick in 0..TICKS {
        rig.edit::<LinearVelocity>(bodies[bodies.len() - 1]).x = 3.0 * (tick as f32 * 0.01).sin();
        for (place, &bot) in bots.iter().enumerate() {
            let input = whim(rig.feet(bot), place, tick);
            rig.steer(bot, input);
        }
        rig.update();

        let capsules: Vec<_> = bots.iter().map(|&bot| Solid::of_bot(&rig, bot)).collect();
        for (place, capsule) in capsules.iter().enumerate() {
            let feet = rig.feet(bots[place]);
            assert!(feet.y > -0.001 && feet.with_y(0.0).abs().max_element() < 7.0, "out at {feet} on tick {tick}");
            for &body in &bodies {
                let moves = rig.get::<RigidBody>(body).is_kinematic();
                let Some(depth) = capsule.overlap(&Solid::of_body(&rig, body)) else { continue };
                assert!(
                    depth < 0.002 || moves && capsule.is_crushed,
                    "bot {place} is {depth} m in a body on tick {tick}"
                );
                touches[0] += u32::from(moves);
            }
            for other in capsules[..place].iter().filter(|other| !capsule.is_crushed && !other.is_crushed) {
                let Some(depth) = capsule.overlap(other) else { continue };
                assert!(depth < 0.01, "bot {place} is {depth} m in another on tick {tick}");
                touches[1] += 1;
            }
        }
    }
    assert!(touches.iter().all(|&count| count > 300), "too few touches of movers and of each other: {touches:?}");
}
