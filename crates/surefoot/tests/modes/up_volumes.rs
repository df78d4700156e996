//! Volumes that set the up axis.

use surefoot::glam::DVec3;
use surefoot::{Body, InputFrame, Shape, ViewSmoother, Volume, math};

use crate::stage::*;
use crate::support::*;

fn planet() -> [Body; 2] {
    [Body::new(Shape::sphere(5.0).unwrap()), Body::new(Shape::sphere(20.0).unwrap()).with_volume(Volume::UpOutward)]
}

fn room(up: DVec3) -> Body {
    cuboid([20.0, 10.0, 20.0], [12.0, 4.0, 0.0]).with_volume(Volume::Up(up))
}

#[test]
fn a_walk_goes_round_a_planet_and_a_jump_comes_back_to_it() {
    everywhere(|setting| {
        let mut stage = setting.stage(planet(), plain(), [0.0, 5.0, 0.0]);
        let mut lowest = 0.0_f64;
        // The speed is that of the middle of the bottom cap.
        for _ in 0..(std::f64::consts::TAU * (5.0 + RADIUS + SKIN) / 4.0 * setting.rate).round() as u32 {
            let sample = Sim::step(&mut stage, idle().moving(DVec3::NEG_Z).in_frame(InputFrame::Facing));
            assert!(sample.is_grounded() && sample.body_up() == sample.up());
            lowest = lowest.min(stage.at().y);
        }
        near(lowest, -5.0, 0.01);
        near_point(stage.at(), [0.0, 5.0, 0.0], 0.15);
        stage.step(idle());
        near(stage.until_mode(idle().jumping(true), "walking"), 1.0, 0.05);
    });
}

#[test]
fn a_spawn_or_a_teleport_stands_on_any_side_at_once() {
    let mut sim = Sim::new(planet().into_iter().chain([floor().at([0.0, -50.5, 0.0])]), plain(), [-3.0, -4.0, 0.0]);
    assert!(sim.hero.is_grounded());
    near_point(sim.hero.up(), [-0.6, -0.8, 0.0], 1e-9);
    sim.step(idle());
    sim.hero.teleport([0.0, -50.0, 0.0]).unwrap();
    assert!(sim.step(idle()).is_grounded() && sim.hero.body_up().distance(DVec3::Y) < 1e-9);
}

#[test]
fn a_room_turns_the_capsule_at_once_and_the_body_and_the_view_smoothly() {
    everywhere(|setting| {
        let (ceiling, wall) = (roof(-9.0, 40.0, 6.0), cuboid([40.0, 20.0, 1.0], [0.0, 0.0, -4.5]));
        for (up, ground) in [(DVec3::NEG_Y, ceiling), (DVec3::Z, wall)] {
            let mut stage = setting.stage([floor(), ground, room(up)], plain(), [0.0; 3]);
            stage.run(1.0, east());
            stage.run(2.0, idle());
            assert_eq!(stage.base(), Some(1));
            near_point(stage.local(stage.hero.body_up()), up, 1e-6);
            stage.until(toward(180.0), |stage| stage.base() == Some(0));
            stage.run(1.0, idle());
            near_point(stage.hero.body_up(), DVec3::Y, 1e-6);
            let turns = stage.trace.windows(2).filter(|pair| pair[0].up().dot(pair[1].up()) < 0.5);
            assert_eq!(turns.count(), 2);

            let (mut view, most) = (ViewSmoother::default(), (270.0 * setting.dt() + 2.0).to_radians());
            for pair in stage.trace.windows(2) {
                assert!(pair[0].body_up().distance(pair[1].body_up()) < most);
                assert!(pair[0].body_forward().distance(pair[1].body_forward()) < most);
                let [first, between, last] = [0.0, 0.25, 1.0]
                    .map(|fraction| pair[1].outcome.interpolate(fraction))
                    .map(|drawn| drawn.position + drawn.up * (0.5 * drawn.height));
                near_point(between, first.lerp(last, 0.25), 0.01);
                let before = view.placement(&pair[0].outcome, 1.0);
                view.follow(&pair[1].outcome, setting.dt());
                let [start, end] = [0.0, 1.0].map(|fraction| view.placement(&pair[1].outcome, fraction));
                near_point(start.position + start.up, before.position + before.up, 1e-6);
                assert!(start.up.distance(end.up) < most && start.forward.distance(end.forward) < most);
            }
        }
    });
}

#[test]
fn the_smallest_volume_counts_and_tiles_are_one_volume() {
    let tilted = math::turn(DVec3::Z, 180.0) * DVec3::Y;
    let tile = |x: f64| cuboid([3.99, 9.0, 9.0], [x, 4.0, 0.0]).with_volume(Volume::Up(tilted));
    let field = cuboid([90.0; 3], [0.0; 3]).with_volume(Volume::Up(DVec3::X));
    let mut sim = Sim::new([field, roof(-9.0, 40.0, 6.0), tile(0.0), tile(4.0)], plain(), [0.0, 6.0, 0.0]);
    sim.run(1.2, east()).always(|sample| sample.is_grounded() && sample.up().y < -0.999);
}
