//! Scenario files and levels

use surefoot_scene as scene;

use crate::any_character::{Either, either, inspect};
use crate::character::{Character, create};
use crate::custom::reading_for;
use crate::edge::{Grows, Handle, Out, SizedOut, Text, find, object};
use crate::errors::{Status, ask, call};
use crate::game::Game;
use crate::input::Input;
use crate::values::{Tick, Vec3};
use crate::world::{World, checked_history};

/// A checked scenario file with its levels: bodies, and actors, which are characters with their inputs. It never
/// changes.
pub type Scenario = Handle<scene::Scenario>;
object!(scene::Scenario, "sf_scenario", 10);

/// What a scenario holds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ScenarioInfo {
    size: u32,
    /// The least id that it does not use. Every greater one is free too.
    pub first_free_id: u32,
    /// How many actors it has.
    pub actor_count: u32,
    /// Ticks a second.
    pub tick_rate: f64,
    /// The tick at whose end the actors spawn.
    pub first_tick: u64,
    /// The last tick of a run.
    pub last_tick: u64,
}

impl Grows for ScenarioInfo {}

/// Reads a scenario file and the files that it names.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_load(file: Text, scenario: Out<Scenario>) -> Status {
    call(|| scenario.fill("scenario", || Scenario::new(scene::Scenario::load(file.get("file")?)?)))
}

/// Reads the text of a scenario. The files that it names are relative to the current folder.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_parse(toml: Text, scenario: Out<Scenario>) -> Status {
    call(|| scenario.fill("scenario", || Scenario::new(scene::Scenario::parse(toml.get("toml")?)?)))
}

/// Reads a .glb, .gltf or .obj level as a scenario with no actors, at `tick_rate` ticks a second. It is scaled, then
/// turned by `degrees` about X, Y and Z.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_load_level(
    file: Text,
    scale: f64,
    degrees: Vec3,
    tick_rate: f64,
    scenario: Out<Scenario>,
) -> Status {
    call(|| {
        let place = scenario.place("scenario")?;
        let level = scene::Scenario::of_level(file.get("file")?, scale, degrees)?;
        place.set(Scenario::new(level.without_characters(tick_rate)?)?);
        Ok(())
    })
}

/// Destroys the handle. Its worlds and characters go on.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_destroy(scenario: Scenario) -> Status {
    call(|| scenario.destroy())
}

/// Gets what it holds.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_get_info(scenario: Scenario, info: SizedOut<ScenarioInfo>) -> Status {
    call(|| {
        let scenario = scenario.read()?;
        info.place("info")?.set(ScenarioInfo {
            size: 0,
            first_free_id: scenario.first_free_id().0,
            actor_count: scenario.actors().len() as u32,
            tick_rate: scenario.tick_rate(),
            first_tick: scenario.first_tick().number(),
            last_tick: scenario.last_tick().number(),
        });
        Ok(())
    })
}

/// Gets the name of a body or an actor, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_get_name(scenario: Scenario, id: u32, name: Out<Text>) -> Status {
    ask(|| {
        let place = name.place("name")?;
        Ok(scenario.read()?.name_of(id.into()).map(|name| place.set(Text::lasting(name))).is_some())
    })
}

/// Gets the id of the first body, or else of the actor, that has a name, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_get_id(scenario: Scenario, name: Text, id: Out<u32>) -> Status {
    ask(|| {
        let place = id.place("id")?;
        Ok(scenario.read()?.id_of(name.get("name")?).map(|id| place.set(id.0)).is_some())
    })
}

/// Creates a world of its bodies at its first tick, which can replay `history` ticks.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_create_world(scenario: Scenario, history: u32, world: Out<World>) -> Status {
    call(|| {
        let (scenario, history) = (scenario.read()?, checked_history(history)?);
        world.fill("world", || World::new(scenario.world_at(scenario.first_tick().number(), history)))
    })
}

/// Creates the character of the actor at this place in the file. `game` may be the null handle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_create_character(
    scenario: Scenario,
    actor: usize,
    world: World,
    game: Game,
    character: Out<Character>,
) -> Status {
    create(character, || {
        let (scenario, world) = (scenario.read()?, world.read()?);
        let actor = find(scenario.actors(), "actor", actor)?;
        Ok(match game.read_optional()? {
            Some(game) => Either::Custom(reading_for(Some(&game), || actor.spawn_game(&*world))?),
            None => Either::Standard(actor.spawn(&*world)?),
        })
    })
}

/// Advances one of its worlds to the tick with this number, which it writes. Bodies come and go as the file says.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_advance(scenario: Scenario, world: World, number: u64, tick: Out<Tick>) -> Status {
    call(|| tick.fill("tick", || Ok(scenario.read()?.advance(&mut *world.write()?, number)?.into())))
}

/// Gets what an actor's player asks for on a tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_get_input(
    scenario: Scenario,
    actor: usize,
    number: u64,
    input: SizedOut<Input>,
) -> Status {
    call(|| input.fill("input", || Ok(find(scenario.read()?.actors(), "actor", actor)?.input(number).into())))
}

/// Does to an actor's character what the file does just before a tick: impulses, teleports and so on. On an
/// error, the actions before the one at fault have been done.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_act(scenario: Scenario, actor: usize, number: u64, character: Character) -> Status {
    call(|| {
        let (scenario, mut held) = (scenario.read()?, character.write()?);
        let actor = find(scenario.actors(), "actor", actor)?;
        Ok(either!(held.own()?, character => {
            let game = crate::any_character::AnyCharacter::definition(character).cloned();
            reading_for(game.as_ref(), || actor.act_game(number, character))
        })?)
    })
}

/// Starts the bodies whose `start_on` names a volume that a character is in. Call it for each after each tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_scenario_start_bodies(scenario: Scenario, world: World, character: Character) -> Status {
    call(|| inspect(character, |character| Ok(scenario.read()?.start_bodies(&mut *world.write()?, character)?)))
}
