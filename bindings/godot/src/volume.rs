//! Areas that act on characters.

use godot::classes::Area3D;
use godot::classes::area_3d::SpaceOverride;
use godot::prelude::*;
use surefoot::Volume;
use surefoot::glam::{DQuat, DVec3};

use crate::convert::dvec;

#[derive(Clone, Copy, Default, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum Kind {
    #[default]
    Water,
    Ladder,
    Push,
    Trigger,
}

/// An area that is water, a ladder, wind or a trigger to a `SurefootBody3D`.
///
/// Give it solid shapes, as for any area. It acts on the bodies in its collision mask.
#[derive(GodotClass)]
#[class(init, base = Area3D)]
pub struct SurefootVolume3D {
    /// What it does. Water needs the config's `swim_enabled`. A ladder needs `ladder_enabled`, and is climbed from its
    /// +Z side. Every kind is reported by the body's `volume_entered`, even when it is crossed within one tick.
    #[export]
    kind: Kind,
    /// A push, in the area's axes: m/s across a character's up axis, and m/s² along it.
    #[export]
    push: Vector3,
}

#[godot_api]
impl SurefootVolume3D {
    /// Characters swim in it.
    #[constant]
    const KIND_WATER: i64 = Kind::Water as i64;
    /// Characters climb in it.
    #[constant]
    const KIND_LADDER: i64 = Kind::Ladder as i64;
    /// It is wind or a current.
    #[constant]
    const KIND_PUSH: i64 = Kind::Push as i64;
    /// It only reports characters.
    #[constant]
    const KIND_TRIGGER: i64 = Kind::Trigger as i64;
}

/// What an area that is turned by `rotation` does to characters, if anything.
pub fn volume_of(area: &Gd<Area3D>, rotation: DQuat) -> Option<Volume> {
    if let Ok(volume) = area.clone().try_cast::<SurefootVolume3D>() {
        let volume = volume.bind();
        return Some(match volume.kind {
            Kind::Water => Volume::Water,
            Kind::Ladder => Volume::Ladder,
            Kind::Push => Volume::Push(dvec(volume.push)),
            Kind::Trigger => Volume::Trigger,
        });
    }
    if area.get_gravity_space_override_mode() == SpaceOverride::DISABLED {
        return None;
    }
    if area.is_gravity_a_point() {
        return (area.get_gravity() > 0.0).then_some(Volume::UpOutward);
    }
    // Godot gives the direction in the world's axes.
    let down: DVec3 = dvec(area.get_gravity_direction()) * f64::from(area.get_gravity());
    down.try_normalize().map(|down| Volume::Up(rotation.conjugate() * -down))
}
