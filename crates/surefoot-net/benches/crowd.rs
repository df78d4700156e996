//! 256 bots on one server at 60 Hz, all within sight of each other, over simulated links.
//!
//! Only the server's calls are timed: taking in packets, advancing the world, stepping, and polling packets. It fails
//! if a figure misses its target. `cargo bench -p surefoot-net --bench crowd -- --bytes-only` judges no time.

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use surefoot::glam::DVec3;
use surefoot::{Body, BuiltinWorld, Character, Config, Input, InputFrame, Path, Shape, Spawn, math};
use surefoot_net::{Client, ClientId, ClientSettings, Conditions, Link, Server, ServerEvent, ServerSettings, Terms};

const BOTS: u64 = 256;
const RATE: u64 = 60;
const WARM_UP_SECONDS: u64 = 3;
const SECONDS: u64 = 20;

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

/// Rolling ground in cells of 1 m, with a turning deck of 30 m above its middle.
fn level() -> Result<BuiltinWorld, surefoot::Error> {
    let wave = |cell: usize, degrees: f64| math::sin_cos(cell as f64 * degrees).0;
    let heights: Vec<f64> = (0..201 * 201).map(|at| 0.6 * wave(at % 201, 17.0) * wave(at / 201, 13.0) - 1.0).collect();
    let ground = Shape::heightfield(&heights, 201, [1.0, 1.0])?;
    let middle = (ground.bounds().min + ground.bounds().max) * DVec3::new(0.5, 0.0, 0.5);
    let mut world = BuiltinWorld::new();
    world.insert(0, Body::new(ground).at(-middle))?;
    let turning = Path::steady([0.0, -0.1, 0.0], [0.0; 3], [0.0, 6.0, 0.0])?;
    world.insert(1, Body::new(Shape::cuboid([30.0, 0.2, 30.0])?).along(turning))?;
    Ok(world)
}

/// Runs in circles with a stick and a mouse that change on every tick, which is the worst case for the upload.
fn input(bot: u64, time: f64) -> Input {
    let time = time + bot as f64 * 0.37;
    let (sin, cos) = math::sin_cos(time * 100.0);
    let during = |from: f64, to: f64| (from..to).contains(&(time % 5.0));
    let steering = Input::default().in_frame(InputFrame::Facing).moving([0.4 * sin, 0.0, -1.0]).turning(2.0 + cos);
    steering.aiming(30.0 * sin).sprinting(during(0.0, 2.0)).sliding(during(1.5, 2.0)).jumping(during(3.0, 3.1))
}

struct Bot {
    client: Client,
    world: BuiltinWorld,
    up: Link,
    down: Link,
}

impl Bot {
    fn frame(&mut self, number: u64, now: Duration) -> Result<(), surefoot_net::Error> {
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(&packet, now);
        }
        self.client.update(now);
        while let Some(tick) = self.client.next_tick() {
            self.world.advance(tick)?;
            self.client.step(input(number, tick.time()), &mut self.world)?;
        }
        std::iter::from_fn(|| self.client.poll_packet()).for_each(|packet| self.up.send(packet, now));
        Ok(())
    }
}

fn serve(server: &mut Server, world: &mut BuiltinWorld, arrived: &[(ClientId, Vec<u8>)]) -> Result<(), Box<dyn Error>> {
    arrived.iter().for_each(|(client, packet)| server.receive(*client, packet));
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Asked(client) = event {
            let [x, z] = [client.0 % 16, client.0 / 16].map(|place| place as f64 * 3.5 - 26.25);
            let spawn = Spawn::at([x, 0.0, z]).with_id(1000 + client.0 as u32);
            server.admit(client, Character::spawn(Config::default(), spawn, world)?)?;
        }
    }
    world.advance(server.next_tick())?;
    Ok(server.step(world)?)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut world = level()?;
    let terms = Terms::new(RATE as f64, &world, &Config::default())?;
    let mut settings = ServerSettings::default();
    settings.interest_radius = f64::INFINITY;
    let mut server: Server = Server::new(terms, settings, 0)?;
    let conditions = Conditions::new(Duration::from_millis(200), Duration::from_millis(10), 0.02)?;
    let mut bots = Vec::new();
    for number in 0..BOTS {
        let [up, down] = [0, 1].map(|way| Link::new(conditions, 2 * number + way));
        bots.push(Bot { client: Client::new(terms, ClientSettings::default())?, world: world.clone(), up, down });
    }

    let (mut times, mut before, mut sent_before) = (Vec::new(), server.stats(), Vec::new());
    for frame in 0..(WARM_UP_SECONDS + SECONDS) * RATE {
        if frame == WARM_UP_SECONDS * RATE {
            (times, before) = (Vec::new(), server.stats());
            sent_before = bots.iter().map(|bot| bot.client.stats().traffic.bytes_sent).collect();
        }
        let (now, mut arrived) = (Duration::from_secs(frame) / RATE as u32, Vec::new());
        for (number, bot) in (0..).zip(&mut bots) {
            bot.frame(number, now)?;
            arrived.extend(std::iter::from_fn(|| bot.up.receive(now)).map(|packet| (ClientId(number), packet)));
        }
        let began = thread_time();
        serve(&mut server, &mut world, &arrived)?;
        let leaving: Vec<_> = std::iter::from_fn(|| server.poll_packet()).collect();
        times.push((thread_time() - began).as_secs_f64() * 1000.0);
        leaving.into_iter().for_each(|(client, packet)| bots[client.0 as usize].down.send(packet, now));
    }

    let after = server.stats();
    let playing = server.characters().iter().filter(|character| character.position().y > -5.0).count();
    assert_eq!(playing as u64, BOTS, "every bot must still be on the level");
    times.sort_by(f64::total_cmp);
    let share = times.iter().sum::<f64>() / 1000.0 / SECONDS as f64;
    let uploads = bots.iter().zip(sent_before).map(|(bot, before)| bot.client.stats().traffic.bytes_sent - before);
    let upload = uploads.max().unwrap_or(0) / SECONDS;
    let remote = (after.remote_bytes - before.remote_bytes) as f64 / (after.remotes_sent - before.remotes_sent) as f64;
    let download = (after.traffic.bytes_sent - before.traffic.bytes_sent) / BOTS / SECONDS;
    println!("{BOTS} bots at {RATE} Hz for {SECONDS} s; 200 ms round trip, 10 ms jitter, 2% loss");
    println!("server's share of one core   {:>8.1} %    at most 25", share * 100.0);
    println!("  median tick                {:>8.2} ms", times[times.len() / 2]);
    println!("  99th percentile            {:>8.2} ms", times[times.len() * 99 / 100]);
    println!("upload of the busiest client {upload:>8} B/s  at most 3000");
    println!("one remote character         {remote:>8.1} B    at most 24");
    println!("download of each client      {download:>8} B/s");
    let is_quick = share <= 0.25 || std::env::args().any(|argument| argument == "--bytes-only");
    Ok(if is_quick && upload <= 3000 && remote <= 24.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
