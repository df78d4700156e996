//! A world as it is drawn between two ticks.

use super::{BodyId, BodyView, Revision, Tick, World, within_tick};
use crate::Error;
use crate::geometry::Aabb;

/// A world whose moving bodies are part of the way through each tick, where they are drawn.
///
/// [`Queries`](crate::Queries) on it meet what the player sees, which is what foot rays and a camera need. It is not for
/// stepping characters in.
///
/// ```
/// use surefoot::{Body, BuiltinWorld, DrawnWorld, Filter, Path, Queries, Shape, Tick};
///
/// let mut world = BuiltinWorld::new();
/// let rising = Path::steady([0.0, -0.5, 0.0], [0.0, 6.0, 0.0], [0.0; 3])?;
/// world.insert(1, Body::new(Shape::cuboid([4.0, 1.0, 4.0])?).along(rising))?;
/// let tick = Tick::at_rate(1, 60.0);
/// world.advance(tick)?;
/// let hit = DrawnWorld::new(&world, 0.25).cast_ray([0.0, 1.0, 0.0], [0.0, -2.0, 0.0], Filter::default(), tick)?;
/// assert!(hit.is_some_and(|hit| (hit.point.y - 0.025).abs() < 1e-9));
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct DrawnWorld<'a> {
    world: &'a dyn World,
    fraction: f64,
}

impl<'a> DrawnWorld<'a> {
    /// The world a `fraction` of the way through a tick, from 0 to 1. NaN counts as its end.
    pub fn new(world: &'a dyn World, fraction: f64) -> Self {
        Self { world, fraction: within_tick(fraction) }
    }

    fn drawn<'b>(&self, view: BodyView<'b>) -> BodyView<'b> {
        BodyView { end: view.start.lerp(&view.end, self.fraction), ..view }
    }
}

impl std::fmt::Debug for DrawnWorld<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("DrawnWorld").field("fraction", &self.fraction).finish_non_exhaustive()
    }
}

impl World for DrawnWorld<'_> {
    fn now(&self) -> Tick {
        self.world.now()
    }

    fn check(&self, tick: Tick) -> Result<(), Error> {
        self.world.check(tick)
    }

    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.world.fixed_near(bounds, tick, visit);
    }

    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.world.moving_near(bounds, tick, &mut |view| visit(self.drawn(view)));
    }

    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>> {
        self.world.body(id, tick).map(|view| self.drawn(view))
    }

    fn revision(&self, tick: Tick) -> Revision {
        self.world.revision(tick)
    }
}
