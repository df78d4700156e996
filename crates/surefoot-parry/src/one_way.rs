//! One-way bodies, which are solid to a physics engine.

use surefoot::{CoreState, Filter, Queries, World};

/// Whether a character is passing through a dynamic one-way body, or is within `lookahead` metres of doing so. Its
/// collider in the engine must push nothing meanwhile.
pub fn is_passing_through(character: &CoreState, world: &impl World, lookahead: f64) -> bool {
    let (reach, mut near) = (character.capsule().grown(lookahead), Vec::new());
    world.moving_near(reach.bounds(), world.now(), &mut |view| {
        if view.body.is_one_way() && view.body.mass().is_some() && character.base() != Some(view.id) {
            near.push(view.id);
        }
    });
    let touched = || world.overlaps(reach, Filter::default(), world.now()).unwrap_or_default();
    !near.is_empty() && touched().iter().any(|overlap| near.contains(&overlap.body))
}
