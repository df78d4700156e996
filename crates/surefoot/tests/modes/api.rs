//! Modes that a game writes.

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Falling, Game, Mode, Next, Or, Stance, Traits, Walking};
use surefoot::{Body, Button, Character, Event, Input, LayeredMove, State, Tick, limits};

use crate::stage::*;
use crate::support::*;

const ACT: Button = Button::custom::<15>();

/// Each test gives the one custom mode its behaviour through the game's config.
#[derive(Clone, Copy)]
struct Script {
    traits: usize,
    step: fn(&mut Context<Scripted>, f64) -> Next<Scripted>,
    tick: fn(&mut Context<Scripted>, f64),
}

const TRAITS: [Traits; 4] = [
    Traits::AIRBORNE,
    Traits::GROUNDED,
    Traits::GROUNDED.with_stance(Stance::Height(0.8)).uninterruptible(),
    Traits::GROUNDED.with_stance(Stance::Standing),
];
const IDLE: Script = Script { traits: 0, step: |_, _| Next::stay(), tick: |_, _| {} };

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    enters: u32,
    steps: u32,
    exits: u32,
    height_at_entry: f64,
    number: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Acting {
    traits: usize,
}

struct Scripted;

impl Game for Scripted {
    type Mode = Or<Acting, Builtin>;
    type Data = Tally;
    type Config = Script;

    fn tick(context: &mut Context<Self>, dt: f64) {
        (context.game_config.tick)(context, dt);
    }
}

impl Mode<Scripted> for Acting {
    fn name(&self) -> &'static str {
        "acting"
    }

    fn traits(&self) -> Traits {
        TRAITS[self.traits]
    }

    fn entry(context: &mut Context<Scripted>) -> Option<Self> {
        context.is_pressed(ACT).then_some(Self { traits: context.game_config.traits })
    }

    fn enter(&mut self, context: &mut Context<Scripted>) {
        context.data.enters += 1;
        context.data.height_at_entry = context.motor.state().height();
    }

    fn step(&mut self, context: &mut Context<Scripted>, dt: f64) -> Next<Scripted> {
        context.data.steps += 1;
        (context.game_config.step)(context, dt)
    }

    fn exit(&mut self, context: &mut Context<Scripted>) {
        context.data.exits += 1;
    }
}

fn scripted(setting: Setting, more: impl IntoIterator<Item = Body>, script: Script) -> Stage<Scripted> {
    setting.stage_game([floor()].into_iter().chain(more), plain(), script, [0.0; 3])
}

fn act() -> Input {
    hold(ACT)
}

fn again(time_left: f64) -> Next<Scripted> {
    Next::switch(Or::First(Acting { traits: 0 }), time_left)
}

#[test]
fn enter_and_exit_run_once_and_the_games_data_outlives_the_mode() {
    everywhere(|setting| {
        let step =
            |context: &mut Context<Scripted>, dt| if context.is_released(ACT) { Next::leave(dt) } else { Next::stay() };
        let mut stage = scripted(setting, [], Script { traits: 1, step, ..IDLE });
        for _ in 0..2 {
            stage.run(0.5, act());
            stage.run(0.5, idle());
        }
        let Tally { enters, steps, exits, .. } = *stage.hero.data();
        assert_eq!((enters, steps, exits), (2, setting.rate as u32 + 2, 2));
        assert_eq!(stage.modes(), ["acting", "walking", "acting", "walking"]);
    });
}

#[test]
fn entry_comes_before_the_stance_and_the_mode_chooses_the_capsule() {
    at_each_rate(|setting| {
        for (traits, height) in [(0, 1.8), (1, 1.0), (2, 0.8), (3, 1.8)] {
            let mut stage = scripted(setting, [], Script { traits, ..IDLE });
            stage.step(act().crouching(true));
            assert_eq!((stage.hero.data().height_at_entry, stage.hero.height()), (1.8, height));
            assert_eq!(stage.hero.is_grounded(), traits != 0);
        }
    });
}

#[test]
fn only_an_interruptible_mode_gives_way() {
    at_each_rate(|setting| {
        for (traits, mode) in [(1, "flying"), (2, "acting")] {
            let mut stage = scripted(setting, [], Script { traits, ..IDLE });
            stage.configure(|config| config.fly.enabled = true);
            stage.step(act());
            assert_eq!(stage.step(hold(Button::FLY)).mode_name(), mode);
        }
    });
}

#[test]
fn a_switch_hands_on_the_time_left() {
    everywhere(|setting| {
        let step = |context: &mut Context<Scripted>, dt: f64| {
            context.motor.walk(context.wish() * (20.0 * 0.25 * dt));
            Next::switch(Or::Second(Builtin::Walking(Walking::default())), 0.75 * dt)
        };
        let mut stage = scripted(setting, [], Script { traits: 1, step, ..IDLE });
        let changes = [Event::mode_changed("walking", "acting"), Event::mode_changed("acting", "walking")];
        assert_eq!(stage.step(east().holding(ACT, true)).outcome.events(), changes);
        near(stage.at().x, (5.0 + 3.0) * setting.dt(), 1e-5);
    });
}

#[test]
fn switches_are_capped_and_time_cannot_be_made() {
    at_each_rate(|setting| {
        let step = |context: &mut Context<Scripted>, dt: f64| {
            context.data.number = context.data.number.max(dt);
            again(100.0)
        };
        let mut stage = scripted(setting, [], Script { step, ..IDLE });
        assert!(stage.step(act()).has("cut-short"));
        assert_eq!((stage.hero.data().steps, stage.hero.data().number), (limits::MODE_SWITCHES, setting.dt()));
    });
}

#[test]
fn a_time_too_small_to_matter_is_not_stepped() {
    at_each_rate(|setting| {
        let mut stage = scripted(setting, [], Script { step: |_, _| again(0.9e-6), ..IDLE });
        assert!(!stage.step(act()).has("cut-short"));
        assert_eq!(stage.hero.data().steps, 1);

        let (before, tick) = (stage.hero.state(), Tick::new(2, 0.9e-6));
        stage.world.advance(tick).unwrap();
        let Sim { world, hero, .. } = &mut *stage;
        assert!(hero.step(east().jumping(true), world, tick).unwrap().events().is_empty());
        assert_eq!(hero.state(), before);
    });
}

#[test]
fn a_games_own_axis_moves_it_and_a_platform_carries_it_unasked() {
    everywhere(|setting| {
        let step = |context: &mut Context<Scripted>, dt: f64| {
            let velocity = context.motor.state().forward() * (4.0 * context.input.axis(7));
            context.motor.set_velocity(velocity);
            context.motor.walk(velocity * dt);
            Next::stay()
        };
        let mut stage = scripted(setting, [], Script { traits: 1, step, ..IDLE });
        stage.run(2.0, act().with_axis(7, -0.5));
        near_point(stage.at(), [-4.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn the_games_tick_can_slow_a_tired_character_and_start_and_cancel_moves() {
    everywhere(|setting| {
        let tick = |context: &mut Context<Scripted>, dt: f64| {
            context.data.number += dt;
            let is_tired = context.data.number > 1.0 + 1e-9;
            context.motor.set_speed_scale(if is_tired { 0.5 } else { 1.0 }).unwrap();
            if context.is_pressed(Button::SPRINT) {
                context.motor.add_move(LayeredMove::constant(context.wish(), 9.0).additive().with_tag(3)).unwrap();
            } else if is_tired {
                context.motor.cancel_moves(3);
            }
        };
        let mut stage = scripted(setting, [], Script { tick, ..IDLE });
        stage.run(2.0, east().sprinting(true));
        near_point(stage.at(), [9.0 + 4.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn the_games_data_and_mode_are_compared_and_serialised() {
    let mut stage = scripted(Setting { rate: 60.0, turns: true }, [], Script { traits: 2, ..IDLE });
    let state = stage.step(act()).state;
    let read: State<Scripted> = serde_json::from_str(&serde_json::to_string(&state).unwrap()).unwrap();
    assert_eq!((read, *read.mode(), read.data().steps), (state, Or::First(Acting { traits: 2 }), 1));
    stage.hero.data_mut().number = 1.0;
    assert_ne!(stage.hero.state(), state);
}

#[test]
fn a_held_wall_carries_and_gives_its_velocity_on_letting_go() {
    at_each_rate(|setting| {
        let step = |context: &mut Context<Scripted>, dt: f64| {
            let wall = context.motor.nearest_surface(0.5, |hit| hit.normal.y.abs() < 0.1);
            if !context.input.is_held(ACT) || !wall.is_some_and(|wall| context.motor.hold_base(wall.body)) {
                return Next::leave(dt);
            }
            context.motor.set_velocity(DVec3::ZERO);
            Next::stay()
        };
        let mut stage = scripted(setting, [moving(wall_at(0.5, 3.0), [1.0, 2.0, 3.0], 0.0)], Script { step, ..IDLE });
        stage.run(1.0, act());
        near_point(stage.at(), [1.0, 2.0 + SKIN, 3.0], 1e-6);
        assert_eq!(stage.base(), Some(1));
        stage.run(0.2, idle());
        near_point(stage.hero.velocity(), [1.0, 0.0, 3.0], 1e-6);
        assert_eq!(stage.base(), None);
    });
}

#[test]
fn probes_ignore_the_character_and_what_is_attached_to_it() {
    everywhere(|setting| {
        let step = |context: &mut Context<Scripted>, _| {
            let motor = &mut context.motor;
            let (feet, ahead, up) = (motor.position(), motor.state().forward(), motor.up());
            near(motor.sweep(ahead * 9.0).unwrap().distance, short_of(5.0), 1e-6);
            near(motor.cast_ray(feet + up, ahead * 9.0).unwrap().distance, 5.0 - SKIN, 1e-6);
            assert_eq!(motor.nearest_surface(2.0, |hit| hit.body != 0.into()), None);
            near(motor.find_floor(feet + ahead + up * 5.0, 9.0).unwrap().feet.y, SKIN, 1e-6);
            assert!(motor.fits(feet + ahead, 1.8) && !motor.fits(feet + ahead * 4.8, 1.8));
            Next::stay()
        };
        let (shield, collider) =
            (cuboid([0.5, 2.0, 2.0], [1.0, 1.0, 0.0]).attached_to(3), cuboid([0.5; 3], [0.0, 1.0, 0.0]));
        let mut stage = scripted(setting, [wall_at(5.0, 3.0), shield], Script { traits: 1, step, ..IDLE });
        stage.hero.set_id(Some(3.into()));
        if !setting.turns {
            stage.world.insert(3, collider).unwrap();
        }
        stage.step(idle());
        stage.step(act());
        assert_eq!(stage.hero.data().steps, 1);
    });
}

/// Takes the built-in slide's name and button, and goes twice as fast as a walk for as long as it is held.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Skating;

impl<G: Game> Mode<G> for Skating {
    fn name(&self) -> &'static str {
        "sliding"
    }

    fn traits(&self) -> Traits {
        Traits::GROUNDED
    }

    fn entry(context: &mut Context<G>) -> Option<Self> {
        context.is_pressed(Button::SLIDE).then_some(Self)
    }

    fn step(&mut self, context: &mut Context<G>, dt: f64) -> Next<G> {
        let velocity = context.wish() * (2.0 * context.top_speed());
        context.motor.set_velocity(velocity);
        context.motor.walk(velocity * dt);
        Next::stay()
    }
}

macro_rules! game {
    ($name:ident, $modes:ty) => {
        struct $name;

        impl Game for $name {
            type Mode = $modes;
            type Data = ();
            type Config = ();
        }
    };
}

game!(Skater, Or<Skating, Builtin>);
game!(Plodder, Or<Walking, Falling>);
game!(Earthbound, Walking);

#[test]
fn a_mode_can_take_a_built_in_ones_place() {
    everywhere(|setting| {
        let mut stage =
            setting.stage_game::<Skater>([floor()], tuned(|config| config.slide.enabled = false), (), [0.0; 3]);
        stage.step(east());
        stage.run(0.5, east().sliding(true));
        stage.step(east());
        stage.run(0.5, east().sliding(true)).always(|sample| *sample.mode() == Or::First(Skating));
        near(stage.at().x, 8.0 + 12.0 * setting.dt(), 1e-3);
    });
}

#[test]
fn modes_that_are_left_out_never_start_whatever_the_config() {
    everywhere(|setting| {
        let config = crate::arena::every_mode();
        let mut stage = setting.stage_game::<Plodder>([floor()], config, (), [0.0; 3]);
        stage.run(0.5, east());
        stage.run(1.0, east().with_buttons(u32::MAX));
        assert_eq!(stage.modes(), ["walking", "falling", "walking"]);
    });
}

#[test]
fn a_spawn_that_no_mode_accepts_is_refused() {
    let error = Character::<Earthbound>::spawn_game(plain(), (), [0.0, 5.0, 0.0], &world_of([floor()])).unwrap_err();
    assert!(error.to_string().contains("fallback"), "{error}");
}
