//! Telling the server what the player saw, so that it can judge a shot by that.

use surefoot::glam::DVec3;
use surefoot::{BodyId, Input, InputFrame, Placement, Pose, World, math};

use super::Client;
use super::view::Frame;
use crate::NetGame;
use crate::wire::{Item, MOST_TARGETS, ViewReport};

/// This many of the characters nearest the aim are reported, besides the simulated ones.
const AIMED_AT: usize = 4;
/// The packets that carry the report of a press. That of a button that is held goes once, since another follows.
const COPIES: u8 = 4;

/// One frame as it was drawn.
#[derive(Debug)]
pub(super) struct Sight {
    own: Placement,
    base: Option<(BodyId, Pose)>,
    /// In ticks.
    remote_time: f64,
    /// Each with its feet and its middle.
    remotes: Vec<(BodyId, DVec3, DVec3)>,
    copies: u8,
}

impl<G: NetGame> Client<G> {
    /// Tells the server, with the next tick's input, where the player and its targets are drawn now. Call it on the
    /// frame that the player fires on, and [hit tests](crate::Server::capsule_seen_by) use exactly that frame.
    ///
    /// Without this call, a tick on which one of the [`view_buttons`](crate::ClientSettings::view_buttons) is held
    /// reports the end of the tick before.
    pub fn report_view(&mut self, world: &dyn World) {
        self.sight = self.sight_in(self.frame(world), COPIES);
    }

    /// What to report with this input, before the step changes anything.
    pub(super) fn sight_for(&mut self, input: Input, world: &dyn World) -> Option<Sight> {
        let held = input.buttons() & self.settings.view_buttons;
        let is_press = held & !self.character()?.buttons() != 0;
        let reported = self.sight.take();
        if reported.is_some() || held == 0 {
            return reported;
        }
        self.sight_in(self.last_frame(world)?, if is_press { COPIES } else { 1 }).filter(|it| !it.remotes.is_empty())
    }

    fn sight_in(&self, frame: Frame<'_>, copies: u8) -> Option<Sight> {
        let own = self.placement_in(frame)?;
        let base = self.character()?.base().and_then(|base| Some((base, self.body_pose_in(base, frame)?)));
        let remotes = self.remotes_in(frame).map(|remote| {
            let Placement { position, up, height, .. } = remote.placement;
            (remote.id, position, position + up * (height / 2.0))
        });
        Some(Sight { own, base, remote_time: self.remote_time(), remotes: remotes.collect(), copies })
    }

    /// `input` is the one for the tick just played, as the game gave it.
    pub(super) fn send_view(&mut self, sight: Option<Sight>, input: Input, world: &dyn World) {
        let (Some(mut sight), Some(own)) = (sight, self.character()) else { return };
        let (tick, up, mut forward) = (world.now(), own.up(), own.forward());
        // A facing that is not given in the world's axes has turned with the base since the frame.
        let turns = match input.yaw() {
            Some(_) => input.frame() == InputFrame::Base,
            None => own.config().platform.ride && own.config().platform.turn,
        };
        if let Some((drawn, view)) = sight.base.filter(|_| turns).and_then(|(id, at)| Some((at, world.body(id, tick)?)))
        {
            forward = math::twist(drawn.rotation * view.end.rotation.conjugate(), up) * forward;
        }
        let (sin, cos) = math::sin_cos(input.pitch());
        let (eye, aim) = (sight.own.position + up * sight.own.height, forward * cos + up * sin);
        let miss = |middle: DVec3| ((middle - eye) - aim * (middle - eye).dot(aim).max(0.0)).length();
        sight.remotes.sort_by(|a, b| miss(a.2).total_cmp(&miss(b.2)));
        let is_target = |&(rank, &(id, ..)): &(usize, &(BodyId, _, _))| rank < AIMED_AT || self.neighbours.contains(id);
        let targets = sight.remotes.iter().enumerate().filter(is_target).take(MOST_TARGETS);
        let report = ViewReport {
            tick: tick.number() as i64,
            age: (tick.number() as f64 - sight.remote_time).min(1e6) as f32,
            feet: sight.own.position,
            forward: forward.as_vec3(),
            targets: targets.map(|(_, &(id, feet, _))| (id, (feet - sight.own.position).as_vec3())).collect(),
        };
        if !self.messages.tray.is_full() {
            self.messages.tray.push(&Item::View(report), sight.copies);
        }
    }
}
