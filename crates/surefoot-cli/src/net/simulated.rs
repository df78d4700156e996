//! `surefoot run` over a simulated link: every character is a predicting client of one server.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use surefoot::{BuiltinWorld, Config, World};
use surefoot_net::{Client, ClientEvent, ClientId, ClientSettings, Link, Server, ServerEvent, ServerSettings, Terms};
use surefoot_scene::{Actor, Scenario};

use super::LinkOptions;
use crate::report::Sample;

/// The simulated time before tick 0. It is enough to join over the slowest link, at the slowest tick rate.
const COUNTDOWN_SECONDS: f64 = 12.0;
const LEAST_COUNTDOWN_TICKS: f64 = 60.0;
/// Until a client has set its clock, its link loses no more than this share, so that even a dead one can be tried.
const LOSS_WHILE_JOINING: f64 = 0.3;

struct Player<'a> {
    actor: &'a Actor,
    client: Client,
    world: BuiltinWorld,
    up: Link,
    down: Link,
    /// First guesses at ticks that the server has not run, and the last one that it has.
    guesses: VecDeque<(u64, DVec3)>,
    correction: Option<f64>,
}

impl Player<'_> {
    fn frame(&mut self, scenario: &Scenario, now: Duration) -> Result<()> {
        let clock = self.down.clock(now);
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(&packet, clock);
        }
        self.client.update(clock);
        while let Some(number) = self.client.next_tick().map(|tick| tick.number()) {
            scenario.advance(&mut self.world, number)?;
            self.client.step(self.actor.input(number), &mut self.world)?;
            self.guesses.extend(self.client.character().map(|character| (number, character.position())));
        }
        while let Some(event) = self.client.poll_event() {
            if let ClientEvent::Corrected { distance, .. } = event {
                self.correction = Some(distance.max(self.correction.unwrap_or(0.0)));
            }
        }
        while let Some(packet) = self.client.poll_packet() {
            self.up.send(packet, now);
        }
        Ok(())
    }

    /// For a tick that the client has skipped or not reached, this is where it last put its feet.
    fn guess(&mut self, tick: u64) -> DVec3 {
        while self.guesses.get(1).is_some_and(|&(number, _)| number <= tick) {
            self.guesses.pop_front();
        }
        self.guesses[0].1
    }
}

struct Session<'a> {
    scenario: &'a Scenario,
    server: Server,
    world: BuiltinWorld,
    players: Vec<Player<'a>>,
    frames: u64,
}

impl<'a> Session<'a> {
    fn new(scenario: &'a Scenario, options: &LinkOptions, countdown: f64) -> Result<Self> {
        let (world, first, mut random) = (scenario.world(), scenario.first_tick().number(), options.random());
        let terms = Terms::new(scenario.tick_rate(), &world, &Config::default())?;
        let (mut settings, mut own_settings) = (ServerSettings::default(), ClientSettings::default());
        (settings.countdown, settings.max_clients) = (countdown, scenario.actors().len().max(1));
        (settings.timeout, settings.repeat_for, own_settings.timeout) = (f64::INFINITY, f64::INFINITY, f64::INFINITY);
        let (conditions, mut players) = (options.steady(LOSS_WHILE_JOINING)?, Vec::new());
        for actor in scenario.actors() {
            let mut client = Client::new(terms, own_settings.clone())?;
            client.set_rules(super::rules::of(scenario));
            players.push(Player {
                actor,
                client,
                world: scenario.world_at(first, terms.history()),
                up: Link::new(conditions, random.u64(..)),
                down: Link::new(conditions, random.u64(..)),
                guesses: VecDeque::new(),
                correction: None,
            });
        }
        let mut server = Server::new(terms, settings, first)?;
        server.set_rules(super::rules::of(scenario));
        Ok(Self { scenario, server, world, players, frames: 0 })
    }

    /// Sends what the server's last tick wrote, then gives every client a frame.
    fn exchange(&mut self) -> Result<()> {
        let time = |frames: u64| Duration::from_secs_f64(frames as f64 / self.scenario.tick_rate());
        while let Some((client, packet)) = self.server.poll_packet() {
            self.players[client.0 as usize].down.send(packet, time(self.frames));
        }
        self.frames += 1;
        for (client, player) in (0..).map(ClientId).zip(&mut self.players) {
            player.frame(self.scenario, time(self.frames))?;
            while let Some(packet) = player.up.receive(time(self.frames)) {
                self.server.receive(client, &packet);
            }
        }
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Asked(client) = event {
                let player = &mut self.players[client.0 as usize];
                let character = player.actor.spawn(&self.world)?;
                player.guesses.push_back((0, character.position()));
                self.server.admit(client, character)?;
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let number = self.server.next_tick().number();
        self.scenario.advance(&mut self.world, number)?;
        for actor in self.scenario.actors() {
            self.server.edit(actor.id(), |character| actor.act(number, character))??;
        }
        Ok(self.server.step_mut(&mut self.world)?)
    }
}

/// Plays a scenario, handing over the server's sample of each character and tick.
pub fn play(
    scenario: &Scenario,
    options: &LinkOptions,
    mut record: impl FnMut(&Sample<'_>) -> Result<()>,
) -> Result<()> {
    // The first half is for joining, and the second for learning the link as it really is.
    let half = (COUNTDOWN_SECONDS * scenario.tick_rate()).max(LEAST_COUNTDOWN_TICKS).ceil();
    let mut session = Session::new(scenario, options, 2.0 * half / scenario.tick_rate())?;
    let conditions = options.conditions(Duration::from_secs_f64(2.0 * half / scenario.tick_rate()))?;
    session.exchange()?;
    while session.server.count_down() {
        if session.frames == half as u64 {
            let links = session.players.iter_mut().flat_map(|player| [&mut player.up, &mut player.down]);
            links.for_each(|link| link.set_conditions(conditions));
        }
        session.exchange()?;
    }
    ensure!(session.server.characters().len() == session.players.len(), "a client could not join over this link");
    loop {
        let tick = scenario.tick(session.world.now().number());
        for (index, player) in session.players.iter_mut().enumerate() {
            let character = session.server.character(player.actor.id()).context("a client has left the server")?;
            let state = character.state();
            let sample = Sample::new(tick, index, &state, character.outcome().events());
            record(&sample.predicted(player.guess(tick.number())).corrected(player.correction.take()))?;
        }
        if tick.number() >= scenario.last_tick().number() || session.players.is_empty() {
            return Ok(());
        }
        session.step().with_context(|| super::level::name(scenario))?;
        session.exchange()?;
    }
}
