//! What a server does not take from its clients on trust.

use surefoot::glam::DVec3;
use surefoot::{Input, World};
use surefoot_net::ClientId;

use crate::rig::*;

fn lunging(speed: f64) -> impl Fn(f64) -> Input {
    move |_| Input::default().with_root_motion(DVec3::new(0.6, 0.0, -0.8) * speed / 60.0)
}

fn with_limit(limit: f64, script: impl Fn(f64) -> Input + 'static) -> Rig {
    let mut settings = settings();
    settings.root_motion_speed = limit;
    let mut rig: Rig = Rig::with(floor(), 60.0, settings);
    rig.join([0.0; 3], link(100, 0, 0.0), script);
    rig
}

#[test]
fn root_motion_is_limited_and_the_limit_is_predicted() {
    for (limit, asked, speed) in [(15.0, 900.0, 15.0), (15.0, 12.0, 12.0), (40.0, 900.0, 40.0), (0.0, 12.0, 0.0)] {
        let mut rig = with_limit(limit, lunging(asked));
        rig.run_to(1.0);
        assert!((travel(rig.feet(HERO)) - speed).abs() < 1e-3, "{}", rig.feet(HERO));
        assert_eq!(rig.mispredicted(), [0_u64; 0]);
    }
}

fn travel(feet: DVec3) -> f64 {
    feet.with_y(0.0).length()
}

#[test]
fn a_client_that_ignores_the_limit_gains_nothing() {
    // The cheat's packets come from a session whose server has no limit.
    let [mut lax, mut strict] = [f64::INFINITY, 15.0].map(|limit| with_limit(limit, lunging(90.0)));
    strict.players[0].is_frozen = true;
    while strict.world.now().number() < 60 {
        lax.frame();
        for packet in std::mem::take(&mut lax.players[0].sent) {
            strict.players[0].up.send(packet, lax.now);
        }
        strict.frame();
    }
    let [lax, strict] = [lax, strict].map(|rig| travel(rig.feet(HERO)));
    assert!((lax - 90.0).abs() < 1e-3 && (strict - 15.0).abs() < 1e-3, "{lax} and {strict}");
}

#[test]
fn a_game_can_vet_any_input() {
    let mut rig = Rig::solo(floor(), link(0, 0, 0.0), |time| east(time).jumping(true));
    rig.run_to(2.0);
    rig.world.advance(rig.server.next_tick()).unwrap();
    let mut vetted = Vec::new();
    let vet = |client, character: &surefoot::Character, input: Input| {
        vetted.push((client, character.id(), input));
        input.jumping(false)
    };
    rig.server.step_vetting(&rig.world, vet).unwrap();
    assert_eq!(vetted, [(ClientId(0), Some(HERO), east(0.0).jumping(true))]);
    assert_eq!(rig.server.input(HERO), Some(east(0.0)));
}
