//! What Godot calls as it loads and unloads the library.

use godot::prelude::*;

use crate::{config, space};

struct Surefoot;

// SAFETY: the trait asks that scripts keep Godot's own rules for threads and freed objects, as they must anyway.
#[gdextension]
unsafe impl ExtensionLibrary for Surefoot {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => config::register_properties(),
            InitStage::Editor => config::register_help(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            space::forget_all();
        }
    }
}
