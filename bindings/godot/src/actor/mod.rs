//! A character with its node. The node and the space share it, so a tick needs no call into the node's class.

mod drawing;
mod placing;
mod proxy;
mod saved;
mod signals;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::AnimatableBody3D;
use godot::prelude::*;
use surefoot::glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Character, Config, Error, Input, InputLatch, Layers, Outcome, Tick};
use surefoot_net::Remote;

use self::drawing::Drawing;
use self::placing::Placing;
use self::proxy::Proxy;
pub use self::signals::Signals;
use crate::config::{self, SurefootConfig};
use crate::convert::reported;

pub type Shared = Rc<RefCell<Actor>>;

/// Who moves a character.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Control {
    /// This machine: the game is offline, or this is the server's own.
    #[default]
    Here,
    /// On a server, a client's input.
    Peer,
    /// On a client, its own input, ahead of the server.
    Predicted,
    /// On a client, the server.
    Server,
}

pub struct Actor {
    pub node: Gd<AnimatableBody3D>,
    pub character: Character,
    /// The `World3D` that it is in, and its place in that space's list.
    pub seat: Option<(InstanceId, usize)>,
    pub control: Control,
    /// The peer that plays it online.
    pub peer: Option<i32>,
    /// Whether the space steps it, rather than a script.
    pub is_automatic: bool,
    /// The input as it is held now.
    pub input: Input,
    pub latch: InputLatch,
    /// The velocity that a script has set since the last tick.
    pub wanted: Option<DVec3>,
    /// The newest tick that it has played.
    pub played: Option<Tick>,
    /// Whether a state has been loaded since.
    pub is_restored: bool,
    /// Online, the last outcome, since `character` is then only a copy.
    pub relayed: Option<Box<Outcome>>,
    /// What a client knows of a character that it does not play.
    pub remote: Option<Remote>,
    pub config: Option<Gd<SurefootConfig>>,
    /// The edition of all configs, and the node's layer and mask, when they were last read.
    config_read: Option<(u64, u32, u32)>,
    placing: Placing,
    pub drawing: Drawing,
    pub proxy: Proxy,
}

impl Actor {
    pub fn new(node: Gd<AnimatableBody3D>) -> Self {
        Self {
            node,
            character: unplaced(Arc::default()).expect("the default config is valid"),
            seat: None,
            control: Control::Here,
            peer: None,
            is_automatic: true,
            input: Input::default(),
            latch: InputLatch::default(),
            wanted: None,
            played: None,
            is_restored: false,
            relayed: None,
            remote: None,
            config: None,
            config_read: None,
            placing: Placing::default(),
            drawing: Drawing::default(),
            proxy: Proxy::default(),
        }
    }

    pub fn id(&self) -> BodyId {
        self.character.id().unwrap_or(BodyId::ANONYMOUS)
    }

    pub fn outcome(&self) -> &Outcome {
        self.relayed.as_deref().unwrap_or(self.character.outcome())
    }

    /// Relative to the base, as Godot's `velocity` is.
    pub fn velocity(&self) -> DVec3 {
        let remote = self.remote.as_ref().map(|remote| remote.relative_velocity);
        remote.or(self.wanted).unwrap_or(self.character.relative_velocity())
    }

    pub fn base_velocity(&self) -> DVec3 {
        self.character.velocity() - self.character.relative_velocity()
    }

    /// Changes what is held, and notes what happens once.
    pub fn edit_input(&mut self, edit: impl FnOnce(Input) -> Input) {
        let input = edit(self.input);
        self.latch.record(input);
        self.input = input.repeated();
    }

    /// The input for a tick of the built-in modes. A velocity that a script has set takes effect first.
    pub fn take_input(&mut self) -> Input {
        self.take_velocity();
        let input = self.latch.take();
        self.drawing.turned = input.turn();
        input
    }

    pub fn take_velocity(&mut self) {
        if let Some(velocity) = self.wanted.take() {
            let velocity = velocity + self.base_velocity();
            reported(&self.node, self.character.set_velocity(velocity));
        }
    }

    pub fn set_config(&mut self, config: Option<Gd<SurefootConfig>>) {
        (self.config, self.config_read) = (config, None);
    }

    /// Takes in what scripts have done to the node and its config.
    pub fn read_edits(&mut self) {
        let result = self.read_config();
        reported(&self.node, result);
        let result = self.read_transform();
        reported(&self.node, result);
    }

    pub fn read_config(&mut self) -> Result<(), Error> {
        let node = &*self.node;
        let (layers, mask) = (node.get_collision_layer(), node.get_collision_mask());
        let now = Some((config::edition(), layers, mask));
        if std::mem::replace(&mut self.config_read, now) == now {
            return Ok(());
        }
        let mut config = self.config.as_ref().map(|config| config.bind().settings.clone()).unwrap_or_default();
        (config.collision.layers, config.collision.mask) = (Layers::from_bits(layers), Layers::from_bits(mask));
        if config == *self.character.config() {
            Ok(())
        } else if self.played.is_some() || self.is_restored {
            self.character.set_config(config)
        } else {
            self.respawn(config)
        }
    }

    /// Before its first tick it takes a new size at once, where later it would wait for room.
    fn respawn(&mut self, config: Config) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.character, unplaced(config.into())?);
        self.character.set_id(old.id());
        self.character.teleport(old.position())?;
        self.character.set_yaw(old.yaw())?;
        self.character.set_up(self.placing.up)?;
        self.character.set_speed_scale(old.speed_scale())?;
        self.character.set_gravity_scale(old.gravity_scale())?;
        self.character.set_velocity(old.velocity())
    }

    /// Copies the character that the netcode has stepped.
    pub fn follow(&mut self, stepped: &Character) {
        if stepped.config() != self.character.config() {
            reported(&self.node, self.character.set_config(stepped.config().clone()));
        }
        self.character.set_state(stepped.state());
        self.relayed.get_or_insert_default().as_mut().clone_from(stepped.outcome());
    }

    /// Notes that it has played a tick.
    pub fn end_tick(&mut self, tick: Tick) {
        if self.played.is_none_or(|played| played.number() != tick.number()) || !self.is_restored {
            let outcome = self.relayed.as_deref().unwrap_or(self.character.outcome());
            self.drawing.follow(&self.character, outcome, tick.dt());
        }
        (self.played, self.is_restored) = (Some(tick), false);
    }
}

/// A character that looks for its floor on its first tick.
fn unplaced(config: Arc<Config>) -> Result<Character, Error> {
    let mut character = Character::spawn(config, DVec3::ZERO, &BuiltinWorld::new())?;
    character.teleport(DVec3::ZERO)?;
    Ok(character)
}
