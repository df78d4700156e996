//! One tick of the server: inputs and the step.

use surefoot::{Character, Crowd, Input, Tick, World};

use super::Server;
use super::configs::config_key;
use crate::history::{Access, PoseHistory};
use crate::wire::PlatformPose;
use crate::{ClientId, Error, NetGame, Reason};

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
            self.release_messages();
            self.tell_of_bodies();
            // Nothing has been stepped, so every state has the length that it was admitted with.
            let _ = self.send_snapshots(&[], |_| None);
        }
        is_counting
    }

    /// The crowd that steps the characters, for its settings.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// Runs [`next_tick`](Self::next_tick) for all characters as one crowd, and writes the snapshots that are due.
    /// It ends any countdown.
    ///
    /// # Errors
    /// If the world has not been advanced to that tick, or a [body change](crate::BodyChange) is due, which needs
    /// [`step_mut`](Self::step_mut). Nothing has then changed. Also if a state has grown past
    /// [`MAX_STATE`](crate::MAX_STATE), or the [rules](crate::Rules) ask for what cannot be done. The tick has then
    /// run without that one thing.
    pub fn step(&mut self, world: &dyn World) -> Result<(), Error> {
        self.step_vetting(world, |_, _, input| input)
    }

    /// As [`step`](Self::step), but each client's input goes through `vet`, which returns the one to play. Use it to
    /// refuse what the game's own rules forbid. A client whose input is changed is corrected.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_vetting(
        &mut self,
        world: &dyn World,
        vet: impl FnMut(ClientId, &Character<G>, Input) -> Input,
    ) -> Result<(), Error> {
        self.run(&mut Access::Read(world), vet)
    }

    /// As [`step`](Self::step), but first it makes the [body changes](crate::BodyChange) that are due and moves the
    /// bodies that characters [steer](crate::Rules::steer).
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_mut(&mut self, world: &mut impl PoseHistory) -> Result<(), Error> {
        self.step_mut_vetting(world, |_, _, input| input)
    }

    /// As [`step_mut`](Self::step_mut), with inputs vetted as in [`step_vetting`](Self::step_vetting).
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_mut_vetting(
        &mut self,
        world: &mut impl PoseHistory,
        vet: impl FnMut(ClientId, &Character<G>, Input) -> Input,
    ) -> Result<(), Error> {
        self.run(&mut Access::Write(world), vet)
    }

    fn run(
        &mut self,
        world: &mut Access<'_>,
        vet: impl FnMut(ClientId, &Character<G>, Input) -> Input,
    ) -> Result<(), Error> {
        let tick = self.next_tick();
        self.check_access(world, tick)?;
        let skipped = (self.start - self.now).max(0);
        self.peers.values_mut().for_each(|peer| peer.heard_at += skipped);
        self.now = tick.number() as i64;
        self.drop_the_silent();
        self.prepare_characters(vet);
        let (moved, world) = (self.move_bodies(world, tick), world.read());
        self.crowd.step(&mut self.characters, &self.inputs, world, tick)?;
        let kept = self.terms.ticks(self.settings.history) as usize;
        for ((member, character), input) in self.members.iter_mut().zip(&self.characters).zip(&mut self.inputs) {
            member.record(character, world, tick, &self.terms, kept);
            (member.given, *input) = (*input, input.repeated());
        }
        let reacted = self.react(world, tick);
        self.take_views(world);
        self.release_messages();
        self.tell_of_bodies();
        self.tell_of_configs();
        let mut platforms = Vec::new();
        for (view, cuts) in self.platforms.iter_mut().filter_map(|(&id, cuts)| Some((world.body(id, tick)?, cuts))) {
            *cuts = cuts.wrapping_add(view.is_cut.into());
            platforms.push((PlatformPose::of(&view, *cuts), view.swept_bounds()));
        }
        moved.and(reacted).and(self.send_snapshots(&platforms, |body| world.body(body, tick)?.body.parent()))
    }

    fn drop_the_silent(&mut self) {
        let limit = self.terms.ticks(self.settings.timeout).max(4);
        while let Some((&client, _)) = self.peers.iter().find(|(_, peer)| self.now - peer.heard_at > limit) {
            self.dismiss(client, Reason::TimedOut);
        }
    }

    fn prepare_characters(&mut self, mut vet: impl FnMut(ClientId, &Character<G>, Input) -> Input) {
        for ((member, character), input) in self.members.iter_mut().zip(&mut self.characters).zip(&mut self.inputs) {
            while let Some((_, change)) = member.scheduled.pop_front_if(|&mut (due, _)| due <= self.now) {
                // It was checked when it was scheduled. A move that finds no slot fails on the client too.
                let feet = character.position();
                let _ = change.apply(character, |code, state| self.rules.edit(code, state));
                member.teleports = member.teleports.wrapping_add((character.position() != feet).into());
                if change.is_config() {
                    member.config_key = config_key(character);
                }
            }
            if let Some((client, peer)) = member.owner.and_then(|id| Some((id, self.peers.get_mut(&id)?))) {
                *input = vet(client, character, peer.take_input(self.now, &self.terms, &self.settings));
            }
        }
    }
}
