//! The client's own character: saved moves, and replaying them from the server's state.

use std::collections::VecDeque;
use std::sync::Arc;

use surefoot::modes::Game;
use surefoot::{BodyId, Bystander, Character, Config, Crowd, Error, Event, Input, Pose, State, Tick};

use super::bodies::Bodies;
use super::guesses;
use super::neighbours::Neighbours;
use super::remotes::{Moment, Remotes};
use crate::history::{Access, first_held};
use crate::wire::MOST_CHANGES;
use crate::{Change, Rules, Terms};

/// On a replicated body every prediction is a little off. Less than this many metres is not called a correction.
const REPLICATED_TOLERANCE: f64 = 0.001;
/// A tick is played again at most this often to hold back guesses that ran into the player.
const MOST_RETRIES: usize = 2;

/// What a tick is played among.
pub(super) struct Stage<'a, 'w, G: Game> {
    pub terms: &'a Terms,
    pub rules: &'a dyn Rules<G>,
    pub world: &'a mut Access<'w>,
    pub bodies: &'a mut Bodies,
    pub neighbours: &'a mut Neighbours<G>,
    pub remotes: &'a Remotes,
    pub extrapolation: f64,
}

/// A state at the end of a tick.
pub(super) struct Saved<G: Game> {
    pub tick: i64,
    pub state: State<G>,
    /// The replicated body that it rode, and where that was taken to be.
    pub replicated_base: Option<(BodyId, Pose)>,
}

impl<G: Game> Saved<G> {
    /// How far apart two states of one tick are, and whether they differ by enough to matter.
    pub fn difference(&self, other: &Self) -> (f64, bool) {
        match (self.replicated_base, other.replicated_base) {
            (Some((base, pose)), Some((other_base, other_pose))) if base == other_base => {
                let (here, there) = (self.state.position(), other.state.position());
                let distance = pose.point_to_local(here).distance(other_pose.point_to_local(there));
                (distance, distance > REPLICATED_TOLERANCE || self.state.mode_name() != other.state.mode_name())
            }
            _ => (self.state.position().distance(other.state.position()), self.state != other.state),
        }
    }
}

struct Move<G: Game> {
    input: Input,
    after: Saved<G>,
    events: Vec<Event>,
}

pub(super) struct Prediction<G: Game> {
    pub character: Character<G>,
    /// The server's latest state, and the configs as they were then.
    pub confirmed: Saved<G>,
    configs: (Arc<Config>, G::Config),
    /// One for each tick after the confirmed one.
    moves: VecDeque<Move<G>>,
    /// In the order of their ticks.
    changes: VecDeque<(i64, Change<G>)>,
    last_input: Input,
    /// The replicated body that it rides, or has left and not yet landed from.
    aboard: Option<BodyId>,
    crowd: Crowd,
    bystanders: Vec<Bystander>,
    /// The saved moves no longer follow from what is known.
    pub is_outdated: bool,
}

impl<G: Game> Prediction<G> {
    pub fn new(mut character: Character<G>, confirmed: Saved<G>) -> Self {
        character.set_state(confirmed.state);
        Self {
            configs: (Arc::new(Config::clone(character.config())), character.game_config().clone()),
            character,
            confirmed,
            moves: VecDeque::new(),
            changes: VecDeque::new(),
            last_input: Input::default(),
            aboard: None,
            crowd: Crowd::new(),
            bystanders: Vec::new(),
            is_outdated: true,
        }
    }

    pub fn present(&self) -> &Saved<G> {
        self.moves.back().map_or(&self.confirmed, |last| &last.after)
    }

    /// The state predicted for a tick after the confirmed one.
    pub fn predicted(&self, tick: i64) -> Option<&State<G>> {
        self.moves.get(usize::try_from(tick - self.confirmed.tick - 1).ok()?).map(|saved| &saved.after.state)
    }

    pub fn events(&self) -> impl Iterator<Item = (i64, Event)> {
        self.moves.iter().flat_map(|saved| saved.events.iter().map(|&event| (saved.after.tick, event)))
    }

    pub fn learn(&mut self, tick: i64, change: Change<G>) {
        let is_in_the_state = tick <= self.confirmed.tick && !change.is_config();
        if !is_in_the_state && self.changes.len() < MOST_CHANGES {
            self.is_outdated |= tick <= self.present().tick;
            self.changes.insert(self.changes.partition_point(|&(due, _)| due <= tick), (tick, change));
        }
    }

    /// Takes the server's state for a tick that is no earlier than its last.
    pub fn confirm(&mut self, truth: Saved<G>) {
        let mut guess = self.confirmed.state;
        while let Some(settled) = self.moves.pop_front_if(|saved| saved.after.tick <= truth.tick) {
            guess = settled.after.state;
        }
        self.is_outdated |= guess != truth.state || self.moves.is_empty();
        self.confirmed = truth;
    }

    /// Plays the saved moves again from the server's state, if anything calls for it. Returns how many.
    pub fn replay(&mut self, stage: &mut Stage<'_, '_, G>) -> Result<usize, Error> {
        while let Some((_, change)) = self.changes.pop_front_if(|&mut (due, _)| due <= self.confirmed.tick) {
            match change {
                Change::Config(config) if config.validate().is_ok() => self.configs.0 = config.into(),
                Change::GameConfig(config) => self.configs.1 = config,
                _ => {}
            }
        }
        if !std::mem::take(&mut self.is_outdated) {
            return Ok(0);
        }
        if self.character.config() != &*self.configs.0 {
            self.character.set_config(Arc::clone(&self.configs.0))?;
        }
        self.character.set_game_config(self.configs.1.clone());
        let (mut state, world) = (self.confirmed.state, stage.world.read());
        let found = stage.bodies.platforms.root_of(state.base(), world, first_held(world, self.confirmed.tick));
        if let Some(((told, from), (found, to))) = self.confirmed.replicated_base.zip(found)
            && told == found
            && from != to
            && self.confirmed.tick < world.now().number() as i64
        {
            state.shift(from, to)?;
        }
        self.character.set_state(state);
        stage.neighbours.rewind();
        stage.bodies.timeline.withdraw(self.confirmed.tick + 1..);
        let inputs: Vec<Input> = self.moves.drain(..).map(|saved| saved.input).collect();
        inputs.iter().try_for_each(|&input| self.play(input, stage)).map(|()| inputs.len())
    }

    /// Plays the ticks before `tick` that the game skipped, as the server will.
    pub fn catch_up(&mut self, tick: i64, stage: &mut Stage<'_, '_, G>) -> Result<(), Error> {
        (self.present().tick + 1..tick).try_for_each(|_| self.play(self.last_input.repeated(), stage))
    }

    /// Plays and saves the tick after the present one.
    fn play(&mut self, input: Input, stage: &mut Stage<'_, '_, G>) -> Result<(), Error> {
        self.prepare(stage)?;
        self.finish(input, stage)
    }

    /// The first half of the tick after the present one: its changes, and the bodies that the character moves.
    pub fn prepare(&mut self, stage: &mut Stage<'_, '_, G>) -> Result<(), Error> {
        let number = self.present().tick + 1;
        for (_, change) in self.changes.iter().filter(|&&(due, _)| due == number) {
            // One that fails here fails on the server too.
            let _ = change.apply(&mut self.character, |code, state| stage.rules.edit(code, state));
        }
        let tick = stage.terms.tick(number);
        let Some(world) = stage.world.write().filter(|world| world.check(tick).is_ok()) else { return Ok(()) };
        stage.bodies.write_changes(world, stage.rules, stage.terms, self.confirmed.tick)?;
        self.guide_platforms(stage, tick);
        Ok(())
    }

    fn guide_platforms(&self, stage: &mut Stage<'_, '_, G>, tick: Tick) {
        let Some(world) = stage.world.write().filter(|_| !stage.bodies.platforms.is_empty()) else { return };
        let steering = stage.rules.steer(&self.character.state(), world, stage.terms.tick(tick.number() as i64 - 1));
        stage.bodies.platforms.guide(steering, world, tick, &mut stage.bodies.offsets);
    }

    /// The second half: the characters move, the rules react, and the move is saved.
    pub fn finish(&mut self, input: Input, stage: &mut Stage<'_, '_, G>) -> Result<(), Error> {
        let number = self.present().tick + 1;
        let (tick, mut events, mut replicated_base) = (stage.terms.tick(number), Vec::new(), None);
        // A tick that the world has forgotten passes with no movement.
        if stage.world.read().check(tick).is_ok() {
            self.move_characters(input, stage, tick)?;
            let (world, platforms) = (stage.world.read(), &stage.bodies.platforms);
            events = guesses::sure_events(&self.character, platforms, world, tick);
            replicated_base = platforms.root_of(self.character.base(), world, tick);
            self.aboard = replicated_base.map(|(id, _)| id).or(self.aboard.filter(|_| !self.character.is_grounded()));
            if let Access::Write(_) = stage.world {
                let world = stage.world.read();
                for entry in stage.bodies.timeline.react(stage.rules, &self.character, input, (world, tick)) {
                    stage.bodies.predict(entry, stage.rules, stage.terms);
                }
            }
        }
        let after = Saved { tick: number, state: self.character.state(), replicated_base };
        self.moves.push_back(Move { input, after, events });
        self.last_input = input;
        Ok(())
    }

    /// Steps the character and its neighbours as one crowd. A guessed body that would push it is held back instead.
    fn move_characters(&mut self, input: Input, stage: &mut Stage<'_, '_, G>, tick: Tick) -> Result<(), Error> {
        let number = tick.number() as i64;
        self.bystanders.clear();
        if self.character.config().collision.characters {
            let (world, extrapolation) = (stage.world.read(), stage.extrapolation);
            let moment = Moment { time: number as f64, extrapolation, world, tick };
            stage.remotes.near(&self.character, &moment, |id| stage.neighbours.contains(id), &mut self.bystanders);
        }
        let may_retry = !stage.bodies.platforms.is_empty() && stage.world.write().is_some();
        let before = may_retry.then(|| (self.character.state(), stage.neighbours.states()));
        let unheard = (number - self.confirmed.tick) as f64 * tick.dt();
        for retry in 0..=MOST_RETRIES {
            let (mut characters, inputs) = stage.neighbours.with(&mut self.character, input, unheard);
            self.crowd.step_among::<G, _>(&mut characters, &inputs, &self.bystanders, stage.world.read(), tick)?;
            let Some((own, others)) = before.as_ref().filter(|_| retry < MOST_RETRIES) else { break };
            let confirmed_at = stage.terms.tick(self.confirmed.tick);
            let meeting = guesses::Meeting { own: &self.character, base: own.base(), aboard: self.aboard, tick };
            if !meeting.hold_pushers(
                &mut stage.bodies.platforms,
                stage.world.read(),
                &self.confirmed.state,
                confirmed_at,
            ) {
                break;
            }
            self.character.set_state(*own);
            stage.neighbours.set_states(others);
            self.guide_platforms(stage, tick);
        }
        Ok(())
    }
}
