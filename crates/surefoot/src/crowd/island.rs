//! One island: characters that touch or nearly touch, directly or through others, and the shifts that part them.
//!
//! 1. Flood out from one that overlaps another, and put the members in order of id.
//! 2. Link each near pair.
//! 3. Solve with only those moving who push or are to blame, each by its mass.
//! 4. If that makes too little room, solve with everybody moving alike.

use std::borrow::Borrow;
use std::cmp::Ordering;

use glam::DVec3;

use super::grid::Grid;
use super::member::Member;
use super::pair::{Separation, separation};
use super::proxy::{Kind, Proxy};
use super::solver::{Link, Node, solve};
use super::walls::Walls;
use crate::character::Character;
use crate::geometry::math;
use crate::limits;
use crate::modes::Game;
use crate::tolerances::{ISLAND_MARGIN, LEAST_RELIEF, MOST_MASS_RATIO, PRESSED, SKIN, TIE_BREAK};

/// The golden angle, in degrees. Places this far apart on a spiral fill a disc evenly.
const SPIRAL: f64 = 137.507_764;

/// Everybody as they are now.
pub(super) struct Neighbourhood<'a> {
    pub proxies: &'a [Proxy],
    pub grid: &'a Grid,
}

impl Neighbourhood<'_> {
    /// An order that does not depend on the crowd's. Only two with no id in the very same place need theirs.
    fn order(&self, first: usize, second: usize) -> Ordering {
        let place = |index: usize| (self.proxies[index].capsule.low.to_array().map(f64::to_bits), index);
        self.proxies[first].id.cmp(&self.proxies[second].id).then_with(|| place(first).cmp(&place(second)))
    }

    /// Visits those who are near enough to share an island with one, with the gap to each.
    #[inline]
    pub fn visit_near(&self, place: usize, mut visit: impl FnMut(usize, f64)) {
        let own = &self.proxies[place];
        self.grid.visit_near(place, |index| {
            let other = &self.proxies[index];
            if other.kind != Kind::Guess && own.meets(other) {
                // Both of a pair must find the same bits.
                let (first, second) = if self.order(place, index).is_lt() { (own, other) } else { (other, own) };
                let gap = separation(&first.capsule, &second.capsule).gap;
                if gap < ISLAND_MARGIN * (first.capsule.radius + second.capsule.radius) {
                    visit(index, gap);
                }
            }
        });
    }
}

/// The working memory for one island after another.
#[derive(Clone, Debug, Default)]
pub(super) struct Island {
    /// The members' places, in the order of their nodes.
    pub places: Vec<usize>,
    /// One for each member, and a last that stands for every bystander.
    pub nodes: Vec<Node>,
    /// The places of each link's two characters.
    pub pairs: Vec<[usize; 2]>,
    pub links: Vec<Link>,
    /// How many neighbours the members have between them.
    pub crowding: usize,
    near: Vec<(f64, usize)>,
}

impl Island {
    /// Finds the island of `seed`, and marks its members with the round.
    pub fn gather(&mut self, seed: usize, around: &Neighbourhood<'_>, members: &mut [Member], round: u8) {
        let Self { places, pairs, near, crowding, .. } = self;
        places.clear();
        pairs.clear();
        places.push(seed);
        (members[seed].round, *crowding) = (round, 0);
        let mut next = 0;
        while let Some(&place) = places.get(next) {
            near.clear();
            around.visit_near(place, |other, gap| {
                *crowding += 1;
                let is_member = other < members.len();
                if is_member && std::mem::replace(&mut members[other].round, round) != round {
                    places.push(other);
                }
                // A rider follows its carrier, so it needs no link to it until the two overlap.
                let (ours, theirs) = (&around.proxies[place], &around.proxies[other]);
                let is_stack = gap >= -PRESSED && (ours.carries(theirs) || theirs.carries(ours));
                if !is_stack && (!is_member || around.order(place, other).is_lt()) {
                    near.push((gap, other));
                }
            });
            if near.len() > limits::NEIGHBOURS {
                let nearer = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(around.order(a.1, b.1));
                near.select_nth_unstable_by(limits::NEIGHBOURS, nearer);
                near.truncate(limits::NEIGHBOURS);
            }
            pairs.extend(near.iter().map(|&(_, other)| [place, other]));
            next += 1;
        }
        places.sort_unstable_by(|&a, &b| around.order(a, b));
        places.iter().zip(0..).for_each(|(&place, node)| members[place].node = node);
        pairs.sort_unstable_by(|a, b| {
            members[a[0]].node.cmp(&members[b[0]].node).then_with(|| around.order(a[1], b[1]))
        });
    }

    /// Links the pairs. An overlap of no more than `slack` metres is left as it is.
    pub fn link<G: Game, C: Borrow<Character<G>>>(
        &mut self,
        characters: &[C],
        (members, proxies): (&[Member], &[Proxy]),
        slack: f64,
    ) {
        let travel = |place: usize| match characters.get(place).map(C::borrow) {
            Some(character) => character.position - character.runtime.outcome.from.position,
            None => DVec3::ZERO,
        };
        self.links.clear();
        for &pair in &self.pairs {
            let nodes = pair.map(|place| members.get(place).map_or(self.places.len(), |member| member.node as usize));
            let [first, second] = pair.map(|place| &proxies[place]);
            let Separation { mut gap, mut normal, .. } = separation(&first.capsule, &second.capsule);
            // This deep, the nearest way out may be on the far side. The way that they came in is not.
            if gap < -0.5 * (first.capsule.radius + second.capsule.radius) {
                let travel = travel(pair[0]) - travel(pair[1]);
                let before = separation(&first.capsule.moved(-travel), &second.capsule);
                let spot = |node: usize| math::yaw_to_forward(SPIRAL * node as f64, first.up) * (node as f64).sqrt();
                normal = [before.normal, normal]
                    .into_iter()
                    .find(|&way| way != DVec3::ZERO)
                    .unwrap_or_else(|| (spot(nodes[0]) - spot(nodes[1])).normalize());
                gap = gap.min(before.gap + travel.dot(normal));
            }
            self.links.push(Link::new(nodes, normal, if gap < -slack { gap } else { gap.max(0.0) }));
        }
    }

    /// Finds the members' shifts, and says whether they would make any room. `is_forced` skips step 3.
    pub fn part<G: Game, C: Borrow<Character<G>>>(
        &mut self,
        characters: &[C],
        (members, proxies): (&[Member], &[Proxy]),
        walls: &Walls,
        is_forced: bool,
    ) -> bool {
        self.nodes.clear();
        for &place in &self.places {
            let held = if proxies[place].is_on_foot { proxies[place].up } else { DVec3::ZERO };
            self.nodes.push(Node::new(0.0, held, walls.around(&members[place], &proxies[place].capsule)));
        }
        self.nodes.push(Node::default());
        let depth = self.links.iter().fold(0.0, |depth, link| f64::max(depth, -link.gap));
        let is_parted = !is_forced && self.weigh(characters, members, proxies) && {
            solve(&mut self.nodes, &mut self.links);
            self.links.iter().all(|link| -link.gap_after(&self.nodes) < 0.5 * depth)
        };
        if !is_parted {
            self.nodes[..self.places.len()].iter_mut().for_each(|node| node.mobility = 1.0);
            solve(&mut self.nodes, &mut self.links);
        }
        let relief = |link: &Link| link.gap_after(&self.nodes).min(0.0) - link.gap;
        let makes_room = self.links.iter().any(|link| relief(link) > LEAST_RELIEF);

        // A link is a tangent, which holds only so far: round a shape, a step aside of this much clears the overlap.
        let radius = self.places.iter().fold(0.0, |radius, &place| proxies[place].capsule.radius.max(radius));
        let most = depth.max(2.0 * (depth * (radius + SKIN)).sqrt());
        let longest = self.nodes.iter().fold(most, |longest, node| node.shift.length().max(longest));
        self.nodes.iter_mut().for_each(|node| node.shift *= most / longest);
        makes_room
    }

    /// Gives a mobility to those who push or are to blame, and says whether there are any.
    fn weigh<G: Game, C: Borrow<Character<G>>>(
        &mut self,
        characters: &[C],
        members: &[Member],
        proxies: &[Proxy],
    ) -> bool {
        let carried = |place: usize| members.get(place).map_or(DVec3::ZERO, |member| member.carried);
        let overlaps = || self.pairs.iter().zip(&self.links).filter(|(_, link)| link.gap < 0.0);
        let is_blocked = overlaps().any(|(&[a, b], link)| !proxies[a].pushes(&proxies[b], link.normal));
        let is_rammed =
            is_blocked && self.places.iter().any(|&place| characters[place].borrow().runtime.ride.was_pushed);
        let is_carried_in = is_blocked
            && overlaps().any(|(&[a, b], link)| (carried(b) - carried(a)).dot(link.normal) > -0.5 * link.gap);
        let mass_of = |place: usize| {
            let character = characters[place].borrow();
            let is_to_blame = members[place].has_strayed
                || character.runtime.ride.was_placed
                || is_carried_in && carried(place) != DVec3::ZERO;
            (proxies[place].pushes || is_to_blame || is_rammed).then_some(character.config().collision.mass)
        };
        let Some(heaviest) = self.places.iter().filter_map(|&place| mass_of(place)).reduce(f64::max) else {
            return false;
        };
        for (rank, (node, &place)) in self.nodes.iter_mut().zip(&self.places).enumerate() {
            let ratio = |mass: f64| if mass < heaviest { (heaviest / mass).min(MOST_MASS_RATIO) } else { 1.0 };
            let edge = 1.0 + TIE_BREAK * rank as f64 / self.places.len() as f64;
            node.mobility = mass_of(place).map_or(0.0, |mass| ratio(mass) * edge);
        }
        true
    }
}
