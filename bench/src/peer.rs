//! Surefoot as a peer.

use std::sync::Arc;

use glam::Vec3;
use rig::peers::Peer;
use rig::scene::{Block, Mesh, Platform, Scene};
use rig::wander::{Gait, TICK_RATE, Wish};
use surefoot::glam::DVec3;
use surefoot::{
    Body, BuiltinWorld, Character, Config, Crowd, Error, Input, Path, Pose, Shape, Spawn, Tick, World, math,
};

/// What the other peers are set up to match.
pub fn gait() -> Gait {
    let config = Config::default();
    Gait {
        radius: config.radius as f32,
        height: config.height as f32,
        step_height: config.step_height as f32,
        max_slope: config.max_slope.to_radians() as f32,
        gravity: config.gravity as f32,
        speed: config.walk.speed as f32,
        acceleration: config.walk.acceleration as f32,
    }
}

pub struct Surefoot {
    pub world: BuiltinWorld,
    pub characters: Vec<Character>,
    /// Steps the characters where they block each other.
    pub crowd: Option<Crowd>,
    inputs: Vec<Input>,
    platforms: Vec<Platform>,
}

pub fn build(scene: &Scene, _: &Gait) -> anyhow::Result<Box<dyn Peer>> {
    Ok(Box::new(Surefoot::new(scene)?))
}

pub fn tick(number: usize) -> Tick {
    Tick::at_rate(number as u64, TICK_RATE.into())
}

pub fn input(wish: &Wish) -> Input {
    Input::default().moving(wish.direction.as_dvec3())
}

pub fn mesh_body(mesh: &Mesh) -> Result<Body, Error> {
    Shape::mesh(mesh.vertices.iter().map(|vertex| vertex.as_dvec3()), mesh.triangles.iter().copied()).map(Body::new)
}

fn pose(platform: &Platform, tick: usize) -> Pose {
    let (centre, yaw) = platform.pose(tick);
    Pose::new(centre.as_dvec3(), math::turn(DVec3::Y, f64::from(yaw).to_degrees()))
}

impl Surefoot {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        Self::with(scene, Config::default(), None)
    }

    /// With another config, and with the scene's blocks and mesh on a path, which gives their whole pose.
    pub fn with(scene: &Scene, config: Config, path: Option<Path>) -> Result<Self, Error> {
        let cuboid = |block: &Block| Ok(Body::new(Shape::cuboid(block.size.as_dvec3())?).at(block.centre.as_dvec3()));
        // Platforms come first, so that their ids are their indices.
        let platforms = scene.platforms.iter().map(|deck| Ok(cuboid(&deck.block)?.with_pose(pose(deck, 0)).posed()));
        let ground = scene.blocks.iter().map(cuboid).chain(scene.mesh.iter().map(mesh_body));
        let carried = |body| path.iter().cloned().fold(body, Body::along);
        let bodies = platforms.chain(ground.map(|body| body.map(carried)));
        let (mut world, mut ids) = (BuiltinWorld::new(), 0u32..);
        for (body, id) in bodies.zip(&mut ids) {
            world.insert(id, body?)?;
        }
        let config = Arc::new(config);
        let spawn =
            |(feet, id): (&Vec3, u32)| Character::spawn(config.clone(), Spawn::at(feet.as_dvec3()).with_id(id), &world);
        let characters = scene.spawns.iter().zip(ids).map(spawn).collect::<Result<_, _>>()?;
        let crowd = scene.solid_characters.then(|| {
            let mut crowd = Crowd::new();
            crowd.set_parallel(false);
            crowd
        });
        Ok(Self { world, characters, crowd, inputs: Vec::new(), platforms: scene.platforms.clone() })
    }

    /// Plays whole ticks, untimed.
    pub fn play(&mut self, script: &[Vec<Wish>]) {
        for wishes in script {
            self.advance_world(self.world.now().number() as usize + 1);
            self.step_all(wishes);
        }
    }
}

impl Peer for Surefoot {
    fn advance_world(&mut self, number: usize) {
        for (id, platform) in (0u32..).zip(&self.platforms) {
            self.world.set_pose(id, pose(platform, number)).expect("the platform is in the world");
        }
        self.world.advance(tick(number)).expect("the tick rate is positive");
    }

    fn step(&mut self, character: usize, wish: Wish) {
        self.characters[character].step(input(&wish), &self.world, self.world.now()).expect("the tick is the world's");
    }

    fn step_all(&mut self, wishes: &[Wish]) {
        let Some(crowd) = &mut self.crowd else {
            return wishes.iter().enumerate().for_each(|(character, wish)| self.step(character, *wish));
        };
        self.inputs.clear();
        self.inputs.extend(wishes.iter().map(input));
        crowd.step(&mut self.characters, &self.inputs, &self.world, self.world.now()).expect("each has an input");
    }

    fn read(&self, character: usize) -> (Vec3, bool) {
        let character = &self.characters[character];
        (character.position().as_vec3(), character.is_grounded())
    }
}

#[cfg(test)]
mod tests {
    use rig::peers::PeerName;
    use rig::scene::{SceneName, generated_level};
    use rig::timing::{Figures, Plan, race};

    use super::*;

    fn play(name: SceneName) -> Vec<Figures> {
        let scene = Scene::named(name, 4, &generated_level(), &gait()).unwrap();
        let plan = Plan { warm_ticks: 30, timed_ticks: 60, tail_ticks: 1, most_turns: 1, ..Plan::SHORT };
        let entrants: Vec<_> = PeerName::all().iter().map(|peer| (peer.builder(build), &scene)).collect();
        race(&entrants, &gait(), &plan).unwrap()
    }

    #[test]
    fn every_peer_walks_as_far_as_the_script_says() {
        let script = rig::wander::script(Default::default(), 4, 90, &gait());
        let speeds = script[30..].iter().flatten().map(|wish| f64::from(wish.velocity.length()));
        let metres = speeds.sum::<f64>() / 60.0 / 4.0;
        for (figures, peer) in play(SceneName::Box).iter().zip(PeerName::all()) {
            assert!((figures.metres_walked / metres - 1.0).abs() < 0.03, "{peer:?}: {figures:?}, not {metres} m");
            assert!(figures.grounded_share > 0.95, "{peer:?}: {figures:?}");
        }
    }

    #[test]
    fn idle_characters_stay_on_the_level() {
        for figures in play(SceneName::LevelIdle) {
            assert!(figures.metres_walked < 0.1 && figures.grounded_share > 0.95, "{figures:?}");
        }
    }
}
