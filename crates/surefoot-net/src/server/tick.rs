//! One tick of the server: inputs, the step, and snapshots.

use surefoot::glam::DVec3;
use surefoot::{Aabb, BodyId, Crowd, Tick, World, limits};

use super::Server;
use crate::client::MOST_PLATFORMS;
use crate::error::invalid;
use crate::wire::{Own, PlatformPose, SnapshotWriter};
use crate::{Change, Error, MAX_STATE, NetGame, Reason};

impl<G: NetGame> Server<G> {
    /// The tick that [`step`](Self::step) will run. Advance the world to it first.
    pub fn next_tick(&self) -> Tick {
        self.terms.tick(self.now.max(self.start) + 1)
    }

    /// Spends one tick of the [countdown](crate::ServerSettings::countdown), in which nothing moves, and returns
    /// true. Once the countdown is over it does nothing and returns false: step instead.
    pub fn count_down(&mut self) -> bool {
        let is_counting = self.now < self.start;
        if is_counting {
            self.now += 1;
            self.drop_the_silent();
            // Nothing has been stepped, so every state has the length that it was admitted with.
            let _ = self.send_snapshots(&[], |_| None);
        }
        is_counting
    }

    /// Sends the pose of a body that is not scripted, such as a ship that a player steers. Clients need a
    /// [posed](surefoot::Body::posed) body with the same id. It must have no parent; its children follow it.
    ///
    /// # Errors
    /// If 1,024 bodies are replicated already.
    pub fn replicate(&mut self, body: impl Into<BodyId>) -> Result<(), Error> {
        let body = body.into();
        if self.platforms.len() >= MOST_PLATFORMS && !self.platforms.contains_key(&body) {
            return Err(invalid("the replicated bodies", format!("may be at most {MOST_PLATFORMS}")));
        }
        self.platforms.entry(body).or_default();
        Ok(())
    }

    /// Stops sending a body's pose.
    pub fn stop_replicating(&mut self, body: impl Into<BodyId>) {
        self.platforms.remove(&body.into());
    }

    /// The crowd that steps the characters, for its settings.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// Runs [`next_tick`](Self::next_tick) for all characters as one crowd, and writes the snapshots that are due.
    /// It ends any countdown.
    ///
    /// # Errors
    /// If the world has not been advanced to that tick, which changes nothing; or if a state has grown past
    /// [`MAX_STATE`], in which case the tick has run and only that state was not sent.
    pub fn step(&mut self, world: &dyn World) -> Result<(), Error> {
        let tick = self.next_tick();
        world.check(tick)?;
        let skipped = (self.start - self.now).max(0);
        self.peers.values_mut().for_each(|peer| peer.heard_at += skipped);
        self.now = tick.number() as i64;
        self.drop_the_silent();
        self.prepare_characters();
        self.crowd.step(&mut self.characters, &self.inputs, world, tick)?;
        let kept = self.terms.ticks(self.settings.history) as usize;
        for ((member, character), input) in self.members.iter_mut().zip(&self.characters).zip(&mut self.inputs) {
            member.record(character, world, tick, &self.terms, kept);
            (member.given, *input) = (*input, input.repeated());
        }
        let mut platforms = Vec::new();
        for (view, cuts) in self.platforms.iter_mut().filter_map(|(&id, cuts)| Some((world.body(id, tick)?, cuts))) {
            *cuts = cuts.wrapping_add(view.is_cut.into());
            platforms.push((PlatformPose::of(&view, *cuts), view.swept_bounds()));
        }
        self.send_snapshots(&platforms, |body| world.body(body, tick)?.body.parent())
    }

    fn drop_the_silent(&mut self) {
        let limit = self.terms.ticks(self.settings.timeout).max(4);
        while let Some((&client, _)) = self.peers.iter().find(|(_, peer)| self.now - peer.heard_at > limit) {
            self.dismiss(client, Reason::TimedOut);
        }
    }

    fn prepare_characters(&mut self) {
        let (window, patience) = (self.terms.window(), self.terms.ticks(self.settings.repeat_for));
        for ((member, character), input) in self.members.iter_mut().zip(&mut self.characters).zip(&mut self.inputs) {
            while let Some((_, change)) = member.scheduled.pop_front_if(|&mut (due, _)| due <= self.now) {
                // It was checked when it was scheduled. A move that finds no slot fails on the client too.
                let _ = change.apply(character);
                member.teleports = member.teleports.wrapping_add(matches!(change, Change::Teleport(_)).into());
            }
            if let Some(peer) = member.owner.and_then(|client| self.peers.get_mut(&client)) {
                let (taken, is_late) = peer.queue.take(self.now, window, patience);
                *input = taken;
                peer.stats.late_inputs += u64::from(is_late);
            }
        }
    }

    fn send_snapshots(
        &mut self,
        platforms: &[(PlatformPose, Aabb)],
        parent_of: impl Fn(BodyId) -> Option<BodyId>,
    ) -> Result<(), Error> {
        let interval = self.terms.ticks(1.0 / self.settings.snapshot_rate);
        let reach = self.settings.interest_radius * self.settings.interest_radius;
        let feet: Vec<DVec3> = self.characters.iter().map(|character| character.position()).collect();
        let pictures: Vec<_> = self.members.iter().map(|member| member.picture()).collect();
        let (mut near, mut result) = (Vec::new(), Ok(()));
        for (index, (member, character)) in self.members.iter().zip(&self.characters).enumerate() {
            let Some((client, peer)) = member.owner.and_then(|id| Some((id, self.peers.get_mut(&id)?))) else {
                continue;
            };
            if !std::mem::take(&mut peer.is_urgent) && (self.now + peer.phase) % interval != 0 {
                continue;
            }
            let (state, report) = (character.state().to_bytes(), peer.report(self.now));
            let mut writer = SnapshotWriter::new(self.now, &mut peer.next_number, |packet: Vec<u8>| {
                peer.stats.traffic.sent(&packet);
                self.packets.push_back((client, packet));
            });
            if state.len() <= MAX_STATE {
                let (events, events_after) = (member.events.iter().copied().collect(), member.events_after);
                writer.own(&Own { report, teleports: member.teleports, state: &state, events, events_after });
            } else {
                result = Err(invalid("a state", format!("takes {} bytes, but may take {MAX_STATE}", state.len())));
            }

            // The platform underfoot shares a packet with the state that was measured on it.
            let chain = std::iter::successors(character.base(), |&body| parent_of(body));
            let ridden = chain.take(limits::PARENT_DEPTH + 1).last();
            let is_near =
                |bounds: &Aabb| feet[index].clamp(bounds.min, bounds.max).distance_squared(feet[index]) <= reach;
            let others = platforms.iter().filter(|(platform, bounds)| Some(platform.id) != ridden && is_near(bounds));
            for (platform, _) in platforms.iter().filter(|(platform, _)| Some(platform.id) == ridden).chain(others) {
                writer.platform(platform);
            }
            peer.outbox.chunks().for_each(|(offset, chunk)| writer.chunk(offset, chunk));

            nearest(&feet, index, reach, self.settings.max_remotes, &mut near);
            let pictures = near.iter().filter_map(|&other| pictures[other]);
            self.stats.remote_bytes += writer.finish(pictures.inspect(|_| self.stats.remotes_sent += 1)) as u64;
        }
        result
    }
}

/// Lists, rising, the places of at most `most` other points whose squared distance from one is within `reach`.
fn nearest(points: &[DVec3], own: usize, reach: f64, most: usize, near: &mut Vec<usize>) {
    let distance = |other: usize| points[other].distance_squared(points[own]);
    near.clear();
    near.extend((0..points.len()).filter(|&other| other != own && distance(other) <= reach));
    if near.len() > most {
        near.select_nth_unstable_by(most, |&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));
        near.truncate(most);
        near.sort_unstable();
    }
}
