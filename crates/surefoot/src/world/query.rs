//! Rays, sweeps and overlaps for games and cameras. Characters use their own cache instead.

use glam::DVec3;

use super::{BodyId, BodyView, Layers, Shape, Tick, World};
use crate::geometry::{Aabb, Capsule, Closest, Frame, Geometry, HalfSpace, Impact, Slack, Sweep, closest};
use crate::tolerances::{BOUNDS_MARGIN, TINY};
use crate::{Error, limits};

/// Which bodies a query sees and, in a query [`Among`](crate::Among) characters, which of those. By default, every
/// solid one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Filter {
    layers: Layers,
    ignored: Option<BodyId>,
    sees_volumes: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self { layers: Layers::ALL, ignored: None, sees_volumes: false }
    }
}

impl Filter {
    /// Sees only bodies on these layers.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Leaves out the body with this id, and those attached to it.
    pub fn ignoring(self, id: impl Into<BodyId>) -> Self {
        Self { ignored: Some(id.into()), ..self }
    }

    /// Sees volumes too.
    pub fn with_volumes(self) -> Self {
        Self { sees_volumes: true, ..self }
    }

    #[inline]
    pub(crate) fn sees(&self, view: &BodyView<'_>) -> bool {
        self.layers.intersects(view.body.layers())
            && (self.sees_volumes || view.body.volume().is_none())
            && self.ignored.is_none_or(|id| id != view.id && Some(id) != view.body.owner())
    }

    #[inline]
    pub(crate) fn sees_character(&self, id: BodyId, layers: Layers) -> bool {
        self.layers.intersects(layers) && self.ignored != Some(id)
    }
}

/// The first thing that a ray or a moving capsule touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// The length of that share, in metres.
    pub distance: f64,
    /// Where the surface is touched.
    pub point: DVec3,
    /// The unit direction from that point to the capsule's axis. Slide along this one.
    pub normal: DVec3,
    /// The unit normal of the face that is touched. On an edge it differs from `normal`; judge slopes by this one.
    pub surface_normal: DVec3,
    /// The body, or the other character.
    pub body: BodyId,
    /// The triangle's number within the body's shape.
    pub triangle: u32,
    /// Whether it is another character.
    pub is_character: bool,
}

/// A body that a capsule overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// The body, or the character.
    pub body: BodyId,
    /// How far the capsule must move along `normal` to clear the deepest triangle or solid, in metres.
    pub depth: f64,
    /// The unit direction out.
    pub normal: DVec3,
    /// The nearest point of the surface.
    pub point: DVec3,
    /// Whether it is a character.
    pub is_character: bool,
}

/// Queries on any [`World`], against the poses at the end of a tick.
///
/// Each returns an error for a number that is not finite or a tick that the world does not hold.
pub trait Queries: World {
    /// The first surface on the line from `origin` to `origin + reach`. A ray that starts inside a box or a hull
    /// leaves it freely.
    fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        reach: impl Into<DVec3>,
        filter: Filter,
        tick: Tick,
    ) -> Result<Option<Hit>, Error> {
        self.cast_capsule(Capsule::sphere(origin, 0.0), reach, filter, tick)
    }

    /// The first surface that a capsule or a sphere touches as it moves. One that starts in touch is stopped only if
    /// it moves closer.
    fn cast_capsule(
        &self,
        capsule: Capsule,
        motion: impl Into<DVec3>,
        filter: Filter,
        tick: Tick,
    ) -> Result<Option<Hit>, Error> {
        self.check(tick)?;
        let sweep = Sweep::new(capsule.checked()?, limits::point("the motion", motion.into())?, Slack::NONE);
        let mut first = None;
        bodies_near(self, capsule.bounds().swept(sweep.motion), tick, |view| {
            if filter.sees(&view) {
                sweep_body(&view, &sweep, &mut first);
            }
        });
        Ok(first)
    }

    /// The bodies that a capsule or a sphere overlaps, by rising id.
    fn overlaps(&self, capsule: Capsule, filter: Filter, tick: Tick) -> Result<Vec<Overlap>, Error> {
        self.check(tick)?;
        let mut found = Vec::new();
        bodies_near(self, capsule.checked()?.bounds(), tick, |view| {
            if let Some(nearest) = filter.sees(&view).then(|| nearest_to_body(&view, &capsule)).flatten() {
                let (depth, point) =
                    ((capsule.radius - nearest.distance) * capsule.growth(nearest.normal), capsule.low + nearest.point);
                found.push(Overlap { body: view.id, depth, normal: nearest.normal, point, is_character: false });
            }
        });
        found.sort_by_key(|overlap| overlap.body);
        Ok(found)
    }
}

impl<W: World + ?Sized> Queries for W {}

impl Capsule {
    /// Where the line from `origin` to `origin + reach` first meets this capsule, for a hit test. The hit names no
    /// body. A ray that starts inside is stopped there if it heads deeper, and otherwise leaves freely.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn cast_ray(&self, origin: impl Into<DVec3>, reach: impl Into<DVec3>) -> Result<Option<Hit>, Error> {
        self.cast_capsule(Self::sphere(origin, 0.0), reach)
    }

    /// Where another capsule or a sphere first touches this one as it moves.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn cast_capsule(&self, capsule: Capsule, motion: impl Into<DVec3>) -> Result<Option<Hit>, Error> {
        let sweep = Sweep::new(capsule.checked()?, limits::point("the motion", motion.into())?, Slack::NONE);
        let geometry = Geometry::Round(self.checked()?);
        Ok(sweep.against(&geometry, 1.0).map(|impact| hit_of(&sweep, &impact, &geometry, BodyId::ANONYMOUS, 0)))
    }
}

fn hit_of(
    sweep: &Sweep,
    &Impact { fraction, closest }: &Impact,
    geometry: &Geometry,
    body: BodyId,
    triangle: u32,
) -> Hit {
    Hit {
        fraction,
        distance: fraction * sweep.length,
        point: sweep.capsule.low + sweep.motion * fraction + closest.point,
        normal: closest.normal,
        surface_normal: geometry.surface_normal(closest.normal),
        body,
        triangle,
        is_character: false,
    }
}

fn bodies_near(world: &(impl World + ?Sized), bounds: Aabb, tick: Tick, mut visit: impl FnMut(BodyView<'_>)) {
    world.fixed_near(bounds, tick, &mut visit);
    world.moving_near(bounds, tick, &mut visit);
}

/// Replaces `first` if this body is touched sooner.
pub(crate) fn sweep_body(view: &BodyView<'_>, sweep: &Sweep, first: &mut Option<Hit>) {
    let Sweep { capsule, motion, .. } = *sweep;
    let to_local = view.end.rotation.conjugate();
    let centre = view.end.point_to_local(capsule.low + capsule.axis * 0.5);
    let sides = DVec3::from(DVec3::AXES.map(|axis| capsule.reach(view.end.rotation * axis)));
    let reach = (to_local * capsule.axis).abs() * 0.5 + sides + BOUNDS_MARGIN;
    let local_motion = to_local * motion;
    let is_on_the_way =
        |bounds: &Aabb| meets_line(bounds.min - reach - centre, bounds.max + reach - centre, local_motion);
    view.body.shape().visit_where(&view.end, is_on_the_way, |geometry, triangle| {
        let Some(impact) = sweep.against(&geometry, first.map_or(1.0, |hit| hit.fraction)) else { return };
        if first.is_none_or(|hit| (impact.fraction, view.id, triangle) < (hit.fraction, hit.body, hit.triangle)) {
            *first = Some(hit_of(sweep, &impact, &geometry, view.id, triangle));
        }
    });
}

/// Whether the line from the origin to `end` meets a box.
fn meets_line(min: DVec3, max: DVec3, end: DVec3) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..3 {
        if end[axis] != 0.0 {
            let (near, far) = (min[axis] / end[axis], max[axis] / end[axis]);
            (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
        } else if min[axis] > 0.0 || max[axis] < 0.0 {
            return false;
        }
    }
    enters <= leaves
}

/// The deepest overlap of a capsule with one body.
pub(crate) fn nearest_to_body(view: &BodyView<'_>, capsule: &Capsule) -> Option<Closest> {
    let mut deepest: Option<(Closest, u32)> = None;
    let mut consider = |found: Closest, triangle: u32| {
        if found.distance < capsule.radius
            && deepest.is_none_or(|(kept, index)| (found.distance, triangle) < (kept.distance, index))
        {
            deepest = Some((found, triangle));
        }
    };
    escape_from_solids(view.body.shape(), &Frame::of(&view.end), capsule, &mut consider);
    view.body.shape().any_within(&view.end, &capsule.bounds(), |geometry: Geometry, triangle| {
        consider(closest(&geometry, capsule), triangle);
        false
    });
    deepest.map(|(found, _)| found)
}

/// Visits the shortest way out, through a face, of each convex solid that the axis meets.
pub(crate) fn escape_from_solids(shape: &Shape, frame: &Frame, capsule: &Capsule, mut visit: impl FnMut(Closest, u32)) {
    let (low, high) = (frame.point_to_local(capsule.low), frame.point_to_local(capsule.high()));
    for (planes, triangle) in shape.solids_near(Aabb::new(low, high)) {
        if !meets_solid(planes, low, high) {
            continue;
        }
        let ways_out = planes.iter().map(|plane| (plane.clearance(low).min(plane.clearance(high)), plane));
        // Of two ways that are as short, the first, so that rounding does not choose.
        if let Some((distance, plane)) = ways_out.reduce(|best, way| if way.0 > best.0 + TINY { way } else { best }) {
            let normal = frame.vector_to_world(plane.normal);
            let distance = distance / capsule.growth(normal);
            visit(Closest { distance, normal, point: normal * -plane.clearance(low), on_edge: false }, triangle);
        }
    }
}

/// Whether some of a segment lies behind every plane.
fn meets_solid(planes: &[HalfSpace], from: DVec3, to: DVec3) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for plane in planes {
        let (start, end) = (plane.clearance(from), plane.clearance(to));
        match (start > 0.0, end > 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(start / (start - end)),
            (false, true) => leaves = leaves.min(start / (start - end)),
            (false, false) => {}
        }
    }
    enters <= leaves
}
