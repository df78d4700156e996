//! Simulated links, and real processes over loopback.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::{Folder, RIDE, assert_has};

/// Two characters that meet, on a ship that turns, from a late first tick.
const MEETING: &str = "format = 1
duration = 3
start_tick = 1000
[[body]]
name = 'deck'
box = [200, 0.2, 200]
position = [0, -0.1, 0]
spin = [0, 6, 0]
[[character]]
name = 'west'
position = [-3, 0, 0]
input = [{ time = 0, move = [1, 0, 0] }]
[[character]]
name = 'east'
position = [3, 0, 0.1]
input = [{ time = 0, move = [-1, 0, 0] }]
";

const FIELD: &str = "format = 1
duration = 0
[[body]]
name = 'floor'
box = [200, 1, 200]
position = [0, -0.5, 0]
spin = [0, 6, 0]
";

/// A running command. It is killed if a test fails.
struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut child = folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        let (sender, lines) = channel();
        for (pipe, sender) in pipes.into_iter().zip([sender.clone(), sender]) {
            std::thread::spawn(move || {
                BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
        }
        Self { child, lines }
    }

    /// A server on a port that the system picks, and its address.
    fn server(folder: &Folder, arguments: &str) -> (Self, String) {
        let server = Self::start(folder, &format!("serve {arguments} --listen 127.0.0.1:0"));
        let address = server.wait_for("Serving").rsplit(' ').next().unwrap().to_owned();
        (server, address)
    }

    /// Bots that never give up, however slow the machine, once all are playing.
    fn bots(folder: &Folder, arguments: &str) -> Self {
        let bots = Self::start(folder, &format!("bots {arguments} --timeout 3600"));
        bots.wait_for(" playing");
        bots
    }

    /// The error is the other lines that came.
    fn line_with(&self, words: &str, patience: Duration) -> Result<String, Vec<String>> {
        let mut seen = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(patience) {
            if line.contains(words) {
                return Ok(line);
            }
            seen.push(line);
        }
        Err(seen)
    }

    #[track_caller]
    fn wait_for(&self, words: &str) -> String {
        match self.line_with(words, Duration::from_secs(600)) {
            Ok(line) => line,
            Err(seen) => panic!("{words:?} never came after {seen:#?}"),
        }
    }

    #[cfg(unix)]
    fn interrupt(&mut self) -> Option<i32> {
        let command = format!("kill -INT {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn over_a_clean_link_the_trace_is_the_offline_one_with_predictions() {
    let folder = Folder::with(&[("ride.toml", RIDE), ("meeting.toml", MEETING)]);
    for file in ["ride.toml", "meeting.toml"] {
        let mut online = folder.trace(&format!("{file} --rtt 250"));
        let mut wrong = 0;
        for line in online.iter_mut().filter_map(Value::as_object_mut) {
            wrong += usize::from(line.remove("predicted").unwrap() != line["position"]);
            line.remove("correction");
        }
        assert_eq!(wrong, 0, "{file}");
        assert_eq!(online, folder.trace(file));
    }
}

#[test]
fn a_shove_shows_in_the_summary_and_the_plot() {
    let shoved = RIDE.replace("jump = true", "server_impulse = [0, 5, 0]");
    let folder = Folder::with(&[("shove.toml", &shoved)]);
    assert_has(&folder.output("run shove.toml --rtt 200 --plot a.svg"), &["mispredicted", "corrected    1 time,"]);
    assert_has(&folder.read("a.svg"), &["cross: corrected"]);
}

#[test]
fn a_seed_repeats_a_lossy_run_and_a_dead_link_still_ends() {
    let folder = Folder::with(&[("meeting.toml", MEETING)]);
    let run = |flags: &str| -> Vec<Value> { folder.trace(&format!("meeting.toml --rtt 300 --jitter 99 {flags}")) };
    assert_eq!(run("--loss 60 --seed 1"), run("--loss 60 --seed 1"));
    assert_ne!(run("--loss 60 --seed 1"), run("--loss 60 --seed 2"));
    assert_eq!(run("--loss 100").len(), 2 * 181);
    for flags in ["--loss 101", "--rtt -1", "--rtt nan", "--jitter 1e9", "--seed x"] {
        assert_eq!(folder.call(&format!("run meeting.toml {flags}")).status, Some(2), "{flags}");
    }
}

#[test]
fn a_run_recovers_from_bursts_outages_and_drift() {
    let folder = Folder::with(&[("ride.toml", RIDE)]);
    let wrong = |flags: &str| -> Vec<f64> {
        let trace = folder.trace(&format!("ride.toml --rtt 60 {flags}"));
        let wrong = trace.iter().filter(|line| line["predicted"] != line["position"]);
        wrong.map(|line| line["time"].as_f64().unwrap()).collect()
    };
    let outage = wrong("--outage 1000 --outage-at 0.1");
    assert!(!outage.is_empty() && outage.iter().all(|time| (0.1..1.7).contains(time)), "{outage:?}");
    assert_eq!([wrong("--drift 1"), wrong("--drift -1")], [[0.0; 0]; 2]);
    // Half of the packets are enough, unless they are lost in long runs.
    let costly_seeds = |flags: &str| (1..5).filter(|seed| !wrong(&format!("{flags} --seed {seed}")).is_empty()).count();
    assert!(costly_seeds("--loss 50 --burst 30") > costly_seeds("--loss 50"));
    for flags in ["--burst 5", "--loss 1 --burst 0", "--drift 6", "--outage-every 2"] {
        assert_eq!(folder.call(&format!("run ride.toml {flags}")).status, Some(2), "{flags}");
    }
    assert_has(&folder.call("run ride.toml --outage 2000 --outage-every 1").err, &["between outages"]);
}

#[test]
fn a_server_outlives_a_killed_client() {
    let folder = Folder::with(&[("field.toml", FIELD)]);
    let (server, address) = Running::server(&folder, "field.toml --timeout 1");
    for _ in 0..2 {
        // A bot that a slow machine holds up for longer than the timeout is turned away, so another then tries.
        let has_joined = (0..20).any(|_| {
            let _victim = Running::start(&folder, &format!("bots field.toml --connect {address} --timeout 3600"));
            server.line_with("joined; 1 playing", Duration::from_secs(30)).is_ok()
        });
        assert!(has_joined);
        server.wait_for("timed out; 0 playing");
    }
}

#[cfg(unix)]
#[test]
fn players_come_and_go_midway_and_are_told_when_the_server_stops() {
    let folder = Folder::with(&[("field.toml", FIELD)]);
    let (mut server, address) = Running::server(&folder, "field.toml --timeout 3600");
    let mut stayer = Running::bots(&folder, &format!("field.toml --connect {address}"));
    let began = std::time::Instant::now();
    let mut leavers = Running::bots(&folder, &format!("field.toml --connect {address} --count 2 --rtt 700"));
    assert!(began.elapsed() >= Duration::from_millis(700), "joining takes a round trip");
    server.wait_for("joined; 3 playing");

    assert_eq!(leavers.interrupt(), Some(0));
    leavers.wait_for("2 of 2 bots played");
    let row = leavers.wait_for("| all");
    let totals: Vec<f64> = row.split('|').filter_map(|cell| cell.trim().parse().ok()).collect();
    let [ticks, _, _, _, up, down, datagrams] = totals[..] else { panic!("{row}") };
    // The rates are rounded.
    assert!(ticks >= 2.0 && up + down > 45.0 * (datagrams - 0.5), "the headers must be counted: {row}");
    server.wait_for("the client left; 1 playing");

    assert_eq!(server.interrupt(), Some(0));
    server.wait_for("and 3 players");
    stayer.wait_for("1 of 1 bot played");
    assert_eq!(stayer.child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_default_course_takes_tokens_and_names_a_wrong_level() {
    let folder = Folder::with(&[("field.toml", FIELD)]);
    folder.output("key server.key");
    let key = folder.read("server.key");
    assert_eq!((folder.call("key server.key").status, folder.read("server.key")), (Some(1), key));
    let (_server, address) = Running::server(&folder, "--key server.key --timeout 3600");
    for name in ["a.txt", "b.txt"] {
        let tokens = folder.output(&format!("token --key server.key --address {address} --count 2"));
        std::fs::write(folder.0.path().join(name), tokens).unwrap();
    }
    let bots = |more: &str| folder.call(&format!("bots --connect {address} {more}"));
    let _players = Running::bots(&folder, &format!("--connect {address} --tokens a.txt --count 2"));
    let refusals = [
        ("--duration 1", "no answer came"),
        ("--tokens a.txt --duration 1", "a token works only once"),
        ("--tokens b.txt --count 3", "b.txt: it holds 2 tokens"),
        ("--tokens server.key", "does not start with"),
        ("--tokens b.txt field.toml --timeout 600", "the server has another level"),
    ];
    for (flags, words) in refusals {
        let answer = bots(flags);
        assert_eq!(answer.status, Some(1), "{flags}");
        assert_has(&answer.err, &[words]);
    }
}

#[test]
fn an_open_address_needs_a_key_or_the_insecure_flag() {
    // The missing file means that no socket is opened even if the check is broken.
    let answer = Folder::with(&[]).call("serve missing.toml --listen 0.0.0.0:0");
    assert_eq!(answer.status, Some(2));
    assert_has(&answer.err, &["--key", "--insecure"]);
}
