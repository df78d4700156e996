//! The wall that a character in the air is beside, and the ways of leaving what it holds.

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::config::CharacterShape;
use crate::modes::{Context, Game, Next};
use crate::tolerances::{HARDER, IN_TOUCH, ON_FACE, SKIN, deepest_lip};
use crate::{BodyId, Hit, Motor, Timer, math};

/// The sine of the most that a wall may lean, 20°.
const MOST_LEAN: f64 = 0.342;
/// The cosine of the sharpest bend in one wall, 45°.
const SHARPEST_BEND: f64 = 0.707;
/// The seconds after letting go of a wall, a ledge or a ladder before another is taken.
pub(super) const REGRAB_TIME: f64 = 0.3;

/// A flat, upright surface beside the middle of the capsule.
pub(super) struct Wall {
    pub body: BodyId,
    /// The level direction that it faces.
    pub normal: DVec3,
    /// The metres from the capsule's skin to it.
    pub gap: f64,
    /// The character's velocity relative to it.
    pub velocity: DVec3,
}

impl Wall {
    /// The wall within `reach` metres of the capsule. In a corner it is the one that `push` goes most into.
    pub fn beside(motor: &mut Motor<'_>, reach: f64, push: DVec3) -> Option<Self> {
        let up = motor.up();
        let (mut near, mut faces) = (None::<Hit>, ArrayVec::<DVec3, 4>::new());
        // Every surface is refused, so that all are seen, nearest first.
        motor.nearest_surface(reach, |hit| {
            let is_better = near.is_none_or(|kept| {
                hit.distance < kept.distance + IN_TOUCH && hit.normal.dot(push) < kept.normal.dot(push) - HARDER
            });
            if !hit.is_character && is_upright(hit.normal, up) {
                near = if is_better { Some(*hit) } else { near };
                let _ = faces.try_push(hit.surface_normal);
            }
            false
        });
        let near = near?;
        // What is nearest may be the edge of a panel, a railing or the wall's end, so it only says where to look.
        let facing =
            if near.surface_normal.dot(near.normal) > SHARPEST_BEND { near.surface_normal } else { near.normal };
        let is_box = motor.state().shape() == CharacterShape::Box;
        // The corner of a box meets the end of the next panel squarely, which says nothing of the wall.
        let others = faces.into_iter().filter(|_| is_box);
        [facing].into_iter().chain(others).find_map(|facing| Self::facing(motor, &near, facing, reach))
    }

    /// The wall beside the middle of the capsule that faces about this way.
    fn facing(motor: &mut Motor<'_>, near: &Hit, facing: DVec3, reach: f64) -> Option<Self> {
        let (up, radius) = (motor.up(), motor.state().radius());
        let toward = -math::across(facing, up).try_normalize()?;
        let velocity = motor.velocity() - motor.velocity_of(near.body, near.point);
        let along = math::across(math::across(velocity, up), toward).normalize_or_zero();
        let middle = motor.position() + up * (0.5 * motor.state().height());
        let is_wall = |hit: &Hit| {
            hit.normal.dot(hit.surface_normal) > ON_FACE
                && hit.normal.dot(facing) > SHARPEST_BEND
                && is_upright(hit.normal, up)
        };
        // At a joint there is no face beside the middle, but there is one a little way on, and up.
        let face = [0.0, radius / 3.0, radius / 1.5].into_iter().find_map(|ahead| {
            motor.cast_ray(middle + (along + up * 0.5) * ahead, toward * (2.0 * radius + reach)).filter(is_wall)
        })?;
        let gap = ((middle - face.point).dot(face.normal) - motor.state().capsule().grown(SKIN).reach(face.normal))
            .min(near.distance)
            .max(0.0);
        Some(Self { body: near.body, normal: math::across(face.surface_normal, up).try_normalize()?, gap, velocity })
    }
}

fn is_upright(normal: DVec3, up: DVec3) -> bool {
    normal.dot(up).abs() < MOST_LEAN
}

/// Stands on a floor that is in touch. The top of a panel that is a little proud would hold the capsule, but is none.
pub(super) fn lands(motor: &mut Motor<'_>) -> bool {
    let (up, capsule) = (motor.up(), motor.state().capsule());
    let lip = deepest_lip(capsule.radius());
    motor.find_floor(motor.position(), IN_TOUCH).is_some_and(|floor| floor.contact.normal.dot(up) > 0.5)
        && (capsule.shape() == CharacterShape::Capsule
            || motor.cast_capsule(capsule.grown(-lip), up * -(IN_TOUCH + 5.0 * lip)).is_some())
        && motor.snap_to_floor(IN_TOUCH)
}

/// Leaves a ladder or a ledge in a way that no mantle follows.
pub(super) fn let_go<G: Game>(context: &mut Context<'_, G>, dt: f64) -> Next<G> {
    context.motor.timers_mut().set(Timer::Regrab, REGRAB_TIME);
    Next::leave(dt)
}
