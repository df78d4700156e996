//! Crowds

use std::borrow::{Borrow, BorrowMut};

use atomic_refcell::AtomicRefMut;
use surefoot as sf;
use surefoot::glam::DVec3;
use surefoot::modes::Standard;

use crate::any_character::{Either, Kind};
use crate::character::{Character, State, state_of};
use crate::custom::Custom;
use crate::edge::{Fault, Flag, Handle, In, Out, Result, SizedIn, SizedOut, object};
use crate::errors::{Status, call};
use crate::input::Input;
use crate::values::{Tick, Vec3};
use crate::world::World;

/// Steps characters so that they block, carry and push each other, with the same result in any order and on any number
/// of threads. It holds only working memory, so keep one and use it for every tick.
pub type Crowd = Handle<Stepper>;
object!(Stepper, "sf_crowd", 8);

/// Creates a crowd. A parallel one steps on a pool with a thread for each core, where callbacks then run too. The pool
/// is started on first use and never ends, so the library must not be unloaded after that.
#[unsafe(no_mangle)]
pub extern "C" fn sf_crowd_create(is_parallel: Flag, crowd: Out<Crowd>) -> Status {
    call(|| {
        let mut stepper = Stepper::default();
        stepper.crowd.set_parallel(is_parallel.get());
        crowd.fill("crowd", || Crowd::new(stepper))
    })
}

/// Destroys the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_crowd_destroy(crowd: Crowd) -> Status {
    call(|| crowd.destroy())
}

/// Plays one tick for `count` characters, each with the input at its place. Either all have a game, or none has.
#[unsafe(no_mangle)]
pub extern "C" fn sf_crowd_step(
    crowd: Crowd,
    world: World,
    tick: Tick,
    characters: In<Character>,
    inputs: SizedIn<Input>,
    count: usize,
) -> Status {
    call(|| {
        let Stepper { crowd, members, inputs: read, .. } = &mut *crowd.write()?;
        read.clear();
        for input in inputs.each("inputs", count)? {
            read.push(input.checked()?);
        }
        members.play(characters.slice("characters", count)?, Turn { crowd, world, tick, orders: Orders::Inputs(read) })
    })
}

/// As `sf_character_move_and_slide`, for `count` characters, each at the velocity at its place.
#[unsafe(no_mangle)]
pub extern "C" fn sf_crowd_move_and_slide(
    crowd: Crowd,
    world: World,
    tick: Tick,
    characters: In<Character>,
    velocities: In<Vec3>,
    count: usize,
) -> Status {
    call(|| {
        let Stepper { crowd, members, velocities: read, .. } = &mut *crowd.write()?;
        read.clear();
        read.extend(velocities.slice("velocities", count)?.iter().map(|&velocity| DVec3::from(velocity)));
        let orders = Orders::Velocities(read);
        members.play(characters.slice("characters", count)?, Turn { crowd, world, tick, orders })
    })
}

/// Gets the states of `count` characters in one call. On an error, those before the one at fault have been written.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_states(characters: In<Character>, states: SizedOut<State>, count: usize) -> Status {
    call(|| {
        let mut pairs = characters.slice("characters", count)?.iter().zip(states.places("states", count)?);
        pairs.try_for_each(|(&character, place)| state_of(character).map(|state| place.set(state)))
    })
}

/// A crowd, and lists that are kept so that a steady tick allocates nothing.
#[derive(Default)]
#[doc(hidden)]
pub struct Stepper {
    crowd: sf::Crowd,
    members: Members,
    inputs: Vec<sf::Input>,
    velocities: Vec<DVec3>,
}

/// Both are empty between calls.
#[derive(Default)]
struct Members(Vec<Locked<Standard>>, Vec<Locked<Custom>>);

struct Locked<G: Kind>(AtomicRefMut<'static, sf::Character<G>>);

struct Turn<'a> {
    crowd: &'a mut sf::Crowd,
    world: World,
    tick: Tick,
    orders: Orders<'a>,
}

enum Orders<'a> {
    Inputs(&'a [sf::Input]),
    Velocities(&'a [DVec3]),
}

impl Members {
    fn play(&mut self, characters: &[Character], turn: Turn<'_>) -> Result {
        let has_game = match characters.first() {
            Some(first) => matches!(first.write()?.own()?, Either::Custom(_)),
            None => false,
        };
        if has_game { turn.play(characters, &mut self.1) } else { turn.play(characters, &mut self.0) }
    }
}

impl Turn<'_> {
    fn play<G: Kind>(self, characters: &[Character], kept: &mut Vec<Locked<G>>) -> Result {
        // Taken out, so that an error or a panic lets go of the characters.
        let mut members = std::mem::take(kept);
        for character in characters {
            let mut held = character.write()?;
            held.own()?;
            let member = AtomicRefMut::filter_map(held, |held| G::pick(held.own().ok()?));
            members.push(Locked(member.ok_or_else(|| Fault::invalid("only some of the characters have a game"))?));
        }
        let (world, tick) = (self.world.read()?, self.tick.into());
        match self.orders {
            Orders::Inputs(inputs) => self.crowd.step(&mut members, inputs, &*world, tick)?,
            Orders::Velocities(velocities) => {
                self.crowd.move_and_slide(&mut members, velocities, &[], &*world, tick)?
            }
        }
        members.clear();
        *kept = members;
        Ok(())
    }
}

impl<G: Kind> Borrow<sf::Character<G>> for Locked<G> {
    #[inline]
    fn borrow(&self) -> &sf::Character<G> {
        &self.0
    }
}

impl<G: Kind> BorrowMut<sf::Character<G>> for Locked<G> {
    #[inline]
    fn borrow_mut(&mut self) -> &mut sf::Character<G> {
        &mut self.0
    }
}
