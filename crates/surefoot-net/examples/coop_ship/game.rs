//! The part of the game that the server and every client run: the level, the helm and the lift.

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};
use surefoot::{
    Body, BodyId, BuiltinWorld, Button, Capsule, CoreState, Error, Pose, Shape, State, Tick, Volume, World, math,
};
use surefoot_net::{BodyChange, Reaction, Rules};

pub const SHIP: BodyId = BodyId(1);
pub const HELM: BodyId = BodyId(2);
pub const LIFT: BodyId = BodyId(3);
pub const QUAY: BodyId = BodyId(4);

/// Takes and leaves the helm, and sends the lift that one stands on to its other end.
pub const USE: Button = Button::custom::<0>();
pub const FIRE: Button = Button::custom::<1>();
/// The input's axes.
pub const THROTTLE: usize = 0;
pub const RUDDER: usize = 1;

/// On the ship.
pub const LIFT_ENDS: [DVec3; 2] = [DVec3::new(0.0, 0.6, -12.0), DVec3::new(0.0, 6.6, -12.0)];
const LIFT_SECONDS: f64 = 2.0;
/// In m/s, m/s² and degrees a second.
const TOP_SPEED: f64 = 12.0;
const ACCELERATION: f64 = 6.0;
const TOP_TURN: f64 = 20.0;
/// In metres.
const EYE_HEIGHT: f64 = 1.6;
const RANGE: f64 = 200.0;

/// A ship whose deck is at the height 0, beside a long quay.
pub fn level(history: u32) -> Result<BuiltinWorld, Error> {
    let mut world = BuiltinWorld::with_history(history);
    world.insert(SHIP, Body::new(Shape::cuboid([10.0, 1.0, 30.0])?).at([0.0, -0.5, 0.0]).posed())?;
    let helm = Body::new(Shape::cuboid([2.0; 3])?).at([0.0, 1.5, 12.0]).with_volume(Volume::Trigger);
    world.insert(HELM, helm.child_of(SHIP))?;
    world.insert(LIFT, Body::new(Shape::cuboid([3.0, 0.2, 3.0])?).at(LIFT_ENDS[0]).child_of(SHIP))?;
    world.insert(QUAY, Body::new(Shape::cuboid([20.0, 1.0, 2000.0])?).at([60.0, -0.5, 0.0]))?;
    Ok(world)
}

pub struct Crew;

impl Game for Crew {
    type Mode = Or<AtHelm, Builtin>;
    type Data = ();
    type Config = ();
}

/// The ship's speed and rate of turn are part of the helmsman's state, so they are predicted and replayed with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AtHelm {
    speed: f64,
    turn: f64,
    is_leaving: bool,
}

impl Mode<Crew> for AtHelm {
    fn name(&self) -> &'static str {
        "at-helm"
    }

    fn traits(&self) -> Traits {
        Traits::GROUNDED.uninterruptible()
    }

    fn entry(context: &mut Context<'_, Crew>) -> Option<Self> {
        let is_at_helm = context.motor.state().volumes().any(|volume| volume == HELM);
        (is_at_helm && context.consume(USE)).then(Self::default)
    }

    fn step(&mut self, context: &mut Context<'_, Crew>, dt: f64) -> Next<Crew> {
        // The ship is brought to a stop before the helm is left.
        self.is_leaving |= context.consume(USE);
        let wanted = if self.is_leaving { 0.0 } else { context.input.axis(THROTTLE) * TOP_SPEED };
        self.speed += (wanted - self.speed).clamp(-ACCELERATION * dt, ACCELERATION * dt);
        self.turn = context.input.axis(RUDDER) * TOP_TURN * self.speed / TOP_SPEED;
        context.motor.set_velocity(DVec3::ZERO);
        if self.is_leaving && self.speed == 0.0 { Next::leave(0.0) } else { Next::stay() }
    }
}

pub struct ShipRules;

impl Rules<Crew> for ShipRules {
    fn steer(&self, state: &State<Crew>, world: &dyn World, last: Tick) -> Option<(BodyId, Pose)> {
        let Or::First(helm) = state.mode() else { return None };
        let step = Pose::new(DVec3::NEG_Z * helm.speed * last.dt(), math::turn(DVec3::Y, helm.turn * last.dt()));
        Some((SHIP, world.body(SHIP, last)?.end * step))
    }

    fn react(&self, reaction: &mut Reaction<'_, Crew>) {
        if !reaction.input.is_held(USE) || reaction.character.base() != Some(LIFT) {
            return;
        }
        let [bottom, top] = LIFT_ENDS;
        let [up, down] = [(bottom, top), (top, bottom)].map(|(from, to)| BodyChange::glide(from, to, LIFT_SECONDS));
        let next = match reaction.last_change(LIFT) {
            Some((started, _)) if reaction.tick.time() < reaction.tick.numbered(started).time() + LIFT_SECONDS => {
                return;
            }
            Some((_, last)) if *last == up => down,
            _ => up,
        };
        reaction.change_body(LIFT, next);
    }
}

pub fn eye(feet: DVec3) -> DVec3 {
    feet + DVec3::Y * EYE_HEIGHT
}

/// Whether a shot along a character's facing, raised by `pitch` degrees, hits a capsule.
pub fn hits(shooter: &CoreState, pitch: f64, target: &Capsule) -> bool {
    let (sin, cos) = math::sin_cos(pitch);
    let reach = (shooter.forward() * cos + DVec3::Y * sin) * RANGE;
    target.cast_ray(eye(shooter.position()), reach).is_ok_and(|hit| hit.is_some())
}
