//! Bots that meet each other. They follow the first of them, so that they stay a crowd.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Character, Config, Crowd, Filter, Queries, Spawn, Tick, World, math};
use surefoot_scene::Scenario;

use super::bot::{Bot, replay};
use super::company::{self, Member};
use super::findings::Tally;
use super::judge::{Arena, Judge};
use super::outing::BOTS;
use super::player::{Player, between};
use super::spawns::Start;

const MOST_BOTS: usize = 24;
/// A crowd starts afresh after this many seconds.
const ROUND: f64 = 12.0;
/// Places are tried this many times, up to `SPREAD` metres from the first bot.
const TRIES: u32 = 300;
const SPREAD: f64 = 7.0;

pub struct Throng<'a> {
    pub arena: &'a Arena,
    /// Each bot takes one of these. The starts suit the first.
    pub configs: &'a [Arc<Config>],
    pub starts: &'a [Start],
    pub tick_rate: f64,
    /// Whether bots start on each other's heads, and mostly keep still.
    pub is_stacked: bool,
}

impl Throng<'_> {
    pub fn play(&self, ticks: u64, seed: u64) -> Result<Tally> {
        let scenario = self.arena.scenario.without_characters(self.tick_rate)?;
        let first = (self.arena.scenario.first_tick().time() * self.tick_rate).round() as u64;
        let (mut world, mut random) = (scenario.world_at(first, 0), Rng::with_seed(seed));
        let (mut judge, mut tally) = (Judge::new(self.arena, &self.configs[0].collision, &world), Tally::default());
        let (mut crowd, mut bots, mut players, mut ends) = (Crowd::new(), Vec::<Bot>::new(), Vec::new(), 0);
        // A crowd of one still comes to an end.
        for number in first + 1..=first + BOTS * ticks {
            if number > ends || bots.first().is_none_or(|leader| leader.is_done) {
                bots = self.gather(&scenario, &world, &judge, &mut random)?;
                players = bots.iter().map(|_| Player::new(random.fork()).lazy(self.is_stacked)).collect();
                ends = number + (ROUND * self.tick_rate) as u64;
            }
            let tick = scenario.advance(&mut world, number)?;
            judge.follow(&world);
            step(&mut bots, &mut players, &mut crowd, (&world, tick))?;
            if !is_sound(&mut bots, tick, (&judge, &scenario), &mut tally) {
                ends = 0;
            }
            if tally.ticks >= BOTS * ticks {
                break;
            }
        }
        Ok(tally)
    }

    /// As many bots as find room within sight of one start.
    fn gather(
        &self,
        scenario: &Scenario,
        world: &BuiltinWorld,
        judge: &Judge<'_>,
        random: &mut Rng,
    ) -> Result<Vec<Bot>> {
        let (mut bots, up, now) = (Vec::<Bot>::new(), DVec3::Y, world.now());
        let Some(middle) = random.choice(self.starts).and_then(|start| start.feet(world)) else { return Ok(bots) };
        for attempt in 0..TRIES {
            let config = &self.configs[bots.len() % self.configs.len()];
            let reach = SPREAD * f64::from(attempt) / f64::from(TRIES);
            let aside = math::yaw_to_forward(between(random, 0.0, 360.0), up) * between(random, 0.0, reach);
            let below = bots.last().filter(|_| self.is_stacked && random.bool()).map(|bot| &bot.character);
            let feet = match below {
                Some(below) => {
                    below.position() + up * (below.height() + 0.05) + aside.clamp_length_max(0.2 * config.radius)
                }
                None => middle + aside + up * between(random, 0.02, 0.02 + 0.2 * reach),
            };
            let room = config.shape.standing(feet, up, config.radius, config.height);
            if !judge.is_clear_of_fixed([middle + up * config.radius, room.low()], 0.01)
                || !world.overlaps(room, Filter::default(), now)?.is_empty()
            {
                continue;
            }
            let id = BodyId(scenario.first_free_id().0 + bots.len() as u32);
            let character = Character::spawn(config.clone(), Spawn::at(feet).with_id(id), world)?;
            if bots.iter().all(|bot| Member::of(&bot.character).gap(&Member::of(&character)) > 0.01) {
                bots.push(Bot::new(character, config.clone(), now.number()));
            }
            if bots.len() == MOST_BOTS {
                break;
            }
        }
        Ok(bots)
    }
}

fn step(
    bots: &mut [Bot],
    players: &mut [Player],
    crowd: &mut Crowd,
    (world, tick): (&BuiltinWorld, Tick),
) -> Result<()> {
    let (leader, mut inputs) = (bots.first().map(|leader| leader.character.position()), Vec::new());
    for (place, (bot, player)) in bots.iter_mut().zip(players).enumerate() {
        player.goal = leader.filter(|_| place > 0);
        // The game meddles with the crowd about as often as with a few lone bots.
        bot.meddle(player, 0.2 * tick.dt())?;
        inputs.push(bot.choose(player, tick.dt()));
    }
    bots.iter_mut().zip(&inputs).for_each(|(bot, &input)| bot.begin(input, tick.dt()));
    let mut characters: Vec<_> = bots.iter_mut().map(|bot| &mut bot.character).collect();
    Ok(crowd.step(&mut characters, &inputs, world, tick)?)
}

/// Judges each bot against the level and against the others, and says whether the motor was without fault.
fn is_sound(bots: &mut [Bot], tick: Tick, (judge, scenario): (&Judge<'_>, &Scenario), tally: &mut Tally) -> bool {
    let members: Vec<_> = bots.iter().map(|bot| Member::of(&bot.character)).collect();
    let meetings = company::measure(&members);
    for (place, meeting) in meetings.into_iter().enumerate() {
        let bot = &mut bots[place];
        if bot.is_done {
            continue;
        }
        tally.deepest_meeting = tally.deepest_meeting.max(meeting.overlap);
        tally.touching_ticks += u64::from(meeting.is_touching);
        let finding = bot.judge(tick, judge, meeting.is_touching || members[place].has_boarded, tally);
        let finding = meeting.finding(&members[place], tick.number()).or(finding);
        tally.record_fault(finding, |finding| replay(&bots.iter().collect::<Vec<_>>(), finding, scenario));
        if finding.is_some_and(|finding| finding.kind.is_motor_fault()) {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use surefoot_scene::Scene;

    use super::super::findings::{Finding, Kind};
    use super::*;

    #[test]
    fn a_crowd_that_was_meddled_with_replays_bit_for_bit() {
        let arena = Arena::new(Scenario::parse("format = 1\nduration = 0\nbody = [{ box = [900, 1, 900] }]").unwrap());
        let (scenario, configs, mut random) = (&arena.scenario, [Arc::new(Config::default())], Rng::with_seed(1));
        let (mut world, mut crowd) = (scenario.world(), Crowd::new());
        let starts = &[Start::new(DVec3::Y * 0.5, DVec3::Y, &configs[0], &world).unwrap()];
        let throng = Throng { arena: &arena, configs: &configs, starts, tick_rate: 60.0, is_stacked: false };
        let judge = Judge::new(&arena, &configs[0].collision, &world);
        let mut bots = throng.gather(scenario, &world, &judge, &mut random).unwrap();
        let mut players: Vec<_> = bots.iter().map(|_| Player::new(random.fork())).collect();
        for number in 1..=200 {
            let tick = scenario.advance(&mut world, number).unwrap();
            step(&mut bots, &mut players, &mut crowd, (&world, tick)).unwrap();
        }
        let finding = Finding { ticks: [100, 200], ..Finding::new(Kind::Merged, DVec3::ZERO, 0) };
        let text = replay(&bots.iter().collect::<Vec<_>>(), &finding, scenario).to_toml(".").unwrap();
        assert!(bots.len() == MOST_BOTS && text.contains("start_tick = 60") && text.contains(", state = "));
        let mut scene = Scene::new(&Scenario::parse(&text).unwrap()).unwrap();
        while !scene.is_over() {
            scene.step().unwrap();
        }
        assert!(scene.characters().iter().zip(&bots).all(|(again, bot)| again.state() == bot.character.state()));
    }
}
