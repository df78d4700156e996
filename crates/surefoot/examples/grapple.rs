//! A swinging grapple, written outside the library, on a crane that moves. `docs/custom-modes.md` explains it.

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};
use surefoot::{
    Body, BodyId, BuiltinWorld, Button, Character, Config, Error, Input, Path, Shape, Spawn, State, Tick, math, models,
};

/// Held to stay on the rope.
pub const GRAPPLE: Button = Button::custom::<0>();

/// The rope. Being the mode's fields, it is saved and replayed with the character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swinging {
    body: BodyId,
    /// In the body's frame.
    hook: DVec3,
    length: f64,
}

/// The built-in modes and the grapple. Its config is the rope's reach in metres.
pub struct Climber;

impl Game for Climber {
    type Mode = Or<Swinging, Builtin>;
    type Data = ();
    type Config = f64;
}

impl Mode<Climber> for Swinging {
    fn name(&self) -> &'static str {
        "swinging"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE
    }

    fn entry(context: &mut Context<Climber>) -> Option<Self> {
        if !context.is_pressed(GRAPPLE) || context.motor.state().is_grounded() {
            return None;
        }
        let ((sin, cos), motor) = (math::sin_cos(context.input.pitch()), &mut context.motor);
        let (hand, aim) = (motor.state().capsule().high(), motor.state().forward() * cos + motor.up() * sin);
        let hit = motor.cast_ray(hand, aim * *context.game_config)?;
        // The hand has not made this tick's move yet, so the rope is measured to where the hook was at its start.
        let body = motor.body(hit.body)?;
        let hook = body.end.point_to_local(hit.point);
        let lag = motor.velocity_of(hit.body, hit.point) * motor.tick().dt();
        Some(Self { body: hit.body, hook, length: hand.distance(hit.point - lag) })
    }

    fn step(&mut self, context: &mut Context<Climber>, dt: f64) -> Next<Climber> {
        let (is_held, pump, motor) = (context.input.is_held(GRAPPLE), context.wish() * 4.0, &mut context.motor);
        let Some(body) = motor.body(self.body).filter(|body| is_held && !body.is_cut) else { return Next::leave(dt) };
        let (hand, hook) = (motor.state().capsule().high(), body.end.point_to_world(self.hook));
        // A wall has held the character back while the hook went on.
        if hand.distance(hook) > self.length + 2.0 {
            return Next::leave(dt);
        }
        let free = models::drag(motor.velocity(), pump - motor.up() * motor.gravity(), 0.0, dt);
        let (outward, distance) = (hand + free.displacement - hook).normalize_and_length();
        let stretch = (distance - self.length).max(0.0);
        let stretching = (free.velocity - motor.velocity_of(self.body, hook)).dot(outward).max(0.0);
        motor.set_velocity(if stretch > 0.0 { free.velocity - outward * stretching } else { free.velocity });
        motor.slide_along(free.displacement - outward * stretch);
        if motor.snap_to_floor(0.01) { Next::leave(0.0) } else { Next::stay() }
    }
}

fn main() -> Result<(), Error> {
    let (mut world, config, drift) = (BuiltinWorld::with_history(600), Config::default(), DVec3::new(3.0, 0.0, 1.0));
    let crane = Path::steady([0.0, 10.0, 0.0], drift, [0.0; 3])?;
    world.insert(1, Body::new(Shape::cuboid([20.0, 1.0, 20.0])?).along(crane.clone()))?;
    let spawn = Spawn::at([0.0; 3]).with_velocity(drift);
    let mut hero = Character::<Climber>::spawn_game(config.clone(), 20.0, spawn, &world)?;
    let mut twin = hero.clone();

    // It shoots 20° off the vertical, and hangs on for ten seconds.
    let (input, ticks) =
        (Input::default().aiming(70.0).holding(GRAPPLE, true), (1..=600).map(|n| Tick::at_rate(n, 60.0)));
    let (mut length, mut worst, mut before, mut crossings) = (0.0, 0.0_f64, 1.0, Vec::new());
    for tick in ticks.clone() {
        world.advance(tick)?;
        hero.step(input, &world, tick)?;
        let Or::First(rope) = hero.mode() else { panic!("the rope let go") };
        let hanging = hero.capsule().high() - crane.pose(tick.time()).point_to_world(rope.hook);
        (length, worst) = (rope.length, worst.max((hanging.length() - rope.length).abs()));
        if before > 0.0 && hanging.z <= 0.0 {
            crossings.push(tick.time() - tick.dt() * hanging.z / (hanging.z - before));
        }
        before = hanging.z;
    }
    for tick in ticks {
        twin.set_state(State::from_bytes(&twin.state().to_bytes())?);
        twin.step(input, &world, tick)?;
    }

    let (period, angle) = (crossings[1] - crossings[0], 20f64.to_radians());
    let expected = std::f64::consts::TAU * (length / config.gravity).sqrt() * (1.0 + angle * angle / 16.0);
    println!("rope     {length:.3} m from a crane at {:.2} m/s, off by at most {:.4} mm", drift.length(), worst * 1e3);
    println!("period   {period:.3} s, and a pendulum's is {expected:.3} s");
    println!("replay   through bytes at every tick, the same state: {}", twin.state() == hero.state());
    assert!(worst < 0.001 && (period / expected - 1.0).abs() < 0.01 && twin.state() == hero.state());
    Ok(())
}
