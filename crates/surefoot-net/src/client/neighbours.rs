//! The nearest other characters, which the client plays along with its own from their states and last inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot::modes::Game;
use surefoot::{BodyId, Character, Config, Input, State};

use crate::notice::MOST_CONFIGS;
use crate::wire::{Fault, Neighbour, require};

/// With no news of a neighbour for this many seconds of prediction, it is taken to have let go of the stick.
const REPEAT_SECONDS: f64 = 1.5;

pub(super) type Configs<G> = (Arc<Config>, <G as Game>::Config);

pub(super) struct Simulated<G: Game> {
    /// As the server had it on the confirmed tick.
    pub heard: Neighbour<G>,
    pub character: Character<G>,
}

pub(super) struct Neighbours<G: Game> {
    /// By rising id.
    all: Vec<Simulated<G>>,
    /// Those that differ from the welcome's.
    configs: BTreeMap<BodyId, Configs<G>>,
}

impl<G: Game> Neighbours<G> {
    pub fn new() -> Self {
        Self { all: Vec::new(), configs: BTreeMap::new() }
    }

    pub fn learn(&mut self, id: BodyId, configs: Option<(Box<Config>, G::Config)>) -> Result<(), Fault> {
        self.configs.remove(&id);
        if let Some((config, game)) = configs {
            require(config.validate().is_ok() && self.configs.len() < 2 * MOST_CONFIGS)?;
            self.configs.insert(id, (config.into(), game));
        }
        Ok(())
    }

    /// Takes the neighbours of a new confirmed tick, and says whether there are or were any.
    pub fn confirm(&mut self, mut heard: Vec<Neighbour<G>>, own: &Character<G>, usual: &Configs<G>) -> bool {
        heard.retain(|neighbour| Some(neighbour.id) != own.id());
        heard.sort_by_key(|neighbour| neighbour.id);
        heard.dedup_by_key(|neighbour| neighbour.id);
        let mut old = std::mem::take(&mut self.all);
        let had_any = !old.is_empty();
        for heard in heard {
            // A character that is kept keeps its cache.
            let kept = old.iter().position(|other| other.heard.id == heard.id).map(|index| old.swap_remove(index));
            let mut character = kept.map_or_else(|| own.clone(), |kept| kept.character);
            if character.id() != Some(heard.id) {
                character.set_id(Some(heard.id));
            }
            let (config, game) = self.configs.get(&heard.id).unwrap_or(usual);
            if character.config() == &**config || character.set_config(Arc::clone(config)).is_ok() {
                character.set_game_config(game.clone());
                self.all.push(Simulated { heard, character });
            }
        }
        had_any || !self.all.is_empty()
    }

    /// Puts each back on the confirmed tick.
    pub fn rewind(&mut self) {
        self.all.iter_mut().for_each(|other| other.character.set_state(other.heard.state));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Simulated<G>> {
        self.all.iter()
    }

    pub fn get(&self, id: BodyId) -> Option<&Simulated<G>> {
        self.iter().find(|other| other.heard.id == id)
    }

    pub fn contains(&self, id: BodyId) -> bool {
        self.get(id).is_some()
    }

    pub fn states(&self) -> Vec<State<G>> {
        self.iter().map(|other| other.character.state()).collect()
    }

    pub fn set_states(&mut self, states: &[State<G>]) {
        self.all.iter_mut().zip(states).for_each(|(other, &state)| other.character.set_state(state));
    }

    /// Them and the player in the server's order, with their inputs for a tick `unheard` seconds past the confirmed one.
    pub fn with<'a>(
        &'a mut self,
        own: &'a mut Character<G>,
        input: Input,
        unheard: f64,
    ) -> (Vec<&'a mut Character<G>>, Vec<Input>) {
        let place = self.all.partition_point(|other| Some(other.heard.id) < own.id());
        let guess = |last: Input| if unheard <= REPEAT_SECONDS { last } else { last.moving([0.0; 3]) }.repeated();
        let (mut characters, mut inputs): (Vec<_>, Vec<_>) =
            self.all.iter_mut().map(|other| (&mut other.character, guess(other.heard.input))).unzip();
        characters.insert(place, own);
        inputs.insert(place, input);
        (characters, inputs)
    }
}
