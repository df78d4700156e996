//! The client's own character: saved moves, and replaying them from the server's word.

use std::collections::VecDeque;
use std::sync::Arc;

use surefoot::modes::Game;
use surefoot::{BodyId, Bystander, Character, Config, Crowd, Event, Input, InputFrame, Pose, State, World, math};

use super::platforms::Platforms;
use super::remotes::{Moment, Remotes};
use crate::{Change, Terms};

pub(crate) const MOST_CHANGES: usize = 1024;
/// On a replicated body every prediction is a little off. Less than this many metres is not called a correction.
const DECK_TOLERANCE: f64 = 0.001;

/// What a tick is played among.
pub(super) struct Stage<'a> {
    pub terms: &'a Terms,
    pub world: &'a dyn World,
    pub platforms: &'a Platforms,
    pub remotes: &'a Remotes,
    pub extrapolation: f64,
}

/// A state at the end of a tick, with the replicated body that it rode and where that was taken to be.
pub(super) struct Saved<G: Game> {
    pub tick: i64,
    pub state: State<G>,
    pub deck: Option<(BodyId, Pose)>,
}

impl<G: Game> Saved<G> {
    /// How far apart two states of one tick are, if they differ by enough to matter.
    pub fn difference(&self, other: &Self) -> (f64, bool) {
        match (self.deck, other.deck) {
            (Some((deck, pose)), Some((other_deck, other_pose))) if deck == other_deck => {
                let (here, there) = (self.state.position(), other.state.position());
                let distance = pose.point_to_local(here).distance(other_pose.point_to_local(there));
                (distance, distance > DECK_TOLERANCE || self.state.mode_name() != other.state.mode_name())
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
    /// The server's latest word, and the configs as they were then.
    pub confirmed: Saved<G>,
    configs: (Arc<Config>, G::Config),
    /// One for each tick after the confirmed one.
    moves: VecDeque<Move<G>>,
    /// In the order of their ticks.
    changes: VecDeque<(i64, Change<G>)>,
    last_input: Input,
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
            crowd: Crowd::new(),
            bystanders: Vec::new(),
            is_outdated: true,
        }
    }

    pub fn present(&self) -> &Saved<G> {
        self.moves.back().map_or(&self.confirmed, |last| &last.after)
    }

    pub fn events(&self) -> impl Iterator<Item = (i64, Event)> {
        self.moves.iter().flat_map(|saved| saved.events.iter().map(|&event| (saved.after.tick, event)))
    }

    pub fn learn(&mut self, tick: i64, change: Change<G>) {
        let is_in_the_state =
            tick <= self.confirmed.tick && !matches!(change, Change::Config(_) | Change::GameConfig(_));
        if !is_in_the_state && self.changes.len() < MOST_CHANGES {
            self.is_outdated |= tick <= self.present().tick;
            self.changes.insert(self.changes.partition_point(|&(due, _)| due <= tick), (tick, change));
        }
    }

    /// Takes the server's word for a tick that is no earlier than its last.
    pub fn confirm(&mut self, word: Saved<G>) {
        let mut guess = self.confirmed.state;
        while let Some(settled) = self.moves.pop_front_if(|saved| saved.after.tick <= word.tick) {
            guess = settled.after.state;
        }
        self.is_outdated |= guess != word.state || self.moves.is_empty();
        self.confirmed = word;
    }

    /// Plays the saved moves again from the server's word, if anything calls for it. Returns how many.
    pub fn replay(&mut self, stage: &Stage<'_>) -> Result<usize, surefoot::Error> {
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
        self.character.set_config(Arc::clone(&self.configs.0))?;
        self.character.set_game_config(self.configs.1.clone());
        let mut state = self.confirmed.state;
        let first = (self.confirmed.tick..stage.world.now().number() as i64)
            .map(|number| stage.terms.tick(number))
            .find(|&tick| stage.world.check(tick).is_ok());
        let deck = first.and_then(|tick| stage.platforms.deck(state.base(), stage.world, tick));
        if let Some(((told, from), (found, to))) = self.confirmed.deck.zip(deck)
            && told == found
            && from != to
        {
            state.shift(from, to)?;
        }
        self.character.set_state(state);
        let inputs: Vec<Input> = self.moves.drain(..).map(|saved| saved.input).collect();
        inputs.iter().try_for_each(|&input| self.play(input, stage)).map(|()| inputs.len())
    }

    /// Plays the ticks before `tick` that the game skipped, as the server will.
    pub fn catch_up(&mut self, tick: i64, stage: &Stage<'_>) -> Result<(), surefoot::Error> {
        (self.present().tick + 1..tick).try_for_each(|_| self.play(self.last_input.repeated(), stage))
    }

    /// Plays and saves the tick after the present one.
    pub fn play(&mut self, input: Input, stage: &Stage<'_>) -> Result<(), surefoot::Error> {
        let number = self.present().tick + 1;
        let (tick, world) = (stage.terms.tick(number), stage.world);
        for (_, change) in self.changes.iter().filter(|&&(due, _)| due == number) {
            // One that fails here fails on the server too.
            let _ = change.apply(&mut self.character);
        }
        let (mut events, mut deck) = (Vec::new(), None);
        // A tick that the world has forgotten passes with no movement.
        if world.check(tick).is_ok() {
            let collision = &self.character.config().collision;
            self.bystanders.clear();
            if collision.characters {
                let moment = Moment { time: number as f64, extrapolation: stage.extrapolation, world, tick };
                stage.remotes.near(&self.character, collision.mask, &moment, &mut self.bystanders);
            }
            self.crowd.step_among(
                std::slice::from_mut(&mut self.character),
                &[input],
                &self.bystanders,
                world,
                tick,
            )?;
            events = self.character.outcome().events().to_vec();
            deck = stage.platforms.deck(self.character.base(), world, tick);
        }
        let after = Saved { tick: number, state: self.character.state(), deck };
        self.moves.push_back(Move { input, after, events });
        self.last_input = input;
        Ok(())
    }

    /// On a replicated body, restates an input in its base's axes. It then means on the server's deck what the player
    /// meant on the guessed one.
    pub fn aboard(&self, input: Input, stage: &Stage<'_>) -> Input {
        let (tick, up) = (stage.world.now(), self.character.up());
        let base = self.character.base().filter(|&base| stage.platforms.deck(Some(base), stage.world, tick).is_some());
        let Some(view) = base.and_then(|base| stage.world.body(base, tick)) else { return input };
        let wanted = input.yaw().map(|yaw| math::yaw_to_forward(yaw, up));
        match (input.frame(), wanted) {
            (InputFrame::World, _) => {
                let to_base = math::twist(view.end.rotation, up).conjugate();
                let yaw = wanted.map_or(f64::NAN, |wanted| math::forward_to_yaw(to_base * wanted, up));
                input.in_frame(InputFrame::Base).moving(to_base * input.movement()).facing(yaw)
            }
            // This frame's yaw is the world's, so it becomes a turn from where the base leaves the facing.
            (InputFrame::Facing, Some(wanted)) => {
                let (platform, mut forward) = (&self.character.config().platform, self.character.forward());
                if platform.ride && platform.turn {
                    forward = math::twist(view.end.rotation * view.start.rotation.conjugate(), up) * forward;
                }
                let turn = math::atan2(forward.cross(wanted).dot(up), forward.dot(wanted));
                input.facing(f64::NAN).turning(turn + input.turn())
            }
            _ => input,
        }
    }
}
