//! One server and its clients, in simulated time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use surefoot::glam::DVec3;
use surefoot::modes::Standard;
use surefoot::{Body, BodyId, BuiltinWorld, Character, Config, Event, Input, Path, Shape, Spawn, State, World, math};
use surefoot_net::{
    Client, ClientEvent, ClientId, ClientSettings, Conditions, Link, NetGame, Rules, Server, ServerEvent,
    ServerSettings, Terms,
};

pub const DECK: BodyId = BodyId(1);
pub const HERO: BodyId = BodyId(100);
pub const OTHER: BodyId = BodyId(101);

pub fn deck() -> Body {
    Body::new(Shape::cuboid([200.0, 0.2, 200.0]).unwrap()).at([0.0, -0.1, 0.0])
}

pub fn world_of(body: Body) -> BuiltinWorld {
    let mut world = BuiltinWorld::with_history(4000);
    world.insert(DECK, body).unwrap();
    world
}

pub fn floor() -> BuiltinWorld {
    world_of(deck())
}

/// Sails at 5 m/s and turns at 6° a second.
pub fn scripted_ship() -> BuiltinWorld {
    world_of(deck().along(Path::steady([0.0, -0.1, 0.0], [5.0, 0.0, 0.0], [0.0, 6.0, 0.0]).unwrap()))
}

pub fn link(round_trip_ms: u64, jitter_ms: u64, loss: f64) -> Conditions {
    Conditions::new(Duration::from_millis(round_trip_ms), Duration::from_millis(jitter_ms), loss).unwrap()
}

/// A round trip of 150 ms, with jitter and a tenth lost.
pub fn bad_link() -> Conditions {
    link(150, 15, 0.1)
}

pub fn idle(_: f64) -> Input {
    Input::default()
}

pub fn east(_: f64) -> Input {
    Input::default().moving(DVec3::X)
}

/// Sprints round a square, and slides, jumps and crouches once on each three-second side.
pub fn busy(time: f64) -> Input {
    let during = |from: f64, to: f64| (from..to).contains(&(time % 3.0));
    let input = Input::default().moving(math::yaw_to_forward(90.0 * (time / 3.0).floor(), DVec3::Y));
    input.sprinting(during(0.0, 1.2)).sliding(during(0.7, 1.2)).jumping(during(1.4, 1.5)).crouching(during(2.5, 2.8))
}

/// From what is drawn, and the number of the next tick, to its input.
pub type Pilot<G> = Box<dyn Fn(&Client<G>, &BuiltinWorld, u64) -> Input>;

pub struct Player<G: NetGame> {
    pub client: Client<G>,
    pub world: BuiltinWorld,
    pub up: Link,
    pub down: Link,
    /// From the time at the end of a tick to its input.
    pub script: Box<dyn Fn(f64) -> Input>,
    /// It takes the place of the script.
    pub pilot: Option<Pilot<G>>,
    /// What it is admitted with.
    pub config: Config,
    /// How fast its clock runs.
    pub pace: f64,
    pub is_frozen: bool,
    /// The state when each tick was first run.
    pub predicted: BTreeMap<u64, State<G>>,
    pub events: Vec<ClientEvent>,
    /// Every packet that it sent, and was sent.
    pub sent: Vec<Vec<u8>>,
    pub received: Vec<Vec<u8>>,
    feet: DVec3,
}

impl<G: NetGame> Player<G> {
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
    }

    /// How often an event was given, and how often withdrawn.
    pub fn count(&self, name: &str) -> (usize, usize) {
        let given = |told: &&ClientEvent| matches!(told, ClientEvent::Happened { event, .. } if event.name() == name);
        let taken = |told: &&ClientEvent| matches!(told, ClientEvent::Withdrawn { event, .. } if event.name() == name);
        (self.events.iter().filter(given).count(), self.events.iter().filter(taken).count())
    }

    pub fn drawn(&self) -> DVec3 {
        self.client.placement(&self.world).unwrap().position
    }

    fn frame(&mut self, now: Duration) {
        let own_time = self.down.clock(now).mul_f64(self.pace);
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(&packet, own_time);
            self.received.push(packet);
        }
        self.client.update(own_time);
        while let Some(tick) = self.client.next_tick() {
            let piloted = self.pilot.as_ref().map(|pilot| pilot(&self.client, &self.world, tick.number()));
            self.world.advance(tick).unwrap();
            self.client.step(piloted.unwrap_or_else(|| (self.script)(tick.time())), &mut self.world).unwrap();
            self.predicted.insert(tick.number(), self.client.character().unwrap().state());
        }
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
        while let Some(packet) = self.client.poll_packet() {
            self.sent.push(packet.clone());
            self.up.send(packet, now);
        }
    }
}

pub struct Rig<G: NetGame = Standard> {
    pub server: Server<G>,
    pub world: BuiltinWorld,
    pub terms: Terms,
    /// Player `n` is client `n`, and plays the character with the id `HERO + n`.
    pub players: Vec<Player<G>>,
    pub events: Vec<ServerEvent>,
    /// The server's states and events for `HERO`.
    pub truth: BTreeMap<u64, State<G>>,
    pub true_events: Vec<Event>,
    pub now: Duration,
    level: BuiltinWorld,
    rules: Option<Arc<dyn Rules<G>>>,
    frames: u64,
}

/// Gives clients three seconds to join before the first tick.
pub fn settings() -> ServerSettings {
    let mut settings = ServerSettings::default();
    settings.countdown = 3.0;
    settings
}

impl Rig {
    pub fn new(world: BuiltinWorld) -> Self {
        Self::with(world, 60.0, settings())
    }

    /// With one player, at the start of the first tick.
    pub fn solo(world: BuiltinWorld, conditions: Conditions, script: impl Fn(f64) -> Input + 'static) -> Self {
        let mut rig = Self::new(world);
        rig.join([5.0, 0.0, 0.0], conditions, script);
        rig.run_to(0.0);
        rig
    }
}

impl<G: NetGame<Config: Default>> Rig<G> {
    pub fn with(world: BuiltinWorld, rate: f64, settings: ServerSettings) -> Self {
        let terms = Terms::new(rate, &world, &Config::default()).unwrap();
        let server = Server::new(terms, settings, 0).unwrap();
        let (players, events, truth, true_events, now) = Default::default();
        Self {
            server,
            level: world.clone(),
            rules: None,
            world,
            terms,
            players,
            events,
            truth,
            true_events,
            now,
            frames: 0,
        }
    }

    /// For the server, and for the players who join from now on.
    pub fn set_rules(&mut self, rules: Arc<dyn Rules<G>>) {
        self.server.set_rules(Arc::clone(&rules));
        self.rules = Some(rules);
    }

    pub fn join(
        &mut self,
        feet: [f64; 3],
        conditions: Conditions,
        script: impl Fn(f64) -> Input + 'static,
    ) -> &mut Player<G> {
        let seed = 2 * self.players.len() as u64;
        self.players.push(Player {
            client: Client::new(self.terms, ClientSettings::default()).unwrap(),
            world: self.level.clone(),
            up: Link::new(conditions, seed),
            down: Link::new(conditions, seed + 1),
            script: Box::new(script),
            pilot: None,
            config: Config::default(),
            pace: 1.0,
            is_frozen: false,
            predicted: BTreeMap::new(),
            events: Vec::new(),
            sent: Vec::new(),
            received: Vec::new(),
            feet: feet.into(),
        });
        let player = self.players.last_mut().unwrap();
        self.rules.iter().for_each(|rules| player.client.set_rules(Arc::clone(rules)));
        player
    }

    pub fn spawn(&self, id: BodyId, feet: impl Into<DVec3>) -> Character<G> {
        let spawn = Spawn::at(feet.into()).with_id(id);
        Character::spawn_game(Config::default(), G::Config::default(), spawn, &self.world).unwrap()
    }

    /// One frame of every client, then one tick of the server.
    pub fn frame(&mut self) {
        self.frames += 1;
        self.now = Duration::from_secs_f64(self.frames as f64 / self.terms.rate());
        for (client, player) in (0..).map(ClientId).zip(&mut self.players) {
            if !player.is_frozen {
                player.frame(self.now);
            }
            while let Some(packet) = player.up.receive(self.now) {
                self.server.receive(client, &packet);
            }
        }
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Asked(client) = event
                && let Some(player) = self.players.get(client.0 as usize)
            {
                let mut character = self.spawn(BodyId(HERO.0 + client.0 as u32), player.feet);
                character.set_config(player.config.clone()).unwrap();
                self.server.admit(client, character).unwrap();
            }
            self.events.push(event);
        }
        if !self.server.count_down() {
            self.world.advance(self.server.next_tick()).unwrap();
            self.server.step_mut(&mut self.world).unwrap();
            if let Some(hero) = self.server.character(HERO) {
                self.truth.insert(self.world.now().number(), hero.state());
                self.true_events.extend(hero.outcome().events());
            }
        }
        while let Some((client, packet)) = self.server.poll_packet() {
            assert!(packet.len() <= surefoot_net::MAX_PACKET);
            if let Some(player) = self.players.get_mut(client.0 as usize) {
                player.down.send(packet, self.now);
            }
        }
    }

    /// Runs until the server's time is this many seconds, and at least for one tick.
    pub fn run_to(&mut self, seconds: f64) {
        while self.world.now().number() < ((seconds * self.terms.rate()).round() as u64).max(1) {
            self.frame();
        }
    }

    /// The ticks on which the first player's first guess was not the server's state.
    pub fn mispredicted(&self) -> Vec<u64> {
        let guesses = &self.players[0].predicted;
        self.truth.iter().filter(|&(tick, state)| guesses.get(tick) != Some(state)).map(|(&tick, _)| tick).collect()
    }

    pub fn true_count(&self, name: &str) -> usize {
        self.true_events.iter().filter(|event| event.name() == name).count()
    }

    pub fn feet(&self, id: BodyId) -> DVec3 {
        self.server.character(id).unwrap().position()
    }
}
