//! A scenario's `start_on`, as rules that a server and its clients both run.

use std::sync::Arc;

use surefoot::Path;
use surefoot_net::{BodyChange, Reaction, Rules};

use crate::Scenario;

/// A path's number is the id of its body.
struct Starts(Scenario);

/// The rules to give a server of this scenario, and each of its clients.
pub fn of(scenario: &Scenario) -> Arc<dyn Rules> {
    Arc::new(Starts(scenario.clone()))
}

impl Rules for Starts {
    fn path(&self, number: u32) -> Option<Path> {
        self.0.bodies().get(number as usize)?.body().path().cloned()
    }

    fn react(&self, reaction: &mut Reaction<'_>) {
        for id in self.0.started_by(reaction.character).map(|prop| prop.id()) {
            if reaction.last_change(id).is_none() && reaction.world.body(id, reaction.tick).is_some() {
                reaction.change_body(id, BodyChange::Start { path: id.0 });
            }
        }
    }
}
