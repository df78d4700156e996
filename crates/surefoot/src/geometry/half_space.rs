//! The one solver behind sliding, corners, V-shaped support and getting out of overlap.

use glam::DVec3;

use crate::tolerances::{PARALLEL, SOLVER_SLACK, TINY};

/// The points `x` with `normal · x >= offset`, for a unit normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfSpace {
    pub normal: DVec3,
    pub offset: f64,
}

impl HalfSpace {
    #[inline]
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    #[inline]
    pub fn clearance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    #[inline]
    fn allows(&self, point: DVec3) -> bool {
        self.clearance(point) >= -SOLVER_SLACK
    }
}

/// The point nearest to `target` that lies in every half-space, or `None` if they share none.
///
/// Constraints are added one at a time. When the answer so far breaks the next, the new answer lies on that plane,
/// which leaves the same problem with one dimension fewer.
#[inline]
pub(crate) fn nearest_allowed(target: DVec3, spaces: &[HalfSpace]) -> Option<DVec3> {
    let mut point = target;
    for (index, space) in spaces.iter().enumerate() {
        if !space.allows(point) {
            point = nearest_on_plane(target, space, &spaces[..index])?;
        }
    }
    Some(point)
}

/// The rest of a move that has got as far as `done`: as near to `target` as the half-spaces allow.
///
/// One that a step or a glance has carried the move out of gives way to it. The way back into all of them could be far
/// longer than the move itself.
#[inline]
pub(crate) fn rest_of_move(done: DVec3, target: DVec3, spaces: &mut [HalfSpace]) -> DVec3 {
    for space in spaces.iter_mut().filter(|space| !space.allows(done)) {
        *space = HalfSpace::through(done, space.normal);
    }
    nearest_allowed(target, spaces).unwrap_or(done) - done
}

fn nearest_on_plane(target: DVec3, plane: &HalfSpace, spaces: &[HalfSpace]) -> Option<DVec3> {
    let on_plane = target - plane.normal * plane.clearance(target);
    let mut point = on_plane;
    for (index, space) in spaces.iter().enumerate() {
        if space.allows(point) {
            continue;
        }
        let crease = plane.normal.cross(space.normal);
        let sine_squared = crease.length_squared();
        if sine_squared < PARALLEL * PARALLEL {
            return None;
        }
        let on_crease = on_plane - crease.cross(plane.normal) * (space.clearance(on_plane) / sine_squared);
        point = nearest_on_line(on_crease, crease / sine_squared.sqrt(), &spaces[..index])?;
    }
    Some(point)
}

fn nearest_on_line(start: DVec3, direction: DVec3, spaces: &[HalfSpace]) -> Option<DVec3> {
    let mut point = start;
    for (index, space) in spaces.iter().enumerate() {
        if space.allows(point) {
            continue;
        }
        let rate = space.normal.dot(direction);
        if rate.abs() < PARALLEL {
            return None;
        }
        point = start - direction * (space.clearance(start) / rate);
        if spaces[..index].iter().any(|earlier| earlier.clearance(point) < -TINY) {
            return None;
        }
    }
    Some(point)
}
