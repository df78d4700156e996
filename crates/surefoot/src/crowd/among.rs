//! Rays, sweeps and overlaps that see characters as well as the world.

use glam::DVec3;

use super::Bystander;
use super::pair::separation;
use crate::Error;
use crate::geometry::Capsule;
use crate::tolerances::SKIN;
use crate::world::{Filter, Hit, Overlap, Queries, Tick, World};

/// The [`Queries`] of a world with characters in it.
///
/// The [`Filter`] picks characters as it does bodies, by their layers and their id. They are taken to be where they
/// are now, whichever tick is asked for, and each query looks at every one of them.
///
/// ```
/// use surefoot::{Among, BodyId, BuiltinWorld, Character, Config, Filter, Spawn, World};
///
/// let world = BuiltinWorld::new();
/// let spawn = |id: u32, x| Character::spawn(Config::default(), Spawn::at([x, 0.0, 0.0]).with_id(id), &world);
/// let players = [spawn(1, 0.0)?, spawn(2, 5.0)?];
/// let not_the_shooter = Filter::default().ignoring(1);
/// let shot = Among::new(&world, &players).cast_ray([0.0, 1.0, 0.0], [50.0, 0.0, 0.0], not_the_shooter, world.now())?;
/// assert!(shot.is_some_and(|hit| hit.is_character && hit.body == BodyId(2) && (hit.distance - 4.7).abs() < 1e-9));
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Among<'a, I> {
    world: &'a dyn World,
    characters: I,
}

impl<'a, I: IntoIterator<Item: Into<Bystander>> + Clone> Among<'a, I> {
    /// `characters` is a slice or an iterator of [`Character`](crate::Character)s by reference, or of [`Bystander`]s.
    pub fn new(world: &'a dyn World, characters: I) -> Self {
        Self { world, characters }
    }

    /// The first surface or character on the line from `origin` to `origin + reach`.
    ///
    /// # Errors
    /// If a number is not finite, or the world does not hold the tick.
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        reach: impl Into<DVec3>,
        filter: Filter,
        tick: Tick,
    ) -> Result<Option<Hit>, Error> {
        self.cast_capsule(Capsule::sphere(origin, 0.0), reach, filter, tick)
    }

    /// The first surface or character that a capsule or a sphere touches as it moves.
    ///
    /// # Errors
    /// As for [`cast_ray`](Self::cast_ray).
    pub fn cast_capsule(
        &self,
        capsule: Capsule,
        motion: impl Into<DVec3>,
        filter: Filter,
        tick: Tick,
    ) -> Result<Option<Hit>, Error> {
        let motion = motion.into();
        let mut first = self.world.cast_capsule(capsule, motion, filter, tick)?;
        for target in self.seen(filter) {
            if let Some(hit) = target.capsule.cast_capsule(capsule, motion)?
                && first.is_none_or(|first| (hit.fraction, target.id) < (first.fraction, first.body))
            {
                first = Some(Hit { body: target.id, is_character: true, ..hit });
            }
        }
        Ok(first)
    }

    /// The bodies and characters that a capsule or a sphere overlaps, by rising id.
    ///
    /// # Errors
    /// As for [`cast_ray`](Self::cast_ray).
    pub fn overlaps(&self, capsule: Capsule, filter: Filter, tick: Tick) -> Result<Vec<Overlap>, Error> {
        let mut found = self.world.overlaps(capsule, filter, tick)?;
        for target in self.seen(filter) {
            let nearest = separation(&target.capsule.checked()?, &capsule);
            let (depth, normal) = (-nearest.gap - SKIN, -nearest.normal.normalize_or(DVec3::X));
            if depth > 0.0 {
                found.push(Overlap { body: target.id, depth, normal, point: nearest.point, is_character: true });
            }
        }
        found.sort_by_key(|overlap| overlap.body);
        Ok(found)
    }

    fn seen(&self, filter: Filter) -> impl Iterator<Item = Bystander> {
        let all = self.characters.clone().into_iter().map(Into::<Bystander>::into);
        all.filter(move |target| filter.sees_character(target.id, target.layers))
    }
}

impl<I> std::fmt::Debug for Among<'_, I> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Among").finish_non_exhaustive()
    }
}
