//! One handle for every character: with a game's own modes or without, and wherever it is kept.
//!
//! A character with no game is the library's `Standard` one, so it pays nothing for callbacks, and its saved states and
//! packets are those of Rust and the other bindings.

use std::ops::DerefMut;
use std::sync::Arc;

use surefoot as sf;
use surefoot::modes::Standard;
use surefoot_net::NetGame;

use crate::character::Character;
use crate::client::Client;
use crate::custom::{Block, Custom, Definition, Shared, reading_for};
use crate::edge::{Cause, Fault, Result, Text};
use crate::server::Server;

/// Something of the `Standard` game or of the `Custom` one.
#[derive(Clone)]
pub enum Either<S, C> {
    Standard(S),
    Custom(C),
}

/// Runs the same code on whichever it is.
macro_rules! either {
    ($value:expr, $inner:pat => $code:expr) => {
        match $value {
            $crate::any_character::Either::Standard($inner) => $code,
            $crate::any_character::Either::Custom($inner) => $code,
        }
    };
}
pub(crate) use either;

pub type Owned = Either<sf::Character, sf::Character<Custom>>;

/// What a character's handle holds.
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one, and a box would cost a cache miss")]
pub enum Held {
    Own(Owned),
    OnServer(Server, sf::BodyId),
    OfClient(Client),
}

impl Held {
    #[inline]
    pub fn own(&mut self) -> Result<&mut Owned> {
        match self {
            Self::Own(character) => Ok(character),
            _ => Err(Fault::invalid("the character belongs to a server or a client, which steps it")),
        }
    }
}

/// How the two games differ.
pub trait Kind: NetGame {
    fn definition(config: &Self::Config) -> Option<&Arc<Definition>>;
    fn block(data: &Self::Data) -> &[u8];
    fn block_mut(data: &mut Self::Data) -> &mut [u8];
    fn pick(character: &mut Owned) -> Option<&mut sf::Character<Self>>;
}

impl Kind for Standard {
    fn definition((): &()) -> Option<&Arc<Definition>> {
        None
    }

    fn block((): &()) -> &[u8] {
        &[]
    }

    fn block_mut((): &mut ()) -> &mut [u8] {
        &mut []
    }

    #[inline]
    fn pick(character: &mut Owned) -> Option<&mut sf::Character> {
        if let Either::Standard(character) = character { Some(character) } else { None }
    }
}

impl Kind for Custom {
    fn definition(config: &Shared) -> Option<&Arc<Definition>> {
        Some(&config.0)
    }

    fn block(data: &Block) -> &[u8] {
        &data.0
    }

    fn block_mut(data: &mut Block) -> &mut [u8] {
        &mut data.0
    }

    #[inline]
    fn pick(character: &mut Owned) -> Option<&mut sf::Character<Self>> {
        if let Either::Custom(character) = character { Some(character) } else { None }
    }
}

/// What C asks of a character, besides its core state.
pub trait AnyCharacter: DerefMut<Target = sf::CoreState> {
    fn id(&self) -> Option<sf::BodyId>;
    fn mode_name(&self) -> &'static str;
    fn outcome(&self) -> &sf::Outcome;
    fn config(&self) -> &sf::Config;
    fn set_config(&mut self, config: Arc<sf::Config>) -> Result;
    fn definition(&self) -> Option<&Arc<Definition>>;
    fn data(&self) -> &[u8];
    fn data_mut(&mut self) -> &mut [u8];
    fn save(&self) -> Vec<u8>;
    fn restore(&mut self, bytes: &[u8]) -> Result;
    fn bystander(&self) -> sf::Bystander;
    fn copy(&self) -> Owned;
}

impl<G: Kind> AnyCharacter for sf::Character<G>
where
    Owned: From<Self>,
{
    fn id(&self) -> Option<sf::BodyId> {
        self.id()
    }

    fn mode_name(&self) -> &'static str {
        self.mode_name()
    }

    fn outcome(&self) -> &sf::Outcome {
        self.outcome()
    }

    fn config(&self) -> &sf::Config {
        self.config()
    }

    fn set_config(&mut self, config: Arc<sf::Config>) -> Result {
        Ok(self.set_config(config)?)
    }

    fn definition(&self) -> Option<&Arc<Definition>> {
        G::definition(self.game_config())
    }

    fn data(&self) -> &[u8] {
        &G::block(self.data())[..self.definition().map_or(0, |game| game.data_size)]
    }

    fn data_mut(&mut self) -> &mut [u8] {
        let size = AnyCharacter::data(self).len();
        &mut G::block_mut(self.data_mut())[..size]
    }

    fn save(&self) -> Vec<u8> {
        self.state().to_bytes()
    }

    fn restore(&mut self, bytes: &[u8]) -> Result {
        let state = reading_for(self.definition(), || sf::State::from_bytes(bytes))?;
        self.set_state(state);
        Ok(())
    }

    fn bystander(&self) -> sf::Bystander {
        self.into()
    }

    fn copy(&self) -> Owned {
        self.clone().into()
    }
}

impl From<sf::Character> for Owned {
    fn from(character: sf::Character) -> Self {
        Self::Standard(character)
    }
}

impl From<sf::Character<Custom>> for Owned {
    fn from(character: sf::Character<Custom>) -> Self {
        Self::Custom(character)
    }
}

/// Reads a character, wherever it is kept.
#[inline]
pub fn inspect<T>(character: Character, read: impl FnOnce(&dyn AnyCharacter) -> Result<T>) -> Result<T> {
    let (held, server, client) = (character.read()?, &mut None, &mut None);
    let character: &dyn AnyCharacter = match &*held {
        Held::Own(own) => either!(own, character => character),
        Held::OnServer(handle, id) => either!(&server.insert(handle.read()?).inner, server => {
            server.character(*id).ok_or(surefoot_net::Error::UnknownCharacter(*id))?
        }),
        Held::OfClient(handle) => either!(&client.insert(handle.read()?).inner, client => {
            client.character().ok_or_else(|| Fault::new(Cause::NotFound, "the client has not played a tick yet"))?
        }),
    };
    read(character)
}

/// Changes a character. A server tells the client that plays it.
pub fn edit(character: Character, edit: &mut dyn FnMut(&mut dyn AnyCharacter) -> Result) -> Result {
    match &mut *character.write()? {
        Held::Own(own) => either!(own, character => edit(character)),
        Held::OnServer(server, id) => {
            either!(&mut server.write()?.inner, server => server.edit(*id, |character| edit(character))?)
        }
        Held::OfClient(_) => Err(Fault::invalid("only the server can change a client's character")),
    }
}

/// A mode's name for C. The commonest are found with no lock.
#[inline]
pub fn mode_text(name: &str) -> Text {
    match name {
        "walking" => Text::of(c"walking"),
        "falling" => Text::of(c"falling"),
        _ => Text::lasting(name),
    }
}
