//! Turning the up axis: to that of a volume, to the one that the game set, or with a base. It turns only where there is
//! room. The capsule turns at once, and the drawn body follows.

use glam::DVec3;

use super::Motor;
use crate::geometry::{Capsule, math};
use crate::tolerances::{IN_TOUCH, SAME_BASE_UP, SAME_UP, SHARP_TURN, SHORT_OF_OPPOSITE};
use crate::world::{BodyView, Volume, nearest_to_body};

/// The points of the axis that a turn is tried about, as shares of the way up it. About the bottom cap the capsule stays
/// on its floor. About the middle it can turn right over in a corridor, and stays in the volume that turned it.
const BOTTOM_FIRST: [f64; 3] = [0.0, 0.5, 1.0];
const MIDDLE_FIRST: [f64; 3] = [0.5, 0.0, 1.0];

fn sets_up(volume: Volume) -> bool {
    matches!(volume, Volume::Up(_) | Volume::UpOutward)
}

impl Motor<'_> {
    #[inline]
    pub(crate) fn adjust_up(&mut self) {
        let is_home = self.state.up.as_vec3().abs_diff_eq(self.state.home_up, SAME_UP);
        if !is_home || self.config.platform.follow_up || self.state.volumes().next().is_some() {
            self.choose_up(is_home);
        }
    }

    fn choose_up(&mut self, is_home: bool) {
        let (platform, capsule) = (&self.config.platform, self.state.capsule());
        if let Some(up) = self.up_of_volume(capsule.low + capsule.axis * 0.5, capsule.low) {
            if up.distance_squared(self.state.up) > SAME_BASE_UP {
                self.turn_up_to(up, if up.dot(self.state.up) < SHARP_TURN { MIDDLE_FIRST } else { BOTTOM_FIRST });
            }
            return;
        }
        let (home, around) = (self.state.home_up.as_dvec3().normalize(), capsule.grown(self.state.height));
        if !is_home && self.find_volume(around, |_, volume| sets_up(volume).then_some(0.0)).is_some() {
            return self.turn_up_to(home, MIDDLE_FIRST);
        }
        if !platform.follow_up {
            if !is_home {
                self.turn_up_to(home, BOTTOM_FIRST);
            }
            return;
        }
        // In the air it keeps the axis that it left with, so that a jump comes down where it went up.
        let Some(base) = self.state.base().and_then(|base| self.body(base)) else { return };
        let wanted = if base.body.is_fixed() { home } else { base.end.rotation * home };
        if wanted.distance_squared(self.state.up) > SAME_BASE_UP {
            let up = math::turn_toward(self.state.up, wanted.normalize(), platform.follow_up_rate * self.dt);
            self.turn_up_to(up, BOTTOM_FIRST);
        }
    }

    /// After a spawn or a teleport: stands it on its feet the way that the place asks.
    pub(super) fn take_up_of_place(&mut self) {
        let (feet, home) = (self.state.position, self.state.home_up.as_dvec3().normalize());
        let was_in_one = self.volumes().any(|(_, volume)| sets_up(volume));
        if let Some(up) = self.up_of_volume(feet, feet).or(was_in_one.then_some(home)) {
            self.tilt(up);
        }
    }

    /// The up axis at `point` of the smallest volume that holds `inside`. One whose axis the character already has keeps
    /// it for as long as they touch, so that nothing flickers at a boundary.
    fn up_of_volume(&self, inside: DVec3, point: DVec3) -> Option<DVec3> {
        let up_in = |view: &BodyView<'_>| match view.body.volume()? {
            Volume::Up(axis) => (view.end.rotation * axis).try_normalize(),
            Volume::UpOutward => (point - view.end.position).try_normalize(),
            _ => None,
        };
        let view = self.find_volume(self.state.capsule().grown(IN_TOUCH), |view, _| {
            let holds = up_in(view)?.dot(self.state.up) > SHARP_TURN
                || nearest_to_body(view, &Capsule::sphere(inside, IN_TOUCH)).is_some();
            holds.then(|| view.body.shape().bounds().size().length_squared())
        })?;
        up_in(&view)
    }

    fn turn_up_to(&mut self, up: DVec3, pivots: [f64; 3]) {
        let (before, capsule) = (*self.state, self.state.capsule());
        // No turn between opposites is the shortest, so it rolls, and keeps its facing.
        let by_way_of = (up.dot(before.up) < SHORT_OF_OPPOSITE - 1.0).then(|| before.forward.cross(before.up));
        for share in pivots {
            let pivot = capsule.low + capsule.axis * share;
            self.state.position = pivot - up * (capsule.radius + capsule.axis.length() * share);
            by_way_of.into_iter().chain([up]).for_each(|up| self.tilt(up));
            let thin = Capsule { radius: 0.5 * capsule.radius, ..self.state.capsule() };
            if self.capsule_fits(thin) && self.separate(0.0).is_none() {
                let body_up = by_way_of.map_or(before.body_up(), |side| math::turn_toward(before.body_up(), side, 2.0));
                (self.state.velocity, self.state.lean) = (before.velocity, (body_up - up).as_vec3() + 0.0);
                if self.state.ground.is_some_and(|ground| !self.is_walkable(ground.surface_normal())) {
                    self.leave_ground();
                }
                return;
            }
            (*self.state, self.query.up) = (before, before.up);
        }
    }

    /// Turns the up axis about the feet, and the facing and the velocity with it.
    pub(super) fn tilt(&mut self, up: DVec3) {
        let turn = math::arc(self.state.up, up);
        (self.state.up, self.query.up) = (up, up);
        self.state.turn_facing(turn);
        self.state.turn_own_motion(turn);
    }
}
