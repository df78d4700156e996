//! The settings of the modes that are always on.

use serde::{Deserialize, Serialize};

use super::settings;
use crate::world::Layers;

/// How input changes velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Model {
    /// Velocity moves straight toward the wanted one at a constant rate. The tick rate changes nothing.
    Linear,
    /// Friction turns velocity toward the input, and braking is a drag plus a constant.
    Unreal,
    /// Friction acts first, and acceleration is limited only along the input. This allows air strafing.
    Quake,
}

/// How a base moves its rider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Carry {
    /// By the base's change of pose. The rider's own velocity turns with it.
    Pose,
    /// By the base's velocity under the feet, added for the move and then taken off. The rider's own velocity keeps
    /// its direction in the world.
    Velocity,
}

/// What a rider keeps of its base's velocity on leaving. The same part is taken off on landing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OnLeave {
    /// All of it, so that world velocity is continuous.
    Add,
    /// All but a downward part, so that a jump from a sinking lift has its full height.
    AddUpward,
    /// None of it.
    Nothing,
}

/// What starts a slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SlideTrigger {
    /// A press of slide. The slide lasts while it is held.
    Button,
    /// The press that would end a toggled crouch. The next press ends the slide. Crouch toggles with this trigger,
    /// whatever `crouch_toggle` says.
    SecondCrouch,
}

settings! {
    /// What a character collides with, and how hard it pushes.
    Collision {
        /// The layers that the character is on.
        layers: Layers = Layers::FIRST,
        /// The layers of the bodies and characters that it meets.
        mask: Layers = Layers::ALL,
        /// Whether it blocks, and is blocked by, other characters of a crowd.
        characters: bool = true,
        /// Whether it can stand on a character that has an id. Otherwise it slips off.
        stand_on_characters: bool = false,
        /// Its mass in kilograms, for the weight that it puts on a dynamic body.
        mass: f64 = 80.0,
        /// The most force that it pushes a dynamic body with, in newtons.
        push_force: f64 = 600.0,
    }
}

settings! {
    /// How facing follows movement. Input can set or turn the facing either way.
    Facing {
        /// Whether the character turns toward its move input.
        follows_movement: bool = false,
        /// How fast it does, and how fast the drawn body turns in a slide, in degrees a second.
        turn_rate: f64 = 720.0,
    }
}

settings! {
    /// Moving on the ground. Speeds are relative to the base and measured across the up axis.
    Walk {
        /// The top speed, in m/s.
        speed: f64 = 5.0,
        /// The top speed while sprint is held, in m/s.
        sprint_speed: f64 = 8.0,
        /// The top speed while crouched, in m/s.
        crouch_speed: f64 = 2.5,
        /// With input, in m/s². A huge value makes starts and turns instant. In the Quake model it is the figure at
        /// `speed`, and scales with the wanted speed.
        acceleration: f64 = 40.0,
        /// Without input, in m/s². With 0 and no friction the character never stops. The Quake model ignores it.
        braking: f64 = 40.0,
        /// How input changes velocity.
        model: Model = Model::Linear,
        /// Per second. It turns velocity in the Unreal model and slows it in the Quake model.
        friction: f64 = 8.0,
        /// The Unreal model's drag while braking, per second.
        braking_friction: f64 = 16.0,
        /// In m/s. Below it, the Unreal model's braking stops dead and the Quake model's friction stops weakening.
        stop_speed: f64 = 0.1,
    }
}

settings! {
    /// Moving in the air.
    Air {
        /// With input, in m/s². With 0, only gravity and collisions change velocity. In the Quake model it is the
        /// figure at `walk.speed`.
        acceleration: f64 = 10.0,
        /// How input changes velocity. Linear and Unreal are alike here: input cannot take speed past the top speed.
        model: Model = Model::Linear,
        /// The most speed along the input that the Quake model gives, in m/s. A low value makes strafing curve tightly.
        max_wish_speed: f64 = 1000.0,
        /// Multiplies the acceleration while speed across the up axis is below `boost_below`.
        boost: f64 = 1.0,
        /// In m/s.
        boost_below: f64 = 0.25,
        /// The fastest fall that gravity brings about, in m/s.
        max_fall_speed: f64 = 1000.0,
        /// Whether steep faces deflect velocity upward too, which allows surfing. Otherwise they give no lift.
        surf: bool = false,
    }
}

settings! {
    /// Jumping. The height is `speed² / (2 gravity)`.
    Jump {
        /// The upward speed at take-off, in m/s. With 0 there is no jump.
        speed: f64 = 6.5,
        /// How long after walking off a ledge a jump still works, in seconds.
        coyote_time: f64 = 0.1,
        /// How long before landing a press still counts, in seconds.
        buffer_time: f64 = 0.1,
        /// Multiplies the rising speed when the button is let go, from 0 to 1. With 1, holding it changes nothing.
        release_scale: f64 = 1.0,
        /// How many more jumps are allowed before landing.
        air_jumps: u8 = 0,
    }
}

settings! {
    /// Riding moving bodies.
    Platform {
        /// Whether a base carries, turns and gives velocity at all. Moving bodies still push.
        ride: bool = true,
        /// How a base moves its rider.
        carry: Carry = Carry::Pose,
        /// Whether facing turns with the base. Position orbits either way.
        turn: bool = true,
        /// What is kept of the base's velocity on leaving.
        on_leave: OnLeave = OnLeave::Add,
        /// Which world axes of it are kept.
        inherit_axes: [bool; 3] = [true; 3],
        /// Whether the part that comes from the base's spin is kept.
        inherit_spin: bool = true,
        /// The base keeps carrying in the air while it is at most this many metres below. With 0 it does not.
        stay_in_air: f64 = 0.0,
        /// The layers that carry as a floor.
        floor_layers: Layers = Layers::ALL,
        /// The layers that carry as a wall, while the character touches one and has no floor.
        wall_layers: Layers = Layers::NONE,
        /// Whether the up axis, and gravity with it, tilts with a moving base, as on a ship that rolls.
        follow_up: bool = false,
        /// How fast the up axis settles on boarding and leaving such a base, in degrees a second.
        follow_up_rate: f64 = 120.0,
    }
}

settings! {
    /// The momentum slide. Speeds are relative to the base and measured along the ground.
    Slide {
        /// Whether the character can slide.
        enabled: bool = true,
        /// What starts it.
        trigger: SlideTrigger = SlideTrigger::Button,
        /// The least speed to start and to go on, in m/s.
        min_speed: f64 = 3.5,
        /// Added at the start, in m/s, as far as it keeps the speed within the top speed plus one impulse.
        impulse: f64 = 5.0,
        /// The pull down slopes, in m/s² as on a vertical one.
        gravity: f64 = 50.0,
        /// Drag per second: speed is multiplied by `exp(-friction * dt)`. With 0, a flat slide never ends.
        friction: f64 = 1.3,
        /// Sideways acceleration at full input, in m/s². It turns the slide and adds no speed.
        steering: f64 = 15.0,
        /// Input within this many degrees of the slide's line does not steer.
        steering_dead_angle: f64 = 30.0,
        /// Seconds after the end of a slide that had an impulse, during which a new one gets none.
        cooldown: f64 = 1.0,
        /// With the second-crouch trigger, the seconds for which the speed at the first press still counts.
        second_press_time: f64 = 0.5,
        /// How fast the body leans to the ground and back, in degrees a second.
        lean_rate: f64 = 240.0,
    }
}
