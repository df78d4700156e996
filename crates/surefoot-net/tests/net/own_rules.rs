//! A game that turns the up axis and changes the collision mask from inside its ticks.

use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game};
use surefoot::{Body, Button, Input, InputFrame, Layers, Shape};

use crate::rig::*;

const PHASE: Button = Button::custom::<0>();

struct Planet;

impl Game for Planet {
    type Mode = Builtin;
    type Data = ();
    type Config = ();

    fn tick(context: &mut Context<'_, Self>, _: f64) {
        let outward = context.motor.position();
        context.motor.set_up(outward).unwrap();
    }
}

#[test]
fn a_walk_round_a_planet_needs_no_correction() {
    let mut rig: Rig<Planet> = Rig::with(world_of(Body::new(Shape::sphere(8.0).unwrap())), 60.0, settings());
    let walk = |time: f64| Input::default().moving(DVec3::NEG_Z).in_frame(InputFrame::Facing).jumping(time % 4.0 > 3.9);
    rig.join([0.0, 8.0, 0.0], bad_link(), walk);
    rig.run_to(12.0);
    assert!(rig.truth.values().any(|state| state.position().y < -7.9 && state.up().y < -0.99));
    assert_eq!((rig.mispredicted(), rig.players[0].client.stats().corrections), (vec![], 0));
}

struct Ghosts;

impl Game for Ghosts {
    type Mode = Builtin;
    /// Whether it is a ghost, which meets only layer 2.
    type Data = bool;
    type Config = ();

    fn tick(context: &mut Context<'_, Self>, _: f64) {
        *context.data = context.input.is_held(PHASE);
    }

    fn collision_mask(_: &Builtin, &is_ghost: &bool, configured: Layers) -> Layers {
        if is_ghost { Layers::from_bits(2) } else { configured }
    }
}

#[test]
fn a_ghost_passes_a_wall_and_a_player_with_no_correction() {
    let mut world = world_of(deck().with_layers(Layers::ALL));
    for (id, x) in [(2, 3.0), (3, 12.0)] {
        world.insert(id, Body::new(Shape::cuboid([1.0, 4.0, 9.0]).unwrap()).at([x, 2.0, 0.0])).unwrap();
    }
    let mut rig: Rig<Ghosts> = Rig::with(world, 60.0, settings());
    rig.join([0.0; 3], bad_link(), |time| east(time).holding(PHASE, (1.5..3.0).contains(&time)));
    rig.join([5.0, 0.0, 0.0], bad_link(), idle);
    rig.run_to(6.0);
    // Each wall stops it half its thickness and a radius short.
    assert!([(85, 2.2), (360, 11.2)].iter().all(|(tick, x)| (rig.truth[tick].position().x - x).abs() < 0.021));
    assert_eq!((rig.mispredicted(), rig.feet(OTHER).x), (vec![], 5.0));
    assert_eq!(rig.players[1].client.stats().corrections, 0);
}
