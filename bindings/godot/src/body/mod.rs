//! The character's node, with its properties and signals. Its methods are in the modules below.

mod collision;
mod editor;
mod input;
mod moving;
mod queries;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::classes::{AnimatableBody3D, Engine, IAnimatableBody3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use surefoot::{Error, limits};

use self::input::FRAMES;
use crate::actor::{Actor, Control, Shared};
use crate::config::SurefootConfig;
use crate::convert::{dvec, reported, vector};

/// A character that climbs stairs, rides platforms and can be replayed, in place of a `CharacterBody3D`.
///
/// Its origin is its feet, and its shape comes from `config`. Either set `move_input` and buttons, and it moves by itself
/// with every built-in mode; or set `velocity` and call `move_and_slide()`.
#[derive(GodotClass)]
#[class(tool, base = AnimatableBody3D)]
pub struct SurefootBody3D {
    /// Its size, speeds and modes. With none it has Surefoot's defaults.
    #[export]
    #[var(get = get_config, set = set_config)]
    config: PhantomVar<Option<Gd<SurefootConfig>>>,
    /// Whether it plays its input by itself, after every node's `_physics_process`. Calling `move_and_slide()` or
    /// `simulate()` turns this off.
    #[export]
    #[var(get = get_auto_simulate, set = set_auto_simulate)]
    auto_simulate: PhantomVar<bool>,
    /// The direction against gravity. An area with gravity of its own overrides it.
    #[export]
    #[var(get = get_up_direction, set = set_up_direction)]
    up_direction: PhantomVar<Vector3>,
    /// In m/s, relative to the platform. After a tick it is what walls and floors have left of it.
    #[var(get = get_velocity, set = set_velocity, usage_flags = [NONE])]
    velocity: PhantomVar<Vector3>,
    /// Where to move, in the axes that `input_frame` names. Its length, up to 1, is how far the stick is pushed.
    #[var(get = get_move_input, set = set_move_input, usage_flags = [NONE])]
    move_input: PhantomVar<Vector3>,
    /// The axes of `move_input`: `FRAME_WORLD`, `FRAME_PLATFORM` or `FRAME_FACING`.
    #[var(get = get_input_frame, set = set_input_frame, usage_flags = [NONE])]
    input_frame: PhantomVar<i64>,
    /// The buttons that are held, as a sum of the `BUTTON_` constants. A tap between two ticks is not lost.
    #[var(get = get_input_buttons, set = set_input_buttons, usage_flags = [NONE])]
    input_buttons: PhantomVar<i64>,
    /// The aim above the horizon, in radians. Swimming, flying and a view at the eyes follow it.
    #[var(get = get_aim_pitch, set = set_aim_pitch, usage_flags = [NONE])]
    aim_pitch: PhantomVar<f64>,
    pub actor: Shared,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for SurefootBody3D {
    fn init(base: Base<AnimatableBody3D>) -> Self {
        let mut node = base.to_init_gd();
        node.set_sync_to_physics(false);
        // A script's `_enter_tree` would replace this class's, and `on_notification` costs two system calls on each move.
        let hooks = match Engine::singleton().is_editor_hint() {
            true => [("tree_entered", "_show_config"), ("child_order_changed", "_show_config")],
            false => [("tree_entered", "_join_space"), ("tree_exiting", "_leave_space")],
        };
        for (signal, method) in hooks {
            let hook = node.callable(method);
            node.connect(signal, &hook);
        }
        Self {
            config: PhantomVar::default(),
            auto_simulate: PhantomVar::default(),
            up_direction: PhantomVar::default(),
            velocity: PhantomVar::default(),
            move_input: PhantomVar::default(),
            input_frame: PhantomVar::default(),
            input_buttons: PhantomVar::default(),
            aim_pitch: PhantomVar::default(),
            actor: Rc::new(RefCell::new(Actor::new(node))),
            base,
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let unused = ["sync_to_physics", "constant_linear_velocity", "constant_angular_velocity"];
        if unused.iter().any(|&name| property.property_name == name) {
            property.usage = PropertyUsageFlags::NONE;
        } else if property.property_name == "config" {
            // A node that is added in the editor comes with settings to edit.
            property.usage |= PropertyUsageFlags::EDITOR_INSTANTIATE_OBJECT;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl SurefootBody3D {
    /// It jumped, from the floor, the air, a wall or a ladder.
    #[signal]
    fn jumped();
    /// It reached the floor, at this many m/s.
    #[signal]
    fn landed(speed: f64);
    /// It lost the floor, by a jump or otherwise.
    #[signal]
    fn left_floor();
    /// It took a step of this many metres. Negative is down.
    #[signal]
    fn stepped(height: f64);
    /// It went from standing to a lower shape.
    #[signal]
    fn crouched();
    /// It stood up.
    #[signal]
    fn stood();
    /// Another mode took over. See `get_mode()`.
    #[signal]
    fn mode_changed(from: StringName, to: StringName);
    /// Another node carries it. Either may be null.
    #[signal]
    fn platform_changed(from: Option<Gd<Node3D>>, to: Option<Gd<Node3D>>);
    /// A node overlaps it by this many metres, and there is no room. It is emitted on every tick that this lasts.
    #[signal]
    fn crushed(by: Option<Gd<Node3D>>, depth: f64);
    /// It entered a `SurefootVolume3D` or an area with gravity.
    #[signal]
    fn volume_entered(area: Option<Gd<Node3D>>);
    /// It left one. The area is null if it was removed.
    #[signal]
    fn volume_exited(area: Option<Gd<Node3D>>);

    #[func]
    fn get_config(&self) -> Option<Gd<SurefootConfig>> {
        self.actor.borrow().config.clone()
    }

    #[func]
    fn set_config(&mut self, config: Option<Gd<SurefootConfig>>) {
        if Engine::singleton().is_editor_hint() {
            let show = self.base().callable("_show_config");
            self.get_config().into_iter().for_each(|mut old| old.disconnect("changed", &show));
            config
                .clone()
                .into_iter()
                .for_each(|mut new| _ = new.connect_flags("changed", &show, ConnectFlags::DEFERRED));
            show.call_deferred(&[]);
        }
        self.actor.borrow_mut().set_config(config);
    }

    #[func]
    fn get_auto_simulate(&self) -> bool {
        self.actor.borrow().is_automatic
    }

    #[func]
    fn set_auto_simulate(&self, is_automatic: bool) {
        self.actor.borrow_mut().is_automatic = is_automatic;
    }

    #[func]
    fn get_up_direction(&self) -> Vector3 {
        vector(self.actor.borrow().up_direction())
    }

    #[func]
    fn set_up_direction(&self, up: Vector3) {
        self.change(|actor| actor.set_up_direction(dvec(up)));
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        vector(self.actor.borrow().velocity())
    }

    #[func]
    fn set_velocity(&self, velocity: Vector3) {
        self.change(|actor| {
            if !velocity.is_finite() {
                return Err(Error::invalid("`velocity`", format!("is {velocity}, which is not finite")));
            }
            actor.wanted = Some(dvec(velocity).clamp_length_max(limits::SPEED));
            Ok(())
        });
    }

    #[func]
    fn get_move_input(&self) -> Vector3 {
        vector(self.actor.borrow().input.movement())
    }

    #[func]
    fn set_move_input(&self, direction: Vector3) {
        self.edit_input("`move_input`", direction.is_finite(), |input| input.moving(dvec(direction)));
    }

    #[func]
    fn get_input_frame(&self) -> i64 {
        FRAMES.iter().position(|&frame| frame == self.actor.borrow().input.frame()).unwrap_or(0) as i64
    }

    #[func]
    fn set_input_frame(&self, frame: i64) {
        self.change(|actor| {
            let known = usize::try_from(frame).ok().and_then(|frame| FRAMES.get(frame));
            let known = known
                .ok_or_else(|| Error::invalid("`input_frame`", format!("is {frame}, which is no FRAME_ constant")))?;
            actor.edit_input(|input| input.in_frame(*known));
            Ok(())
        });
    }

    #[func]
    fn get_input_buttons(&self) -> i64 {
        self.actor.borrow().input.buttons().into()
    }

    #[func]
    fn set_input_buttons(&self, buttons: i64) {
        self.actor.borrow_mut().edit_input(|input| input.with_buttons(buttons as u32));
    }

    #[func]
    fn get_aim_pitch(&self) -> f64 {
        let actor = self.actor.borrow();
        actor.remote.as_ref().map_or(actor.input.pitch(), |remote| remote.pitch).to_radians()
    }

    #[func]
    fn set_aim_pitch(&self, pitch: f64) {
        self.edit_input("`aim_pitch`", pitch.is_finite(), |input| input.aiming(pitch.to_degrees()));
    }
}

impl SurefootBody3D {
    /// A body that the netcode has made for a peer, from the game's scene.
    pub fn for_peer(scene: Option<&Gd<PackedScene>>, peer: i32, control: Control) -> Result<Gd<Self>, Error> {
        let wrong = || Error::invalid("`player_scene`", "must be a scene whose root is a SurefootBody3D");
        let root = scene.and_then(|scene| scene.instantiate()).ok_or_else(wrong)?;
        let mut body = root.try_cast::<Self>().map_err(|root| {
            root.free();
            wrong()
        })?;
        // The same path on every machine lets its scripts call each other.
        body.upcast_mut::<Node>().set_name(&format!("Player{peer}"));
        let actor = body.bind().actor.clone();
        let mut actor = actor.borrow_mut();
        (actor.peer, actor.control, actor.is_automatic) = (Some(peer), control, true);
        Ok(body)
    }

    /// For a change that does not touch the node.
    fn change(&self, change: impl FnOnce(&mut Actor) -> Result<(), Error>) {
        let mut actor = self.actor.borrow_mut();
        let result = change(&mut actor);
        reported(&actor.node, result);
    }
}
