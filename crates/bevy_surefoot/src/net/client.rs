//! The client, which runs Bevy's fixed schedules on the server's ticks and predicts the player in them.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use avian3d::interpolation::TransformEasingSystems;
use bevy::app::FixedMain;
use bevy::prelude::*;
use surefoot::modes::Standard;
use surefoot::{BodyId, BuiltinWorld, Placement, Pose, World as _};
use surefoot_net::udp::UdpClient;
use surefoot_net::{Client, ClientEvent, NetGame, Remote};

use super::bodies::{self, Mover};
use super::clock;
use crate::{
    CharacterEvent, CharacterInput, CharacterOutcome, CharacterState, CharacterWorld, SurefootSystems, ToBevy,
};

/// The most ticks that the level plays without the player, to fill those that the client skips on joining or after a
/// hitch. A replay through them needs to know where the platforms were.
const CATCH_UP: u64 = 32;

/// While there is a [`NetClient`], it predicts the [`LocalPlayer`], keeps an entity for each [`RemotePlayer`] and moves
/// replicated bodies. Add it beside the [`SurefootPlugin`](crate::SurefootPlugin), with the same game.
pub struct ClientPlugin<G: NetGame = Standard>(PhantomData<fn() -> G>);

impl Default for ClientPlugin {
    fn default() -> Self {
        Self::for_game()
    }
}

impl<G: NetGame> ClientPlugin<G> {
    /// For a game with its own modes and data.
    pub fn for_game() -> Self {
        Self(PhantomData)
    }
}

/// A connection to a server. It dereferences to the [`Client`], for its status, statistics and messages. Remove it to
/// leave, or insert another to join again.
#[derive(Resource, Deref, DerefMut)]
pub struct NetClient<G: NetGame = Standard> {
    #[deref]
    client: Client<G>,
    udp: Option<UdpClient>,
    /// The number of the last tick that the fixed schedules played for it.
    played: Option<u64>,
}

impl<G: NetGame> NetClient<G> {
    /// A client whose packets and clock the game serves itself, through [`Client::receive`], [`Client::update`] and
    /// [`Client::poll_packet`].
    pub fn new(client: Client<G>) -> Self {
        Self { client, udp: None, played: None }
    }

    /// Has the plugin carry its packets over `udp`. Dropping the client then tells the server.
    #[must_use]
    pub fn over(mut self, udp: UdpClient) -> Self {
        self.udp = Some(udp);
        self
    }

    /// Its transport, if it has one, as for [`UdpClient::set_conditions`].
    pub fn udp_mut(&mut self) -> Option<&mut UdpClient> {
        self.udp.as_mut()
    }

    /// Sends and receives over UDP at once. The plugin does so in every frame; call it too during a long stall.
    pub fn exchange(&mut self) {
        if let Some(udp) = &mut self.udp {
            udp.receive(&mut self.client);
            udp.send(&mut self.client);
        }
    }
}

impl<G: NetGame> Drop for NetClient<G> {
    fn drop(&mut self) {
        if let Some(udp) = self.udp.take() {
            udp.close(&mut self.client);
        }
    }
}

/// The client's own character. Spawn one, with no parent and no controller, and set its [`CharacterInput`]. From the
/// first tick it has a [`CharacterState`] and a [`CharacterOutcome`], both only to be read.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform, CharacterInput)]
pub struct LocalPlayer;

/// Another character, as it is drawn on this frame. The plugin spawns and despawns the entity and sets its `Transform`.
#[derive(Component, Clone, Debug, Deref)]
pub struct RemotePlayer(Remote);

/// Every event of the [`Client`], as a message.
#[derive(Message, Clone, Debug, Deref)]
pub struct NetClientEvent(pub ClientEvent);

/// A world to predict in, in place of Avian's colliders, for a server that does not use Avian. Advance it to the
/// [`CharacterTick`](crate::CharacterTick) in `FixedUpdate`.
#[derive(Resource, Deref, DerefMut)]
pub struct OwnWorld(pub BuiltinWorld);

impl<G: NetGame> Plugin for ClientPlugin<G> {
    fn build(&self, app: &mut App) {
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
        let is_online = resource_exists::<NetClient<G>>;
        let is_fresh = |net: Option<Res<NetClient<G>>>| net.is_some_and(|net| net.played.is_none());
        let ticks = run_ticks::<G>.run_if(is_online).after(BeforeFixedMainLoop).before(AfterFixedMainLoop);
        let draw = ((draw_player::<G>, draw_bodies::<G>).run_if(is_online), draw_remotes::<G>).chain();
        let draw = draw.after(TransformEasingSystems::Ease).in_set(SurefootSystems::Draw).in_set(AfterFixedMainLoop);
        app.add_message::<NetClientEvent>()
            .configure_sets(RunFixedMainLoop, FixedMainLoop.run_if(not(is_online)))
            .add_systems(PreUpdate, bodies::release.run_if(resource_removed::<NetClient<G>>.or_else(is_fresh)))
            .add_systems(RunFixedMainLoop, (ticks, draw))
            .add_systems(
                FixedLast,
                (predict::<G>, bodies::write_back).chain().in_set(SurefootSystems::Step).run_if(is_online),
            );
    }
}

/// Takes the place of Bevy's fixed loop, since the client decides which ticks are due.
fn run_ticks<G: NetGame>(world: &mut World) {
    if let NetClient { client, udp: Some(udp), .. } = &mut *world.resource_mut::<NetClient<G>>() {
        udp.receive(client);
    }
    // The game may remove the client during a tick.
    while let Some(mut net) = world.get_resource_mut::<NetClient<G>>() {
        let Some(due) = net.next_tick() else { break };
        let first = net.played.map_or(0, |last| last + 1).clamp(due.number().saturating_sub(CATCH_UP), due.number());
        net.played = Some(first);
        clock::set_to(world, due.numbered(first));
        world.run_schedule(FixedMain);
        // A tick that is still due could not be predicted, and is tried again on the next frame.
        if first == due.number() && world.get_resource::<NetClient<G>>().and_then(|net| net.next_tick()) == Some(due) {
            break;
        }
    }
    let mut fraction = 0.0;
    if let Some(mut net) = world.get_resource_mut::<NetClient<G>>() {
        fraction = net.fraction();
        if let NetClient { client, udp: Some(udp), .. } = &mut *net {
            udp.send(client);
        }
    }
    clock::leave(world, fraction);
}

fn predict<G: NetGame>(
    mut commands: Commands,
    mut net: ResMut<NetClient<G>>,
    mut player: Option<
        Single<
            (Entity, &mut CharacterInput, Option<(&mut CharacterState<G>, &mut CharacterOutcome)>),
            With<LocalPlayer>,
        >,
    >,
    (mut mirror, mut own): (ResMut<CharacterWorld>, Option<ResMut<OwnWorld>>),
    (mut events, mut happenings): (MessageWriter<NetClientEvent>, MessageWriter<CharacterEvent>),
) {
    if net.next_tick().map(|due| due.number()) != Some(chosen(&mirror, own.as_deref()).now().number()) {
        return;
    }
    let input = player.as_mut().map(|player| player.1.take()).unwrap_or_default();
    let stepped = match &mut own {
        Some(own) => net.step(input, &mut own.0).map(drop),
        None => net.step(input, &mut mirror.rewritable()).map(drop),
    };
    if let Err(cause) = stepped {
        error_once!("the client cannot predict, because {cause}");
    }
    let heard: Vec<_> = std::iter::from_fn(|| net.poll_event()).collect();
    if let Some((player, character)) = player.zip(net.character()) {
        let (entity, _, shown) = player.into_inner();
        match shown {
            Some((mut state, mut outcome)) => {
                state.set_if_neq(CharacterState(character.state()));
                outcome.follow(character);
            }
            None => {
                _ = commands.entity(entity).insert((CharacterState(character.state()), CharacterOutcome::of(character)))
            }
        }
        for event in &heard {
            if let &ClientEvent::Happened { tick, event, .. } = event {
                let event = CharacterEvent { tick, ..CharacterEvent::new(entity, event, character, &mirror) };
                happenings.write(event);
                commands.trigger(event);
            }
        }
    }
    events.write_batch(heard.into_iter().map(NetClientEvent));
}

fn chosen<'a>(mirror: &'a CharacterWorld, own: Option<&'a OwnWorld>) -> &'a BuiltinWorld {
    own.map_or(&**mirror, |own| &own.0)
}

fn transform_at(drawn: Placement, scale: Vec3) -> Transform {
    Pose::new(drawn.position, drawn.rotation()).to_bevy().with_scale(scale)
}

fn draw_player<G: NetGame>(
    net: Res<NetClient<G>>,
    player: Single<(&mut Transform, &mut CharacterOutcome, Option<&crate::SmoothView>), With<LocalPlayer>>,
    (mirror, own): (Res<CharacterWorld>, Option<Res<OwnWorld>>),
) {
    let (mut transform, mut outcome, view) = player.into_inner();
    if let Some(drawn) = net.placement(chosen(&mirror, own.as_deref())) {
        let drawn = view.map_or(drawn, |view| view.turn(drawn, &outcome, net.fraction()));
        (outcome.drawn, outcome.fraction) = (drawn, net.fraction());
        transform.set_if_neq(transform_at(drawn, transform.scale));
    }
}

fn draw_bodies<G: NetGame>(net: Res<NetClient<G>>, mirror: Res<CharacterWorld>, mut mover: Mover) {
    for (id, collider) in mirror.taken() {
        if let Some(pose) = net.body_pose(id, &**mirror) {
            mover.put(collider, pose, false);
        }
    }
}

fn draw_remotes<G: NetGame>(
    mut commands: Commands,
    net: Option<Res<NetClient<G>>>,
    mut shown: Query<(Entity, &mut RemotePlayer, &mut Transform)>,
    (mirror, own): (Res<CharacterWorld>, Option<Res<OwnWorld>>),
) {
    let remotes = net.iter().flat_map(|net| net.remotes(chosen(&mirror, own.as_deref())));
    let mut remotes: BTreeMap<BodyId, Remote> = remotes.map(|remote| (remote.id, remote)).collect();
    for (entity, mut player, mut transform) in &mut shown {
        match remotes.remove(&player.id) {
            Some(remote) => {
                transform.set_if_neq(transform_at(remote.placement, transform.scale));
                player.0 = remote;
            }
            None => commands.entity(entity).despawn(),
        }
    }
    for remote in remotes.into_values() {
        commands.spawn((transform_at(remote.placement, Vec3::ONE), RemotePlayer(remote)));
    }
}
