//! Reflection for Surefoot's config, which knows nothing of Bevy.

use bevy::prelude::*;
use bevy::reflect::reflect_remote;
use surefoot::{Config, Layers, config};

/// Declares each table as `Wrapper = Remote { numbers; other: fields }`.
macro_rules! tables {
    ($($name:ident = $remote:path { $($number:ident)*; $($field:ident: $kind:ty $(as $wrapper:ident)?),* })*) => {$(
        #[reflect_remote($remote)]
        #[derive(Clone, Default)]
        #[reflect(Clone, Default)]
        pub struct $name {
            $(pub $number: f64,)*
            $($(#[reflect(remote = $wrapper)])? pub $field: $kind,)*
        }
    )*};
}

/// Values that are set whole. Bevy cannot reflect the variants of a foreign enum that may gain more.
macro_rules! values {
    ($($name:ident = $remote:path),*) => {$(
        #[reflect_remote($remote)]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name {}
    )*};
}

values! {
    LayerSet = Layers, Model = config::Model, Carry = config::Carry, OnLeave = config::OnLeave,
    SlideTrigger = config::SlideTrigger
}

tables! {
    ConfigFields = Config {
        radius height crouch_height step_height max_slope gravity;
        crouch_toggle: bool, crouch_in_air: bool, collision: config::Collision as Collision,
        facing: config::Facing as Facing, walk: config::Walk as Walk, air: config::Air as Air,
        jump: config::Jump as Jump, platform: config::Platform as Platform, slide: config::Slide as Slide,
        prone: config::Prone as Prone, dash: config::Dash as Dash, mantle: config::Mantle as Mantle,
        wall_run: config::WallRun as WallRun, ladder: config::Ladder as Ladder, swim: config::Swim as Swim,
        fly: config::Fly as Fly
    }
    Collision = config::Collision {
        mass push_force;
        layers: Layers as LayerSet, mask: Layers as LayerSet, characters: bool, stand_on_characters: bool
    }
    Facing = config::Facing { turn_rate; follows_movement: bool }
    Walk = config::Walk {
        speed sprint_speed crouch_speed acceleration braking friction braking_friction stop_speed;
        model: config::Model as Model
    }
    Air = config::Air {
        acceleration max_wish_speed boost boost_below max_fall_speed; model: config::Model as Model, surf: bool
    }
    Jump = config::Jump { speed coyote_time buffer_time release_scale; air_jumps: u8 }
    Platform = config::Platform {
        stay_in_air follow_up_rate;
        ride: bool, carry: config::Carry as Carry, turn: bool, on_leave: config::OnLeave as OnLeave,
        inherit_axes: [bool; 3], inherit_spin: bool, floor_layers: Layers as LayerSet,
        wall_layers: Layers as LayerSet, follow_up: bool
    }
    Slide = config::Slide {
        min_speed impulse gravity friction steering steering_dead_angle cooldown second_press_time lean_rate;
        enabled: bool, trigger: config::SlideTrigger as SlideTrigger
    }
    Prone = config::Prone { height hold_time speed braking slide_impulse; enabled: bool }
    Dash = config::Dash { speed duration cooldown; enabled: bool, in_air: bool }
    Mantle = config::Mantle { max_height reach max_angle speed; enabled: bool }
    WallRun = config::WallRun {
        min_speed speed acceleration max_fall_speed max_rise_speed gravity_scale min_height max_time jump_push;
        enabled: bool
    }
    Ladder = config::Ladder { speed jump_push; enabled: bool }
    Swim = config::Swim { speed drag depth buoyancy climb_height; enabled: bool }
    Fly = config::Fly { speed sprint_speed acceleration; enabled: bool, no_clip: bool }
}
