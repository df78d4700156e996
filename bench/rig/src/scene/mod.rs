//! What every peer is given: geometry, spawn points and a way to wander.

mod level;
mod spawns;

use std::f32::consts::TAU;

use clap::ValueEnum;
use glam::{Vec3, vec3};

pub use level::generated_level;

use crate::wander::{Gait, Roam, TICK_SECONDS};

/// Cells along each side of the ordinary terrain: 130,050 triangles.
pub const TERRAIN_CELLS: u32 = 255;
/// Cells along each side of the large terrain: 1,302,498 triangles.
pub const LARGE_TERRAIN_CELLS: u32 = 807;
/// Spawns keep this many metres from an open edge, which is further than a run walks.
const MARGIN: f32 = 20.0;
/// Characters drop from this many metres up while the run warms up, since each peer rests at its own height.
const DROP: f32 = 0.1;

/// The scenes that all peers play.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum SceneName {
    Box,
    Terrain,
    Level,
    LevelIdle,
    Stairs,
    Platforms,
    Crowd,
}

impl SceneName {
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }
}

/// Triangles wound anticlockwise, in metres.
#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// A box along the world's axes.
#[derive(Clone, Copy)]
pub struct Block {
    pub centre: Vec3,
    pub size: Vec3,
}

/// A block that circles its place, bobs and spins.
#[derive(Clone, Copy)]
pub struct Platform {
    pub block: Block,
    phase: f32,
}

impl Platform {
    /// Its centre, and its yaw in radians, at the end of a tick.
    pub fn pose(&self, tick: usize) -> (Vec3, f32) {
        let seconds = tick as f32 * TICK_SECONDS;
        let (sin, cos) = (seconds + self.phase).sin_cos();
        (self.block.centre + vec3(1.5 * cos, 0.5 * sin, 1.5 * sin), 0.3 * seconds)
    }
}

#[derive(Clone, Default)]
pub struct Scene {
    pub blocks: Vec<Block>,
    pub mesh: Option<Mesh>,
    pub platforms: Vec<Platform>,
    /// Where the feet start.
    pub spawns: Vec<Vec3>,
    pub roam: Roam,
    /// Whether characters block each other.
    pub solid_characters: bool,
}

impl Scene {
    pub fn named(name: SceneName, characters: usize, level: &Mesh, gait: &Gait) -> anyhow::Result<Self> {
        let in_level = |roam| {
            let spawns = spawns::on_floors(level, characters, gait)?;
            Ok(Self { mesh: Some(level.clone()), spawns, roam, ..Self::default() })
        };
        match name {
            SceneName::Box => Ok(Self { solid_characters: false, ..Self::crowd(characters) }),
            SceneName::Terrain => Ok(Self::terrain(characters, TERRAIN_CELLS)),
            SceneName::Level => in_level(Roam::Wander),
            SceneName::LevelIdle => in_level(Roam::Idle),
            SceneName::Stairs => Ok(Self::stairs(characters)),
            SceneName::Platforms => Ok(Self::platforms(characters)),
            SceneName::Crowd => Ok(Self::crowd(characters)),
        }
    }

    /// One character to every two square metres of a flat floor.
    pub fn crowd(characters: usize) -> Self {
        let side = (2.0 * characters as f32).sqrt();
        let spawns = spawns::grid(characters, side).map(|[x, z]| vec3(x, DROP, z)).collect();
        Self { blocks: vec![floor(side + 2.0 * MARGIN)], spawns, solid_characters: true, ..Self::default() }
    }

    /// Rolling, slightly rough ground in 0.5 m cells, with the characters spread over all of it.
    pub fn terrain(characters: usize, cells: u32) -> Self {
        Self::rolling(characters, cells, cells as f32 * 0.5, MARGIN)
    }

    /// Thirty metres of the same ground, in cells of this many metres.
    pub fn field(characters: usize, cell: f32) -> Self {
        // The margin is just further than a run walks, since the cells may be very many.
        Self::rolling(characters, (30.0 / cell).round() as u32, 30.0, 8.0)
    }

    fn rolling(characters: usize, cells: u32, side: f32, margin: f32) -> Self {
        let height = |x: f32, z: f32| {
            1.5 * (0.15 * x).sin() * (0.13 * z).cos()
                + 0.3 * (0.5 * x + 0.3 * z).sin()
                + 0.04 * (2.3 * x).sin() * (2.9 * z).sin()
        };
        let mut mesh = Mesh::default();
        mesh.add_grid([cells, cells], |u, v| {
            let (x, z) = ((u - 0.5) * side, (v - 0.5) * side);
            vec3(x, height(x, z), z)
        });
        let spawns =
            spawns::grid(characters, side - 2.0 * margin).map(|[x, z]| vec3(x, height(x, z) + 2.0 * DROP, z)).collect();
        Self { mesh: Some(mesh), spawns, ..Self::default() }
    }

    /// Flights of ten steps, each a box 0.18 m up and 0.35 m deep, going up and down along X.
    fn stairs(characters: usize) -> Self {
        const RISE: f32 = 0.18;
        const TREAD: f32 = 0.35;
        const SIDE: f32 = 80.0;
        let top = |step: i32| RISE * (step.rem_euclid(20) - 10).abs() as f32;
        let reach = (SIDE / 2.0 / TREAD) as i32;
        let blocks = (-reach..=reach)
            .map(|step| Block { centre: vec3(step as f32 * TREAD, top(step) - 0.5, 0.0), size: vec3(TREAD, 1.0, SIDE) })
            .collect();
        let spawns = spawns::grid(characters, SIDE - 2.0 * MARGIN)
            .map(|[x, z]| vec3(x, top((x / TREAD).round() as i32) + RISE + DROP, z))
            .collect();
        Self { blocks, spawns, ..Self::default() }
    }

    /// A hundred moving decks, on which the characters walk in circles so as to stay aboard.
    fn platforms(characters: usize) -> Self {
        let platforms: Vec<_> = spawns::grid(100, 200.0)
            .enumerate()
            .map(|(index, [x, z])| Platform {
                block: Block { centre: vec3(x, 2.0, z), size: vec3(12.0, 0.4, 12.0) },
                phase: index as f32,
            })
            .collect();
        let spawns = (0..characters)
            .map(|index| {
                let (sin, cos) = ((index / platforms.len()) as f32 * TAU / 10.0).sin_cos();
                platforms[index % platforms.len()].pose(0).0 + vec3(1.5 * cos, 0.2 + DROP, 1.5 * sin)
            })
            .collect();
        Self { blocks: vec![floor(240.0)], platforms, spawns, roam: Roam::Circle, ..Self::default() }
    }
}

fn floor(side: f32) -> Block {
    Block { centre: vec3(0.0, -0.5, 0.0), size: vec3(side, 1.0, side) }
}

impl Mesh {
    /// Adds a sheet of cells. `point` maps the unit square onto it; with u along X and v along Z it faces up.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> Vec3) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                self.vertices.push(point(column as f32 / columns as f32, row as f32 / rows as f32));
                if row < rows && column < columns {
                    let near = first + row * (columns + 1) + column;
                    let far = near + columns + 1;
                    self.triangles.extend([[near, far, near + 1], [near + 1, far, far + 1]]);
                }
            }
        }
    }
}
