//! Bots in a hall of lanes. Each life starts with a drill and goes on at random, and may have a twin on the deck.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use surefoot::{BuiltinWorld, Character, Config, Spawn, World};

use super::bot::{Bot, replay};
use super::drill::Attempt;
use super::findings::Tally;
use super::judge::{Arena, Judge};
use super::lanes::Hall;
use super::outing::BOTS;
use super::player::Player;
use super::twin::{Agreement, Comparison};

/// A bot starts afresh after this many seconds, or once its drill is over if that takes longer.
const LIFETIME: f64 = 8.0;

struct Life {
    bot: Bot,
    twin: Option<(Bot, Comparison)>,
}

pub fn play(hall: &Hall, config: &Arc<Config>, tick_rate: f64, ticks: u64, seed: u64) -> Result<Tally> {
    let arena = Arena::new(hall.scenario.without_characters(tick_rate)?);
    let (scenario, mut random) = (&arena.scenario, Rng::with_seed(seed));
    let mut world = scenario.world_at(0, 0);
    let (mut judge, mut tally) = (Judge::new(&arena, &config.collision, &world), Tally::default());
    let mut seats: Vec<(Player, Option<Life>)> = (0..BOTS).map(|_| (Player::new(random.fork()), None)).collect();
    while tally.ticks < BOTS * ticks {
        for (player, seat) in &mut seats {
            if seat.as_ref().is_none_or(|Life { bot, .. }| bot.is_done || bot.has_lived(LIFETIME * tick_rate)) {
                *seat = Some(begin(hall, config, &world, &mut player.random)?);
            }
        }
        let number = world.now().number() + 1;
        let tick = scenario.advance(&mut world, number)?;
        judge.follow(&world);
        for (player, seat) in &mut seats {
            let Some(Life { bot, twin }) = seat else { continue };
            if twin.is_none() {
                bot.meddle(player, tick.dt())?;
            }
            let input = bot.choose(player, tick.dt());
            twin.iter_mut().for_each(|(_, comparison)| comparison.begin(&bot.character, input));
            let finding = bot.play(input, (&world, tick), &judge, &mut tally)?;
            tally.record_fault(finding, |finding| replay(&[bot], finding, scenario));
            let Some(((other, comparison), deck)) = twin.as_mut().zip(hall.deck) else { continue };
            let finding = other.play(input, (&world, tick), &judge, &mut tally)?;
            tally.record_fault(finding, |finding| replay(&[other], finding, scenario));
            tally.twin_ticks += 1;
            let gap = (other.character.position() - deck.offset(tick.time())).distance(bot.character.position());
            match comparison.watch(gap, tick.dt()) {
                Agreement::Together if !other.is_done => continue,
                Agreement::Parted(_) if comparison.is_on_a_knife_edge(&bot.character, &world)? => {
                    tally.knife_edges += 1
                }
                Agreement::Parted(fault) => {
                    tally.record_fault(Some(bot.finding(fault, tick)), |finding| {
                        replay(&[bot, other], finding, scenario)
                    });
                }
                _ => {}
            }
            *twin = None;
        }
    }
    Ok(tally)
}

fn begin(hall: &Hall, config: &Arc<Config>, world: &BuiltinWorld, random: &mut Rng) -> Result<Life> {
    let ((drill, frame), now) = (hall.drills[random.usize(..hall.drills.len())], world.now());
    let attempt = Attempt::new(drill, frame);
    let character = Character::spawn(config.clone(), attempt.spawn(), world)?;
    let on_deck =
        hall.deck.map(|deck| Spawn::at(character.position() + deck.offset(now.time())).with_up(character.up()));
    let twin = on_deck.map(|spawn| Character::spawn(config.clone(), spawn, world)).transpose()?;
    // Only the ground can hand the deck's velocity to a twin.
    let twin = twin.filter(|twin| twin.is_grounded() && character.is_grounded());
    Ok(Life {
        twin: twin.map(|twin| (Bot::new(twin, config.clone(), now.number()), Comparison::default())),
        bot: Bot::new(character, config.clone(), now.number()).refereed().drilled(attempt),
    })
}
