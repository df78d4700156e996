//! Playing on a `surefoot serve`. The client predicts in the scenario's own world, so Avian has no part in it.

use std::error::Error;
use std::net::ToSocketAddrs;
use std::time::{Duration, Instant};

use avian3d::prelude::{Physics, PhysicsTime};
use bevy::diagnostic::FrameCount;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_surefoot::prelude::*;
use surefoot::BodyId;
use surefoot_net::udp::{Token, UdpClient};
use surefoot_net::{Client, ClientSettings, Conditions, Remote, Status, Terms};

use crate::Frame;
use crate::appearance::{Appearance, Eye};
use crate::cast::Start;
use crate::controls::{Player, Request};
use crate::figure::Figure;
use crate::look::{ORANGE, SKY_BLUE};
use crate::panel::{self, IsShown, Notice};
use crate::stage::Stage;

const GHOST: Color = Color::srgba(1.0, 1.0, 1.0, 0.3);

/// The first frames stall while shaders are compiled, for long enough that a connection would time out.
const WARM_UP_FRAMES: u32 = 10;
/// How much of each frame may go to joining.
const JOINING_SLICE: Duration = Duration::from_millis(150);

#[derive(Resource)]
pub struct Session {
    client: Client,
    link: Option<UdpClient>,
    server: String,
    terms: Terms,
    config: Config,
    lag_ms: u64,
    jitter_ms: u64,
    loss_percent: f64,
}

impl Session {
    /// `server` is `HOST:PORT`, or a token that the server gave out.
    pub fn open(server: &str, stage: &mut Stage) -> Result<Self, Box<dyn Error>> {
        let scenario = &stage.scenario;
        let config = scenario.actors().first().map_or_else(Config::default, |first| Config::clone(first.config()));
        let terms = Terms::new(scenario.tick_rate(), &scenario.world(), &config)?;
        stage.script = scenario.world_at(scenario.first_tick().number(), terms.history());
        stage.is_online = true;
        // A bad address is refused before the window opens. Nothing is sent yet.
        link_to(server)?;
        let (client, server) = (Client::new(terms, ClientSettings::default())?, server.to_owned());
        Ok(Self { client, link: None, server, terms, config, lag_ms: 0, jitter_ms: 0, loss_percent: 0.0 })
    }
}

fn link_to(server: &str) -> Result<UdpClient, String> {
    let link = match server.parse::<Token>() {
        Ok(token) => UdpClient::connect_with(token),
        Err(_) => {
            let unusable =
                |cause| format!("`{server}` is neither a token nor an address such as 127.0.0.1:7777: {cause}");
            let addresses = server.to_socket_addrs().map_err(unusable)?;
            // `localhost` gives both families, and a server listens on IPv4 unless it is told otherwise.
            UdpClient::connect(addresses.min_by_key(|address| address.is_ipv6()).ok_or("the host has no address")?)
        }
    };
    link.map_err(|cause| cause.to_string())
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(link) = self.link.take() {
            link.close(&mut self.client);
        }
    }
}

/// The server's latest word on the player.
#[derive(Component)]
struct Ghost;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(
            Update,
            (join, predict, (show_player, show_others, show_bodies, announce)).chain().in_set(Frame::Observe),
        )
        .add_systems(EguiPrimaryContextPass, link_panel.run_if(|shown: Res<IsShown>| shown.0));
}

fn spawn(mut commands: Commands, start: Res<Start>, mut physics: ResMut<Time<Physics>>) {
    physics.pause();
    let waiting = Appearance::of(start.player(), "joining", start.player().config());
    commands.spawn((Player, CharacterInput::default(), waiting.clone(), Figure::new(SKY_BLUE)));
    commands.spawn((Ghost, waiting, Figure::new(GHOST)));
}

fn join(
    mut session: ResMut<Session>,
    mut requests: MessageReader<Request>,
    mut notice: ResMut<Notice>,
    frame: Res<FrameCount>,
) -> Result {
    let is_asked = requests.read().filter(|&&request| request == Request::Respawn).count() > 0;
    if frame.0 == WARM_UP_FRAMES || is_asked && matches!(session.client.status(), Status::Ended(_)) {
        session.client = Client::new(session.terms, ClientSettings::default())?;
        session.link = link_to(&session.server).map_err(|cause| notice.show(cause)).ok();
    }
    Ok(())
}

fn predict(
    mut session: ResMut<Session>,
    mut stage: ResMut<Stage>,
    player: Single<(&mut CharacterInput, &mut Eye), With<Player>>,
) -> Result {
    let (Session { client, link: Some(link), .. }, Stage { scenario, script, .. }) = (&mut *session, &mut *stage)
    else {
        return Ok(());
    };
    let (mut input, mut eye) = player.into_inner();
    // Joining takes several round trips, and at one a frame a slow machine would run out of time.
    let began = Instant::now();
    link.receive(client);
    while client.status() == Status::Joining && began.elapsed() < JOINING_SLICE {
        link.send(client);
        std::thread::sleep(Duration::from_millis(2));
        link.receive(client);
    }
    while let Some(tick) = client.next_tick() {
        scenario.advance(script, tick.number())?;
        eye.0.follow(client.step(input.take(), script)?, tick.dt());
    }
    link.send(client);
    while client.poll_event().is_some() {}
    Ok(())
}

fn show_player(
    session: Res<Session>,
    stage: Res<Stage>,
    player: Single<(&mut Appearance, &Eye), With<Player>>,
    mut ghost: Single<(&mut Appearance, &mut Figure), (With<Ghost>, Without<Player>)>,
) {
    let (client, (mut appearance, eye)) = (&session.client, player.into_inner());
    let Some((character, drawn)) = client.character().zip(client.placement(&stage.script)) else { return };
    *appearance = Appearance::of(character, character.mode_name(), character.config()).at(drawn);
    appearance.eye_height = eye.0.eye_height(client.fraction()) as f32;
    if let Some(((_, state), drawn)) = client.server_state().zip(client.server_placement(&stage.script)) {
        *ghost.0 = Appearance::of(&state, state.mode_name(), character.config()).at(drawn);
        ghost.1.is_hidden = ghost.0.feet.distance(appearance.feet) < 0.02;
    }
}

fn show_others(
    mut commands: Commands,
    session: Res<Session>,
    stage: Res<Stage>,
    mut notice: ResMut<Notice>,
    mut shown: Local<HashMap<BodyId, Entity>>,
) {
    let (mut gone, before) = (shown.clone(), shown.len());
    for remote in session.client.remotes(&stage.script) {
        gone.remove(&remote.id);
        let is_blue = stage.scenario.name_of(remote.id).is_some_and(|name| name.starts_with("blue"));
        let entity = *shown
            .entry(remote.id)
            .or_insert_with(|| commands.spawn(Figure::new(if is_blue { SKY_BLUE } else { ORANGE })).id());
        commands.entity(entity).insert(appearance_of(&remote, &session.config));
    }
    for (id, entity) in gone {
        shown.remove(&id);
        commands.entity(entity).despawn();
    }
    if shown.len() != before {
        notice.show(format!("Other characters in sight: {}.", shown.len()));
    }
}

fn appearance_of(remote: &Remote, config: &Config) -> Appearance {
    let (drawn, velocity) = (remote.placement, remote.relative_velocity.to_bevy());
    Appearance {
        feet: drawn.position.to_bevy(),
        forward: drawn.forward.to_bevy(),
        up: drawn.up.to_bevy(),
        body_up: remote.body_up.to_bevy(),
        height: drawn.height as f32,
        eye_height: drawn.height as f32,
        standing_height: config.height as f32,
        velocity,
        relative_velocity: velocity,
        is_grounded: remote.is_grounded,
        base: remote.platform,
        mode: remote.mode_name,
    }
}

fn show_bodies(session: Res<Session>, stage: Res<Stage>, mut bodies: Query<(&mut Transform, &mut Visibility)>) {
    for prop in stage.scenario.bodies() {
        let Some((mut transform, mut visibility)) = stage.entity(prop.id()).and_then(|body| bodies.get_mut(body).ok())
        else {
            continue;
        };
        let pose = session.client.body_pose(prop.id(), &stage.script);
        visibility.set_if_neq(if pose.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(pose) = pose {
            transform.set_if_neq(pose.to_bevy());
        }
    }
}

fn describe(status: Status) -> String {
    match status {
        Status::Playing => "Playing on the server.".into(),
        Status::Ended(reason) => format!("Disconnected: {reason}. R joins again."),
        _ => "Joining…".into(),
    }
}

fn announce(session: Res<Session>, mut notice: ResMut<Notice>, mut last: Local<String>) {
    let now = describe(session.client.status());
    if *last != now {
        notice.show(&now);
        *last = now;
    }
}

fn link_panel(mut contexts: EguiContexts, mut session: ResMut<Session>) -> Result {
    let session = &mut *session;
    panel::window("Link", egui::Align2::RIGHT_TOP).show(contexts.ctx_mut()?, |ui| {
        let stats = session.client.stats();
        ui.label(describe(session.client.status()));
        ui.add(egui::Slider::new(&mut session.lag_ms, 0..=500).suffix(" ms").text("lag"));
        ui.add(egui::Slider::new(&mut session.jitter_ms, 0..=100).suffix(" ms").text("jitter"));
        ui.add(egui::Slider::new(&mut session.loss_percent, 0.0..=50.0).max_decimals(0).suffix(" %").text("loss"));
        ui.label(format!("Round trip {} ms, {} ticks ahead", stats.round_trip.as_millis(), stats.lead));
        ui.label(format!("{} corrections, the largest {:.0} mm", stats.corrections, stats.largest_correction * 1e3));
        ui.weak("The white ghost is the server's latest word.");
    });
    let [lag, jitter] = [session.lag_ms, session.jitter_ms].map(Duration::from_millis);
    if let Some(link) = &mut session.link {
        link.set_conditions(Conditions::new(lag, jitter, session.loss_percent / 100.0)?);
    }
    Ok(())
}
