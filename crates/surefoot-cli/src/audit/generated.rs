//! Seeded levels that are made to be hard on a motor. Each is a walled yard, written as a scenario.

use fastrand::Rng;
use glam::{DVec3, dvec3};
use surefoot::math;

use super::player::between;

/// From a yard's middle to its walls, in metres.
const HALF: f64 = 10.0;
pub const FAR_AWAY: DVec3 = dvec3(412_345.678, -2_500.25, -598_765.432);

pub type Recipe = fn(&mut Yard);

pub const RECIPES: [(&str, Recipe); 5] = [
    ("moving platforms", platforms),
    ("slivers", slivers),
    ("T-junctions", junctions),
    ("overlapping brushes", brushes),
    ("dense patches", dense),
];

/// The yard in which a crowd starts on each other's heads.
pub const STACKED: &str = "stacked";
pub const FOR_CROWDS: [(&str, Recipe); 4] =
    [("milling", square), ("queued", corridors), (STACKED, lofts), ("on movers", platforms)];

pub struct Yard {
    random: Rng,
    origin: DVec3,
    text: String,
}

/// The text of a scenario. One in three lies hundreds of kilometres from the origin.
pub fn level(recipe: Recipe, seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let origin = if random.u8(..3) == 0 { FAR_AWAY } else { DVec3::ZERO };
    let mut yard = Yard { random, origin, text: "format = 1\nduration = 0\n".to_owned() };
    yard.body("box = [24, 1, 24]", dvec3(0.0, -0.5, 0.0), "");
    yard.body("box = [24, 1, 24]", dvec3(0.0, 12.5, 0.0), "");
    for side in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
        let size = dvec3(22.0, 14.0, 22.0) - side.abs() * 21.95;
        yard.body(&format!("box = {size}"), side * HALF + DVec3::Y * 6.0, "");
    }
    yard.body("box = [5, 2.6, 5]", dvec3(7.5, 1.2, 7.5), "volume = 'water'");
    yard.body("box = [3, 6, 0.6]", dvec3(0.0, 3.0, 0.3 - HALF), "volume = 'ladder'");
    recipe(&mut yard);
    yard.text
}

impl Yard {
    fn body(&mut self, shape: &str, position: DVec3, rest: &str) {
        self.text += &format!("[[body]]\n{shape}\nposition = {}\n{rest}\n", self.origin + position);
    }

    fn mesh(&mut self, triangles: &[[DVec3; 3]], position: DVec3, rest: &str) {
        let vertices = list(triangles.as_flattened().iter().map(|corner| format!("{corner:.7}")));
        let corners = list((0..triangles.len()).map(|n| format!("{:?}", [3 * n, 3 * n + 1, 3 * n + 2])));
        self.body(&format!("mesh = {{ vertices = {vertices}, triangles = {corners} }}"), position, rest);
    }

    fn number(&mut self, least: f64, most: f64) -> f64 {
        between(&mut self.random, least, most)
    }

    fn vector(&mut self, least: f64, most: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.number(least, most)))
    }

    fn spot(&mut self, highest: f64) -> DVec3 {
        self.vector(-HALF, HALF).with_y(self.number(0.0, highest))
    }

    fn tilt(&mut self) -> String {
        let any = self.vector(-180.0, 180.0);
        let degrees = [DVec3::ZERO, any * DVec3::Y, any * dvec3(0.05, 1.0, 0.05), any][self.random.usize(..4)];
        format!("rotation = {degrees:.3}")
    }

    fn solid(&mut self) -> String {
        let (size, radius) = (self.vector(0.1, 3.5), self.number(0.05, 1.3));
        match self.random.u8(..9) {
            0 => format!("sphere = {radius:.3}"),
            1 => format!("capsule = {{ radius = {radius:.3}, height = {:.3} }}", 2.0 * radius + size.y),
            2 => format!("cylinder = {{ radius = {radius:.3}, height = {:.3} }}", size.y),
            3 => format!("cone = {{ radius = {radius:.3}, height = {:.3} }}", size.y),
            4 | 5 => format!("hull = {}", list((0..9).map(|_| format!("{:.3}", self.vector(-0.7, 0.7) * size)))),
            6 => format!("box = {:.3}", size.with_y(0.02)),
            _ => format!("box = {size:.3}"),
        }
    }

    fn clutter(&mut self, count: usize) {
        for _ in 0..count {
            let (shape, spot, tilt) = (self.solid(), self.spot(2.5), self.tilt());
            self.body(&shape, spot, &tilt);
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

/// Lifts, shuttles, turntables, see-saws, paddles, belts and bodies that jump, among things to be crushed against.
fn platforms(yard: &mut Yard) {
    yard.clutter(8);
    for number in 0..14 {
        let (spot, time, turn) = (yard.spot(1.2), yard.number(0.7, 5.0), yard.number(-200.0, 200.0));
        let (deck, solid) = (format!("box = {:.3}", yard.vector(1.5, 4.5).with_y(0.25)), yard.solid());
        let (other, tip) = (yard.origin + spot.lerp(yard.spot(2.0), 0.6), yard.vector(-50.0, 50.0));
        let keys = |to: String, repeat: &str| {
            format!("keys = [{{ time = 0 }}, {{ time = {time:.2}, {to} }}]\nrepeat = '{repeat}'")
        };
        let (shape, motion) = match number % 9 {
            0 => (deck, keys(format!("position = {}", yard.origin + spot + DVec3::Y * 4.0), "ping-pong")),
            1 => (deck, keys(format!("position = {other}"), "ping-pong")),
            2 => ("cylinder = { radius = 2.5, height = 0.3 }".to_owned(), format!("spin = [0, {turn:.1}, 0]")),
            3 => (solid, keys(format!("position = {other}, rotation = {tip:.1}"), "ping-pong") + "\nposed = true"),
            4 => (deck, keys(format!("rotation = {tip:.1}"), "ping-pong")),
            5 => ("box = [4, 2, 0.05]".to_owned(), format!("spin = [0, {turn:.1}, 0]")),
            6 => (deck, format!("surface_velocity = {:.2}", tip.with_y(0.0) / 10.0)),
            7 => (solid, format!("spin = {:.1}", tip * 2.0)),
            _ => (solid, keys(format!("position = {other}"), "loop")),
        };
        yard.body(&shape, spot, &motion);
    }
}

/// Fans of long thin triangles as floors and slopes, and needles and shards in the air.
fn slivers(yard: &mut Yard) {
    for _ in 0..7 {
        let (peak, reach, count) = (yard.number(-1.5, 2.5), yard.number(1.5, 4.5), yard.random.u32(20..90));
        let mut angles: Vec<f64> = (0..count).map(|_| yard.number(0.0, 360.0)).collect();
        angles.extend(angles.clone().iter().step_by(4).map(|angle| angle + 1e-3));
        angles.sort_by(f64::total_cmp);
        let rim = |index: usize| math::yaw_to_forward(angles[index % angles.len()], DVec3::Y) * reach;
        let fan: Vec<_> = (0..angles.len()).map(|index| [DVec3::Y * peak, rim(index), rim(index + 1)]).collect();
        let spot = yard.spot(0.3) + DVec3::Y * (-peak).max(0.0);
        yard.mesh(&fan, spot, "");
    }
    let mut shard = || {
        let (start, along) = (yard.spot(2.5), yard.vector(-3.0, 3.0));
        let width = [0.0, 1e-6, 1e-4, 1e-2, 0.3, 1.5][yard.random.usize(..6)];
        [start, start + along, start + along * yard.number(0.0, 1.2) + yard.vector(-1.0, 1.0) * width]
    };
    let shards: Vec<_> = (0..120).map(|_| shard()).collect();
    yard.mesh(&shards, DVec3::ZERO, "");
}

/// Floors, ramps and walls of tiles whose corners lie on their neighbours' edges, a hair out of true, and stairs.
fn junctions(yard: &mut Yard) {
    for number in 0..12 {
        let (mut tiles, mut triangles) = (vec![(DVec3::splat(-3.0).with_y(0.0), dvec3(6.0, 0.0, 6.0))], Vec::new());
        for _ in 0..25 {
            let (corner, size) = tiles.swap_remove(yard.random.usize(..tiles.len()));
            let cut = size * if size.x > size.z { DVec3::X } else { DVec3::Z } * yard.number(0.1, 0.9);
            tiles.extend([
                (corner, size - cut),
                (corner + (size - cut) * cut.normalize(), size - (size - cut) * cut.normalize()),
            ]);
        }
        let error = [0.0, 1e-6, 1e-4, 2e-3][number % 4];
        for (corner, size) in tiles {
            let [a, b, c, d] = [DVec3::ZERO, DVec3::X, DVec3::ONE, DVec3::Z]
                .map(|share| corner + size * share + yard.vector(-1.0, 1.0) * error);
            triangles.extend([[a, c, b], [a, d, c]]);
        }
        let pitch = [0.0, 20.0, 44.9, 45.2, 60.0, 90.0][yard.random.usize(..6)];
        let (spot, yaw) = (yard.spot(0.6), 22.5 * f64::from(yard.random.u8(..16)));
        yard.mesh(&triangles, spot, &format!("rotation = [{pitch}, {yaw}, 0]"));
    }
    for _ in 0..3 {
        let (spot, rise, tread) = (yard.spot(0.0), yard.number(0.1, 0.46), yard.number(0.1, 0.5));
        for step in (0..8).map(f64::from) {
            let place = spot + dvec3(tread * step, rise * (step + 0.5), 0.0);
            yard.body(&format!("box = [{tread}, {rise}, 2]"), place, "");
        }
    }
}

/// Solids of every kind thrown into each other, and boxes on a grid whose faces coincide.
fn brushes(yard: &mut Yard) {
    yard.clutter(70);
    for _ in 0..25 {
        let (size, spot) = ((yard.vector(0.5, 3.0) * 2.0).round() / 2.0, (yard.spot(1.5) * 4.0).round() / 4.0);
        yard.body(&format!("box = {size}"), spot, "");
    }
}

/// Rough ground and rough walls with cells of 2 to 10 cm.
fn dense(yard: &mut Yard) {
    for number in 0..8 {
        let cell = [0.02, 0.04, 0.07, 0.1][number % 4];
        let (swell, noise) = (yard.number(0.0, 0.25), cell * [0.0, 0.1, 1.0][yard.random.usize(..3)]);
        let mut height = |x: u32, z: u32| {
            let wave = |step: u32| math::sin_cos(f64::from(step) * cell * 140.0).0;
            format!("{:.4}", swell * wave(x) * wave(z) + yard.number(0.0, noise))
        };
        let heights = list((0..56).map(|z| list((0..56).map(|x| height(x, z)))));
        let (spot, tilt) = (yard.spot(0.2), if number < 5 { String::new() } else { yard.tilt() });
        yard.body(&format!("heightfield = {{ heights = {heights}, cell = [{cell}, {cell}] }}"), spot, &tilt);
    }
}

/// Open ground, with a few things to be pressed against.
fn square(yard: &mut Yard) {
    yard.clutter(12);
}

/// Corridors from one to three characters wide, with belts along them and pistons that sweep them.
fn corridors(yard: &mut Yard) {
    let mut z = -HALF;
    while z < HALF - 3.0 {
        let width = yard.number(0.7, 2.2);
        let (middle, time, speed) = (z + width / 2.0, yard.number(3.0, 12.0), yard.number(-4.0, 4.0));
        let end = yard.origin + dvec3(yard.number(4.0, 9.5), 2.0, middle);
        let keys = format!("keys = [{{ time = 0 }}, {{ time = {time:.2}, position = {end} }}]\nrepeat = 'ping-pong'");
        match yard.random.u8(..3) {
            0 => yard.body(
                &format!("box = [20, 0.1, {width}]"),
                DVec3::Z * middle,
                &format!("surface_velocity = [{speed}, 0, 0]"),
            ),
            _ => yard.body(&format!("box = [0.3, 4, {width}]"), dvec3(-HALF, 2.0, middle), &keys),
        }
        z += width + 0.2;
        // The wall leaves a door at one end.
        yard.body("box = [20, 12, 0.2]", dvec3(-1.2, 6.0, z - 0.1), "");
    }
}

/// Roofs for a stack of characters to be raised into, and steps and lifts to raise it.
fn lofts(yard: &mut Yard) {
    for number in 0..12 {
        let (spot, height, time) = (yard.spot(0.0), yard.number(2.5, 5.5), yard.number(1.0, 4.0));
        let top = yard.origin + spot + DVec3::Y * 2.0;
        let keys = format!("keys = [{{ time = 0 }}, {{ time = {time:.2}, position = {top} }}]\nrepeat = 'ping-pong'");
        match number % 4 {
            0 => yard.body("box = [3, 0.3, 3]", spot, &keys),
            1 => yard.body("box = [4, 0.5, 4]", spot, ""),
            _ => yard.body("box = [6, 0.2, 6]", spot + DVec3::Y * height, ""),
        }
    }
}
