//! Stepping characters that block each other.

use std::borrow::BorrowMut;

use super::Character;
use super::character::is_playable;
use super::fence::{self, Bystander, Presence, lower_of};
use super::grid::Grid;
use crate::character::{Event, Input};
use crate::geometry::Pose;
use crate::modes::Game;
use crate::motor::{Lower, Scratch};
use crate::world::{BodyId, Tick, World};
use crate::{Error, limits};

/// Characters that stand on each other move in waves, from the bottom. Any higher than this share the last wave.
const TALLEST_STACK: usize = 8;

/// This many characters share working memory, which then stays in the processor's cache, and go to one thread.
const BATCH: usize = 32;

/// Steps characters so that they block each other, with the same result in any order and on any number of threads.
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
    picture: Vec<Presence>,
    grid: Grid,
    scratch: Vec<Scratch>,
    /// Ids and places, sorted. Filled only while someone stands on a character.
    by_id: Vec<(BodyId, usize)>,
    is_parallel: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    wave: u8,
    /// The place of the character that it stands on.
    below: Option<usize>,
    lower: Option<Lower>,
}

/// What every wave of a tick is given.
struct Turn<'a> {
    inputs: &'a [Input],
    bystanders: &'a [Bystander],
    world: &'a dyn World,
    tick: Tick,
}

impl Turn<'_> {
    fn dt(&self) -> f64 {
        self.tick.dt().min(limits::TIME_STEP)
    }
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
        if characters.len() != inputs.len() {
            return Err(Error::invalid(
                "the inputs",
                format!("number {}, for {} characters", inputs.len(), characters.len()),
            ));
        }
        bystanders.iter().try_for_each(Bystander::check)?;
        if !is_playable(world, tick)? {
            characters.iter_mut().for_each(|character| character.borrow_mut().pass());
            return Ok(());
        }
        self.members.clear();
        self.members.resize(characters.len(), Member::default());
        self.scratch.resize_with(characters.len().div_ceil(BATCH), Scratch::default);
        let turn = Turn { inputs, bystanders, world, tick };
        self.play_wave(characters, &turn, 0);
        for wave in 1..=self.plan_waves(&turn) {
            self.find_lowers(characters, wave);
            self.play_wave(characters, &turn, wave);
        }
        Ok(())
    }

    /// Wave 0 is everybody who does not stand on a character.
    fn play_wave<G: Game, C: BorrowMut<Character<G>> + Send>(
        &mut self,
        characters: &mut [C],
        turn: &Turn<'_>,
        wave: u8,
    ) {
        let Self { members, picture, grid, scratch, is_parallel, .. } = self;
        let &Turn { inputs, bystanders, world, tick } = turn;
        picture.truncate(characters.len());
        picture.resize(characters.len(), Presence::NOBODY);
        in_batches(characters, picture, BATCH, *is_parallel, |place, character, batch| {
            let is_moving = if wave == 0 { lower_of(character).is_none() } else { members[place].wave == wave };
            if is_moving {
                character.ride(members[place].lower, world, tick);
            }
            batch[place % BATCH] = Presence::of(character, &inputs[place], turn.dt(), is_moving);
        });
        picture.extend(bystanders.iter().map(Presence::of_bystander));
        grid.rebuild(picture.iter().map(Presence::bounds));

        in_batches(characters, scratch, 1, *is_parallel, |place, character, scratch| {
            let (own, scratch) = (&picture[place], &mut scratch[0]);
            if !own.is_moving {
                return;
            }
            let (fences, mut is_cut_short) = (&mut scratch.fences, false);
            fences.clear();
            grid.visit_near(place, |other| {
                fences.extend(own.fence(&picture[other], place < other));
                is_cut_short |= fences.len() == 2 * limits::NEIGHBOURS && fence::keep_nearest(fences);
            });
            if fence::keep_nearest(fences) || is_cut_short {
                character.rig.outcome.emit(Event::CutShort);
            }
            character.rig.cache.swap(scratch);
            character.act(inputs[place], world, tick);
            character.rig.cache.swap(scratch);
        });
    }

    /// Reads the picture of wave 0, and gives the last wave.
    fn plan_waves(&mut self, turn: &Turn<'_>) -> u8 {
        let (members, picture) = (&mut self.members, &self.picture[..turn.inputs.len()]);
        let riders = || picture.iter().enumerate().filter(|(_, presence)| !presence.is_moving);
        if riders().next().is_none() {
            return 0;
        }
        self.by_id.clear();
        self.by_id.extend(picture.iter().map(|presence| presence.id).zip(0..));
        self.by_id.sort_unstable();
        for (place, &Presence { stands_on: id, .. }) in riders() {
            let found = self.by_id.binary_search_by_key(&id, |entry| entry.0).ok();
            members[place].below = found.map(|found| self.by_id[found].1);
            let bystander = turn.bystanders.iter().find(|bystander| bystander.id == id);
            members[place].lower =
                bystander.map(|below| Lower { id, start: Pose::IDENTITY, end: Pose::at(below.velocity * turn.dt()) });
        }
        for (place, _) in riders() {
            let stack = std::iter::successors(Some(place), |&above| members[above].below);
            members[place].wave =
                stack.take_while(|&place| !picture[place].is_moving).take(TALLEST_STACK).count() as u8;
        }
        members.iter().map(|member| member.wave).max().unwrap_or(0)
    }

    /// Notes how far the characters that this wave stands on have gone.
    fn find_lowers<G: Game, C: BorrowMut<Character<G>>>(&mut self, characters: &[C], wave: u8) {
        for place in 0..self.members.len() {
            let Member { wave: own_wave, below: Some(below), .. } = self.members[place] else { continue };
            if own_wave == wave && self.members[below].wave < wave {
                let rig = &characters[below].borrow().rig;
                // The head, since that is what is stood on when the one below crouches.
                let head = |at: &crate::Placement| Pose::at(at.position + at.up * at.height);
                self.members[place].lower =
                    Some(Lower { id: rig.id, start: head(&rig.outcome.from), end: head(&rig.outcome.to) });
            }
        }
    }
}

/// Runs `work` on each character, with its place and its batch's `share` of the items.
fn in_batches<G: Game, C: BorrowMut<Character<G>> + Send, T: Send>(
    characters: &mut [C],
    items: &mut [T],
    share: usize,
    is_parallel: bool,
    work: impl Fn(usize, &mut Character<G>, &mut [T]) + Sync,
) {
    let batch = |(number, (characters, items)): (usize, (&mut [C], &mut [T]))| {
        characters.iter().for_each(|character| character.borrow().warm());
        for (place, character) in (number * BATCH..).zip(characters) {
            work(place, character.borrow_mut(), items);
        }
    };
    #[cfg(feature = "rayon")]
    if is_parallel {
        use rayon::prelude::*;
        return characters
            .par_chunks_mut(BATCH)
            .zip(items.par_chunks_mut(share))
            .enumerate()
            .with_max_len(1)
            .for_each(batch);
    }
    let _ = is_parallel;
    characters.chunks_mut(BATCH).zip(items.chunks_mut(share)).enumerate().for_each(batch);
}
