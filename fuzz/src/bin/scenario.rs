//! Scenarios, read and then played for a few ticks.
#![no_main]

use surefoot_scene::Scenario;

fn play(text: &str) -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::parse(text)?;
    let (mut world, first) = (scenario.world(), scenario.first_tick().number());
    scenario.hints();
    let actors = || scenario.actors().iter().take(3);
    let mut characters = actors().map(|actor| actor.spawn(&world)).collect::<Result<Vec<_>, _>>()?;
    for number in first + 1..first + 5 {
        let tick = scenario.advance(&mut world, number)?;
        for (actor, character) in actors().zip(&mut characters) {
            actor.act(number, character)?;
            character.step(actor.input(number), &world, tick)?;
            assert!(character.position().is_finite());
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A key that names a file, plainly or with escapes, would have the fuzzer read this machine's files.
    if !["file", "\\u", "\\U", "\\x"].iter().any(|word| text.contains(word)) {
        drop(play(text).map_err(|error| error.to_string()));
    }
});
