//! Between the live types and the stored ones.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{format1, format2};
use crate::config::CharacterShape;
use crate::data::layered_move::PackedFinish;
use crate::data::timers::ADDED_TIMERS;
use crate::data::{
    Base, BaseKind, Button, CoreState, Course, GroundContact, GroundKind, LayeredMove, Timer, Timers, WallJump,
};
use crate::world::BodyId;

/// Converts both ways between two enums, given their variants in pairs.
macro_rules! pair_variants {
    ($live:ident, $stored:ident: $($ours:ident = $theirs:ident $fields:tt),+) => {
        impl From<$live> for format1::$stored {
            fn from(live: $live) -> Self {
                match live { $($live::$ours $fields => Self::$theirs $fields,)+ }
            }
        }

        impl From<format1::$stored> for $live {
            fn from(stored: format1::$stored) -> Self {
                match stored { $(format1::$stored::$theirs $fields => Self::$ours $fields,)+ }
            }
        }
    };
}

/// Converts both ways between two structs, given their fields in pairs. A field that is left out fails to compile.
macro_rules! pair_fields {
    ($live:ident, $stored:ident: $($ours:ident = $theirs:ident),+) => {
        impl From<$live> for format1::$stored {
            fn from(live: $live) -> Self {
                Self { $($theirs: live.$ours.into(),)+ }
            }
        }

        impl From<format1::$stored> for $live {
            fn from(stored: format1::$stored) -> Self {
                Self { $($ours: stored.$theirs.into(),)+ }
            }
        }
    };
}

/// Gives a public type the serde form of format 1 for good, since games embed it where no version reaches it.
macro_rules! always_format_1 {
    ($($live:ident),+) => {$(
        impl Serialize for $live {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                format1::$live::from(*self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $live {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                format1::$live::deserialize(deserializer).map(Self::from)
            }
        }
    )+};
}

pair_variants!(GroundKind, Support: Face = Face {}, Edge = Nose {}, Wedge = Wedge {}, Character = Character {});
pair_variants!(BaseKind, BaseKind: Floor = Floor {}, Character = Character {}, Wall = Wall {}, Below = Below {},
    Held = Held {}, Parent = Parent {});
pair_variants!(Course, Course: Constant = Constant { velocity }, Radial = Radial { centre, speed },
    To = To { target, body }, Arc = Arc { travel, height });
pair_variants!(PackedFinish, StoredFinish: Discard = Discard {}, Keep = Keep {}, Clamp = Clamp(speed), Set = Set(velocity));

pair_fields!(GroundContact, Footing: normal = normal, surface_normal = tread, offset = offset, body = body,
    triangle = triangle, kind = support);
pair_fields!(Base, Base: body = body, kind = kind);
pair_fields!(LayeredMove, LayeredMove: course = course, duration = duration, elapsed = elapsed, finish = finish,
    priority = priority, tag = tag, is_additive = is_additive, has_gravity = has_gravity);

impl From<Timers> for format1::Timers {
    fn from(live: Timers) -> Self {
        Self(std::array::from_fn(|index| live.0[index]))
    }
}

impl From<format1::Timers> for Timers {
    fn from(stored: format1::Timers) -> Self {
        Self::joined(stored, [0.0; ADDED_TIMERS])
    }
}

impl Timers {
    fn joined(first: format1::Timers, added: [f32; ADDED_TIMERS]) -> Self {
        Self(std::array::from_fn(|index| first.0.get(index).copied().unwrap_or_else(|| added[index - 8])))
    }
}

always_format_1!(Timers, LayeredMove);

impl format2::Added {
    /// The migration: what a state of format 1 meant by the fields that it lacks.
    pub(crate) fn implied_by(core: &format1::StoredCore) -> Self {
        let dash_waits = core.timers.0[Timer::DashWaiting as usize] > 0.0;
        Self { waiting: if dash_waits { core.buttons & Button::DASH.bit() } else { 0 }, ..Self::default() }
    }
}

impl CoreState {
    pub(crate) fn to_stored(self) -> (format1::StoredCore, format2::Added) {
        let added = format2::Added {
            waiting: self.waiting,
            off_plane: self.off_plane,
            volumes: self.volumes.last_chunk().copied().filter(|more| more[0] != BodyId::ANONYMOUS),
            input_base: Some(self.input_base).filter(|&body| body != BodyId::ANONYMOUS),
            wall_jump: self.wall_jump.map(|last| (last.normal, last.headroom)),
            timers: std::array::from_fn(|index| self.timers.0[8 + index]),
            shape: match self.shape {
                CharacterShape::Capsule => None,
                CharacterShape::Cylinder => Some(format2::FlatShape::Cylinder),
                CharacterShape::Box => Some(format2::FlatShape::Box),
            },
        };
        let core = format1::StoredCore {
            position: self.position,
            velocity: self.velocity,
            frame: self.base_velocity,
            forward: self.forward,
            up: self.up,
            home_up: self.home_up,
            lean: self.lean,
            body_turn: self.body_turn,
            radius: self.radius,
            height: self.height,
            footing: self.ground.map(Into::into),
            base: self.base.map(Into::into),
            parent: self.parent,
            speed_scale: self.speed_scale,
            gravity_scale: self.gravity_scale,
            radius_scale: self.radius_scale,
            height_scale: self.height_scale,
            buttons: self.buttons,
            timers: self.timers.into(),
            volumes: std::array::from_fn(|index| self.volumes[index]),
            moves: self.moves.map(|slot| slot.map(Into::into)),
            air_jumps: self.air_jumps,
            is_jump_held: self.is_jump_held,
            is_crouch_toggled: self.is_crouch_toggled,
            is_crouched: self.is_crouched,
            is_unsettled: self.needs_placing,
        };
        (core, added)
    }

    /// It is not [checked](Self::check) yet.
    pub(crate) fn from_stored(core: format1::StoredCore, added: format2::Added) -> Self {
        let mut volumes = core.volumes.into_iter().chain(added.volumes.into_iter().flatten());
        Self {
            position: core.position,
            velocity: core.velocity,
            base_velocity: core.frame,
            forward: core.forward,
            up: core.up,
            home_up: core.home_up,
            lean: core.lean,
            body_turn: core.body_turn,
            radius: core.radius,
            height: core.height,
            ground: core.footing.map(Into::into),
            base: core.base.map(Into::into),
            parent: core.parent,
            speed_scale: core.speed_scale,
            gravity_scale: core.gravity_scale,
            radius_scale: core.radius_scale,
            height_scale: core.height_scale,
            buttons: core.buttons,
            timers: Timers::joined(core.timers, added.timers),
            volumes: std::array::from_fn(|_| volumes.next().unwrap_or(BodyId::ANONYMOUS)),
            moves: core.moves.map(|slot| slot.map(Into::into)),
            air_jumps: core.air_jumps,
            is_jump_held: core.is_jump_held,
            is_crouch_toggled: core.is_crouch_toggled,
            is_crouched: core.is_crouched,
            needs_placing: core.is_unsettled,
            shape: match added.shape {
                None => CharacterShape::Capsule,
                Some(format2::FlatShape::Cylinder) => CharacterShape::Cylinder,
                Some(format2::FlatShape::Box) => CharacterShape::Box,
            },
            waiting: added.waiting,
            off_plane: added.off_plane,
            input_base: added.input_base.unwrap_or(BodyId::ANONYMOUS),
            wall_jump: added.wall_jump.map(|(normal, headroom)| WallJump { normal, headroom }),
        }
    }
}
