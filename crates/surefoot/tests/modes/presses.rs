//! A press is not lost, can be vetoed, and does not outlast what it started.

use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game};
use surefoot::{Body, Button, Finish, LayeredMove, Pose, Shape, Tick, Timer, math};

use crate::support::*;

/// Vetoes the buttons whose bits are its data.
struct Strict;

impl Game for Strict {
    type Mode = Builtin;
    type Data = u32;
    type Config = ();

    fn tick(context: &mut Context<Self>, _: f64) {
        for button in [Button::JUMP, Button::SPRINT, Button::CROUCH, Button::SLIDE, Button::DASH, Button::FLY] {
            if *context.data & button.bit() != 0 {
                context.veto(button);
            }
        }
    }
}

#[test]
fn a_vetoed_button_does_what_no_button_does() {
    for button in [Button::JUMP, Button::SPRINT, Button::CROUCH, Button::SLIDE, Button::DASH, Button::FLY] {
        let end = |is_held: bool, vetoed: u32| {
            let config =
                tuned(|config| (config.dash.enabled, config.fly.enabled, config.crouch_toggle) = (true, true, true));
            let mut sim = Sim::<Strict>::of_game([floor()], config, (), [0.0; 3]);
            *sim.hero.data_mut() = vetoed;
            sim.run(0.2, east());
            sim.run(0.2, east().holding(button, is_held));
            (sim.hero.position(), sim.hero.height(), sim.hero.mode_name())
        };
        assert_eq!(end(true, button.bit()), end(false, 0), "{button:?}");
        assert_ne!(end(true, !button.bit()), end(false, 0), "{button:?}");
    }
}

#[test]
fn a_veto_drops_a_buffered_jump() {
    for (vetoed, jumps) in [(0, 1), (Button::JUMP.bit(), 0)] {
        let mut sim = Sim::<Strict>::of_game([floor()], plain(), (), [0.0, 0.03, 0.0]);
        sim.step(idle().jumping(true));
        *sim.hero.data_mut() = vetoed;
        assert_eq!(sim.run(0.2, idle()).events("jumped").len(), jumps);
    }
}

#[test]
fn a_dash_that_is_pressed_and_held_during_a_dash_follows_it() {
    let mut sim = Sim::new([floor()], tuned(|config| config.dash.enabled = true), [0.0; 3]);
    sim.step(east().holding(Button::DASH, true));
    sim.step(east());
    let dashes =
        sim.run(3.0, east().holding(Button::DASH, true)).iter().filter(|sample| sample.mode_name() == "dashing");
    // The second starts when the cooldown of 1 s is over, and there is no third.
    let times: Vec<_> = dashes.map(|sample| sample.time).filter(|&time| time > 0.5).collect();
    near(times[0], 1.0, 0.02);
    near(times[times.len() - 1], 1.2, 0.04);
}

#[test]
fn a_respawn_on_the_ground_gives_the_air_jumps_back() {
    let config = tuned(|config| (config.jump.air_jumps, config.jump.buffer_time) = (1, 0.0));
    let mut sim = Sim::new([floor()], config, [0.0; 3]);
    for _ in 0..2 {
        for is_held in [true, false, true, false] {
            sim.run(0.1, idle().jumping(is_held));
        }
        sim.hero.teleport([0.0; 3]).unwrap();
        sim.step(idle());
    }
    assert_eq!(sim.trace.events("jumped").len(), 4);
}

#[test]
fn timers_run_down_without_a_mode() {
    let mut sim = Sim::new([deck(1.0)], plain(), [0.0; 3]);
    let mut coyote = Vec::new();
    for _ in 0..40 {
        let tick = sim.advance();
        sim.hero.move_and_slide([4.0, 0.0, 0.0], &sim.world, tick).unwrap();
        coyote.push(sim.hero.timers().is_running(Timer::Coyote));
    }
    // 0.1 s, and the tick on which the ground was lost.
    assert_eq!(coyote.iter().filter(|&&is_running| is_running).count(), 7);
}

#[test]
fn letting_go_of_jump_does_not_cut_a_launch() {
    let launches: [fn(&mut Sim); 2] = [
        |sim| sim.hero.set_velocity([0.0, 10.0, 0.0]).unwrap(),
        |sim| sim.hero.add_move(LayeredMove::constant([0.0; 3], 0.01).finishing(Finish::Set(DVec3::Y * 10.0))).unwrap(),
    ];
    for launch in launches {
        let mut sim = Sim::new([floor()], tuned(|config| config.jump.release_scale = 0.2), [0.0; 3]);
        sim.step(idle().jumping(true));
        launch(&mut sim);
        sim.step(idle().jumping(true));
        // 10 m/s against 10 m/s² rises by 5 m.
        near(sim.run(2.0, idle()).most(|sample| sample.position().y), 5.08, 0.02);
    }
}

#[test]
fn setting_only_the_level_velocity_leaves_a_jump_variable() {
    let mut sim = Sim::new([floor()], tuned(|config| config.jump.release_scale = 0.0), [0.0; 3]);
    sim.step(idle().jumping(true));
    let velocity = sim.hero.velocity().with_x(3.0);
    sim.hero.set_velocity(velocity).unwrap();
    assert!(sim.run(1.0, idle()).most(|sample| sample.position().y) < 0.1);
}

#[test]
fn a_portal_turns_the_velocity_that_was_inherited() {
    let mut sim = Sim::new([moving(deck(9.0), [6.0, 0.0, 0.0], 0.0)], plain(), [0.0; 3]);
    sim.run(0.1, idle().jumping(true));
    let (rise, turn) = (sim.hero.velocity().y, math::turn(DVec3::Y, 90.0));
    sim.hero.shift(Pose::IDENTITY, Pose::new(DVec3::Y * 50.0, turn)).unwrap();
    near_point(sim.hero.velocity(), [0.0, rise, -6.0], 1e-9);
}

#[test]
fn a_posed_platform_carries_at_a_time_step_that_varies() {
    let raft = Body::new(Shape::cuboid([2.0, 0.2, 2.0]).unwrap()).at([0.0, -0.1, 0.0]).posed();
    let (mut sim, mut time) = (Sim::new([raft], plain(), [0.0; 3]), 0.0);
    for tick in (1..=600).map(|number| Tick::new(number, 0.01 + 0.003 * (number % 7) as f64)) {
        time += tick.dt();
        sim.world.set_pose(0, Pose::at(DVec3::new(3.0 * time, -0.1, 0.0))).unwrap();
        sim.world.advance(tick).unwrap();
        sim.hero.step(idle(), &sim.world, tick).unwrap();
        near(sim.hero.position().x, 3.0 * time, 1e-9);
    }
}
