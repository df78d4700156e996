//! What characters collide with: the [`World`] trait, shapes, bodies, paths and the built-in world.

mod ahead;
mod body;
mod builtin;
mod drawn;
mod extent;
mod hull;
mod layers;
mod mesh;
mod path;
mod query;
mod quickhull;
mod shape;
mod tessellation;
mod tick;
mod view;

pub use crate::id::BodyId;
pub(crate) use ahead::WorldAhead;
pub use body::{Body, Volume};
pub use builtin::BuiltinWorld;
pub use drawn::DrawnWorld;
pub use layers::Layers;
pub use path::{Key, Path, Repeat, Trajectory};
pub use query::{Filter, Hit, Overlap, Queries};
pub(crate) use query::{escape_from_solids, nearest_to_body, sweep_body};
pub use shape::Shape;
pub use tick::Tick;
pub(crate) use tick::within_tick;
pub use view::{BodyView, Revision};

use crate::Error;
use crate::geometry::Aabb;

/// A source of geometry. It hands over shapes and poses and is never asked for a cast, so a character moves the
/// same way on every engine.
///
/// Every question names its tick, so that past ticks can be replayed. The order of visits changes no result, and
/// visiting more bodies than were asked for costs only time. Most engines are best served by mirroring their
/// colliders into a [`BuiltinWorld`], which keeps the history.
pub trait World: Sync {
    /// The newest tick that the world has reached.
    fn now(&self) -> Tick;

    /// Whether the world can answer for this tick.
    ///
    /// # Errors
    /// [`Error::TickOutOfHistory`] if it cannot.
    fn check(&self, tick: Tick) -> Result<(), Error>;

    /// Visits, once each, the bodies that never move and may meet `bounds`. Characters keep these between ticks.
    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>));

    /// Visits, once each, the other bodies that may meet `bounds` at any time during the tick.
    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>));

    /// One body, if it exists during the tick.
    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>>;

    /// Names the set of fixed bodies at this tick. Any change to that set needs a new revision.
    fn revision(&self, tick: Tick) -> Revision;

    /// Whether the fixed bodies within `bounds` may differ between an earlier answer of [`World::revision`] and this
    /// tick. A world that can tell spares distant characters a fresh gather.
    fn changed_near(&self, bounds: Aabb, since: Revision, tick: Tick) -> bool {
        let _ = bounds;
        self.revision(tick) != since
    }
}
