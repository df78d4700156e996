//! Queries

use surefoot as sf;
use surefoot::{Queries, World as _};

use crate::any_character::inspect;
use crate::character::Character;
use crate::edge::{Fault, Flag, Grows, In, Out, Result, SizedIn, SizedOut};
use crate::errors::{Status, ask, call};
use crate::values::{ALL_LAYERS, NO_ID, Solid, Vec3, optional_id};
use crate::world::{World, checked_fraction};

/// What a query sees. By default, every solid body at the end of the newest tick.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Filter {
    size: u32,
    /// Only what is on these layers.
    pub layers: u32,
    /// A body or a character to leave out, with what is attached to it, or SF_NO_ID.
    pub ignored: u32,
    /// How many ticks before the newest to look, within the world's history.
    pub ticks_ago: u32,
    /// How far through that tick, from 0 to 1. Give a camera's ray the fraction that bodies are drawn at.
    pub fraction: f64,
    /// Characters to see too, where they are now.
    pub characters: In<Character>,
    /// How many there are.
    pub character_count: usize,
    /// Whether to see volumes too.
    pub sees_volumes: Flag,
}

impl Grows for Filter {}

/// The first thing that a ray or a moving solid touches.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Hit {
    size: u32,
    /// The body, or the character.
    pub body: u32,
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// The length of that share.
    pub distance: f64,
    /// Where the surface is touched.
    pub point: Vec3,
    /// The unit direction that the touch pushes in. Slide along this one.
    pub normal: Vec3,
    /// The unit normal of the face. On an edge it differs from `normal`; judge slopes by this one.
    pub surface_normal: Vec3,
    /// The triangle's number within the body's shape, to look up a material by.
    pub triangle: u32,
    /// Whether it is a character.
    pub is_character: Flag,
}

impl Grows for Hit {}

/// Something that a solid overlaps.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Overlap {
    size: u32,
    /// The body, or the character.
    pub body: u32,
    /// How far the solid must move along `normal` to be clear.
    pub depth: f64,
    /// The unit direction out.
    pub normal: Vec3,
    /// The nearest point of the surface.
    pub point: Vec3,
    /// Whether it is a character.
    pub is_character: Flag,
}

impl Grows for Overlap {}

/// Sets all but `size` to the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sf_init_filter(filter: SizedOut<Filter>) -> Status {
    call(|| filter.fill("filter", || Ok(Filter::default())))
}

/// Finds the first surface on the line from `origin` to `origin + reach`, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_cast_ray(
    world: World,
    origin: Vec3,
    reach: Vec3,
    filter: SizedIn<Filter>,
    hit: SizedOut<Hit>,
) -> Status {
    ask(|| cast(world, sf::Capsule::sphere(origin, 0.0), reach, filter, hit))
}

/// Finds the first surface that a solid touches as it moves, or gives SF_NONE. One that starts in touch is stopped
/// only if it moves closer.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_cast_solid(
    world: World,
    solid: Solid,
    motion: Vec3,
    filter: SizedIn<Filter>,
    hit: SizedOut<Hit>,
) -> Status {
    ask(|| cast(world, solid.checked()?, motion, filter, hit))
}

/// Lists what a solid overlaps, by rising id.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_get_overlaps(
    world: World,
    solid: Solid,
    filter: SizedIn<Filter>,
    overlaps: SizedOut<Overlap>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        let solid = solid.checked()?;
        let found = filter.read("filter")?.query(world, |world, characters, filter, tick| {
            sf::Among::new(world, characters).overlaps(solid, filter, tick)
        })?;
        overlaps.list("overlaps", capacity, count, &found)
    })
}

#[inline]
fn cast(world: World, solid: sf::Capsule, motion: Vec3, filter: SizedIn<Filter>, hit: SizedOut<Hit>) -> Result<bool> {
    let place = hit.place("hit")?;
    let found = filter.read("filter")?.query(world, |world, characters, filter, tick| match characters {
        [] => world.cast_capsule(solid, motion, filter, tick),
        _ => sf::Among::new(world, characters).cast_capsule(solid, motion, filter, tick),
    })?;
    Ok(place.set_any(found))
}

impl Filter {
    #[inline]
    fn query<T>(
        &self,
        world: World,
        query: impl FnOnce(&dyn sf::World, &[sf::Bystander], sf::Filter, sf::Tick) -> std::result::Result<T, sf::Error>,
    ) -> Result<T> {
        let (world, ticks_ago) = (world.read()?, self.ticks_ago);
        let too_old = || Fault::invalid(format!("`ticks_ago` is {ticks_ago}, which is before tick 0"));
        let tick = world.now().numbered(world.now().number().checked_sub(ticks_ago.into()).ok_or_else(too_old)?);
        let mut filter = sf::Filter::default().with_layers(sf::Layers::from_bits(self.layers));
        filter = optional_id(self.ignored).map_or(filter, |id| filter.ignoring(id));
        filter = if self.sees_volumes.get() { filter.with_volumes() } else { filter };
        let mut characters = Vec::new();
        for &character in self.characters.slice("characters", self.character_count)? {
            characters.push(inspect(character, |character| Ok(character.bystander()))?);
        }
        let drawn = sf::DrawnWorld::new(&*world, checked_fraction(self.fraction)?);
        Ok(query(if self.fraction == 1.0 { &*world } else { &drawn }, &characters, filter, tick)?)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self {
            size: 0,
            layers: ALL_LAYERS,
            ignored: NO_ID,
            ticks_ago: 0,
            fraction: 1.0,
            characters: In::default(),
            character_count: 0,
            sees_volumes: false.into(),
        }
    }
}

impl From<sf::Hit> for Hit {
    #[inline]
    fn from(hit: sf::Hit) -> Self {
        Self {
            size: 0,
            body: hit.body.0,
            fraction: hit.fraction,
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
            surface_normal: hit.surface_normal.into(),
            triangle: hit.triangle,
            is_character: hit.is_character.into(),
        }
    }
}

impl From<sf::Overlap> for Overlap {
    fn from(sf::Overlap { body, depth, normal, point, is_character, .. }: sf::Overlap) -> Self {
        let (normal, point) = (normal.into(), point.into());
        Self { size: 0, body: body.0, depth, normal, point, is_character: is_character.into() }
    }
}
