//! `surefoot bots`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use surefoot::{Anchor, BuiltinWorld, Character, Input, Tick, math};
use surefoot_net::udp::UdpClient;
use surefoot_net::{Client, ClientSettings, Reason, Status, Traffic};
use surefoot_scene::Scenario;

use super::level::LevelOptions;
use super::{LinkOptions, Stop, address, keys, number_within};
use crate::console::{self, counted, fixed};

const FRAME: Duration = Duration::from_millis(4);
/// A bot that is further than this many metres from where it started turns back.
const RANGE: f64 = 5.0;
/// With more bots than this, only the totals are shown.
const MOST_ROWS: usize = 16;

#[derive(clap::Args)]
pub struct Options {
    /// The server
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    connect: SocketAddr,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// How many seconds to play for [default: until Ctrl-C]
    #[arg(long, value_name = "S", value_parser = number_within(0.0, 1e9))]
    duration: Option<f64>,
    /// Give up on a server that is silent for this many seconds
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = number_within(0.5, 3600.0))]
    timeout: f64,
    /// A token for each bot, from `surefoot token`, if the server has a key
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,
    #[command(flatten)]
    level: LevelOptions,
    #[command(flatten)]
    link: LinkOptions,
}

/// Runs about, sprinting, sliding, crouching and jumping.
struct Wanderer {
    random: fastrand::Rng,
    home: Option<Anchor>,
    whim: Input,
    until: f64,
}

impl Wanderer {
    fn input(&mut self, character: Option<&Character>, tick: Tick) -> Input {
        let Some(character) = character else { return Input::default() };
        let home = self.home.get_or_insert_with(|| Anchor::new(character.position(), character.base()));
        home.follow(character.outcome());
        if tick.time() < self.until {
            return self.whim.repeated();
        }
        let (up, mut chance) = (character.up(), self.random.fork());
        let way_home = math::across(home.point() - character.position(), up);
        let yaw = if way_home.length() > RANGE { math::forward_to_yaw(way_home, up) } else { chance.f64() * 360.0 };
        let [sprints, slides, crouches, jumps] = [0.4, 0.2, 0.1, 0.2].map(|share| chance.f64() < share);
        let moving = Input::default().moving(math::yaw_to_forward(yaw, up)).facing(yaw);
        self.whim = moving.sprinting(sprints).sliding(slides).crouching(crouches).jumping(jumps);
        self.until = tick.time() + 0.2 + 0.5 * chance.f64();
        self.whim
    }
}

struct Bot {
    udp: UdpClient,
    client: Client,
    world: BuiltinWorld,
    mind: Wanderer,
}

impl Bot {
    fn frame(&mut self, scenario: &Scenario) -> Result<()> {
        self.udp.receive(&mut self.client);
        while let Some(tick) = self.client.next_tick() {
            scenario.advance(&mut self.world, tick.number())?;
            self.client.step(self.mind.input(self.client.character(), tick), &mut self.world)?;
        }
        while self.client.poll_event().is_some() || self.client.poll_remote_event().is_some() {}
        self.udp.send(&mut self.client);
        Ok(())
    }

    fn trouble(&self, server: SocketAddr, has_token: bool) -> Option<String> {
        match (self.client.status(), self.client.id()) {
            (Status::Ended(Reason::Closed), _) | (Status::Playing | Status::Waiting, _) => None,
            (Status::Joining | Status::Ended(Reason::TimedOut | Reason::Lost), None) if has_token => Some(format!(
                "no answer came from {server}; a token works only once, so make new ones if these have been used. \
                 Otherwise, is a server there, with the key that they were made from?"
            )),
            (Status::Joining | Status::Ended(Reason::TimedOut | Reason::Lost), None) => {
                Some(format!("no answer came from {server}; is a server there, and does it want tokens from its key?"))
            }
            (Status::Ended(reason @ (Reason::Level | Reason::TickRate | Reason::Config)), _) => {
                Some(format!("{reason}; give the bots the level or scenario that it serves"))
            }
            (Status::Ended(reason), _) => Some(reason.to_string()),
            _ => None,
        }
    }
}

/// Counts are summed; the round trip and the rates are means. The rates are of what crossed the socket, with headers.
fn row(name: String, bots: &[Bot], seconds: f64) -> [String; 8] {
    let stats = || bots.iter().map(|bot| bot.client.stats());
    let (playing, count) = (stats().filter(|stats| stats.ticks > 0).count().max(1) as f64, bots.len() as f64);
    let rate = |of: fn(Traffic) -> u64| {
        fixed(bots.iter().map(|bot| of(bot.udp.traffic())).sum::<u64>() as f64 / count / seconds, 0)
    };
    [
        name,
        stats().map(|stats| stats.ticks).sum::<u64>().to_string(),
        stats().map(|stats| stats.corrections).sum::<u64>().to_string(),
        fixed(stats().map(|stats| stats.largest_correction).fold(0.0, f64::max), 3),
        fixed(stats().map(|stats| stats.round_trip.as_secs_f64() * 1000.0).sum::<f64>() / playing, 0),
        rate(|traffic| traffic.bytes_sent),
        rate(|traffic| traffic.bytes_received),
        rate(|traffic| traffic.packets_sent + traffic.packets_received),
    ]
}

fn report(bots: &[Bot], seconds: f64) -> Result<()> {
    let mut table = console::table([
        "bot",
        "ticks",
        "corrections",
        "largest m",
        "round trip ms",
        "up B/s",
        "down B/s",
        "datagrams/s",
    ]);
    for (bot, number) in bots.chunks(1).zip(1..).filter(|_| (2..=MOST_ROWS).contains(&bots.len())) {
        table.add_row(row(format!("{number}"), bot, seconds));
    }
    table.add_row(row("all".to_owned(), bots, seconds));
    let played = bots.iter().filter(|bot| bot.client.stats().ticks > 0).count();
    let bots = counted(bots.len() as u64, "bot");
    console::say(format_args!("{played} of {bots} played in {} s\n\n{table}", fixed(seconds, 1)))
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let ((scenario, terms), count) = (options.level.load()?, options.count.into());
    let tokens = options.tokens.as_deref().map(|path| keys::read_tokens(path, count, options.connect)).transpose()?;
    let (mut tokens, mut random, mut bots) = (tokens.into_iter().flatten(), options.link.random(), Vec::new());
    let mut settings = ClientSettings::default();
    settings.timeout = options.timeout;
    for _ in 0..count {
        let mut udp = tokens.next().map_or_else(|| UdpClient::connect(options.connect), UdpClient::connect_with)?;
        udp.set_conditions(options.link.conditions(Duration::ZERO)?);
        let mut client = Client::new(terms, settings.clone())?;
        client.set_rules(super::rules::of(&scenario));
        bots.push(Bot {
            udp,
            client,
            world: scenario.world_at(scenario.first_tick().number(), terms.history()),
            mind: Wanderer { random: random.fork(), home: None, whim: Input::default(), until: 0.0 },
        });
    }

    let (stop, began) = (Stop::after(options.duration)?, Instant::now());
    let (mut due, mut have_begun) = (began, false);
    while stop.sleep_until(due) && !bots.iter().all(|bot| matches!(bot.client.status(), Status::Ended(_))) {
        due = Instant::now() + FRAME;
        bots.iter_mut().try_for_each(|bot| bot.frame(&scenario))?;
        if !have_begun && bots.iter().all(|bot| bot.client.stats().ticks > 0) {
            have_begun = true;
            console::note(format_args!("{} playing", counted(count as u64, "bot")));
        }
    }
    let troubles: Vec<String> =
        bots.iter().filter_map(|bot| bot.trouble(options.connect, options.tokens.is_some())).collect();
    if bots.iter().any(|bot| bot.client.status() == Status::Ended(Reason::Closed)) {
        console::note(Reason::Closed);
    }
    let reported = if bots.iter().any(|bot| bot.client.id().is_some()) {
        report(&bots, began.elapsed().as_secs_f64())
    } else {
        Ok(())
    };
    bots.into_iter().for_each(|mut bot| bot.udp.close(&mut bot.client));
    if let Some(first) = troubles.first() {
        bail!("{} of {} could not play: {first}", troubles.len(), counted(count as u64, "bot"));
    }
    reported.map(|()| ExitCode::SUCCESS)
}
