//! Prediction over Godot's `MultiplayerPeer`. Packets go as raw bytes through the scene's multiplayer API, beside the
//! game's own RPCs.

mod client;
mod host;
mod prediction;
mod server;

use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::node::ProcessMode;
use godot::classes::{Engine, MultiplayerPeer, SceneMultiplayer};
use godot::prelude::*;
use surefoot::{BodyId, BuiltinWorld, Config};
use surefoot_net::Terms;

pub use self::host::Host;

/// What marks a packet as Surefoot's, among those of the game's own `send_bytes`.
const MARK: [u8; 2] = [0xf5, 0x53];
/// Players' ids have this bit. Those that come from paths lack it, and so does a peer's.
const PLAYER: u32 = 1 << 31;
/// The most packets that wait for the next frame.
const MOST_WAITING: usize = 4096;

pub fn id_of_peer(peer: i32) -> BodyId {
    BodyId(PLAYER | (peer - 1) as u32)
}

fn peer_of(id: BodyId) -> Option<i32> {
    (id.0 & PLAYER != 0).then(|| ((id.0 & !PLAYER) as i32).saturating_add(1))
}

/// A scene changes as it is played, so a late joiner could not match a hash of it. The game names its level instead.
fn terms(level: &GString) -> Result<Terms, surefoot_net::Error> {
    let rate = Engine::singleton().get_physics_ticks_per_second();
    Terms::new(rate.into(), &BuiltinWorld::new(), &Config::default())?.with_game(&level.to_string())
}

/// Polls a network node on every frame, before the nodes that draw, and through a pause.
fn start_polling(node: &mut Node) {
    node.set_process_mode(ProcessMode::ALWAYS);
    node.set_process_priority(-100);
    node.set_process_internal(true);
}

/// Keeps the packets that have come.
#[derive(GodotClass)]
#[class(init, internal, base = RefCounted, rename = SurefootInbox)]
struct Inbox {
    packets: Vec<(i32, Vec<u8>)>,
}

#[godot_api]
impl Inbox {
    #[func]
    fn take_in(&mut self, peer: i32, packet: PackedByteArray) {
        if let Some(packet) = packet.as_slice().strip_prefix(&MARK).filter(|_| self.packets.len() < MOST_WAITING) {
            self.packets.push((peer, packet.to_vec()));
        }
    }
}

/// One connection of a node's multiplayer API.
struct Link {
    api: Gd<SceneMultiplayer>,
    peer: Gd<MultiplayerPeer>,
    inbox: Gd<Inbox>,
}

impl Link {
    /// `None` unless the node is online, and is or is not the server, as asked.
    fn open(node: &Node, is_server: bool) -> Option<Self> {
        let mut api = node.get_multiplayer()?.try_cast::<SceneMultiplayer>().ok()?;
        let peer =
            api.get_multiplayer_peer().filter(|peer| is_connected(peer) && !peer.is_class("OfflineMultiplayerPeer"))?;
        (api.is_server() == is_server).then(|| {
            let inbox = Inbox::new_gd();
            api.connect("peer_packet", &inbox.callable("take_in"));
            Self { api, peer, inbox }
        })
    }

    fn is_open(&self) -> bool {
        is_connected(&self.peer) && self.api.clone().get_multiplayer_peer().as_ref() == Some(&self.peer)
    }

    fn peers(&self) -> PackedInt32Array {
        self.api.clone().get_peers()
    }

    fn receive(&mut self) -> Vec<(i32, Vec<u8>)> {
        std::mem::take(&mut self.inbox.bind_mut().packets)
    }

    fn send(&mut self, to: i32, packet: &[u8]) {
        let bytes = PackedByteArray::from([&MARK, packet].concat());
        self.api.send_bytes_ex(&bytes).id(to).mode(TransferMode::UNRELIABLE).done();
    }
}

fn is_connected(peer: &MultiplayerPeer) -> bool {
    peer.get_connection_status() == ConnectionStatus::CONNECTED
}

/// Frees a player. Until the frame ends, nothing steps it.
fn retire(mut body: Gd<crate::body::SurefootBody3D>) {
    body.bind().actor.borrow_mut().is_automatic = false;
    body.queue_free();
}
