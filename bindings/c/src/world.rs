//! Worlds and bodies

use surefoot as sf;
use surefoot::World as _;

use crate::edge::{Fault, Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, object};
use crate::errors::{Status, ask, call, unknown};
use crate::path::Path;
use crate::shape::{Shape, at_most};
use crate::values::{ALL_LAYERS, NO_ID, Pose, Tick, Vec3, finite, optional_id};

/// A number of ticks for a world to remember that suits a game with no network.
pub const DEFAULT_HISTORY: u32 = 128;

/// Bodies, and their recent poses for replays. Each tick: change bodies, advance the world, then step characters. A
/// change takes effect on the next advance, or at once before the first.
pub type World = Handle<sf::BuiltinWorld>;
object!(sf::BuiltinWorld, "sf_world", 4);

/// What a body that blocks nothing does to characters in it. Each kind reports entering and leaving.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Volume(u32);

impl Volume {
    /// It is no volume, but solid.
    pub const NONE: Self = Self(0);
    /// Nothing more.
    pub const TRIGGER: Self = Self(1);
    /// Characters that can swim do so in it.
    pub const WATER: Self = Self(2);
    /// Characters that can climb do so in it, from the side of its +Z axis.
    pub const LADDER: Self = Self(3);
    /// Wind or a current. Its vector is a velocity across a character's up axis, and an acceleration along it.
    pub const PUSH: Self = Self(4);
    /// A gravity room. Its vector is the up axis.
    pub const UP: Self = Self(5);
    /// A planet's field. The up axis points away from its origin.
    pub const UP_OUTWARD: Self = Self(6);
}

/// Something to collide with or to be inside. By default it is fixed and solid, at the origin, on layer 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BodyDef {
    size: u32,
    /// The body that its pose or path is relative to, which must be in the world, or SF_NO_ID.
    pub parent: u32,
    /// Its shape, which it must have.
    pub shape: Shape,
    /// The path that gives its whole pose, or the null handle.
    pub path: Path,
    /// Where it is, if it has no path.
    pub pose: Pose,
    /// The layers that it is on.
    pub layers: u32,
    /// The layers of the characters that it acts on. By default, all.
    pub blocks: u32,
    /// Scales acceleration and braking on it: 1 is ordinary ground, and 0.1 is ice.
    pub grip: f64,
    /// A slope limit of its own, from 0 to 89 degrees. A negative one, the default, leaves it to each character.
    pub max_slope: f64,
    /// Its mass in kilograms if a physics engine moves it, and otherwise 0. Characters report the impulses they give
    /// it.
    pub mass: f64,
    /// For a belt, its surface's velocity in its own axes.
    pub surface_velocity: Vec3,
    /// Its surface's spin in its own axes, in degrees a second.
    pub surface_spin: Vec3,
    /// For a volume that has a vector, that vector in the body's axes.
    pub volume_vector: Vec3,
    /// What kind of volume it is.
    pub volume: Volume,
    /// The character that it is hidden from, whose shield or backpack it is, or SF_NO_ID.
    pub owner: u32,
    /// Whether the game will set its pose. A client's copy of a replicated body must say so.
    pub is_posed: Flag,
    /// Whether it is solid only to feet that come from its own +Y side.
    pub is_one_way: Flag,
}

impl Grows for BodyDef {}

/// Sets all but `size` to the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sf_init_body_def(def: SizedOut<BodyDef>) -> Status {
    call(|| def.fill("def", || Ok(BodyDef::default())))
}

/// Creates an empty world at tick 0, which can replay `history` ticks, up to 65,536.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_create(history: u32, world: Out<World>) -> Status {
    call(|| world.fill("world", || World::new(sf::BuiltinWorld::with_history(checked_history(history)?))))
}

/// Creates a copy, which shares the shapes.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_copy(world: World, copy: Out<World>) -> Status {
    call(|| copy.fill("copy", || World::new(world.read()?.clone())))
}

/// Destroys the handle. Characters do not belong to a world, and can go on in another.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_destroy(world: World) -> Status {
    call(|| world.destroy())
}

/// Adds a body with an id that is not in use.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_insert(world: World, id: u32, def: SizedIn<BodyDef>) -> Status {
    call(|| Ok(world.write()?.insert(id, def.read("def")?.checked()?)?))
}

/// Changes a body's shape, surface or way of moving, without dropping its riders.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_replace(world: World, id: u32, def: SizedIn<BodyDef>) -> Status {
    call(|| Ok(world.write()?.replace(id, def.read("def")?.checked()?)?))
}

/// Removes a body. Its children are hidden until its id is used again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_remove(world: World, id: u32) -> Status {
    call(|| Ok(world.write()?.remove(id)?))
}

/// Moves a body smoothly to `pose` over the next tick. It carries and pushes characters, and leaves any path.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_set_pose(world: World, id: u32, pose: Pose) -> Status {
    call(|| Ok(world.write()?.set_pose(id, pose)?))
}

/// Makes a body jump to `pose` on the next tick. It carries nobody there.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_teleport(world: World, id: u32, pose: Pose) -> Status {
    call(|| Ok(world.write()?.teleport(id, pose)?))
}

/// Moves the world to the end of `tick`. Ticks may be skipped, and going back to one forgets the later ones.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_advance(world: World, tick: Tick) -> Status {
    call(|| Ok(world.write()?.advance(tick.into())?))
}

/// Gets the newest tick that it has reached.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_get_tick(world: World, tick: Out<Tick>) -> Status {
    call(|| tick.fill("tick", || Ok(world.read()?.now().into())))
}

/// Lists the ids of its bodies, rising.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_get_bodies(world: World, ids: Out<u32>, capacity: usize, count: Out<usize>) -> Status {
    call(|| ids.list("ids", capacity, count, &world.read()?.bodies().map(|view| view.id.0).collect::<Vec<_>>()))
}

/// Gets where to draw a body a `fraction` of the way through the newest tick, from 0 to 1. SF_NONE if it is not there.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_get_pose(world: World, id: u32, fraction: f64, pose: Out<Pose>) -> Status {
    ask(|| {
        let world = world.read()?;
        pose_during(world.body(id.into(), world.now()), fraction, pose)
    })
}

/// Creates a handle to a body's shape.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_create_shape_of(world: World, id: u32, shape: Out<Shape>) -> Status {
    let find = || Ok(world.read()?.get(id).ok_or(sf::Error::UnknownBody(id.into()))?.shape().clone());
    call(|| shape.fill("shape", || find().and_then(Shape::new)))
}

pub(crate) fn checked_history(history: u32) -> Result<u32> {
    at_most("history", history as usize, 1 << 16).map(|_| history)
}

pub(crate) fn checked_fraction(fraction: f64) -> Result<f64> {
    match (0.0..=1.0).contains(&fraction) {
        true => Ok(fraction),
        false => Err(Fault::invalid(format!("`fraction` is {fraction}, but must be from 0 to 1"))),
    }
}

pub(crate) fn pose_during(body: Option<sf::BodyView<'_>>, fraction: f64, pose: Out<Pose>) -> Result<bool> {
    let (place, fraction) = (pose.place("pose")?, checked_fraction(fraction)?);
    let at = |body: sf::BodyView<'_>| if fraction == 1.0 { body.end } else { body.start.lerp(&body.end, fraction) };
    Ok(body.map(|body| place.set(at(body).into())).is_some())
}

impl Default for BodyDef {
    fn default() -> Self {
        Self {
            size: 0,
            parent: NO_ID,
            shape: Shape::default(),
            path: Path::default(),
            pose: Pose::default(),
            layers: sf::Layers::FIRST.bits(),
            blocks: ALL_LAYERS,
            grip: 1.0,
            max_slope: -1.0,
            mass: 0.0,
            surface_velocity: Vec3::default(),
            surface_spin: Vec3::default(),
            volume_vector: Vec3::default(),
            volume: Volume::NONE,
            owner: NO_ID,
            is_posed: false.into(),
            is_one_way: false.into(),
        }
    }
}

impl BodyDef {
    /// The world checks the rest as the body is inserted.
    pub(crate) fn checked(&self) -> Result<sf::Body> {
        let volume = match self.volume {
            Volume::NONE => None,
            Volume::TRIGGER => Some(sf::Volume::Trigger),
            Volume::WATER => Some(sf::Volume::Water),
            Volume::LADDER => Some(sf::Volume::Ladder),
            Volume::PUSH => Some(sf::Volume::Push(self.volume_vector.into())),
            Volume::UP => Some(sf::Volume::Up(self.volume_vector.into())),
            Volume::UP_OUTWARD => Some(sf::Volume::UpOutward),
            Volume(number) => return Err(unknown("volume", number)),
        };
        let mut body = sf::Body::new(self.shape.read()?.clone())
            .with_pose(self.pose.into())
            .with_layers(sf::Layers::from_bits(self.layers))
            .with_blocks(sf::Layers::from_bits(self.blocks))
            .with_grip(self.grip)
            .with_max_slope(Some(finite("max_slope", self.max_slope)?).filter(|&degrees| degrees >= 0.0))
            .with_mass(Some(self.mass).filter(|&mass| mass != 0.0))
            .with_surface_velocity(self.surface_velocity)
            .with_surface_spin(self.surface_spin)
            .with_volume(volume)
            .one_way(self.is_one_way.get());
        match (self.path.read_optional()?, self.is_posed.get()) {
            (Some(_), true) => return Err(Fault::invalid("a body cannot both have a `path` and be posed")),
            (Some(path), false) => body = body.along(path.clone()),
            (None, true) => body = body.posed(),
            (None, false) => {}
        }
        if let Some(parent) = optional_id(self.parent) {
            body = body.child_of(parent);
        }
        Ok(if let Some(owner) = optional_id(self.owner) { body.attached_to(owner) } else { body })
    }
}
