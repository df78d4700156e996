//! A co-op ship with a helm, a lift and hitscan, played with no window and no socket.
//!
//! One player steers. The other takes the lift to the top and shoots at a runner on the quay. Both links have a round
//! trip of 150 ms, and lose a tenth of their packets.
//!
//! `cargo run -p surefoot-net --example coop_ship`

mod game;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Character, Config, Input, Spawn, World, math};
use surefoot_net::{
    Client, ClientEvent, ClientId, ClientSettings, Conditions, Delivery, Link, Server, ServerEvent, ServerSettings,
    Terms,
};

use crate::game::{Crew, FIRE, LIFT, RUDDER, SHIP, ShipRules, THROTTLE, USE};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RATE: u64 = 60;
const SHOTS: u64 = 50;
const RUNNER: BodyId = BodyId(200);
/// The helmsman starts at the helm, and the gunner on the lift.
const PLACES: [[f64; 3]; 2] = [[0.0, 0.0, 12.0], [0.0, 0.2, -12.0]];

/// What the server's game tells the clients' games.
#[derive(Serialize, Deserialize)]
enum News {
    Hit { target: BodyId },
}

struct Player {
    client: Client<Crew>,
    world: BuiltinWorld,
    up: Link,
    down: Link,
    /// Stands in for a keyboard and a mouse. It is given the number of the next tick.
    mind: fn(&Player, u64) -> Input,
    hits: u64,
}

/// Takes the helm, and weaves along the quay with a new whim every third of a second.
fn helmsman(_: &Player, tick: u64) -> Input {
    let whim = math::sin_cos((tick / 20 * 137) as f64).0;
    Input::default().holding(USE, tick == 30).with_axis(THROTTLE, 1.0).with_axis(RUDDER, whim)
}

/// Sends the lift up, and then fires five times a second at the middle of the runner, as that is drawn.
fn gunner(player: &Player, tick: u64) -> Input {
    let input = Input::default().holding(USE, tick == 60);
    let runner = player.client.remotes(&player.world).find(|remote| remote.id == RUNNER);
    let Some((own, runner)) = player.client.placement(&player.world).zip(runner) else { return input };
    let aim = runner.placement.position + DVec3::Y * runner.placement.height / 2.0 - game::eye(own.position);
    let is_firing = (200..200 + 12 * SHOTS).contains(&tick) && tick.is_multiple_of(12);
    let pitch = math::atan2(aim.y, aim.with_y(0.0).length());
    input.facing(math::forward_to_yaw(aim, DVec3::Y)).aiming(pitch).holding(FIRE, is_firing)
}

impl Player {
    fn frame(&mut self, now: Duration) -> Result<()> {
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(&packet, now);
        }
        self.client.update(now);
        while let Some(tick) = self.client.next_tick() {
            let input = (self.mind)(self, tick.number());
            self.world.advance(tick)?;
            self.client.step(input, &mut self.world)?;
        }
        while let Some(packet) = self.client.poll_packet() {
            self.up.send(packet, now);
        }
        while let Some(event) = self.client.poll_event() {
            if let (ClientEvent::BodyChanged { tick, body: LIFT, .. }, Some(id)) = (event, self.client.id()) {
                println!("player {id} hears the lift start on tick {tick}");
            }
        }
        while let Some(message) = self.client.poll_message() {
            let News::Hit { target } = message.read()?;
            self.hits += u64::from(target == RUNNER);
        }
        Ok(())
    }
}

fn spawn(id: BodyId, feet: [f64; 3], world: &BuiltinWorld) -> Result<Character<Crew>> {
    Ok(Character::spawn_game(Config::default(), (), Spawn::at(feet).with_id(id), world)?)
}

fn serve_tick(server: &mut Server<Crew>, world: &mut BuiltinWorld) -> Result<()> {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Asked(client @ ClientId(number)) = event {
            server.admit(client, spawn(BodyId(100 + number as u32), PLACES[number as usize], world)?)?;
        }
    }
    if server.count_down() {
        return Ok(());
    }
    let tick = server.next_tick();
    let swerve = if tick.number() % 80 < 40 { 0.5 } else { -0.5 };
    server.set_input(RUNNER, Input::default().moving([swerve, 0.0, -1.0]).sprinting(true))?;
    world.advance(tick)?;
    server.step_mut(world)?;

    for (client, id) in server.clients().collect::<Vec<_>>() {
        if let (Some(shooter), Some(input)) = (server.character(id), server.input(id))
            && input.is_held(FIRE)
            && let Some(seen) = server.capsule_seen_by(client, RUNNER, world)
            && game::hits(shooter, input.pitch(), &seen)
        {
            server.broadcast(Delivery::Reliable, &News::Hit { target: RUNNER })?;
        }
    }
    Ok(())
}

fn play() -> Result<Vec<Player>> {
    let mut world = game::level(0)?;
    let terms = Terms::new(RATE as f64, &world, &Config::default())?;
    let mut settings = ServerSettings::default();
    settings.countdown = 4.0;
    let mut server = Server::new(terms, settings, 0)?;
    server.set_rules(Arc::new(ShipRules));
    server.replicate(SHIP)?;
    server.add(spawn(RUNNER, [55.0, 0.0, -20.0], &world)?)?;

    let conditions = Conditions::new(Duration::from_millis(150), Duration::from_millis(10), 0.1)?;
    let mut players = Vec::new();
    for (seed, mind) in [(1, helmsman as fn(&Player, u64) -> Input), (3, gunner)] {
        let mut client = Client::new(terms, ClientSettings::default())?;
        client.set_rules(Arc::new(ShipRules));
        let (up, down) = (Link::new(conditions, seed), Link::new(conditions, seed + 1));
        players.push(Player { client, world: game::level(terms.history())?, up, down, mind, hits: 0 });
    }

    for frame in 0..19 * RATE {
        let now = Duration::from_secs(frame) / RATE as u32;
        for (client, player) in (0..).map(ClientId).zip(&mut players) {
            player.frame(now)?;
            while let Some(packet) = player.up.receive(now) {
                server.receive(client, &packet);
            }
        }
        serve_tick(&mut server, &mut world)?;
        while let Some((client, packet)) = server.poll_packet() {
            players[client.0 as usize].down.send(packet, now);
        }
    }
    let sailed = world.body(SHIP, world.now()).map_or(0.0, |ship| ship.end.position.length());
    println!("the ship sailed {sailed:.0} m");
    Ok(players)
}

fn main() -> Result<()> {
    for (name, player) in ["helmsman", "gunner"].into_iter().zip(play()?) {
        let corrections = player.client.stats().corrections;
        println!("the {name} had {corrections} corrections, and heard that {} of {SHOTS} shots hit", player.hits);
    }
    Ok(())
}

#[test]
fn nobody_is_corrected_and_every_shot_hits() {
    for player in play().unwrap() {
        assert_eq!((player.client.stats().corrections, player.hits), (0, SHOTS));
    }
}
