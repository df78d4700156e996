//! The levels, and how the bots play.

use surefoot::glam::DVec3;
use surefoot::{Body, BuiltinWorld, Input, InputFrame, Path, Shape, math};

/// Nobody further than this many metres from the middle has lately been on the deck.
pub const DECK_REACH: f64 = 27.0;

#[derive(Clone, Copy)]
pub enum Play {
    /// Runs in circles with a stick and a mouse that change on every tick, which is the worst case both ways.
    Restless,
    /// Runs straight, and takes a new whim about twice a second, as `surefoot bots` does.
    Wandering,
    Idle,
}

pub struct Scene {
    /// They start on a square grid, this many metres apart.
    pub bots: u64,
    pub spacing: f64,
    pub play: Play,
    pub interest_radius: f64,
    /// How far the ground rises and falls, in metres.
    pub hills: f64,
}

impl Scene {
    fn columns(&self) -> u64 {
        (self.bots as f64).sqrt().ceil() as u64
    }

    /// Rolling ground in cells of 1 m, with a turning deck of 30 m above its middle.
    pub fn level(&self) -> Result<BuiltinWorld, surefoot::Error> {
        let side = (self.columns() as f64 * self.spacing) as usize + 145;
        let wave = |cell: usize, degrees: f64| math::sin_cos(cell as f64 * degrees).0;
        let height = |at: usize| self.hills * wave(at % side, 17.0) * wave(at / side, 13.0) - 1.0;
        let ground = Shape::heightfield(&(0..side * side).map(height).collect::<Vec<_>>(), side, [1.0, 1.0])?;
        let middle = (ground.bounds().min + ground.bounds().max) * DVec3::new(0.5, 0.0, 0.5);
        let mut world = BuiltinWorld::new();
        world.insert(0, Body::new(ground).at(-middle))?;
        let turning = Path::steady([0.0, -0.1, 0.0], [0.0; 3], [0.0, 6.0, 0.0])?;
        world.insert(1, Body::new(Shape::cuboid([30.0, 0.2, 30.0])?).along(turning))?;
        Ok(world)
    }

    pub fn home(&self, bot: u64) -> DVec3 {
        let columns = self.columns();
        let [x, z] =
            [bot % columns, bot / columns].map(|place| (place as f64 - (columns - 1) as f64 / 2.0) * self.spacing);
        DVec3::new(x, 0.0, z)
    }

    pub fn mind(&self, bot: u64) -> Mind {
        let random = fastrand::Rng::with_seed(bot);
        Mind {
            play: self.play,
            phase: bot as f64 * 0.37,
            home: self.home(bot),
            random,
            whim: Input::default(),
            until: 0.0,
        }
    }
}

pub struct Mind {
    play: Play,
    phase: f64,
    home: DVec3,
    random: fastrand::Rng,
    whim: Input,
    until: f64,
}

impl Mind {
    pub fn input(&mut self, time: f64, feet: Option<DVec3>) -> Input {
        match self.play {
            Play::Restless => restless(time + self.phase),
            Play::Wandering if time >= self.until => {
                let way_home = math::across(self.home - feet.unwrap_or(self.home), DVec3::Y);
                let any_way = self.random.f64() * 360.0;
                let yaw = if way_home.length() > 5.0 { math::forward_to_yaw(way_home, DVec3::Y) } else { any_way };
                let [sprints, slides, crouches, jumps] = [0.4, 0.2, 0.1, 0.2].map(|share| self.random.f64() < share);
                let moving = Input::default().moving(math::yaw_to_forward(yaw, DVec3::Y)).facing(yaw);
                self.whim = moving.sprinting(sprints).sliding(slides).crouching(crouches).jumping(jumps);
                self.until = time + 0.2 + 0.5 * self.random.f64();
                self.whim
            }
            Play::Wandering | Play::Idle => self.whim.repeated(),
        }
    }
}

fn restless(time: f64) -> Input {
    let (sin, cos) = math::sin_cos(time * 100.0);
    let during = |from: f64, to: f64| (from..to).contains(&(time % 5.0));
    let steering = Input::default().in_frame(InputFrame::Facing).moving([0.4 * sin, 0.0, -1.0]).turning(2.0 + cos);
    steering.aiming(30.0 * sin).sprinting(during(0.0, 2.0)).sliding(during(1.5, 2.0)).jumping(during(3.0, 3.1))
}
