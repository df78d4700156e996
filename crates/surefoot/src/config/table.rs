//! The one table of settings. The config's types, its validation, its files, its keys and Bevy's reflection all come
//! from it, so a new setting is one row here.
//!
//! A row is `name: type = default`, and for a number `=> (unit, least, most)`. `aka` gives other engines' words.
#![cfg_attr(rustfmt, rustfmt::skip)]

/// Hands the table of settings to a macro. It serves Surefoot's own adapters, and is no part of the public API.
#[doc(hidden)]
#[macro_export]
macro_rules! with_settings_table { ($reader:ident) => { $reader! {
choices {
    /// The form that a character collides with.
    CharacterShape {
        /// Round at both ends. It rolls round edges, and is the cheapest.
        Capsule = "capsule",
        /// Flat at both ends, so it stands on the very edge of a ledge.
        Cylinder = "cylinder",
        /// Two radii wide. It keeps to the world's axes whichever way the character faces.
        Box = "box",
    }
    /// How input changes velocity.
    Model {
        /// Velocity moves straight toward the wanted one at a constant rate. The tick rate changes nothing.
        Linear = "linear",
        /// Friction turns velocity toward the input, and braking is a drag plus a constant.
        Unreal = "unreal",
        /// Friction acts first, and acceleration is limited only along the input. This allows air strafing.
        Quake = "quake",
    }
    /// How a base moves its rider.
    Carry {
        /// By the base's change of pose. The rider's own velocity turns with it.
        Pose = "pose",
        /// By the base's velocity under the feet, added for the move and then taken off. The rider's own velocity keeps
        /// its direction in the world.
        Velocity = "velocity",
    }
    /// What a rider keeps of its base's velocity on leaving. The same part is taken off on landing.
    OnLeave {
        /// All of it, so that world velocity is continuous.
        Add = "add",
        /// All but a downward part, so that a jump from a sinking lift has its full height.
        AddUpward = "add-upward",
        /// None of it.
        Nothing = "nothing",
    }
    /// When a drop of more than `step_height` is a wall to a walker. A jump, a slide, a dash or a push still goes over.
    LedgeGuard {
        /// Never.
        Never = "never",
        /// While it is crouched or prone.
        Crouched = "crouched",
        /// Always.
        Always = "always",
    }
    /// What starts a slide.
    SlideTrigger {
        /// A press of slide, which in the air waits for the landing. The slide lasts while it is held.
        Button = "button",
        /// The press that would end a toggled crouch. The next press ends the slide. Crouch toggles with this trigger,
        /// whatever `crouch_toggle` says.
        SecondCrouch = "second-crouch",
    }
}
root {
    /// The form that it collides with. The radius and the heights apply to each.
    shape: CharacterShape = CharacterShape::Capsule;
    /// The capsule's radius, in metres. A thinner capsule falls into narrower gaps.
    radius: f64 = 0.3 => ("m", 0.02, 100.0);
    /// The standing capsule's height in metres, both caps included, so at least twice the radius.
    height: f64 = 1.8 => ("m", 0.0, 1000.0);
    /// The crouched capsule's height in metres, from twice the radius to `height`.
    crouch_height: f64 = 1.0 => ("m", 0.0, 1000.0);
    /// The tallest step, in metres from the ground to its top, that walking climbs or follows down. With 0, every
    /// lip is a wall.
    step_height: f64 = 0.35 => ("m", 0.0, 100.0)
        aka "MaxStepHeight" "stepOffset";
    /// The steepest walkable ground, from 0° to 89°.
    max_slope: f64 = 45.0 => ("°", 0.0, 89.0)
        aka "WalkableFloorAngle" "floor_max_angle" "slopeLimit";
    /// Acceleration against the up axis, in m/s².
    gravity: f64 = 18.0 => ("m/s²", 0.0, 1e6);
    /// Whether each press of crouch flips it. Otherwise it lasts while held.
    crouch_toggle: bool = false;
    /// Whether a crouch may start in the air.
    crouch_in_air: bool = false;
    /// The normal of a plane that the character stays in, for a side-scroller. The plane goes through the place of its
    /// spawn or its last teleport. With zeros there is none.
    plane: [f64; 3] = [0.0; 3];
    /// The share of the lost height by which a crouch in the air lifts the feet. With 1 the head stays put, so a jump
    /// clears more; with 0 the feet do.
    air_crouch_lift: f64 = 1.0 => ("", 0.0, 1.0);
}
/// What a character collides with, and how hard it pushes.
collision: Collision {
    /// The layers that the character is on.
    layers: Layers = Layers::FIRST;
    /// The layers of the bodies and characters that it meets.
    mask: Layers = Layers::ALL;
    /// Whether it blocks, and is blocked by, other characters of a crowd.
    characters: bool = true;
    /// Whether it can stand on a character that has an id. Otherwise it slips off.
    stand_on_characters: bool = false;
    /// Whether it pushes, and is pushed by, the characters that have this on too. The lighter gives way more.
    pushing: bool = false;
    /// Its mass in kilograms: its weight on a dynamic body, and how hard it is for bodies and characters to push.
    mass: f64 = 80.0 => ("kg", 0.0, 1e6);
    /// The most force that it pushes or holds back a dynamic body with, in newtons.
    push_force: f64 = 600.0 => ("N", 0.0, HUGE);
}
/// How facing follows movement. Input can set or turn the facing either way.
facing: Facing {
    /// Whether the character turns toward its move input.
    follows_movement: bool = false;
    /// How fast it does, and how fast the drawn body turns in a slide, in degrees a second.
    turn_rate: f64 = 720.0 => ("°/s", 0.0, HUGE);
}
/// Moving on the ground. Speeds are relative to the base and measured across the up axis.
walk: Walk {
    /// The top speed, in m/s.
    speed: f64 = 5.0 => ("m/s", 0.0, SPEED);
    /// The top speed while sprint is held, in m/s.
    sprint_speed: f64 = 8.0 => ("m/s", 0.0, SPEED);
    /// The top speed while crouched, in m/s.
    crouch_speed: f64 = 2.5 => ("m/s", 0.0, SPEED);
    /// With input, in m/s². A huge value makes starts and turns instant. In the Quake model it is the figure at
    /// `speed`, and scales with the wanted speed.
    acceleration: f64 = 40.0 => ("m/s²", 0.0, HUGE);
    /// Without input, in m/s². With 0 and no friction the character never stops. The Quake model ignores it.
    braking: f64 = 40.0 => ("m/s²", 0.0, HUGE);
    /// How input changes velocity.
    model: Model = Model::Linear;
    /// Per second. It turns velocity in the Unreal model and slows it in the Quake model.
    friction: f64 = 8.0 => ("1/s", 0.0, 1e6);
    /// The Unreal model's drag while braking, per second.
    braking_friction: f64 = 16.0 => ("1/s", 0.0, 1e6);
    /// In m/s. Below it, the Unreal model's braking stops dead and the Quake model's friction stops weakening.
    stop_speed: f64 = 0.1 => ("m/s", 0.0, SPEED);
    /// When the character keeps from walking off ledges.
    ledge_guard: LedgeGuard = LedgeGuard::Never;
}
/// Moving in the air.
air: Air {
    /// With input, in m/s². With 0, only gravity and collisions change velocity. In the Quake model it is the
    /// figure at `walk.speed`.
    acceleration: f64 = 10.0 => ("m/s²", 0.0, HUGE);
    /// How input changes velocity. Linear and Unreal are alike here: input cannot take speed past the top speed.
    model: Model = Model::Linear;
    /// The most speed along the input that the Quake model gives, in m/s. A low value makes strafing curve tightly.
    max_wish_speed: f64 = 1000.0 => ("m/s", 0.0, SPEED);
    /// Multiplies the acceleration while speed across the up axis is below `boost_below`.
    boost: f64 = 1.0 => ("", 0.0, 100.0);
    /// The speed under which `boost` applies, in m/s.
    boost_below: f64 = 0.25 => ("m/s", 0.0, SPEED);
    /// The fastest fall that gravity brings about, in m/s.
    max_fall_speed: f64 = 1000.0 => ("m/s", 0.0, SPEED);
    /// Whether steep faces deflect velocity upward too, which allows surfing. Otherwise they give no lift.
    surf: bool = false;
}
/// Jumping. The height is `speed² / (2 gravity)`.
jump: Jump {
    /// The upward speed at take-off, in m/s. With 0 there is no jump.
    speed: f64 = 6.5 => ("m/s", 0.0, SPEED);
    /// How long after walking off a ledge a jump still works, in seconds.
    coyote_time: f64 = 0.1 => ("s", 0.0, 1e6);
    /// How long before landing a press still counts, in seconds.
    buffer_time: f64 = 0.1 => ("s", 0.0, 1e6);
    /// Multiplies the rising speed when the button is let go, from 0 to 1. With 1, holding it changes nothing.
    release_scale: f64 = 1.0 => ("", 0.0, 1.0);
    /// How many more jumps are allowed before landing.
    air_jumps: u8 = 0;
    /// Multiplies gravity on the way down. Above 1, a jump keeps its height and ends sooner.
    fall_gravity_scale: f64 = 1.0 => ("", 0.0, 100.0);
}
/// Riding moving bodies.
platform: Platform {
    /// Whether a base carries, turns and gives velocity at all. Moving bodies still push.
    ride: bool = true;
    /// How a base moves its rider.
    carry: Carry = Carry::Pose;
    /// Whether facing turns with the base. Position orbits either way.
    turn: bool = true;
    /// What is kept of the base's velocity on leaving.
    on_leave: OnLeave = OnLeave::Add;
    /// Which world axes of it are kept.
    inherit_axes: [bool; 3] = [true; 3];
    /// Whether the part that comes from the base's spin is kept.
    inherit_spin: bool = true;
    /// The base keeps carrying in the air while it is at most this many metres below. With 0 it does not.
    stay_in_air: f64 = 0.0 => ("m", 0.0, MOVE);
    /// The layers that carry as a floor.
    floor_layers: Layers = Layers::ALL;
    /// The layers that carry as a wall, while the character touches one and has no floor.
    wall_layers: Layers = Layers::NONE;
    /// Whether the up axis, and gravity with it, tilts with a moving base, as on a ship that rolls.
    follow_up: bool = false;
    /// How fast the up axis settles on boarding and leaving such a base, in degrees a second.
    follow_up_rate: f64 = 120.0 => ("°/s", 0.0, HUGE);
}
/// The momentum slide. Speeds are relative to the base and measured along the ground.
slide: Slide {
    /// Whether the character can slide.
    enabled: bool = true;
    /// What starts it.
    trigger: SlideTrigger = SlideTrigger::Button;
    /// The least speed to start and to go on, in m/s.
    min_speed: f64 = 3.5 => ("m/s", 0.0, SPEED);
    /// Added at the start, in m/s, as far as it keeps the speed within the top speed plus one impulse.
    impulse: f64 = 5.0 => ("m/s", 0.0, SPEED);
    /// The pull down slopes, in m/s² as on a vertical one.
    gravity: f64 = 50.0 => ("m/s²", 0.0, 1e6);
    /// Drag per second: speed is multiplied by `exp(-friction * dt)`. With 0, a flat slide never ends.
    friction: f64 = 1.3 => ("1/s", 0.0, 1e6);
    /// Sideways acceleration at full input, in m/s². It turns the slide and adds no speed.
    steering: f64 = 15.0 => ("m/s²", 0.0, HUGE);
    /// Input within this many degrees of the slide's line does not steer.
    steering_dead_angle: f64 = 30.0 => ("°", 0.0, 89.0);
    /// Seconds after the end of a slide that had an impulse, during which a new one gets none.
    cooldown: f64 = 1.0 => ("s", 0.0, 1e6);
    /// With the second-crouch trigger, the seconds for which the speed at the first press still counts.
    second_press_time: f64 = 0.5 => ("s", 0.0, 1e6);
    /// How fast the body leans to the ground and back, in degrees a second.
    lean_rate: f64 = 240.0 => ("°/s", 0.0, HUGE);
}
/// Lying down. Holding crouch starts it, on foot or in a slide; a press of crouch or jump ends it. It goes
/// with `crouch_toggle`, since a held crouch would last only for `hold_time`.
prone: Prone {
    /// Whether the character can lie down.
    enabled: bool = false;
    /// The capsule's height in metres. It is never less than twice the radius, nor more than `crouch_height`.
    height: f64 = 0.6 => ("m", 0.0, 100.0);
    /// How long crouch is held first, in seconds.
    hold_time: f64 = 0.4 => ("s", 0.0, 1e6);
    /// The top speed, in m/s.
    speed: f64 = 1.2 => ("m/s", 0.0, SPEED);
    /// How fast extra speed is lost, in m/s².
    braking: f64 = 25.0 => ("m/s²", 0.0, HUGE);
    /// Added along the travel when diving out of a slide, in m/s.
    slide_impulse: f64 = 3.0 => ("m/s", 0.0, SPEED);
}
/// A burst along the move input, or the facing if there is none. A held press waits until it can start.
dash: Dash {
    /// Whether the character can dash.
    enabled: bool = false;
    /// Relative to the base, in m/s.
    speed: f64 = 14.0 => ("m/s", 0.0, SPEED);
    /// In seconds. Gravity waits until it is over.
    duration: f64 = 0.2 => ("s", 1e-3, 1e3);
    /// From the start of one dash to the next, in seconds.
    cooldown: f64 = 1.0 => ("s", 0.0, 1e6);
    /// Whether it may start in the air.
    in_air: bool = true;
}
/// Pulling up onto a ledge that the character faces, on a press of jump or while it is held in the air.
mantle: Mantle {
    /// Whether the character can mantle.
    enabled: bool = false;
    /// The highest ledge, in metres above the feet. The lowest is just above `step_height`.
    max_height: f64 = 2.2 => ("m", 0.0, 100.0);
    /// The furthest wall, in metres from the capsule.
    reach: f64 = 0.4 => ("m", 0.0, 100.0);
    /// The most that the facing may differ from straight at the wall, in degrees.
    max_angle: f64 = 45.0 => ("°", 0.0, 89.0);
    /// How fast the character moves up and over, in m/s.
    speed: f64 = 5.0 => ("m/s", 1e-3, 1e3);
}
/// Running along a wall. It starts in the air, beside a wall, with input along or into it. Without that input
/// the wall holds the character for `jump.coyote_time`.
wall_run: WallRun {
    /// Whether the character can run on walls.
    enabled: bool = false;
    /// The least speed along the wall to start and to go on, in m/s.
    min_speed: f64 = 2.0 => ("m/s", 0.0, SPEED);
    /// The speed along the wall that input leads to, in m/s.
    speed: f64 = 8.0 => ("m/s", 0.0, SPEED);
    /// Toward that speed, in m/s².
    acceleration: f64 = 10.0 => ("m/s²", 0.0, HUGE);
    /// The fastest fall that can be caught, and the one at which the run ends, in m/s.
    max_fall_speed: f64 = 6.0 => ("m/s", 0.0, SPEED);
    /// The most upward speed that is kept at the start, in m/s.
    max_rise_speed: f64 = 2.0 => ("m/s", 0.0, SPEED);
    /// Multiplies gravity during the run.
    gravity_scale: f64 = 0.2 => ("", 0.0, 100.0);
    /// The least height above the floor to start, in metres.
    min_height: f64 = 0.5 => ("m", 0.0, 100.0);
    /// The longest run, in seconds.
    max_time: f64 = 2.0 => ("s", 0.0, 1e6);
    /// A wall jump's speed away from the wall, in m/s. Its upward speed is `jump.speed`.
    jump_push: f64 = 4.0 => ("m/s", 0.0, SPEED);
}
/// Sliding down a wall. It starts in a fall, with input into the wall. Without that input the wall holds the
/// character for `jump.coyote_time`.
wall_slide: WallSlide {
    /// Whether the character can slide down walls.
    enabled: bool = false;
    /// The fastest slide, in m/s.
    speed: f64 = 2.0 => ("m/s", 0.0, SPEED);
    /// A jump's speed away from the wall, in m/s. Its upward speed is `jump.speed`.
    jump_push: f64 = 4.0 => ("m/s", 0.0, SPEED);
}
/// Hanging from a ledge that a falling character moves at. Sideways input shimmies, jump climbs up, and crouch lets go.
hang: Hang {
    /// Whether the character can hang.
    enabled: bool = false;
    /// The highest ledge that is caught, in metres above the head.
    reach: f64 = 0.3 => ("m", 0.0, 100.0);
    /// The speed along the ledge, in m/s.
    speed: f64 = 1.5 => ("m/s", 0.0, 1e3);
    /// The speed of a jump away from the ledge, in m/s. Its upward speed is `jump.speed`.
    jump_push: f64 = 4.0 => ("m/s", 0.0, SPEED);
}
/// Climbing in a ladder volume. Input toward the ladder climbs, and away from it descends.
/// Walking off the top takes it too.
ladder: Ladder {
    /// Whether the character can climb.
    enabled: bool = false;
    /// The climbing speed, in m/s.
    speed: f64 = 3.0 => ("m/s", 0.0, SPEED);
    /// A jump's speed away from the ladder, in m/s. Its upward speed is half of `jump.speed`.
    jump_push: f64 = 3.0 => ("m/s", 0.0, SPEED);
}
/// Swimming in a water volume. Jump rises, crouch dives, and pushing against a bank climbs out.
swim: Swim {
    /// Whether the character can swim. Otherwise water does not slow it.
    enabled: bool = false;
    /// The top speed from input, in m/s.
    speed: f64 = 3.0 => ("m/s", 0.0, SPEED);
    /// How fast velocity settles, per second. A low value makes a dive go deep.
    drag: f64 = 4.0 => ("1/s", 1e-3, 1e3);
    /// The share of the height that must be under water to swim, from 0.05 to 1.
    depth: f64 = 0.6 => ("", 0.05, 1.0);
    /// The lift when wholly under, as a multiple of gravity. The character floats with `1 / buoyancy` of its height
    /// under water, and below 1 it sinks.
    buoyancy: f64 = 1.3 => ("", 0.0, 100.0);
    /// The highest bank to climb out on, in metres above the water.
    climb_height: f64 = 0.6 => ("m", 0.0, 100.0);
    /// The upward speed of a jump from the surface, in m/s. With 0 there is none.
    jump_speed: f64 = 0.0 => ("m/s", 0.0, SPEED);
}
/// Flying. A press of fly starts and ends it; jump rises and crouch sinks.
fly: Fly {
    /// Whether the character can fly.
    enabled: bool = false;
    /// The top speed, in m/s.
    speed: f64 = 8.0 => ("m/s", 0.0, SPEED);
    /// The top speed while sprint is held, in m/s.
    sprint_speed: f64 = 20.0 => ("m/s", 0.0, SPEED);
    /// With input and without, in m/s².
    acceleration: f64 = 30.0 => ("m/s²", 0.0, HUGE);
    /// Whether it passes through everything. Flight then ends only where the capsule fits.
    no_clip: bool = false;
}
}}}
