//! Stepping characters that block each other.

use std::borrow::BorrowMut;

use super::Character;
use super::character::is_playable;
use super::fence::{self, Bystander, Presence, lower_of};
use super::grid::Grid;
use crate::character::{Event, Input};
use crate::geometry::Pose;
use crate::modes::Game;
use crate::motor::Lower;
use crate::world::{BodyId, Tick, World};
use crate::{Error, limits};

/// Characters that stand on each other move in waves, from the bottom. Any higher than this share the last wave.
const TALLEST_STACK: u8 = 8;

/// Room for this many is made at once, so that later ticks do not allocate.
const USUAL_NEIGHBOURS: usize = 12;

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
        let dt = tick.dt().min(limits::TIME_STEP);
        for wave in 0..=self.plan_waves(characters, bystanders, dt) {
            self.find_lowers(characters, wave);
            let (members, is_parallel) = (&self.members, self.is_parallel);
            self.picture.clear();
            extend_each(&mut self.picture, characters, is_parallel, |place, character| {
                let Member { wave: own_wave, lower, .. } = members[place];
                if own_wave == wave {
                    character.ride(lower, world, tick);
                }
                Presence::of(character, &inputs[place], dt, own_wave == wave)
            });
            self.picture.extend(bystanders.iter().map(Presence::of_bystander));
            self.grid.rebuild(self.picture.iter().map(Presence::bounds));

            let (picture, grid) = (&self.picture, &self.grid);
            extend_each(&mut Vec::new(), characters, is_parallel, |place, character| {
                let (own, fences) = (&picture[place], &mut character.rig.cache.fences);
                if own.is_moving {
                    let mut is_cut_short = false;
                    fences.reserve(USUAL_NEIGHBOURS);
                    grid.visit_near(place, |other| {
                        fences.extend(own.fence(&picture[other], place < other));
                        is_cut_short |= fences.len() == 2 * limits::NEIGHBOURS && fence::keep_nearest(fences);
                    });
                    if fence::keep_nearest(fences) || is_cut_short {
                        character.rig.outcome.emit(Event::CutShort);
                    }
                    character.act(inputs[place], world, tick);
                }
            });
        }
        Ok(())
    }

    /// Gives the last wave.
    fn plan_waves<G: Game, C: BorrowMut<Character<G>>>(
        &mut self,
        characters: &[C],
        bystanders: &[Bystander],
        dt: f64,
    ) -> u8 {
        self.members.clear();
        self.members.resize(characters.len(), Member::default());
        self.by_id.clear();
        for (place, character) in characters.iter().enumerate() {
            let Some(id) = lower_of(character.borrow()) else { continue };
            if self.by_id.is_empty() {
                self.by_id.extend(characters.iter().map(|character| character.borrow().rig.id).zip(0..));
                self.by_id.sort_unstable();
            }
            let member = &mut self.members[place];
            member.below = self.by_id.binary_search_by_key(&id, |entry| entry.0).ok().map(|found| self.by_id[found].1);
            member.lower = bystanders.iter().find(|bystander| bystander.id == id).map(|bystander| Lower {
                id,
                start: Pose::IDENTITY,
                end: Pose::at(bystander.velocity * dt),
            });
        }
        let mut last = 0;
        for place in (0..characters.len()).filter(|_| !self.by_id.is_empty()) {
            let stack = std::iter::successors(self.members[place].below, |&below| self.members[below].below);
            self.members[place].wave = stack.take(TALLEST_STACK.into()).count() as u8;
            last = last.max(self.members[place].wave);
        }
        last
    }

    /// Notes how far the characters that this wave stands on have gone.
    fn find_lowers<G: Game, C: BorrowMut<Character<G>>>(&mut self, characters: &[C], wave: u8) {
        for place in (0..self.members.len()).filter(|_| wave > 0) {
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

/// Appends what `work` gives for each character and its place.
fn extend_each<G: Game, C: BorrowMut<Character<G>> + Send, T: Send>(
    results: &mut Vec<T>,
    characters: &mut [C],
    is_parallel: bool,
    work: impl Fn(usize, &mut Character<G>) -> T + Sync,
) {
    let work = |(place, character): (usize, &mut C)| work(place, character.borrow_mut());
    #[cfg(feature = "rayon")]
    if is_parallel {
        use rayon::prelude::*;
        return results.par_extend(characters.par_iter_mut().enumerate().with_min_len(32).map(work));
    }
    let _ = is_parallel;
    results.extend(characters.iter_mut().enumerate().map(work));
}
