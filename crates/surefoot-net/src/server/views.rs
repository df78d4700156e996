//! Hit tests: where characters were, and where a client saw them.

use std::collections::{BTreeMap, VecDeque};

use surefoot::glam::{DQuat, DVec3};
use surefoot::modes::Game;
use surefoot::{BodyId, Capsule, Character, Placement, Pose, World, math};

use super::{ClientId, Server};
use crate::NetGame;
use crate::history::ancestry;
use crate::wire::{RemotePose, ViewReport, stance_between};

/// A view stands for this many ticks after its own, which hides a lost report while a button is held.
const LASTING_TICKS: i64 = 2;
/// A client may be out by this many metres about anything, for rounding.
const LEAST_SLACK: f64 = 0.05;
/// What a client does not have to guess, it draws within this many seconds of where the server would.
const DRAWING_SECONDS: f64 = 0.1;
/// A correction is still on the screen this many seconds later.
const SMOOTHING_SECONDS: f64 = 0.25;
/// A character's top speeds are forgotten at this rate a second.
const FORGETTING: f64 = 0.7;

/// What a client had drawn when its player made the input for a tick, as far as the server believes it.
///
/// All of it is in the world as it was drawn, so test it against a ray that the client sent in a message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The number of the tick.
    pub tick: u64,
    /// The player, facing as its input meant.
    pub shooter: Placement,
    /// The characters nearest its aim, and those nearest the player itself.
    pub targets: Vec<(BodyId, Capsule)>,
    /// From the facing that was meant to the one that it gave on the server.
    turn: DQuat,
    /// The tick on which the server took it in, which is later than its own if it came late.
    taken_at: i64,
}

/// How fast a character has lately moved, and been turned by its base. It bounds how wrong a guess at it can be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// In m/s.
    speed: f64,
    /// In degrees a second.
    turn: f64,
}

impl Pace {
    pub fn record<G: Game>(&mut self, character: &Character<G>, dt: f64) {
        let turn = character.outcome().base_motion().filter(|base| base.start.rotation != base.end.rotation);
        let turn = turn.map_or(0.0, |base| 2.0 * math::atan2(base.turn().xyz().length(), base.turn().w.abs()));
        let kept = 1.0 - (FORGETTING * dt).min(0.5);
        self.speed = character.velocity().length().max(self.speed * kept);
        self.turn = (turn / dt).max(self.turn * kept);
    }
}

/// One client's.
#[derive(Debug, Default)]
pub(super) struct Views {
    /// For ticks within a window of the present, which bounds them.
    waiting: BTreeMap<i64, ViewReport>,
    taken: VecDeque<View>,
}

impl Views {
    pub fn hear(&mut self, report: ViewReport) {
        if !self.taken.iter().any(|view| view.tick as i64 == report.tick) {
            self.waiting.entry(report.tick).or_insert(report);
        }
    }
}

/// The point within `slack` of the line from `from` to `to` that is nearest the `claim`.
fn believed(claim: DVec3, (from, to): (DVec3, DVec3), slack: f64) -> DVec3 {
    let share = (claim - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    let nearest = from.lerp(to, share.clamp(0.0, 1.0));
    nearest + (claim - nearest).clamp_length_max(slack)
}

impl<G: NetGame> Server<G> {
    /// Where a character's capsule was, to a millimetre, at a tick that may have a fraction. `None` if that is
    /// outside the [history](crate::ServerSettings::history). It has the [shape](Capsule::shape) that it had then.
    pub fn capsule_at(&self, id: impl Into<BodyId>, tick: f64) -> Option<Capsule> {
        self.members[self.index(id.into()).ok()?].figure(self.now as f64 - tick, |_| None).map(|past| past.capsule())
    }

    /// Where `client` saw a character when it made its input for the last tick. Test that client's shots against this,
    /// from where its own character now is and faces.
    ///
    /// If the client [reported its view](crate::Client::report_view), the capsule stands to that character as it stood
    /// to the drawn one, so a wrong guess at the shooter's own ship spoils no shot.
    pub fn capsule_seen_by(&self, client: ClientId, id: impl Into<BodyId>, world: &dyn World) -> Option<Capsule> {
        let (id, peer) = (id.into(), self.peers.get(&client)?);
        let shooter = self.index(peer.character?).ok()?;
        let recent = peer.views.taken.iter().rev().take_while(|view| self.now - view.taken_at <= LASTING_TICKS);
        let view = recent.max_by_key(|view| (view.taken_at, view.tick));
        let Some((view, (_, seen))) = view.and_then(|view| Some((view, view.targets.iter().find(|it| it.0 == id)?)))
        else {
            return self.rewound(shooter, self.index(id).ok()?, peer.view_lag, world).map(|past| past.capsule());
        };
        let about_shooter = Pose::new(self.characters[shooter].position(), view.turn);
        self.index(id).ok().map(|_| seen.moved(-view.shooter.position).posed(&about_shooter))
    }

    /// What `client` [reported](crate::Client::report_view) with its input for a tick that has been run and is within
    /// the [history](crate::ServerSettings::history). Use it for a shot that is sent as a message, with its tick.
    pub fn view(&self, client: ClientId, tick: u64) -> Option<&View> {
        self.peers.get(&client)?.views.taken.iter().rfind(|view| view.tick == tick)
    }

    /// Where the shooter's client draws a target if nothing surprises it: `age` ticks ago, on the deck as that is now,
    /// or nearer the present if it simulates it. Both are places among the members.
    fn rewound(&self, shooter: usize, target: usize, age: f64, world: &dyn World) -> Option<RemotePose> {
        let (member, tick) = (&self.members[target], self.terms.tick(self.now));
        let mut past =
            member.figure(age.min(member.oldest_age()), |base| world.body(base, tick).map(|view| view.end))?;
        if !self.members[shooter].neighbours.contains(&member.id) {
            return Some(past);
        }
        let present = &self.characters[target];
        let distance = present.position().distance(self.characters[shooter].position());
        let share =
            self.settings.rules(&self.terms).simulated_share(distance, present.position().distance(past.position));
        past.height += (present.height() - past.height) * share;
        (past.position, past.up) =
            stance_between((past.position, past.up), (present.position(), present.up()), past.height, share);
        if share > 0.5 {
            (past.shape, past.radius) = (present.shape(), present.radius());
        }
        Some(past)
    }

    /// Takes in the reports that are due.
    pub(super) fn take_views(&mut self, world: &dyn World) {
        let (now, kept) = (self.now, self.terms.ticks(self.settings.history).max(LASTING_TICKS));
        let mut due = Vec::new();
        for (&client, peer) in &mut self.peers {
            let views = &mut peer.views;
            while views.taken.pop_front_if(|view| now - view.taken_at > kept).is_some() {}
            let reports = views.waiting.extract_if(..=now, |_, _| true);
            due.extend(reports.filter(|(tick, _)| now - tick <= kept).map(|(_, report)| (client, report)));
        }
        for (client, report) in due {
            let shooter = self.peers[&client].character.and_then(|id| self.index(id).ok());
            let view = shooter.map(|shooter| self.vetted(&report, shooter, world));
            self.peers.entry(client).and_modify(|peer| peer.views.taken.extend(view));
        }
    }

    /// A report, with each place drawn in to where an honest client could have had it.
    fn vetted(&self, report: &ViewReport, shooter: usize, world: &dyn World) -> View {
        let (tick, late) = (self.terms.tick(self.now), (self.now - report.tick) as f64);
        let age = (f64::from(report.age).max(0.0) + late).min(self.settings.history * self.terms.rate);
        // A guess is out by at most the way that a thing would have gone and the way that it went.
        let seconds = |is_guess: bool| match is_guess {
            true => 2.0 * (age * tick.dt() + SMOOTHING_SECONDS),
            false => DRAWING_SECONDS.max(3.0 * tick.dt()) + late * tick.dt(),
        };
        let slack = |index: usize, is_guess| {
            (LEAST_SLACK + self.members[index].pace.speed * seconds(is_guess)).min(self.settings.view_tolerance)
        };
        let is_aboard = |index: usize| {
            let base = self.members[index].newest().and_then(|newest| newest.base);
            ancestry(base, world, tick).any(|body| self.platforms.contains_key(&body))
        };

        let (own, neighbours) = (&self.characters[shooter], &self.members[shooter].neighbours);
        let mut placement = own.placement();
        let own_slack = slack(shooter, is_aboard(shooter) || !neighbours.is_empty());
        placement.position = believed(report.feet, (own.position(), own.position()), own_slack);
        let most = self.members[shooter].pace.turn * seconds(is_aboard(shooter));
        let most = if self.settings.view_tolerance > 0.0 { most } else { 0.0 };
        let turn = math::angle_about(own.up(), report.forward.as_dvec3(), own.forward()).clamp(-most, most);
        let turn = math::turn(own.up(), if turn.is_finite() { turn } else { 0.0 });
        placement.forward = turn.conjugate() * own.forward();

        let targets = report.targets.iter().filter_map(|&(id, offset)| {
            let target = self.index(id).ok().filter(|&target| target != shooter)?;
            let (expected, other) = (self.rewound(shooter, target, age, world)?, &self.characters[target]);
            let (from, is_simulated) = (expected.position, neighbours.contains(&id));
            let line = (from, if is_simulated { other.position() } else { from });
            let feet =
                believed(report.feet + offset.as_dvec3(), line, slack(target, is_simulated || is_aboard(target)));
            Some((id, expected.capsule().moved(feet - from)))
        });
        View {
            tick: report.tick.max(0) as u64,
            shooter: placement,
            targets: targets.collect(),
            turn,
            taken_at: self.now,
        }
    }
}
