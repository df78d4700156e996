//! Characters that stand on each other.
//!
//! A rider moves as its carrier's head does, in two parts: by the carrier's ride before anybody acts, and by whatever
//! moves the carrier after that. Its velocity is the carrier's own, so a step or a change of height gives it none.

use std::borrow::BorrowMut;

use glam::DVec3;

use super::bystander::Bystander;
use super::member::Member;
use super::pair::separation;
use super::proxy::Proxy;
use super::turn::Stage;
use crate::character::Character;
use crate::data::{Event, Placement};
use crate::modes::Game;
use crate::motor::CarrierMotion;
use crate::tolerances::{NEAR_GROUND, SKIN, TINY};
use crate::world::BodyId;

/// Anyone higher than this in a stack is not carried. It also ends a ring of characters that stand on each other.
const TALLEST_STACK: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Rider {
    place: usize,
    stands_on: BodyId,
    /// How many of the crowd are below it.
    storey: usize,
    /// Where the carrier's head was when it last followed.
    head: DVec3,
}

/// The riders of a crowd, from the bottom up.
#[derive(Clone, Debug, Default)]
pub(super) struct Stacks {
    riders: Vec<Rider>,
}

impl Stacks {
    /// Carries those who start the tick on a character. Everybody else has been carried already.
    pub fn ride<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &mut [C],
        (members, proxies): (&mut [Member], &mut [Proxy]),
        bystanders: &[Bystander],
        stage: Stage<'_>,
    ) {
        self.riders.clear();
        self.enlist(proxies.iter().map(|proxy| proxy.stands_on));
        self.sort(members, proxies);
        for &Rider { place, stands_on: id, .. } in &self.riders {
            let motion = match members[place].carrier.map(|below| characters[below as usize].borrow()) {
                Some(below) => (!below.runtime.ride.was_placed).then(|| {
                    let (start, end) = (head(&below.runtime.outcome.from), head(&below.placement()));
                    CarrierMotion { id, start, end, velocity: below.velocity() }
                }),
                None => bystanders.iter().find(|below| below.id == id).map(|&Bystander { velocity, .. }| {
                    CarrierMotion { id, start: DVec3::ZERO, end: velocity * stage.dt(), velocity }
                }),
            };
            let rider = characters[place].borrow_mut();
            rider.ride(motion, stage.world, stage.tick);
            proxies[place] = Proxy::of(rider, stage.reach(place, rider));
        }
        // A carrier rises no further than the whole stack can.
        for &Rider { place, .. } in self.riders.iter().rev() {
            let Some(below) = members[place].carrier.map(|below| below as usize) else { continue };
            let rise = proxies[below].up * (proxies[below].reach + proxies[below].headroom);
            let own = characters[place].borrow_mut().motor(stage.world, stage.tick).room_toward(rise);
            let room = own.into_iter().chain(members[place].ceiling.map(|ceiling| ceiling.1)).reduce(f64::min);
            let key = |(rider, room): (u32, f64)| (room, proxies[rider as usize].id);
            if let Some(ceiling) = room.map(|room| (place as u32, room))
                && members[below].ceiling.is_none_or(|other| key(ceiling) < key(other))
            {
                members[below].ceiling = Some(ceiling);
            }
        }
    }

    /// After the own moves: the riders are now those who stand on a character, or have just jumped from one.
    pub fn regroup<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &[C],
        members: &mut [Member],
        proxies: &[Proxy],
    ) {
        for rider in &self.riders {
            // A carrier does not keep clear of its rider, who may have stepped off into its way.
            let member = &mut members[rider.place];
            member.may_overlap |= member.carrier.take().is_none() || member.stands_on != rider.stands_on;
        }
        self.riders.retain(|rider| {
            let character = characters[rider.place].borrow();
            character.runtime.ride.was_carried && !character.is_grounded()
        });
        self.enlist(members.iter().map(|member| member.stands_on));
        self.sort(members, proxies);
    }

    /// Moves each rider as its carrier's head has moved, and reports its place.
    pub fn follow<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &mut [C],
        members: &mut [Member],
        stage: Stage<'_>,
        mut moved: impl FnMut(usize),
    ) {
        for rider in &mut self.riders {
            let member = &mut members[rider.place];
            let Some(below) = member.carrier.map(|below| characters[below as usize].borrow()) else { continue };
            let (now, velocity, shape) = (head(&below.placement()), below.velocity(), below.capsule());
            let mut travel = now - std::mem::replace(&mut rider.head, now);
            let character = characters[rider.place].borrow_mut();
            if character.base() == Some(rider.stands_on) {
                character.state.base_velocity = velocity + 0.0;
            } else if character.is_grounded() && travel.length_squared() > TINY * TINY {
                // One who does not ride still keeps to its ground, as it would over a step.
                let gap = separation(&character.capsule(), &shape).gap;
                travel = character.up * -gap.clamp(0.0, character.config().step_height);
                member.may_overlap = true;
            }
            if travel.length_squared() > TINY * TINY {
                stage.amend(character, |motor| motor.displace(travel));
                character.runtime.outcome.base_motion.iter_mut().for_each(|motion| motion.end.position += travel);
                (member.has_strayed, member.may_overlap) = (true, true);
                moved(rider.place);
            }
        }
        // One who has jumped off goes along for the carrier's own move, and no longer.
        self.riders.retain(|rider| characters[rider.place].borrow().is_grounded());
    }

    /// At the end of the tick, takes the ground from those whom a wall or a neighbour has parted from it. One who has
    /// just come down stands on a plane that is a little short of the head, and is left there.
    pub fn drop_parted<G: Game, C: BorrowMut<Character<G>>>(
        &self,
        characters: &mut [C],
        members: &[Member],
        stage: Stage<'_>,
    ) {
        for &Rider { place, .. } in &self.riders {
            let Some(below) = members[place].carrier else { continue };
            let shape = characters[below as usize].borrow().capsule();
            let rider = characters[place].borrow_mut();
            let is_new_ground = |event: &Event| matches!(event, Event::Landed { .. } | Event::BaseChanged { .. });
            if separation(&rider.capsule(), &shape).gap > NEAR_GROUND - SKIN
                && !rider.outcome().events().iter().any(is_new_ground)
            {
                stage.amend(rider, |motor| motor.lose_ground());
            }
        }
    }

    #[inline]
    fn enlist(&mut self, carriers: impl Iterator<Item = BodyId>) {
        let riders = carriers.enumerate().filter(|&(_, id)| id != BodyId::ANONYMOUS);
        self.riders.extend(riders.map(|(place, stands_on)| Rider { place, stands_on, storey: 0, head: DVec3::ZERO }));
    }

    /// Finds each rider's carrier, and puts the riders in order from the bottom.
    fn sort(&mut self, members: &mut [Member], proxies: &[Proxy]) {
        if self.riders.is_empty() {
            return;
        }
        self.riders.sort_unstable_by_key(|rider| rider.stands_on);
        for (place, below) in proxies[..members.len()].iter().enumerate() {
            let first = self.riders.partition_point(|rider| rider.stands_on < below.id);
            for rider in self.riders[first..].iter_mut().take_while(|rider| rider.stands_on == below.id) {
                (members[rider.place].carrier, rider.head) = (Some(place as u32), below.head());
            }
        }
        for rider in &mut self.riders {
            let stack = std::iter::successors(members[rider.place].carrier, |&below| members[below as usize].carrier);
            rider.storey = stack.take(TALLEST_STACK).count();
        }
        let too_high = self.riders.iter().filter(|rider| rider.storey == TALLEST_STACK);
        too_high.for_each(|rider| members[rider.place].carrier = None);
        self.riders.sort_unstable_by_key(|rider| rider.storey);
    }
}

/// The top of a capsule.
fn head(placement: &Placement) -> DVec3 {
    placement.position + placement.up * placement.height
}
