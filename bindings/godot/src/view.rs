//! The node that holds what is drawn of a character.

use godot::classes::Engine;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use surefoot::glam::DVec3;
use surefoot::{BodyId, Pose, World};

use crate::actor::Actor;
use crate::body::SurefootBody3D;
use crate::convert::{affine, split, transform};
use crate::space::{self, Space};

/// The seconds in which a jump in the picture, from boarding or leaving a platform, halves.
const HALF_LIFE: f64 = 0.05;

/// Follows its parent, a `SurefootBody3D`, smoothly at any frame rate. Put a model or a camera below it.
///
/// It keeps its place on a platform as that is drawn, and shows a turn of the mouse at once.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SurefootView3D {
    /// Whether it is for a camera. It is then at the eyes, follows `aim_pitch`, and smooths steps and crouching. Otherwise
    /// it is at the feet, and leans in a slide.
    #[export]
    at_eyes: bool,
    /// How far the eyes are below the top of the head, in metres.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.15)]
    eye_depth: f64,
    /// The moving platform on the last frame, and how far that shifted the picture.
    platform: (Option<BodyId>, DVec3),
    /// What is left of an earlier platform's shift.
    fading: DVec3,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SurefootView3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY => {
                let mut node = self.base_mut();
                node.set_as_top_level(true);
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                node.set_process_internal(true);
                if !node.get_parent().is_some_and(|parent| parent.is_class("SurefootBody3D")) {
                    godot_warn!("Surefoot: {} follows nothing, since its parent is no SurefootBody3D", node.get_path());
                }
            }
            Node3DNotification::INTERNAL_PROCESS => {
                if let Some(pose) = self.pose() {
                    self.base_mut().set_global_transform(transform(pose));
                }
            }
            _ => {}
        }
    }
}

impl SurefootView3D {
    fn pose(&mut self) -> Option<Pose> {
        let shared = self.base().get_parent()?.try_cast::<SurefootBody3D>().ok()?.bind().actor.clone();
        let actor = shared.borrow();
        let (fraction, platform) = space::with(actor.seat?.0, |space, _| {
            let is_moving = actor.played.is_some_and(|played| played.number() == space.now().number());
            let fraction = if is_moving { Engine::singleton().get_physics_interpolation_fraction() } else { 1.0 };
            (fraction, platform_shift(&actor, space, fraction).filter(|_| is_moving && actor.drawing.online.is_none()))
        })
        .ok()?;
        let plain = actor.drawn(fraction, self.at_eyes);
        let mut pose = platform.map_or(plain, |(_, shift)| shift * plain);

        let now = (platform.map(|(id, _)| id), pose.position - plain.position);
        let before = std::mem::replace(&mut self.platform, now);
        self.fading *= 0.5_f64.powf(self.base().get_process_delta_time() / HALF_LIFE);
        if before.0 != now.0 {
            self.fading += before.1 - now.1;
        }
        pose.position += self.fading;
        if self.at_eyes && self.eye_depth.is_finite() {
            pose.position -= actor.character.up() * self.eye_depth;
        }
        Some(pose)
    }
}

/// From where the character's platform is between ticks to where Godot draws it. They differ if physics interpolation is
/// off, or a tween moves the platform after the characters.
fn platform_shift(actor: &Actor, space: &Space, fraction: f64) -> Option<(BodyId, Pose)> {
    let (store, id) = (&space.mirror.store, actor.outcome().base_motion()?.body);
    let view = store.world.body(id, space.now()).filter(|view| view.moves())?;
    let mut node = store.names.node(id).filter(|node| node.is_inside_tree())?;
    let (drawn, _) = split(affine(node.get_global_transform_interpolated()))?;
    Some((id, drawn * view.start.lerp(&view.end, fraction).inverse()))
}
