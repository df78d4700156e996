//! What a body reports of its last tick, under `CharacterBody3D`'s names where that has them.

use godot::prelude::*;
use surefoot::{Contact, ContactKind, Error};

use super::SurefootBody3D;
use super::collision::SurefootCollision;
use crate::actor::Control;
use crate::convert::{reported, vector};
use crate::space;

#[godot_api(secondary)]
impl SurefootBody3D {
    /// Whether something supports it.
    #[func]
    fn is_on_floor(&self) -> bool {
        let actor = self.actor.borrow();
        actor.remote.as_ref().map_or(actor.character.is_grounded(), |remote| remote.is_grounded)
    }

    /// Whether a wall stopped or pushed it in the last tick.
    #[func]
    fn is_on_wall(&self) -> bool {
        self.contact(ContactKind::Wall).is_some()
    }

    /// Whether a ceiling stopped or pushed it in the last tick.
    #[func]
    fn is_on_ceiling(&self) -> bool {
        self.contact(ContactKind::Ceiling).is_some()
    }

    /// Whether it touches a floor and nothing else.
    #[func]
    fn is_on_floor_only(&self) -> bool {
        self.is_on_floor() && !self.is_on_wall() && !self.is_on_ceiling()
    }

    /// Whether it touches a wall and nothing else.
    #[func]
    fn is_on_wall_only(&self) -> bool {
        self.is_on_wall() && !self.is_on_floor() && !self.is_on_ceiling()
    }

    /// Whether it touches a ceiling and nothing else.
    #[func]
    fn is_on_ceiling_only(&self) -> bool {
        self.is_on_ceiling() && !self.is_on_floor() && !self.is_on_wall()
    }

    /// The floor's normal, or zero. On the edge of a step it is the tread's.
    #[func]
    fn get_floor_normal(&self) -> Vector3 {
        self.actor.borrow().character.ground().map(|ground| vector(ground.surface_normal)).unwrap_or_default()
    }

    /// The floor's angle to an up axis, in radians.
    #[func]
    fn get_floor_angle(&self, #[opt(default = Vector3::UP)] up_direction: Vector3) -> real {
        self.get_floor_normal().angle_to(up_direction)
    }

    /// The normal of the wall that it touches, or zero.
    #[func]
    fn get_wall_normal(&self) -> Vector3 {
        self.contact(ContactKind::Wall).map(|wall| vector(wall.normal)).unwrap_or_default()
    }

    /// How far the last tick moved it, the platform's part included.
    #[func]
    fn get_position_delta(&self) -> Vector3 {
        let actor = self.actor.borrow();
        let [from, to] = [0.0, 1.0].map(|end| actor.outcome().interpolate(end).position);
        vector(to - from)
    }

    /// Its velocity in the world, the platform's included.
    #[func]
    fn get_real_velocity(&self) -> Vector3 {
        vector(self.actor.borrow().character.velocity())
    }

    /// The platform's velocity under its feet. In the air it is what was kept of that.
    #[func]
    fn get_platform_velocity(&self) -> Vector3 {
        vector(self.actor.borrow().base_velocity())
    }

    /// The platform's spin, in radians a second.
    #[func]
    fn get_platform_angular_velocity(&self) -> Vector3 {
        let actor = self.actor.borrow();
        let motion = actor.outcome().base_motion().zip(actor.played);
        let spin = motion.map(|(motion, tick)| (motion.turn() * motion.turn().w.signum()).to_scaled_axis() / tick.dt());
        vector(spin.unwrap_or_default())
    }

    /// The node that carries it, or null. A fixed floor counts.
    #[func]
    fn get_platform(&self) -> Option<Gd<Node3D>> {
        let actor = self.actor.borrow();
        let base = actor.remote.as_ref().map_or(actor.character.base(), |remote| remote.platform)?;
        space::with(actor.seat?.0, |space, _| space.mirror.store.names.node(base)).ok()?
    }

    /// How many surfaces it touched in the last tick, the floor included.
    #[func]
    fn get_slide_collision_count(&self) -> i64 {
        self.actor.borrow().outcome().contacts().len() as i64
    }

    /// One of those surfaces.
    #[func]
    fn get_slide_collision(&self, slide_idx: i64) -> Option<Gd<SurefootCollision>> {
        let actor = self.actor.borrow();
        let contact = usize::try_from(slide_idx).ok().and_then(|index| actor.outcome().contacts().get(index));
        let missing = || Error::invalid("the slide collision", format!("{slide_idx} does not exist"));
        let contact = reported(&actor.node, contact.ok_or_else(missing))?;
        space::with(actor.seat?.0, |space, _| SurefootCollision::of(contact, space)).ok()
    }

    /// The last of them, or null.
    #[func]
    fn get_last_slide_collision(&self) -> Option<Gd<SurefootCollision>> {
        Some(self.get_slide_collision_count())
            .filter(|&count| count > 0)
            .and_then(|count| self.get_slide_collision(count - 1))
    }

    /// The mode that its input has led to, such as `walking`, `falling`, `sliding`, `climbing` or `swimming`.
    #[func]
    fn get_mode(&self) -> StringName {
        let actor = self.actor.borrow();
        actor.remote.as_ref().map_or(actor.character.mode_name(), |remote| remote.mode_name).into()
    }

    /// Whether it is lower than when standing, by choice or for want of room.
    #[func]
    fn is_crouched(&self) -> bool {
        let actor = self.actor.borrow();
        actor.remote.as_ref().map_or(actor.character.is_crouched(), |remote| remote.is_crouched)
    }

    /// Its height now, in metres.
    #[func]
    fn get_height(&self) -> f64 {
        let actor = self.actor.borrow();
        actor.remote.as_ref().map_or(actor.character.height(), |remote| remote.placement.height)
    }

    /// Online, the id of the peer that plays it. Otherwise 0.
    #[func]
    fn get_peer_id(&self) -> i32 {
        self.actor.borrow().peer.unwrap_or(0)
    }

    /// Whether this machine's input moves it. Offline it always does.
    #[func]
    fn is_locally_controlled(&self) -> bool {
        matches!(self.actor.borrow().control, Control::Here | Control::Predicted)
    }
}

impl SurefootBody3D {
    fn contact(&self, kind: ContactKind) -> Option<Contact> {
        self.actor.borrow().outcome().contacts().iter().find(|contact| contact.kind == kind).copied()
    }
}
