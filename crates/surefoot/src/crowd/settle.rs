//! The end of a crowd's tick: parting those who overlap, island by island, in rounds.
//!
//! 1. Each character that overlaps another has its island solved.
//! 2. The members are moved by their shifts, as far as the world allows. Riders follow.
//! 3. Those who were moved are tested again, with the walls that stopped them.
//! 4. Overlap that is left, when no round makes more room, is a crush.
//!
//! An island reads nothing of another, and nobody moves until all are solved, so their order cannot matter.

use std::borrow::BorrowMut;

use glam::DVec3;

use super::grid::Grid;
use super::island::{Island, Neighbourhood};
use super::member::Member;
use super::pair::separation;
use super::proxy::Proxy;
use super::stacks::Stacks;
use super::turn::Stage;
use super::walls::Walls;
use crate::character::Character;
use crate::data::Event;
use crate::geometry::{Aabb, math};
use crate::modes::Game;
use crate::tolerances::{CRUSHING, ISLAND_MARGIN, LEAST_REFUSAL, PRESSED, SKIN, TINY};
use crate::world::{BodyId, Hit};

/// The most rounds. From half way, everybody gives way alike.
const ROUNDS: u8 = 32;
/// After this many rounds, it is enough that nobody really overlaps.
const EXACT_ROUNDS: u8 = 6;
/// An island whose members have more neighbours than this each gets fewer rounds in proportion.
const MOST_CROWDING: usize = 128;

/// The working memory for parting a crowd.
#[derive(Clone, Debug, Default)]
pub(super) struct Settling {
    island: Island,
    walls: Walls,
    /// The places of those who are tested in the next round.
    suspects: Vec<usize>,
    /// The places of those whom no round will help.
    stuck: Vec<usize>,
    shifts: Vec<(usize, DVec3)>,
    /// A place, with an overlap's depth and the other's id.
    crushes: Vec<(usize, f64, BodyId)>,
}

/// The parts of a crowd that settling changes.
pub(super) struct Parts<'a> {
    pub members: &'a mut [Member],
    pub proxies: &'a mut [Proxy],
    pub grid: &'a mut Grid,
    pub stacks: &'a mut Stacks,
}

impl Settling {
    pub fn settle<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &mut [C],
        mut parts: Parts<'_>,
        stage: Stage<'_>,
    ) {
        self.suspects.clear();
        self.suspects.extend((0..characters.len()).filter(|&place| parts.members[place].may_overlap));
        if self.suspects.is_empty() {
            return;
        }
        self.walls.clear();
        self.stuck.clear();
        parts.refresh(characters, 0..parts.proxies.len());
        for round in 1..=ROUNDS {
            self.solve_islands(characters, &mut parts, round, stage);
            self.suspects.clear();
            if self.shifts.is_empty() {
                break;
            }
            for &(place, shift) in &self.shifts {
                if shift.length_squared() > TINY * TINY {
                    shove(characters[place].borrow_mut(), &mut parts.members[place], shift, &mut self.walls, stage);
                }
                self.suspects.push(place);
            }
            parts.stacks.follow(characters, parts.members, stage, |place| self.suspects.push(place));
            parts.refresh(characters, self.suspects.iter().copied());
        }
        self.stuck.append(&mut self.suspects);
        self.report_crushes(characters, &Neighbourhood { proxies: parts.proxies, grid: parts.grid });
    }

    fn solve_islands<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &mut [C],
        Parts { members, proxies, grid, .. }: &mut Parts<'_>,
        round: u8,
        stage: Stage<'_>,
    ) {
        let (around, island) = (Neighbourhood { proxies, grid }, &mut self.island);
        let slack = if round <= EXACT_ROUNDS { PRESSED } else { SKIN };
        self.shifts.clear();
        for &seed in &self.suspects {
            let mut overlaps = false;
            if members[seed].round != round {
                around.visit_near(seed, |_, gap| overlaps |= gap < -slack);
            }
            if !overlaps {
                continue;
            }
            island.gather(seed, &around, members, round);
            let rounds = usize::from(ROUNDS) * MOST_CROWDING * island.places.len() / island.crowding;
            island.link(characters, (members, proxies), slack);
            if usize::from(round) > rounds.max(1)
                || !island.part(characters, (members, proxies), &self.walls, round > ROUNDS / 2)
            {
                self.stuck.extend(&island.places);
                continue;
            }
            self.shifts.extend(island.places.iter().zip(&island.nodes).map(|(&place, node)| (place, node.shift)));
            for (&[first, second], _) in island.pairs.iter().zip(&island.links).filter(|(_, link)| link.force > 0.0) {
                for (own, other) in [(first, second), (second, first)] {
                    if let Some(character) = characters.get_mut(own) {
                        note_contact(character.borrow_mut(), &proxies[other], stage);
                    }
                }
            }
        }
    }

    /// Tells each of those who still overlap of its deepest overlap, unless a body has crushed it already.
    fn report_crushes<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &mut [C],
        around: &Neighbourhood<'_>,
    ) {
        let deeper = |a: &(usize, f64, BodyId), b: &(usize, f64, BodyId)| b.1.total_cmp(&a.1).then(a.2.cmp(&b.2));
        self.stuck.sort_unstable();
        self.stuck.dedup();
        self.crushes.clear();
        for &place in &self.stuck {
            let (own, mut deepest) = (around.proxies[place].id, None);
            around.visit_near(place, |other, gap| {
                let crush = (place, -gap - SKIN, around.proxies[other].id);
                if crush.1 > CRUSHING {
                    deepest = deepest.into_iter().chain([crush]).min_by(deeper);
                    if other < characters.len() && self.stuck.binary_search(&other).is_err() {
                        self.crushes.push((other, crush.1, own));
                    }
                }
            });
            self.crushes.extend(deepest);
        }
        self.crushes.sort_unstable_by(deeper);
        for &(place, depth, body) in &self.crushes {
            let outcome = &mut characters[place].borrow_mut().runtime.outcome;
            if !outcome.events.iter().any(|event| matches!(event, Event::Crushed { .. })) {
                outcome.emit(Event::Crushed { body, depth });
            }
        }
    }
}

impl Parts<'_> {
    /// Brings these proxies up to date, and the grid too if one has left its box.
    fn refresh<G: Game, C: BorrowMut<Character<G>>>(&mut self, characters: &[C], places: impl Iterator<Item = usize>) {
        let bounds = |proxy: &Proxy, margins: f64| -> Aabb {
            proxy.capsule.bounds().padded(margins * ISLAND_MARGIN * proxy.capsule.radius + SKIN)
        };
        let mut is_stale = false;
        for place in places {
            if let Some(character) = characters.get(place) {
                self.proxies[place] = Proxy::of(character.borrow(), 0.0);
            }
            is_stale |= !self.grid.holds(place, &bounds(&self.proxies[place], 1.0));
        }
        if is_stale {
            self.grid.rebuild(self.proxies.iter().map(|proxy| bounds(proxy, 3.0)));
        }
    }
}

/// Moves a member by its shift, and learns of a wall from the part that is refused.
fn shove<G: Game>(
    character: &mut Character<G>,
    member: &mut Member,
    shift: DVec3,
    walls: &mut Walls,
    stage: Stage<'_>,
) {
    let (from, held) = (character.position, if character.is_on_foot() { character.up } else { DVec3::ZERO });
    stage.amend(character, |motor| motor.displace(shift));
    member.has_strayed = true;
    let made = math::across(character.position - from, held);
    let refused = made - math::across(shift, held);
    if refused.length() > LEAST_REFUSAL && refused.dot(shift) < 0.0 {
        walls.add(member, &character.capsule(), refused.normalize());
    }
    // Being pushed back costs momentum, but not the pace that the input asks for: that is what keeps up the push.
    if let Some(way) = made.try_normalize() {
        let momentum = -character.state.velocity.dot(way) + member.intent.dot(way).min(0.0);
        character.state.velocity += way * momentum.clamp(0.0, made.length() / stage.dt()) + 0.0;
    }
}

fn note_contact<G: Game>(character: &mut Character<G>, other: &Proxy, stage: Stage<'_>) {
    let found = separation(&character.capsule(), &other.capsule);
    let (point, normal, body) = (found.point, found.normal, other.id);
    let hit = Hit {
        fraction: 0.0,
        distance: 0.0,
        point,
        normal,
        surface_normal: normal,
        body,
        triangle: 0,
        is_character: true,
    };
    if normal != DVec3::ZERO {
        character.motor(stage.world, stage.tick).note_late_contact(&hit);
    }
}
