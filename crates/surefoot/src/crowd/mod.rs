//! Stepping characters that meet each other.
//!
//! 1. Everybody is carried by their base, and is frozen as a `proxy`.
//! 2. A `grid` finds the pairs that may meet. Everybody takes a `turn`, moving behind planes that stand for the others.
//!    Nobody sees another's move, so order and threads cannot matter.
//! 3. Those who stand on others follow them (`stacks`).
//! 4. Whoever overlaps another, from a carry or a push, is parted with its whole `island` (`settle`).

mod among;
mod bystander;
mod grid;
mod island;
mod member;
mod pair;
mod proxy;
mod settle;
mod solver;
mod stacks;
mod turn;
mod walls;

use std::borrow::BorrowMut;

use glam::DVec3;

pub use self::among::Among;
pub use self::bystander::Bystander;
use self::grid::Grid;
use self::member::Member;
use self::proxy::{Proxy, carrier_of};
use self::settle::{Parts, Settling};
use self::stacks::Stacks;
use self::turn::{Orders, Picture, Stage};
use crate::character::{Character, is_playable};
use crate::collision::SeparatingPlane;
use crate::data::Input;
use crate::modes::Game;
use crate::world::{BodyId, Tick, World};
use crate::{Error, limits};

/// This many characters share working memory, which then stays in the processor's cache, and go to one thread.
const BATCH: usize = 32;

/// Steps characters so that they block, carry and push each other, with the same result in any order and on any
/// number of threads.
///
/// It holds only working memory, so keep one and use it for every tick.
///
/// ```
/// use surefoot::{Body, BuiltinWorld, Character, Config, Crowd, Input, Shape, Tick};
///
/// let mut world = BuiltinWorld::new();
/// world.insert(0, Body::new(Shape::cuboid([20.0, 1.0, 20.0])?).at([0.0, -0.5, 0.0]))?;
/// let spawn = |x| Character::spawn(Config::default(), [x, 0.0, 0.0], &world);
/// let mut pair = [spawn(-2.0)?, spawn(2.0)?];
/// let inputs = [1.0, -1.0].map(|x| Input::default().moving([x, 0.0, 0.0]));
/// let mut crowd = Crowd::new();
/// for number in 1..=60 {
///     let tick = Tick::at_rate(number, 60.0);
///     world.advance(tick)?;
///     crowd.step(&mut pair, &inputs, &world, tick)?;
/// }
/// assert!((pair[1].position().x - pair[0].position().x - 0.6).abs() < 0.01);
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    members: Vec<Member>,
    proxies: Vec<Proxy>,
    grid: Grid,
    planes: Vec<Vec<SeparatingPlane>>,
    stacks: Stacks,
    settling: Settling,
    is_parallel: bool,
}

impl Crowd {
    /// A crowd that steps on the calling thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to step on rayon's threads. No result changes.
    #[cfg(feature = "rayon")]
    pub fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    /// Plays one tick for every character, each with the input at its place. They may be owned or `&mut`.
    ///
    /// # Errors
    /// As for [`Character::step`], or if there is not one input for each character. Nobody has then moved.
    pub fn step<G: Game, C: BorrowMut<Character<G>> + Send>(
        &mut self,
        characters: &mut [C],
        inputs: &[Input],
        world: &dyn World,
        tick: Tick,
    ) -> Result<(), Error> {
        self.step_among(characters, inputs, &[], world, tick)
    }

    /// As [`step`](Self::step), with bystanders that block them too.
    ///
    /// # Errors
    /// As for `step`, or if a bystander's numbers are not finite.
    pub fn step_among<G: Game, C: BorrowMut<Character<G>> + Send>(
        &mut self,
        characters: &mut [C],
        inputs: &[Input],
        bystanders: &[Bystander],
        world: &dyn World,
        tick: Tick,
    ) -> Result<(), Error> {
        one_each("the inputs", inputs.len(), characters.len())?;
        self.play(characters, bystanders, Stage { orders: Orders::Inputs(inputs), world, tick })
    }

    /// Plays one tick of [`Character::move_and_slide`] for every character, each at the velocity at its place, among
    /// any bystanders.
    ///
    /// # Errors
    /// As for [`step_among`](Self::step_among), or if a velocity is not finite. Nobody has then moved.
    pub fn move_and_slide<G: Game, C: BorrowMut<Character<G>> + Send>(
        &mut self,
        characters: &mut [C],
        velocities: &[DVec3],
        bystanders: &[Bystander],
        world: &dyn World,
        tick: Tick,
    ) -> Result<(), Error> {
        one_each("the velocities", velocities.len(), characters.len())?;
        velocities.iter().try_for_each(|&velocity| limits::vector("a velocity", velocity, f64::MAX).map(drop))?;
        self.play(characters, bystanders, Stage { orders: Orders::Velocities(velocities), world, tick })
    }

    fn play<G: Game, C: BorrowMut<Character<G>> + Send>(
        &mut self,
        characters: &mut [C],
        bystanders: &[Bystander],
        stage: Stage<'_>,
    ) -> Result<(), Error> {
        bystanders.iter().try_for_each(Bystander::check)?;
        if !is_playable(stage.world, stage.tick)? {
            characters.iter_mut().for_each(|character| character.borrow_mut().pass());
            return Ok(());
        }
        let Self { members, proxies, grid, planes, stacks, settling, is_parallel } = self;
        members.clear();
        members.resize(characters.len(), Member::NEW);
        proxies.resize(characters.len(), Proxy::NOBODY);
        planes.resize_with(characters.len().div_ceil(BATCH), || Vec::with_capacity(limits::NEIGHBOURS / 2));

        in_batches(characters, proxies, planes, *is_parallel, |place, character, proxy, _| {
            // A rider waits until its carrier has been carried.
            if carrier_of(character) == BodyId::ANONYMOUS && !stage.lets_sleep(place, character) {
                character.ride(None, stage.world, stage.tick);
            }
            *proxy = Proxy::of(character, stage.reach(place, character));
        });
        stacks.ride(characters, (members, proxies), bystanders, stage);
        proxies.extend(bystanders.iter().map(Proxy::of_bystander));
        grid.rebuild(proxies.iter().map(Proxy::bounds));

        let picture = Picture { stage, proxies, grid };
        in_batches(characters, members, planes, *is_parallel, |place, character, member, planes| {
            picture.play(place, character, member, planes);
        });
        stacks.regroup(characters, members, proxies);
        stacks.follow(characters, members, stage, |_| {});
        settling.settle(characters, Parts { members, proxies, grid, stacks }, stage);
        stacks.drop_parted(characters, members, stage);
        Ok(())
    }
}

fn one_each(what: &'static str, count: usize, characters: usize) -> Result<(), Error> {
    match count == characters {
        true => Ok(()),
        false => Err(Error::invalid(what, format!("number {count}, for {characters} characters"))),
    }
}

/// Runs `work` on each character, with its place, its item and its batch's working memory.
fn in_batches<G: Game, C: BorrowMut<Character<G>> + Send, T: Send>(
    characters: &mut [C],
    items: &mut [T],
    planes: &mut [Vec<SeparatingPlane>],
    is_parallel: bool,
    work: impl Fn(usize, &mut Character<G>, &mut T, &mut Vec<SeparatingPlane>) + Sync,
) {
    let batch = |number: usize, characters: &mut [C], items: &mut [T], planes: &mut Vec<SeparatingPlane>| {
        characters.iter().for_each(|character| character.borrow().warm());
        for ((place, character), item) in (number * BATCH..).zip(characters).zip(items) {
            work(place, character.borrow_mut(), item, planes);
        }
    };
    #[cfg(feature = "rayon")]
    if is_parallel {
        use rayon::prelude::*;
        let batches = characters.par_chunks_mut(BATCH).zip(items.par_chunks_mut(BATCH)).zip(planes).enumerate();
        return batches
            .with_max_len(1)
            .for_each(|(number, ((characters, items), planes))| batch(number, characters, items, planes));
    }
    let _ = is_parallel;
    let batches = characters.chunks_mut(BATCH).zip(items.chunks_mut(BATCH)).zip(planes).enumerate();
    batches.for_each(|(number, ((characters, items), planes))| batch(number, characters, items, planes));
}
