//! A short scripted visit to each move that random input would seldom make.

use surefoot::config::LedgeGuard;
use surefoot::glam::DVec3;
use surefoot::{Body, BuiltinWorld, Button, Character, Config, Error, Input, InputFrame, Path, Shape, Tick, Volume};

const TICKS: u64 = 240;

/// One character, who starts at the origin of a turning deck, facing along -Z.
struct Visit {
    name: &'static str,
    /// In the deck's axes, whose top is at y = 0.5.
    bodies: Vec<Body>,
    configure: fn(&mut Config),
    /// The buttons of each tick. The move is always forward, and a little to the right.
    buttons: fn(u64) -> u32,
    /// What must hold on some tick after the first second, for the visit to have been one.
    shows: fn(&Character) -> bool,
}

fn visit(
    name: &'static str,
    bodies: Vec<Body>,
    configure: fn(&mut Config),
    buttons: fn(u64) -> u32,
    shows: fn(&Character) -> bool,
) -> Visit {
    Visit { name, bodies, configure, buttons, shows }
}

fn block(size: [f64; 3], position: [f64; 3]) -> Result<Body, Error> {
    Ok(Body::new(Shape::cuboid(size)?).at(position))
}

fn visits() -> Result<Vec<Visit>, Error> {
    let [none, jump_twice]: [fn(u64) -> u32; 2] =
        [|_| 0, |tick| u32::from(tick == 50 || tick == 150) * Button::JUMP.bit()];
    let wall = |height: f64| block([20.0, height, 9.0], [0.0, 0.5 + height / 2.0, -6.5]);
    let planet = |radius: f64| Shape::sphere(radius).map(|ball| Body::new(ball).at([0.0, 5.0, -2.0]));
    Ok(vec![
        visit(
            "ledge guard",
            vec![],
            |c| c.walk.ledge_guard = LedgeGuard::Always,
            none,
            |c| c.is_grounded() && c.position().length() > 10.0 && c.relative_velocity().length() < 2.0,
        ),
        visit(
            "plane lock",
            vec![wall(3.0)?],
            |c| c.plane = [1.0, 0.0, 0.3],
            jump_twice,
            |c| c.outcome().contacts().len() > 1 && (c.position().x + 0.3 * c.position().z).abs() < 1e-6,
        ),
        visit("hang", vec![wall(3.0)?], |c| c.hang.enabled = true, jump_twice, |c| c.mode_name() == "hanging"),
        visit(
            "wall slide",
            vec![wall(9.0)?],
            |c| c.wall_slide.enabled = true,
            jump_twice,
            |c| c.mode_name() == "wall-sliding",
        ),
        visit(
            "one-way and heavier fall",
            vec![block([20.0, 0.1, 20.0], [0.0, 1.4, 0.0])?.one_way(true), wall(9.0)?],
            |c| c.jump.fall_gravity_scale = 1.7,
            |tick| u32::from(tick == 50) * Button::JUMP.bit() + u32::from(tick == 150) * Button::DROP.bit(),
            |c| c.base() == Some(1.into()),
        ),
        visit(
            "jump out of water",
            vec![block([40.0, 1.5, 40.0], [0.0, 1.25, 0.0])?.with_volume(Volume::Water)],
            |c| (c.swim.enabled, c.swim.jump_speed) = (true, 8.0),
            jump_twice,
            |c| c.position().y > 1.8,
        ),
        visit(
            "slope limit",
            vec![block([20.0, 0.2, 30.0], [0.0, 0.5, -3.0])?.rotated([55.0, 0.0, 0.0]).with_max_slope(60.0)],
            |_| {},
            none,
            |c| c.is_grounded() && c.position().y > 3.0,
        ),
        visit(
            "planet",
            vec![planet(1.7)?, planet(4.0)?.with_volume(Volume::UpOutward)],
            |_| {},
            none,
            |c| c.base() == Some(1.into()),
        ),
        visit(
            "gravity room",
            vec![
                block([40.0, 1.0, 40.0], [0.0, 6.0, 0.0])?,
                block([30.0, 9.0, 20.0], [0.0, 3.0, -12.0])?.with_volume(Volume::Up(DVec3::NEG_Y)),
            ],
            |_| {},
            none,
            |c| c.base() == Some(1.into()),
        ),
    ])
}

/// Plays each visit, and hands the character to `each_tick` after every tick.
///
/// # Panics
/// If a visit has missed its move.
pub fn play(mut each_tick: impl FnMut(&mut Character, Tick)) -> Result<(), Error> {
    for Visit { name, bodies, configure, buttons, shows } in visits()? {
        let (mut world, mut config, mut has_shown) = (BuiltinWorld::new(), Config::default(), false);
        let path = Path::steady([0.0; 3], [0.0; 3], [0.0, 3.0, 0.0])?;
        world.insert(0, block([20.0, 1.0, 20.0], [0.0; 3])?.along(path))?;
        for (id, body) in (1..).zip(bodies) {
            world.insert(id, body.child_of(0))?;
        }
        configure(&mut config);
        let mut character = Character::spawn(config, [0.0, 0.5, 0.0], &world)?;
        for tick in (1..=TICKS).map(|number| Tick::at_rate(number, 60.0)) {
            world.advance(tick)?;
            let input = Input::default().moving([0.2, 0.0, -1.0]).in_frame(InputFrame::Facing);
            character.step(input.with_buttons(buttons(tick.number())), &world, tick)?;
            has_shown |= tick.number() > 60 && shows(&character);
            each_tick(&mut character, tick);
        }
        assert!(has_shown, "the visit to the {name} missed it");
    }
    Ok(())
}
