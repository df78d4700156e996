//! Keeping a wrong guess at a replicated body from harming the player.

use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{BodyId, Character, CoreState, Event, Filter, Input, InputFrame, Queries, Tick, World, math};

use super::platforms::Platforms;

/// A surface that comes at the player more slowly than this many m/s is not pushing.
const LEAST_PUSH: f64 = 0.01;
/// A capsule is at most this many metres clear of what it touches.
const TOUCHING: f64 = 0.02;

/// The tick that the player has just played.
pub(super) struct Meeting<'a, G: Game> {
    pub own: &'a Character<G>,
    /// Its base when the tick started.
    pub base: Option<BodyId>,
    /// The replicated body that it rides or has jumped from, whose guess has to carry it.
    pub aboard: Option<BodyId>,
    pub tick: Tick,
}

impl<G: Game> Meeting<'_, G> {
    /// Holds back the guessed bodies that ran into the player, and says whether the tick must be played again. One
    /// that touched it in the server's state, on the tick `confirmed_at`, is no guess, unless it is light enough to
    /// bounce off.
    pub fn hold_pushers(
        &self,
        platforms: &mut Platforms,
        world: &dyn World,
        confirmed: &CoreState,
        confirmed_at: Tick,
    ) -> bool {
        let (tick, number) = (self.tick, self.tick.number() as i64);
        let root = |body| platforms.root_of(body, world, tick).map(|(id, _)| id);
        let ridden = [self.aboard, root(self.base), root(self.own.base())];
        let velocity = |body: Option<BodyId>, point| {
            body.and_then(|body| world.body(body, tick)).map_or(DVec3::ZERO, |view| view.velocity_at(point, tick.dt()))
        };
        let pushers = self.own.outcome().contacts().iter().filter(|contact| {
            let theirs = velocity(Some(contact.body), contact.point);
            let closing = (theirs - velocity(self.base.or(self.aboard), contact.point)).dot(contact.normal);
            !contact.is_character && closing > LEAST_PUSH && theirs.dot(contact.normal) > LEAST_PUSH
        });
        let pushers: Vec<BodyId> =
            pushers.filter_map(|contact| root(Some(contact.body))).filter(|&id| !ridden.contains(&Some(id))).collect();
        if pushers.is_empty() {
            return false;
        }
        let reach = confirmed.capsule().grown(TOUCHING);
        let touched = world.overlaps(reach, Filter::default(), confirmed_at).unwrap_or_default();
        let touched: Vec<BodyId> = touched.iter().filter_map(|overlap| root(Some(overlap.body))).collect();
        let mut has_held = false;
        for id in pushers {
            let mass = world.body(id, tick).and_then(|view| view.body.mass());
            let is_light = mass.is_some_and(|mass| mass <= self.own.config().collision.mass);
            has_held |= platforms.hold(id, number, self.base.or(self.aboard), touched.contains(&id) && !is_light);
        }
        has_held
    }
}

/// The events of the tick just played, without a crush that rests on a guess. The server tells of it if it is real.
pub(super) fn sure_events<G: Game>(
    own: &Character<G>,
    platforms: &Platforms,
    world: &dyn World,
    tick: Tick,
) -> Vec<Event> {
    // Whatever is not in the world is another character.
    let is_guess = |body| world.body(body, tick).is_none() || platforms.is_guess(body, world, tick);
    let outcome = own.outcome();
    let is_sure = |event: &Event| {
        let Event::Crushed { body, .. } = *event else { return true };
        let touched = outcome.contacts().iter().map(|contact| contact.body);
        !touched.chain(outcome.base_motion().map(|base| base.body)).chain([body]).any(is_guess)
    };
    outcome.events().iter().copied().filter(is_sure).collect()
}

/// On a replicated body, restates an input in its base's axes. It then means on the server's deck what the player
/// meant on the guessed one.
pub(super) fn restated<G: Game>(input: Input, own: &Character<G>, platforms: &Platforms, world: &dyn World) -> Input {
    let (tick, up) = (world.now(), own.up());
    let base = own.base().filter(|&base| platforms.root_of(Some(base), world, tick).is_some());
    let Some(view) = base.and_then(|base| world.body(base, tick)) else { return input };
    let wanted = input.yaw().map(|yaw| math::yaw_to_forward(yaw, up));
    match (input.frame(), wanted) {
        (InputFrame::World, _) => {
            let to_base = math::twist(view.end.rotation, up).conjugate();
            let yaw = wanted.map_or(f64::NAN, |wanted| math::forward_to_yaw(to_base * wanted, up));
            input.in_frame(InputFrame::Base).moving(to_base * input.movement()).facing(yaw)
        }
        // This frame's yaw is the world's, so it becomes a turn from where the base leaves the facing.
        (InputFrame::Facing, Some(wanted)) => {
            let (platform, mut forward) = (&own.config().platform, own.forward());
            if platform.ride && platform.turn {
                forward = math::twist(view.end.rotation * view.start.rotation.conjugate(), up) * forward;
            }
            input.facing(f64::NAN).turning(math::angle_about(up, forward, wanted) + input.turn())
        }
        _ => input,
    }
}
