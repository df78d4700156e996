//! Playing a tick: for one character when a script asks, and for the rest together.

use surefoot::{Bystander, Error, Tick, World};

use super::still::Still;
use super::{Clock, Space};
use crate::actor::{Actor, Control, Signals};

/// What moves a character in a tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Input,
    Velocity,
}

impl Space {
    /// Plays the newest tick, or one `ticks_ago`, for one character.
    pub fn step_one(
        &mut self,
        actor: &mut Actor,
        order: Order,
        ticks_ago: i64,
        signals: &mut Signals,
    ) -> Result<(), Error> {
        if actor.control != Control::Here {
            return Err(Error::invalid("a player", "is moved by the netcode while it is online: give it input"));
        }
        actor.is_automatic = false;
        actor.read_edits();
        self.note_place(actor);
        self.keep_time(&actor.node)?;
        let now = self.now();
        let number = u64::try_from(ticks_ago).ok().and_then(|ago| now.number().checked_sub(ago));
        let number = number
            .ok_or_else(|| Error::invalid("`ticks_ago`", format!("is {ticks_ago}, of {} played", now.number())))?;
        let was_played = actor.played.is_some_and(|played| played.number() == number);
        let is_replay = ticks_ago > 0 || was_played && actor.is_restored;
        let is_between_frames = self.clock == Clock::PhysicsFrames && !self.engine.is_in_physics_frame();
        let dt = if is_between_frames && !is_replay { actor.node.get_process_delta_time() } else { now.dt() };
        let tick = Tick::new(number, dt);

        let (world, still) = (&self.mirror.store.world, Still(&self.mirror.store.world));
        // Its floor must not carry it twice.
        let world: &dyn World = if was_played && !is_replay { &still } else { world };
        let others = self.neighbours(actor, tick);
        match order {
            Order::Input => {
                let input = actor.take_input();
                match others.is_empty() {
                    true => actor.character.step(input, world, tick).map(drop)?,
                    false => self.crowd.step_among(&mut [&mut actor.character], &[input], &others, world, tick)?,
                }
            }
            Order::Velocity => {
                let velocity = actor.velocity();
                match others.is_empty() {
                    true => actor.character.move_and_slide(velocity, world, tick).map(drop)?,
                    false => {
                        self.crowd.move_and_slide(&mut [&mut actor.character], &[velocity], &others, world, tick)?
                    }
                }
                actor.wanted = None;
            }
        }
        actor.relayed = None;
        if ticks_ago > 0 {
            // The newest tick may follow, and is then no second move.
            actor.is_restored = true;
            actor.write_transform();
            self.note_place(actor);
        } else {
            self.end_tick(actor, tick, (!is_replay).then_some(signals));
        }
        Ok(())
    }

    /// The other characters that this one may meet.
    fn neighbours(&self, actor: &Actor, tick: Tick) -> Vec<Bystander> {
        let Some((_, own)) = actor.seat.filter(|_| actor.character.config().collision.characters) else {
            return Vec::new();
        };
        let near = self
            .reaches
            .iter()
            .enumerate()
            .filter(|&(place, reach)| reach.intersects(&self.reaches[own]) && place != own);
        let mut near: Vec<_> = near.map(|(place, _)| self.actors[place].borrow()).collect();
        near.sort_by_key(|other| other.id());
        near.iter().filter_map(|other| self.bystander(other, tick)).collect()
    }

    /// A character as it is at the end of the tick. One that has yet to move is taken to stay in its place on its base.
    fn bystander(&self, actor: &Actor, tick: Tick) -> Option<Bystander> {
        let (character, collision) = (&actor.character, &actor.character.config().collision);
        if !collision.characters || !actor.node.can_process() {
            return None;
        }
        if let Some(remote) = &actor.remote {
            return Some(Bystander::new(remote.capsule()).with_id(remote.id).with_layers(collision.layers).guessed());
        }
        let has_moved = actor.played.is_some_and(|played| played.number() == tick.number()) || actor.is_restored;
        if has_moved {
            return Some(character.into());
        }
        let base = character.base().and_then(|base| self.mirror.store.world.body(base, tick));
        let travel = base.map(|base| base.travel_from(character.position())).unwrap_or_default();
        let resting = Bystander::new(character.capsule().moved(travel)).with_velocity(actor.base_velocity());
        Some(resting.with_id(actor.id()).with_layers(collision.layers).with_mask(collision.mask).guessed())
    }

    /// Plays the newest tick for the characters that no script steps.
    pub(super) fn step_crowd(&mut self, signals: &mut Signals) -> Result<(), Error> {
        let (tick, shared) = (self.now(), self.actors.clone());
        let all = shared.iter().map(|actor| actor.borrow_mut());
        let (mut members, others): (Vec<_>, Vec<_>) =
            all.partition(|actor| actor.is_automatic && actor.node.can_process());
        if members.is_empty() {
            return Ok(());
        }
        let others: Vec<_> = others.iter().filter_map(|other| self.bystander(other, tick)).collect();
        members.iter_mut().for_each(|actor| actor.read_edits());
        let inputs: Vec<_> = members.iter_mut().map(|actor| actor.take_input()).collect();
        let mut characters: Vec<_> = members.iter_mut().map(|actor| &mut actor.character).collect();
        self.crowd.step_among(&mut characters, &inputs, &others, &self.mirror.store.world, tick)?;
        for actor in &mut members {
            actor.relayed = None;
            self.end_tick(actor, tick, Some(signals));
        }
        Ok(())
    }

    /// Shows the scene a character's tick. With no `signals` it was a replay, which has had its effects.
    pub fn end_tick(&mut self, actor: &mut Actor, tick: Tick, signals: Option<&mut Signals>) {
        actor.end_tick(tick);
        actor.write_transform();
        self.note_place(actor);
        if let Some(signals) = signals {
            self.push_bodies(actor, tick);
            for &event in actor.outcome().events() {
                signals.add_event(actor.node.instance_id_unchecked(), event, &self.mirror.store.names);
            }
        }
    }
}
