//! Playing on a `surefoot serve`. The client predicts in the scenario's own world, so Avian has no part in it.

use std::error::Error;
use std::time::{Duration, Instant};

use avian3d::prelude::{Physics, PhysicsTime};
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_surefoot::net::surefoot_net::{Client, Conditions, Remote, Status, Terms};
use bevy_surefoot::net::{ClientPlugin, LocalPlayer, NetClient, OwnWorld, RemotePlayer};
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CharacterTick, SmoothView};

use crate::Frame;
use crate::appearance::Appearance;
use crate::cast::Start;
use crate::figure::Figure;
use crate::look::{ORANGE, SKY_BLUE};
use crate::notice::Notice;
use crate::panel::{self, IsShown};
use crate::player::{Player, Request};
use crate::stage::Stage;
use crate::tickets::Tickets;

const GHOST: Color = Color::srgba(1.0, 1.0, 1.0, 0.3);

/// The first frames stall while shaders are compiled, for long enough that a connection would time out.
const WARM_UP_FRAMES: u32 = 10;
/// How much of each frame may go to joining.
const JOINING_SLICE: Duration = Duration::from_millis(150);

#[derive(Resource)]
pub struct Session {
    tickets: Tickets,
    terms: Terms,
    config: Config,
    lag_ms: u64,
    jitter_ms: u64,
    loss_percent: f64,
}

impl Session {
    pub fn open(tickets: Tickets, stage: &mut Stage) -> Result<Self, Box<dyn Error>> {
        let scenario = &stage.scenario;
        let config = scenario.actors().first().map_or_else(Config::default, |first| Config::clone(first.config()));
        let terms = Terms::new(scenario.tick_rate(), &scenario.world(), &config)?;
        stage.is_online = true;
        Ok(Self { tickets, terms, config, lag_ms: 0, jitter_ms: 0, loss_percent: 0.0 })
    }
}

/// The server's latest word on the player.
#[derive(Component)]
struct Ghost;

pub fn plugin(app: &mut App) {
    let show = (show_player, show_others, show_bodies, announce).run_if(resource_exists::<NetClient>);
    app.add_plugins(ClientPlugin::default())
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, follow_script.run_if(resource_exists::<NetClient>))
        .add_systems(Update, (join, hurry_joining, show).chain().in_set(Frame::Observe))
        .add_systems(EguiPrimaryContextPass, link_panel.run_if(|shown: Res<IsShown>| shown.0))
        .add_observer(dress_other);
}

fn spawn(mut commands: Commands, start: Res<Start>, mut physics: ResMut<Time<Physics>>) {
    physics.pause();
    let waiting = Appearance::of(start.player(), "joining", start.player().config());
    commands.spawn((Player, LocalPlayer, waiting.clone(), Figure::new(SKY_BLUE)));
    commands.spawn((Ghost, waiting, Figure::new(GHOST)));
}

fn join(
    mut commands: Commands,
    (mut session, stage, client): (ResMut<Session>, Res<Stage>, Option<Res<NetClient>>),
    mut requests: MessageReader<Request>,
    mut notice: ResMut<Notice>,
    frame: Res<FrameCount>,
) -> Result {
    if client.as_ref().is_some_and(|client| client.status() == Status::Playing) {
        session.tickets.note_admitted();
    }
    let is_asked = requests.read().filter(|&&request| request == Request::Respawn).count() > 0;
    if frame.0 == WARM_UP_FRAMES || is_asked && client.is_none_or(|client| matches!(client.status(), Status::Ended(_)))
    {
        let Ok(link) = session.tickets.connect().map_err(|cause| notice.show(cause)) else { return Ok(()) };
        let mut client = Client::new(session.terms, default())?;
        client.set_rules(surefoot_scene::rules::of(&stage.scenario));
        commands.insert_resource(NetClient::new(client).over(link));
        commands.insert_resource(OwnWorld(
            stage.scenario.world_at(stage.scenario.first_tick().number(), session.terms.history()),
        ));
    }
    Ok(())
}

/// Joining takes several round trips, and at one a frame a slow machine would run out of time.
fn hurry_joining(mut client: If<ResMut<NetClient>>) {
    let began = Instant::now();
    while client.status() == Status::Joining && began.elapsed() < JOINING_SLICE {
        client.exchange();
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn follow_script(mut world: ResMut<OwnWorld>, stage: Res<Stage>, next: Res<CharacterTick>) -> Result {
    stage.scenario.advance(&mut world, next.0)?;
    Ok(())
}

fn show_player(
    (client, world): (Res<NetClient>, Res<OwnWorld>),
    player: Single<(&mut Appearance, &CharacterOutcome, &SmoothView), With<Player>>,
    mut ghost: Single<(&mut Appearance, &mut Figure), (With<Ghost>, Without<Player>)>,
) {
    let (mut appearance, outcome, view) = player.into_inner();
    let Some(character) = client.character() else { return };
    *appearance = Appearance::of(character, character.mode_name(), character.config()).drawn(outcome, view);
    if let Some(((_, state), drawn)) = client.server_state().zip(client.server_placement(&world.0)) {
        *ghost.0 = Appearance::of(&state, state.mode_name(), character.config()).at(drawn);
        ghost.1.is_hidden = ghost.0.feet.distance(appearance.feet) < 0.02;
    }
}

fn dress_other(
    new: On<Add, RemotePlayer>,
    mut commands: Commands,
    others: Query<&RemotePlayer>,
    (session, stage): (Res<Session>, Res<Stage>),
) -> Result {
    let remote = others.get(new.entity)?;
    let is_blue = stage.scenario.name_of(remote.id).is_some_and(|name| name.starts_with("blue"));
    let figure = Figure::new(if is_blue { SKY_BLUE } else { ORANGE });
    commands.entity(new.entity).insert((figure, appearance_of(remote, &session.config)));
    Ok(())
}

fn show_others(
    mut others: Query<(&RemotePlayer, &mut Appearance)>,
    session: Res<Session>,
    mut notice: ResMut<Notice>,
    mut count: Local<usize>,
) {
    others.iter_mut().for_each(|(remote, mut appearance)| *appearance = appearance_of(remote, &session.config));
    if std::mem::replace(&mut *count, others.count()) != *count {
        notice.show(format!("Other characters in sight: {}.", *count));
    }
}

fn appearance_of(remote: &Remote, config: &Config) -> Appearance {
    let (drawn, velocity) = (remote.placement, remote.relative_velocity.to_bevy());
    Appearance {
        feet: remote.body_position().to_bevy(),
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

fn show_bodies(
    (client, world): (Res<NetClient>, Res<OwnWorld>),
    stage: Res<Stage>,
    mut bodies: Query<(&mut Transform, &mut Visibility)>,
) {
    for prop in stage.scenario.bodies() {
        let Some((mut transform, mut visibility)) = stage.entity(prop.id()).and_then(|body| bodies.get_mut(body).ok())
        else {
            continue;
        };
        let pose = client.body_pose(prop.id(), &world.0);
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

fn announce(client: Res<NetClient>, mut notice: ResMut<Notice>, mut last: Local<String>) {
    let now = describe(client.status());
    if *last != now {
        notice.show(&now);
        *last = now;
    }
}

fn link_panel(mut contexts: EguiContexts, mut session: ResMut<Session>, mut client: If<ResMut<NetClient>>) -> Result {
    panel::window("Link", egui::Align2::RIGHT_TOP).show(contexts.ctx_mut()?, |ui| {
        let stats = client.stats();
        ui.label(describe(client.status()));
        ui.add(egui::Slider::new(&mut session.lag_ms, 0..=500).suffix(" ms").text("lag"));
        ui.add(egui::Slider::new(&mut session.jitter_ms, 0..=100).suffix(" ms").text("jitter"));
        ui.add(egui::Slider::new(&mut session.loss_percent, 0.0..=50.0).max_decimals(0).suffix(" %").text("loss"));
        ui.label(format!("Round trip {} ms, {} ticks ahead", stats.round_trip.as_millis(), stats.lead));
        ui.label(format!("{} corrections, the largest {:.0} mm", stats.corrections, stats.largest_correction * 1e3));
        ui.weak("The white ghost is the server's latest word.");
    });
    let [lag, jitter] = [session.lag_ms, session.jitter_ms].map(Duration::from_millis);
    if let Some(link) = client.udp_mut() {
        link.set_conditions(Conditions::new(lag, jitter, session.loss_percent / 100.0)?);
    }
    Ok(())
}
