//! `surefoot serve`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::DVec3;
use surefoot::{BodyId, BuiltinWorld};
use surefoot_net::udp::{Access, UdpServer};
use surefoot_net::{Server, ServerEvent, ServerSettings};
use surefoot_scene::Scenario;

use super::level::{self, LevelOptions};
use super::spawning::Spawner;
use super::{Stop, address, keys, number_within};
use crate::console::{self, counted};

/// A server that falls further behind than this lets the time go, and its clients set their clocks again.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);
/// The bytes of the socket's buffer that two of a player's datagrams take on Linux.
const BUFFER_A_PLAYER: usize = 1664;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    level: LevelOptions,
    /// Where to listen; port 0 picks a free one. Any address but loopback needs --key or --insecure
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7777", value_parser = address)]
    listen: SocketAddr,
    /// Let in only clients with tokens made from this key (see `surefoot key` and `surefoot token`)
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The address in the tokens, if it is not the one listened on
    #[arg(long, value_name = "ADDRESS", value_parser = address, requires = "key")]
    public: Option<SocketAddr>,
    /// Let in anyone who can reach the address, with packets that can be read and forged
    #[arg(long, conflicts_with = "key")]
    insecure: bool,
    /// Where players start [default: at the first character, or on a floor near the middle]
    #[arg(long, value_name = "X,Y,Z", value_parser = level::vector, allow_hyphen_values = true)]
    spawn: Option<DVec3>,
    /// The most players
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..=1000))]
    max_clients: u16,
    /// How far a player is told of others, in metres
    #[arg(long, value_name = "M", default_value_t = 100.0, value_parser = number_within(0.0, 1e10))]
    interest: f64,
    /// Snapshots a second for each player
    #[arg(long, value_name = "HZ", default_value_t = 20.0, value_parser = number_within(1.0, 1000.0))]
    snapshot_rate: f64,
    /// The most that each player is sent, in bytes a second with headers
    #[arg(long, value_name = "B/S", default_value_t = 24_000.0, value_parser = number_within(4000.0, 1e9))]
    download_rate: f64,
    /// The fastest that a player's root motion may move it; 0 ignores all root motion
    #[arg(long, value_name = "M/S", default_value_t = 15.0, value_parser = number_within(0.0, 1e5))]
    root_motion_speed: f64,
    /// Drop a player that is silent for this many seconds
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = number_within(0.5, 3600.0))]
    timeout: f64,
    /// Stop after this many seconds [default: at Ctrl-C]
    #[arg(long, value_name = "S", value_parser = number_within(0.0, 1e9))]
    duration: Option<f64>,
}

struct Game {
    scenario: Scenario,
    world: BuiltinWorld,
    server: Server,
    spawner: Spawner,
    joined: u32,
}

impl Game {
    fn greet_and_part(&mut self) -> Result<()> {
        while let Some(event) = self.server.poll_event() {
            match event {
                ServerEvent::Asked(client) => {
                    let id = BodyId(self.scenario.first_free_id().0 + self.joined);
                    self.server.admit(client, self.spawner.spawn(id, &self.world, self.server.characters())?)?;
                    self.joined += 1;
                    console::note(format_args!("player {id} joined; {} playing", self.server.clients().count()));
                }
                ServerEvent::Left { character: Some(id), reason, .. } => {
                    console::note(format_args!(
                        "player {id} went: {reason}; {} playing",
                        self.server.clients().count()
                    ));
                }
                ServerEvent::Refused { reason, .. } => console::note(format_args!("a client was refused: {reason}")),
                _ => {}
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let has_fallen = |&id: &BodyId| {
            self.server.character(id).is_some_and(|character| self.spawner.has_fallen_off(character, &self.world))
        };
        for id in self.server.clients().map(|(_, id)| id).filter(has_fallen).collect::<Vec<_>>() {
            let feet = self.spawner.place(&self.world, self.server.characters());
            self.server.edit(id, |character| character.teleport(feet))??;
        }
        let number = self.server.next_tick().number();
        self.scenario.advance(&mut self.world, number)?;
        for actor in self.scenario.actors().iter().skip(1) {
            self.server.edit(actor.id(), |character| actor.act(number, character))??;
            self.server.set_input(actor.id(), actor.input(number))?;
        }
        Ok(self.server.step_mut(&mut self.world)?)
    }
}

fn access(options: &Options) -> Result<Access> {
    Ok(match &options.key {
        Some(path) => Access::Tokens { key: keys::read_key(path)?, public: options.public },
        None if options.insecure => Access::Insecure,
        None => Access::Local,
    })
}

fn misuse(options: &Options) -> Option<String> {
    let (listen, ip) = (options.listen, options.listen.ip().to_canonical());
    match &options.key {
        None if !options.insecure && !ip.is_loopback() => Some(format!(
            "{listen} is not loopback, so it needs --key FILE (make one with `surefoot key`) or --insecure"
        )),
        Some(_) if options.public.is_none() && ip.is_unspecified() => {
            Some(format!("no token can name {listen}; give the address that players use with --public"))
        }
        _ => None,
    }
}

pub fn run(options: &Options) -> Result<ExitCode> {
    if let Some(problem) = misuse(options) {
        console::note(format_args!("error: {problem}"));
        return Ok(ExitCode::from(2));
    }
    let (scenario, terms) = options.level.load()?;
    let mut settings = ServerSettings::default();
    (settings.max_clients, settings.interest_radius) = (options.max_clients.into(), options.interest);
    (settings.snapshot_rate, settings.timeout) = (options.snapshot_rate, options.timeout);
    (settings.download_rate, settings.root_motion_speed) = (options.download_rate, options.root_motion_speed);
    let (world, name) = (scenario.world(), level::name(&scenario));
    let mut server = Server::new(terms, settings, scenario.first_tick().number())?;
    server.set_rules(super::rules::of(&scenario));
    for actor in scenario.actors().iter().skip(1) {
        server.add(actor.spawn(&world)?)?;
    }
    let spawner = Spawner::new(&scenario, options.spawn).context(name.clone())?;
    let mut game = Game { scenario, world, server, spawner, joined: 0 };
    let mut udp = UdpServer::bind(options.listen, access(options)?)?;
    let stop = Stop::after(options.duration)?;
    console::say(format_args!("Serving {name} at {} Hz on {}", terms.rate(), udp.address()))?;
    if udp.receive_buffer() < usize::from(options.max_clients) * BUFFER_A_PLAYER {
        console::note(format_args!(
            "warning: the socket's buffer is enough for about {} players; on Linux, raise net.core.rmem_max",
            udp.receive_buffer() / BUFFER_A_PLAYER
        ));
    }

    let (mut due, mut ticks) = (Instant::now(), 0);
    let mut play = || -> Result<()> {
        while stop.sleep_until(due) {
            udp.receive(&mut game.server)?;
            game.greet_and_part()?;
            game.step().with_context(|| name.clone())?;
            udp.send(&mut game.server);
            ticks += 1;
            due = if due.elapsed() > LONGEST_CATCH_UP { Instant::now() } else { due };
            due += Duration::from_secs_f64(1.0 / terms.rate());
        }
        Ok(())
    };
    let (played, traffic) = (play(), udp.traffic());
    udp.close(&mut game.server);
    played?;
    let dropped = traffic.dropped.total() + game.server.stats().traffic.dropped.total();
    console::say(format_args!(
        "Stopped after {} and {}: {} bytes in, {} out, {} dropped",
        counted(ticks, "tick"),
        counted(game.joined.into(), "player"),
        traffic.bytes_received,
        traffic.bytes_sent,
        counted(dropped, "packet"),
    ))?;
    Ok(ExitCode::SUCCESS)
}
