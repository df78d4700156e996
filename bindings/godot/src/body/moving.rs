//! Joining a world, playing ticks, saving and restoring.

use godot::prelude::*;
use surefoot::{Error, Tick};

use super::SurefootBody3D;
use crate::actor::{Actor, Signals};
use crate::convert::{dvec, reported};
use crate::space::{self, Clock, Order, Space};

#[godot_api(secondary)]
impl SurefootBody3D {
    #[func(gd_self)]
    fn _join_space(this: Gd<Self>) {
        let actor = this.bind().actor.clone();
        let is_loose = actor.borrow().seat.is_none();
        if let Some(world) = space::open(&this).filter(|_| is_loose) {
            reported(&this, space::with(world, |space, _| space.join(world, &actor)));
        }
    }

    #[func(gd_self)]
    fn _leave_space(this: Gd<Self>) {
        let actor = this.bind().actor.clone();
        let seat = actor.borrow().seat;
        if let Some((world, _)) = seat {
            reported(&this, space::with(world, |space, _| space.leave(&actor)));
        }
    }

    /// Moves at `velocity` for one tick, with stairs, slopes and platforms. It gives whether anything was touched. For
    /// `ticks_ago`, see `simulate()`.
    #[func(gd_self)]
    fn move_and_slide(this: Gd<Self>, #[opt(default = 0)] ticks_ago: i64) -> bool {
        let moved = Self::in_space(&this, |space, actor, signals| {
            space.step_one(actor, Order::Velocity, ticks_ago, signals).map(|()| !actor.outcome().contacts().is_empty())
        });
        moved.unwrap_or(false)
    }

    /// Plays the input for one tick, now. With `ticks_ago` it replays an earlier tick, with platforms where they were
    /// then, and emits no signals and pushes nothing.
    #[func(gd_self)]
    fn simulate(this: Gd<Self>, #[opt(default = 0)] ticks_ago: i64) {
        Self::in_space(&this, |space, actor, signals| space.step_one(actor, Order::Input, ticks_ago, signals));
    }

    /// Starts a tick of `delta` seconds for every character of this world, with the scene as it is now. It is for a game
    /// with a tick loop of its own. From the first call until the last body leaves, physics frames start no ticks, and
    /// `auto_simulate` does nothing.
    #[func(gd_self)]
    fn advance_world(this: Gd<Self>, delta: f64) {
        Self::in_space(&this, |space, _, _| {
            if space.host.is_some() || space.clock == Clock::Client {
                return Err(Error::invalid("the world", "is advanced by the netcode while it is online"));
            }
            space.advance(Tick::new(space.now().number() + 1, delta)).map(|()| space.clock = Clock::Script)
        });
    }

    /// All that its next tick depends on, apart from its input, its config and the scene. Later versions can load it.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        Self::edit(&this, |actor| Ok(actor.save())).unwrap_or_default().into()
    }

    /// Restores what `save_state()` gave. If the bytes are damaged, it reports that, changes nothing and gives false.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        Self::edit(&this, |actor| actor.load(bytes.as_slice())).is_some()
    }

    /// Puts the feet at a global position, at rest. Setting `global_position` does the same, but keeps `velocity`.
    #[func(gd_self)]
    fn teleport(mut this: Gd<Self>, to: Vector3) {
        Self::in_space(&this, |_, actor, _| {
            actor.read_edits();
            actor.character.teleport(dvec(to))?;
            actor.wanted = None;
            actor.drawing.cut();
            actor.write_transform();
            Ok(())
        });
        this.upcast_mut::<Node>().reset_physics_interpolation();
    }

    /// Multiplies the config's top speeds, by 0 to 1000. It is part of the state.
    #[func]
    fn set_speed_scale(&self, scale: f64) {
        self.change(|actor| actor.character.set_speed_scale(scale));
    }

    /// Multiplies the config's gravity, by 0 to 1000. It is part of the state.
    #[func]
    fn set_gravity_scale(&self, scale: f64) {
        self.change(|actor| actor.character.set_gravity_scale(scale));
    }
}

impl SurefootBody3D {
    /// For a change that touches the node, which cannot be notified while it is bound.
    fn edit<T>(this: &Gd<Self>, edit: impl FnOnce(&mut Actor) -> Result<T, Error>) -> Option<T> {
        let shared = this.bind().actor.clone();
        let mut actor = shared.borrow_mut();
        let result = edit(&mut actor);
        if let Some((world, _)) = actor.seat {
            let _ = space::with(world, |space, _| space.note_place(&actor));
        }
        reported(&actor.node, result)
    }

    fn in_space<T>(
        this: &Gd<Self>,
        work: impl FnOnce(&mut Space, &mut Actor, &mut Signals) -> Result<T, Error>,
    ) -> Option<T> {
        let shared = this.bind().actor.clone();
        let seat = shared.borrow().seat.ok_or_else(|| Error::invalid("the body", "is not in a running scene"));
        let result = seat
            .and_then(|(world, _)| space::with(world, |space, signals| work(space, &mut shared.borrow_mut(), signals)));
        // After an error no signal was emitted, so no handler has freed the node.
        result.flatten().map_err(|cause| reported(&shared.borrow().node, Err::<(), _>(cause))).ok()
    }
}
