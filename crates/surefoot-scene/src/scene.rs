//! Playing a scenario offline.

use serde::de::DeserializeOwned;
use surefoot::modes::{Game, Standard};
use surefoot::{BuiltinWorld, Character, Crowd, Input, Tick, World};

use crate::{Error, Scenario};

/// A scenario in play: its world, and its characters following their inputs.
pub struct Scene<G: Game = Standard> {
    scenario: Scenario,
    world: BuiltinWorld,
    characters: Vec<Character<G>>,
    inputs: Vec<Input>,
    crowd: Crowd,
}

impl Scene {
    /// Builds the world and spawns the characters, at the scenario's [first tick](Scenario::first_tick).
    pub fn new(scenario: &Scenario) -> Result<Self, Error> {
        Self::of_game(scenario)
    }
}

impl<G: Game<Config: DeserializeOwned + Default>> Scene<G> {
    /// As [`new`](Scene::new), for a game with modes, data or config of its own. It plays what
    /// [that game recorded](crate::Take::of_game), and any scenario that has no `state` of the built-in modes.
    pub fn of_game(scenario: &Scenario) -> Result<Self, Error> {
        let world = scenario.world();
        let characters = scenario.actors().iter().map(|actor| actor.spawn_game(&world)).collect::<Result<_, _>>();
        let characters = characters.map_err(|error| scenario.blame(error))?;
        Ok(Self { scenario: scenario.clone(), world, characters, inputs: Vec::new(), crowd: Crowd::new() })
    }

    /// Plays the next tick: bodies, then the game's actions, then characters. It may go on past the scenario's end.
    ///
    /// # Errors
    /// If an action is refused, such as one layered move too many. The tick is then only partly played.
    pub fn step(&mut self) -> Result<Tick, Error> {
        self.play(self.tick().next().number()).map_err(|error| self.scenario.blame(error))
    }

    fn play(&mut self, number: u64) -> Result<Tick, Error> {
        let tick = self.scenario.advance(&mut self.world, number)?;
        self.inputs.clear();
        for (actor, character) in self.scenario.actors().iter().zip(&mut self.characters) {
            actor.act_game(number, character)?;
            self.inputs.push(actor.input(number));
        }
        self.crowd.step(&mut self.characters, &self.inputs, &self.world, tick)?;
        self.characters.iter().try_for_each(|character| self.scenario.start_bodies(&mut self.world, character))?;
        Ok(tick)
    }
}

impl<G: Game> Scene<G> {
    /// The tick that was played last.
    pub fn tick(&self) -> Tick {
        self.scenario.tick(self.world.now().number())
    }

    /// Whether the scenario's last tick has been played.
    pub fn is_over(&self) -> bool {
        self.tick().number() >= self.scenario.last_tick().number()
    }

    /// The scenario that it plays.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The bodies, at the end of the last tick.
    pub fn world(&self) -> &BuiltinWorld {
        &self.world
    }

    /// The characters, in the order of the scenario's [actors](Scenario::actors).
    pub fn characters(&self) -> &[Character<G>] {
        &self.characters
    }
}

impl<G: Game> std::fmt::Debug for Scene<G> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Scene").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
