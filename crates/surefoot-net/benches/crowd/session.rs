//! Real clients and one server over simulated links, and what is measured of them.

use std::collections::VecDeque;
use std::error::Error;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::{BuiltinWorld, Character, Config, Spawn};
use surefoot_net::{
    Client, ClientId, ClientSettings, Conditions, Link, Server, ServerEvent, ServerSettings, Terms, Traffic,
    UDP_OVERHEAD,
};

use crate::scenes::{DECK_REACH, Mind, Scene};

pub const RATE: u64 = 60;
const WARM_UP_SECONDS: u64 = 3;
const TURNS: usize = 3;
const FIRST_ID: u32 = 1000;
const SIMULATED_REACH: f64 = 8.0;
/// What one bot in this many draws is checked, on one frame in this many.
const SAMPLING: usize = 7;

/// The time that this thread has run for, so that other programs count for less.
#[cfg(unix)]
fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(not(unix))]
fn thread_time() -> Duration {
    static BEGAN: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    BEGAN.elapsed()
}

/// Rates are a second's, for the busiest client, with headers.
#[derive(Default)]
pub struct Figures {
    pub upload: f64,
    pub download: f64,
    pub both_ways: f64,
    pub packets: f64,
    /// The mean bytes of one remote character in a snapshot, and how often a second each client is sent each.
    pub remote_bytes: f64,
    pub updates: f64,
    pub in_sight: f64,
    /// The metres from where remotes are drawn to their true paths, sorted, from 8 m to 10 m away and beyond.
    pub errors: [Vec<f64>; 2],
}

/// What a server was sent.
#[derive(Serialize, Deserialize)]
pub struct Recording {
    /// For each tick, packets with their clients.
    arrivals: Vec<Vec<(u64, Vec<u8>)>>,
    remotes_sent: u64,
}

struct Bot {
    client: Client,
    world: BuiltinWorld,
    up: Link,
    down: Link,
    mind: Mind,
}

impl Bot {
    fn frame(&mut self, now: Duration) -> Result<(), surefoot_net::Error> {
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(&packet, now);
        }
        self.client.update(now);
        while let Some(tick) = self.client.next_tick() {
            self.world.advance(tick)?;
            let feet = self.client.character().map(|character| character.position());
            self.client.step(self.mind.input(tick.time(), feet), &mut self.world)?;
        }
        while self.client.poll_event().is_some() || self.client.poll_remote_event().is_some() {}
        std::iter::from_fn(|| self.client.poll_packet()).for_each(|packet| self.up.send(packet, now));
        Ok(())
    }

    /// Riders are drawn on the deck as it is now, and not where they were, so those near it are left out. So are
    /// those that are near enough to be simulated, which are drawn ahead of the server.
    fn check(&self, paths: &VecDeque<Vec<DVec3>>, errors: &mut [Vec<f64>; 2]) -> usize {
        let feet = self.client.character().map_or(DVec3::ZERO, |character| character.position());
        let check = |remote: &surefoot_net::Remote| {
            let (drawn, index) = (remote.placement.position, (remote.id.0 - FIRST_ID) as usize);
            let gap = |(from, to): (&Vec<DVec3>, &Vec<DVec3>)| {
                let (start, step) = (from[index], to[index] - from[index]);
                let share = ((drawn - start).dot(step) / step.length_squared().max(1e-18)).clamp(0.0, 1.0);
                drawn.distance(start + step * share)
            };
            if drawn.length() > DECK_REACH && drawn.distance(feet) > SIMULATED_REACH {
                let error = paths.iter().zip(paths.iter().skip(1)).map(gap).fold(f64::INFINITY, f64::min);
                errors[usize::from(drawn.distance(feet) > 10.0)].push(error);
            }
        };
        self.client.remotes(&self.world).inspect(check).count()
    }
}

fn serve(
    scene: &Scene,
    server: &mut Server,
    world: &mut BuiltinWorld,
    arrived: &[(u64, Vec<u8>)],
) -> Result<(), Box<dyn Error>> {
    arrived.iter().for_each(|(client, packet)| server.receive(ClientId(*client), packet));
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Asked(client) = event {
            let spawn = Spawn::at(scene.home(client.0)).with_id(FIRST_ID + client.0 as u32);
            server.admit(client, Character::spawn(Config::default(), spawn, world)?)?;
        }
    }
    world.advance(server.next_tick())?;
    Ok(server.step(world)?)
}

fn host(scene: &Scene, world: &BuiltinWorld) -> Result<(Server, Terms), Box<dyn Error>> {
    let terms = Terms::new(RATE as f64, world, &Config::default())?;
    let mut settings = ServerSettings::default();
    (settings.interest_radius, settings.max_clients) = (scene.interest_radius, scene.bots as usize);
    Ok((Server::new(terms, settings, 0)?, terms))
}

/// Plays the server alone several times. Gives the least milliseconds of each tick after the warm-up, sorted.
pub fn time_server(scene: &Scene, recording: &Recording) -> Result<Vec<f64>, Box<dyn Error>> {
    let (level, mut least) = (scene.level()?, vec![f64::INFINITY; recording.arrivals.len()]);
    for _ in 0..TURNS {
        let (mut world, (mut server, _)) = (level.clone(), host(scene, &level)?);
        for (arrived, least) in recording.arrivals.iter().zip(&mut least) {
            let began = thread_time();
            serve(scene, &mut server, &mut world, arrived)?;
            while server.poll_packet().is_some() {}
            *least = least.min((thread_time() - began).as_secs_f64() * 1000.0);
        }
        if server.stats().remotes_sent.abs_diff(recording.remotes_sent) > recording.remotes_sent / 100 {
            return Err("the timed server did other work than the one that was recorded".into());
        }
    }
    least.drain(..(WARM_UP_SECONDS * RATE) as usize);
    least.sort_by(f64::total_cmp);
    Ok(least)
}

pub fn play(scene: &Scene, seconds: u64) -> Result<(Figures, Recording), Box<dyn Error>> {
    let (mut world, mut arrivals) = (scene.level()?, Vec::new());
    let (mut server, terms) = host(scene, &world)?;
    let conditions = Conditions::new(Duration::from_millis(200), Duration::from_millis(10), 0.02)?;
    let mut bots = Vec::new();
    for number in 0..scene.bots {
        let [up, down] = [0, 1].map(|way| Link::new(conditions, 2 * number + way));
        let client = Client::new(terms, ClientSettings::default())?;
        bots.push(Bot { client, world: world.clone(), up, down, mind: scene.mind(number) });
    }

    // Each side counts what it sends, so lost packets count.
    let sent = |server: &Server, bots: &[Bot]| -> Vec<[Traffic; 2]> {
        let down = |client| server.peer_stats(ClientId(client)).unwrap_or_default().traffic;
        (0..).zip(bots).map(|(client, bot)| [bot.client.stats().traffic, down(client)]).collect()
    };
    let (mut figures, mut before, mut sent_before) = (Figures::default(), server.stats(), Vec::new());
    let (mut paths, mut sightings) = (VecDeque::new(), Vec::new());
    for frame in 0..(WARM_UP_SECONDS + seconds) * RATE {
        if frame == WARM_UP_SECONDS * RATE {
            (figures, before, sent_before) = (Figures::default(), server.stats(), sent(&server, &bots));
        }
        let (now, mut arrived) = (Duration::from_secs(frame) / RATE as u32, Vec::new());
        for (number, bot) in (0..).zip(&mut bots) {
            bot.frame(now)?;
            arrived.extend(std::iter::from_fn(|| bot.up.receive(now)).map(|packet| (number, packet)));
        }
        if frame >= WARM_UP_SECONDS * RATE && (frame as usize).is_multiple_of(SAMPLING) {
            sightings.extend(bots.iter().step_by(SAMPLING).map(|bot| bot.check(&paths, &mut figures.errors)));
        }
        serve(scene, &mut server, &mut world, &arrived)?;
        arrivals.push(arrived);
        while let Some((client, packet)) = server.poll_packet() {
            bots[client.0 as usize].down.send(packet, now);
        }
        paths.push_front(server.characters().iter().map(|character| character.position()).collect());
        paths.truncate(RATE as usize);
    }

    let playing = server.characters().iter().filter(|character| character.position().y > -5.0).count();
    assert_eq!(playing as u64, scene.bots, "every bot must still be on the level");
    let (after, seconds) = (server.stats(), seconds as f64);
    for (now, then) in sent(&server, &bots).into_iter().zip(sent_before) {
        let packets = [0, 1].map(|way| (now[way].packets_sent - then[way].packets_sent) as f64 / seconds);
        let payload = |way: usize| (now[way].bytes_sent - then[way].bytes_sent) as f64 / seconds;
        let [up, down] = [0, 1].map(|way| payload(way) + packets[way] * UDP_OVERHEAD as f64);
        (figures.upload, figures.download) = (figures.upload.max(up), figures.download.max(down));
        figures.both_ways = figures.both_ways.max(up + down);
        figures.packets = figures.packets.max(packets[0] + packets[1]);
    }
    let remotes = (after.remotes_sent - before.remotes_sent) as f64;
    figures.remote_bytes = (after.remote_bytes - before.remote_bytes) as f64 / remotes;
    figures.in_sight = sightings.iter().sum::<usize>() as f64 / sightings.len() as f64;
    figures.updates = remotes / seconds / scene.bots as f64 / figures.in_sight;
    figures.errors.iter_mut().for_each(|values| values.sort_by(f64::total_cmp));
    Ok((figures, Recording { arrivals, remotes_sent: after.remotes_sent }))
}
