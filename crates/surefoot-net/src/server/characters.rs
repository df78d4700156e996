//! Adding, changing and looking up the server's characters.

use surefoot::{BodyId, Character, Config, Input};

use super::configs::config_key;
use super::member::Member;
use super::queue::InputQueue;
use super::{ClientId, Server};
use crate::error::{invalid, within};
use crate::notice::{Notice, Welcome};
use crate::wire::{LAST_TICK, MOST_CHANGES};
use crate::{Change, Error, MAX_STATE, NetGame, Reason};

impl<G: NetGame> Server<G> {
    /// Lets in a client that [asked](crate::ServerEvent::Asked), to play this character. The character's config is
    /// sent to the client, so it need not be the one in the [`Terms`](crate::Terms).
    ///
    /// # Errors
    /// If the client is not waiting, or as for [`add`](Self::add).
    pub fn admit(&mut self, client: ClientId, character: Character<G>) -> Result<(), Error> {
        let (id, index) = self.place_for(&character)?;
        let peer = self.peers.get_mut(&client).filter(|peer| peer.character.is_none());
        let peer = peer.ok_or(Error::NotWaiting(client))?;
        let rules = self.settings.rules(&self.terms);
        let (config, game) = (Box::new(Config::clone(character.config())), character.game_config().clone());
        if !peer.outbox.push(&Notice::<G>::Welcome(Welcome { id, start: self.start, rules, config, game })) {
            return Err(invalid("the game's config", "cannot be serialised in 64 kB"));
        }
        (peer.character, peer.heard_at) = (Some(id), self.now);
        peer.queue = InputQueue::after(self.now.max(self.start));
        let key = config_key(&character);
        peer.configs.usual = key;
        self.put_in(index, Member::new(id, Some(client), self.now, key), character);
        Ok(())
    }

    /// Adds a character that no client plays. Move it with [`set_input`](Self::set_input).
    ///
    /// # Errors
    /// If it has no id, another character has its id, or its state is longer than [`MAX_STATE`].
    pub fn add(&mut self, character: Character<G>) -> Result<(), Error> {
        let (id, index) = self.place_for(&character)?;
        self.put_in(index, Member::new(id, None, self.now, config_key(&character)), character);
        Ok(())
    }

    /// Removes a character, and kicks the client that plays it.
    ///
    /// # Errors
    /// If there is no such character.
    pub fn remove(&mut self, id: impl Into<BodyId>) -> Result<Character<G>, Error> {
        let index = self.index(id.into())?;
        let owner = self.members[index].owner;
        let character = self.take_out(index);
        owner.into_iter().for_each(|client| self.dismiss(client, Reason::Kicked));
        Ok(character)
    }

    /// Sets the next input of a character that no client plays. It is [repeated](Input::repeated) after that.
    ///
    /// # Errors
    /// If there is no such character, or a client plays it.
    pub fn set_input(&mut self, id: impl Into<BodyId>, input: Input) -> Result<(), Error> {
        let index = self.index(id.into())?;
        if self.members[index].owner.is_some() {
            return Err(invalid("a client's character", "takes its input from the client"));
        }
        self.inputs[index] = input;
        Ok(())
    }

    /// The input that a character was given on the last tick, for the game's own buttons and axes.
    pub fn input(&self, id: impl Into<BodyId>) -> Option<Input> {
        self.index(id.into()).ok().map(|index| self.members[index].given)
    }

    /// Every character, by rising id. Each has the [outcome](Character::outcome) of the last tick.
    pub fn characters(&self) -> &[Character<G>] {
        &self.characters
    }

    /// The character with this id.
    pub fn character(&self, id: impl Into<BodyId>) -> Option<&Character<G>> {
        self.index(id.into()).ok().map(|index| &self.characters[index])
    }

    /// Changes a character in any way but its id, before the next tick. Its owner hears straight after that tick and
    /// is corrected once. A new position counts as a teleport.
    ///
    /// # Errors
    /// If there is no such character, or a new config finds its client's backlog full. The configs are then put back.
    pub fn edit<T>(&mut self, id: impl Into<BodyId>, edit: impl FnOnce(&mut Character<G>) -> T) -> Result<T, Error> {
        let (id, tick) = (id.into(), self.now.max(self.start) + 1);
        let index = self.index(id)?;
        let (character, member) = (&mut self.characters[index], &mut self.members[index]);
        let (config, game) = (Config::clone(character.config()), character.game_config().clone());
        let state = character.state();
        let result = edit(character);
        if character.id() != Some(id) {
            character.set_id(Some(id));
        }
        member.teleports = member.teleports.wrapping_add(u8::from(character.position() != state.position()));
        let old_key = std::mem::replace(&mut member.config_key, config_key(character));
        let Some(peer) = member.owner.and_then(|client| self.peers.get_mut(&client)) else { return Ok(result) };
        peer.is_urgent |= character.state() != state;
        if member.config_key == old_key {
            return Ok(result);
        }
        let mut tell = |change| {
            peer.is_urgent = true;
            peer.outbox.push(&Notice::<G>::Change { tick, change })
        };
        let (new_config, new_game): (&Config, _) = (character.config(), character.game_config());
        let is_config_told = *new_config == config || tell(Change::Config(Box::new(new_config.clone())));
        let is_game_told = postcard::to_allocvec(new_game) == postcard::to_allocvec(&game)
            || tell(Change::GameConfig(new_game.clone()));
        if !is_config_told {
            character.set_config(config)?;
        }
        if !is_game_told {
            character.set_game_config(game);
        }
        member.config_key = config_key(character);
        if is_config_told && is_game_told { Ok(result) } else { Err(Error::Backlog(id)) }
    }

    /// Makes a change just before tick number `tick`. If that is further off than the owner's round trip and a few
    /// ticks, the owner predicts it and needs no correction.
    ///
    /// # Errors
    /// If there is no such character, the tick has been run, the change is not valid, or 256 changes already wait.
    pub fn schedule(&mut self, id: impl Into<BodyId>, tick: u64, change: Change<G>) -> Result<(), Error> {
        let id = id.into();
        let index = self.index(id)?;
        within("the change's tick", tick as f64, self.next_tick().number() as f64, LAST_TICK as f64)?;
        match change.apply(&mut self.characters[index].clone(), |_, _| ()) {
            Ok(()) | Err(surefoot::Error::TooManyLayeredMoves) => {}
            Err(error) => return Err(error.into()),
        }
        let (member, tick) = (&mut self.members[index], tick as i64);
        let notice = Notice::Change { tick, change };
        let peer = member.owner.and_then(|client| self.peers.get_mut(&client));
        let is_told = member.scheduled.len() < MOST_CHANGES / 4
            && peer.is_none_or(|peer| {
                peer.is_urgent = true;
                peer.outbox.push(&notice)
            });
        let (true, Notice::Change { change, .. }) = (is_told, notice) else { return Err(Error::Backlog(id)) };
        member.scheduled.insert(member.scheduled.partition_point(|&(due, _)| due <= tick), (tick, change));
        Ok(())
    }

    pub(super) fn index(&self, id: BodyId) -> Result<usize, Error> {
        self.members.binary_search_by_key(&id, |member| member.id).map_err(|_| Error::UnknownCharacter(id))
    }

    pub(super) fn take_out(&mut self, index: usize) -> Character<G> {
        self.members.remove(index);
        let _ = self.inputs.remove(index);
        self.characters.remove(index)
    }

    fn put_in(&mut self, index: usize, member: Member<G>, character: Character<G>) {
        self.members.insert(index, member);
        self.inputs.insert(index, Input::default());
        self.characters.insert(index, character);
    }

    fn place_for(&self, character: &Character<G>) -> Result<(BodyId, usize), Error> {
        let id = character.id().ok_or_else(|| invalid("a character on a server", "needs an id"))?;
        within("the length of a state in bytes", character.state().to_bytes().len() as f64, 0.0, MAX_STATE as f64)?;
        match self.members.binary_search_by_key(&id, |member| member.id) {
            Ok(_) => Err(invalid("a character's id", format!("is {id}, which another has"))),
            Err(index) => Ok((id, index)),
        }
    }
}
