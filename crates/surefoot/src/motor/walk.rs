//! Moving along the ground.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::cache::Rest;
use super::floor::{LEAST_NOSE, Search, Stand};
use super::scene::Against;
use super::step::{Ground, STEP_SLACK};
use super::touch::{Source, Touch};
use super::{Motor, Moved, NEAR_GROUND, SKIN, TINY};
use crate::character::{Event, Footing, Support, Timer};
use crate::geometry::{Capsule, HalfSpace, math, nearest_allowed};
use crate::limits;
use crate::world::Hit;

/// A walk is split into pieces of at most a radius, so that it follows the ground, but into no more than this.
const MOST_PIECES: f64 = 128.0;
/// The cosine of how far round a nose, 10°, the capsule is before it may fly off.
const PAST_NOSE: f32 = 0.985;
/// Above this many m/s a walker does not roll round the steep part of a tall ledge's nose.
const LAUNCH_SPEED: f64 = 1.0;
/// A change of level smaller than this many metres is no step worth reporting.
const LEAST_STEP: f64 = 0.01;

/// A wall as a limit on travel across the up axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub limit: HalfSpace,
    pub touch: Touch,
}

pub(super) type Walls = ArrayVec<Wall, 6>;

impl Motor<'_> {
    /// Moves along the ground by a displacement across the up axis: over slopes and steps, and along walls, which
    /// clip the velocity. If the ground ends, so does the move. With no ground to start from, nothing moves.
    pub fn walk(&mut self, displacement: DVec3) -> Moved {
        let Some(footing) = self.state.footing else { return Moved { fraction: 0.0, hit: None } };
        let motion = math::across(self.bounded(displacement, limits::MOVE), self.state.up);
        let length = motion.length();
        if length < TINY {
            return self.stand_still(footing);
        }
        let pieces =
            if length <= self.state.radius { 1.0 } else { libm::ceil(length / self.state.radius).min(MOST_PIECES) };
        let mut hit = None;
        for piece in 1..=pieces as u32 {
            if !self.walk_piece(motion / pieces, length / pieces, &mut hit) {
                return Moved { fraction: f64::from(piece) / pieces, hit };
            }
        }
        Moved { fraction: 1.0, hit }
    }

    fn stand_still(&mut self, footing: Footing) -> Moved {
        let rest = Rest { capsule: self.state.capsule(), footing, base: self.state.base() };
        let is_still = self.scene.is_still(&rest.capsule.bounds().padded(2.0 * NEAR_GROUND));
        if is_still && self.scene.cache.rest == Some(rest) {
            return Moved::FREE;
        }
        if !self.walk_piece(DVec3::ZERO, 0.0, &mut None) {
            return Moved { fraction: 0.0, hit: None };
        }
        if is_still && self.state.capsule() == rest.capsule && self.state.footing == Some(footing) {
            self.scene.cache.rest = Some(rest);
        }
        Moved::FREE
    }

    /// Says whether there is still ground.
    fn walk_piece(&mut self, motion: DVec3, length: f64, last_hit: &mut Option<Hit>) -> bool {
        let (Some(before), from) = (self.state.footing, self.state.position) else { return false };
        let start = self.ground_of(&before, from);
        let (mut ground, mut walls) = (start, Walls::new());
        self.stride(motion, &mut ground, &mut walls, true);
        if let Some(wall) = walls.last() {
            *last_hit = Some(wall.touch.hit(length));
            self.stop_at(&walls);
        }
        let step_height = self.config.step_height;
        let depth = step_height + NEAR_GROUND + 2.0 * length * (self.slope.sin / self.slope.cos).min(3.0);
        let search = Search { depth, slip: length.max(NEAR_GROUND), least_nose: LEAST_NOSE, above: Some(&ground) };
        if let Some(stand) = self.stand_below(self.state.position, search) {
            let end = self.ground_of(&stand.footing, stand.feet);
            let drop = -ground.rise_to(&end, self.state.up);
            if drop <= (step_height + STEP_SLACK).max(0.25 * length) && !self.flies_off(&stand, motion) {
                self.stand_on(stand);
                self.note_step(
                    &start,
                    &end,
                    from,
                    before.support == Support::Nose || stand.footing.support == Support::Nose,
                );
                return true;
            }
        }
        self.leave_ground();
        let coyote_time = self.config.jump.coyote_time;
        self.state.timers.set(Timer::Coyote, if coyote_time > 0.0 { coyote_time + self.dt } else { 0.0 });
        false
    }

    /// Goes as near to `target`, across the up axis, as the walls allow, bending over the ground on the way.
    #[inline]
    pub(super) fn stride(
        &mut self,
        mut target: DVec3,
        ground: &mut Ground,
        walls: &mut Walls,
        may_step: bool,
    ) -> DVec3 {
        let (up, mut done, mut limits) = (self.state.up, DVec3::ZERO, ArrayVec::<HalfSpace, 6>::new());
        for _ in 0..12 {
            let wanted = nearest_allowed(target, &limits).unwrap_or(done) - done;
            let bent = wanted - up * (wanted.dot(ground.slope) / ground.slope.dot(up));
            let Some(touch) = self.advance(bent, Against::All) else { return done + wanted };
            done += wanted * touch.fraction;
            let is_low = !touch.on_edge || self.is_within_a_step(ground, &touch);
            if self.is_walkable(touch.normal) && touch.source != Source::Character && is_low {
                let normal = if self.is_walkable(touch.surface_normal) { touch.surface_normal } else { touch.normal };
                *ground = Ground { point: touch.point, normal, slope: touch.normal };
                continue;
            }
            let rest = wanted * (1.0 - touch.fraction);
            if may_step && let Some(step) = self.step_up(&touch, rest, ground) {
                (done, target, *ground) = (done + step.travel, target + step.extra, step.ground);
                continue;
            }
            // The bent move must not go into the wall, which on the level move is a limit of this direction.
            let level = touch.normal - ground.slope * (touch.normal.dot(up) / ground.slope.dot(up));
            let limit = HalfSpace::through(done, level.try_normalize().unwrap_or_else(|| -wanted.normalize()));
            if limits.try_push(limit).is_err() {
                break;
            }
            walls.push(Wall { limit, touch });
        }
        done
    }

    fn stop_at(&mut self, walls: &Walls) {
        let mut limits = ArrayVec::<HalfSpace, 6>::new();
        for Wall { limit, touch } in walls {
            self.note_contact(&touch.hit(0.0));
            // A wall that draws back may be followed.
            let offset = self.surface_velocity(touch).dot(limit.normal).min(0.0);
            limits.push(HalfSpace { normal: limit.normal, offset });
        }
        self.state.velocity = nearest_allowed(self.state.velocity, &limits).unwrap_or_default();
    }

    /// Whether the capsule is going over a nose too fast to roll round it, with no step below.
    #[inline]
    fn flies_off(&mut self, stand: &Stand, motion: DVec3) -> bool {
        let (footing, up, radius) = (&stand.footing, self.state.up, self.state.radius);
        let is_over_nose = footing.support == Support::Nose && footing.normal.as_vec3().dot(footing.tread) < PAST_NOSE;
        if !is_over_nose || motion.dot(footing.normal) <= 0.0 {
            return false;
        }
        let outward = math::across(footing.normal, up).normalize_or_zero();
        let (speed, is_flat) = (self.state.velocity.dot(outward), self.is_walkable(footing.normal));
        // Gravity holds it on the curve only up to this speed.
        if speed < if is_flat { (self.gravity().max(0.0) * radius).sqrt() } else { LAUNCH_SPEED } {
            return false;
        }
        let nose = stand.feet + footing.offset.as_dvec3();
        let beyond = Capsule::sphere(nose + (outward + up) * (radius + 2.0 * SKIN), radius);
        // While the nose is flat enough to walk on, it may be the crest of a walkable slope.
        let depth = self.config.step_height + NEAR_GROUND + if is_flat { radius } else { 0.0 };
        self.scene.cast(beyond, up * -depth, Against::All).is_none()
            && self.scene.touching(beyond, 0.0, Against::All, false).is_empty()
            // Rolling round the first part of the nose is what brings it into a ladder that ends level with the top.
            && !(is_flat && self.config.ladder.enabled && self.meets_ladder(beyond.moved(up * -radius)))
    }

    #[inline]
    fn note_step(&mut self, start: &Ground, end: &Ground, from: DVec3, is_on_nose: bool) {
        let height = start.rise_to(end, self.state.up);
        let is_step = height.abs() >= LEAST_STEP;
        if is_step {
            self.outcome.emit(Event::Stepped { height });
        }
        if is_step || is_on_nose {
            self.outcome.stepped += (self.state.position - from).dot(start.normal) / start.normal.dot(self.state.up);
        }
    }
}
