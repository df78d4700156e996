//! Telling a client the configs of the characters that it simulates.

use std::collections::BTreeMap;

use surefoot::{BodyId, Character, Config};
use twox_hash::XxHash64;

use super::Server;
use crate::NetGame;
use crate::notice::{MOST_CONFIGS, Notice};

/// A hash of a character's config and its game's.
pub(super) fn config_key<G: NetGame>(character: &Character<G>) -> u64 {
    XxHash64::oneshot(0, &postcard::to_allocvec(&(character.config(), character.game_config())).unwrap_or_default())
}

/// The keys of the configs that a client has.
#[derive(Debug, Default)]
pub(super) struct KnownConfigs {
    /// Those of its welcome, which it takes every other character to have unless it is told.
    pub usual: u64,
    others: BTreeMap<BodyId, u64>,
}

impl<G: NetGame> Server<G> {
    /// What finds no room on a client's stream is tried again on the next tick.
    pub(super) fn tell_of_configs(&mut self) {
        for member in self.members.iter().filter(|member| !member.neighbours.is_empty()) {
            let Some(peer) = member.owner.and_then(|client| self.peers.get_mut(&client)) else { continue };
            let known = &mut peer.configs;
            let stranger = known.others.keys().copied().find(|id| !member.neighbours.contains(id));
            if let Some(id) = stranger.filter(|_| known.others.len() >= MOST_CONFIGS)
                && peer.outbox.push(&Notice::<G>::Configs { id, configs: None })
            {
                known.others.remove(&id);
            }
            for &id in &member.neighbours {
                let Ok(index) = self.members.binary_search_by_key(&id, |other| other.id) else { continue };
                let (key, other) = (self.members[index].config_key, &self.characters[index]);
                if key == *known.others.get(&id).unwrap_or(&known.usual) || known.others.len() > MOST_CONFIGS {
                    continue;
                }
                let configs = (Box::new(Config::clone(other.config())), other.game_config().clone());
                if peer.outbox.push(&Notice::<G>::Configs { id, configs: Some(configs).filter(|_| key != known.usual) })
                {
                    known.others.insert(id, key);
                }
            }
        }
    }
}
