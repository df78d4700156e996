//! The course's signs, which are also where the panel sends the player.

use bevy::prelude::*;

use super::Stage;
use crate::look::Sign;

pub struct Station {
    pub title: &'static str,
    hint: &'static str,
    /// The foot of the sign.
    at: [f32; 3],
    /// The facing, in degrees, of someone who reads it on the way in.
    pub yaw: f32,
}

const fn station(title: &'static str, hint: &'static str, at: [f32; 3], yaw: f32) -> Station {
    Station { title, hint, at, yaw }
}

pub const STATIONS: &[Station] = &[
    station("Ride", "orange is not carried", [-10.5, 0.0, -1.8], 0.0),
    station("Turn", "orange does not turn with it", [0.0, 0.0, -1.8], 0.0),
    station("Jump", "orange inherits no velocity", [10.5, 0.0, -1.8], 0.0),
    station("Slopes", "20°, 30°, 44° and 55°", [-26.2, 2.4, -10.4], 0.0),
    station("Stairs", "20 cm and 30 cm", [-15.6, 2.4, -10.4], 0.0),
    station("Shuttle", "jump, and land on the same spot", [-12.4, 2.4, -13.0], -90.0),
    station("Turntable", "your view turns with it", [13.5, 0.0, -15.6], 0.0),
    station("Crusher", "reports a Crushed event", [12.5, 2.4, -19.4], 0.0),
    station("Lift", "up to the slide", [23.1, 0.0, -18.8], 0.0),
    station("Slide", "run, then hold C", [28.0, 6.0, -19.4], 180.0),
    station("Belt and ice", "3 m/s, and 8% grip", [19.0, 0.0, -2.6], 0.0),
    station("Seesaw", "your weight tips it", [-18.0, 0.0, 0.6], 0.0),
    station("Crates", "the big one is too heavy", [-26.0, 0.0, 1.5], 0.0),
    station("Crowd", "wade in; orange weighs 800 kg", [6.5, 0.0, 12.5], -90.0),
    station("Ship", "board from the pier", [-2.0, 0.0, -25.5], 0.0),
    station("Wall run", "jump along the wall", [-13.0, 1.2, -22.5], 90.0),
    station("Mantle", "press Space at a ledge", [-27.9, 0.0, 20.0], 180.0),
    station("Ladder", "walk into it", [-18.0, 0.0, 15.6], 180.0),
    station("Prone", "hold Ctrl", [-9.5, 0.0, 15.6], 180.0),
    station("Swim", "Space rises, Ctrl dives", [0.0, 0.0, 21.6], 180.0),
    station("Dash", "jump, then press Q", [8.0, 1.0, 18.5], -90.0),
    station("Fly", "press F, or take the updraft", [28.0, 0.0, 16.5], 180.0),
    station("Ledge guard", "crouch, and you cannot walk off", [40.0, 0.0, 7.5], 180.0),
    station("One-way", "jump through, and drop with X", [47.0, 0.0, 12.0], 180.0),
    station("Hang", "tap Space at the ledge, then shimmy", [55.0, 0.0, 12.0], 180.0),
    station("Wall slide", "push into a wall, and jump across", [63.5, 0.0, 12.0], 180.0),
    station("Leap", "press Space at the surface", [52.0, 0.0, 21.6], 180.0),
    station("Heavier fall", "blue comes down sooner", [40.0, 0.0, -4.0], 0.0),
    station("Plane lock", "blue is not turned aside", [53.0, 0.0, -5.0], 0.0),
    station("Planet", "jump up to it", [42.0, 0.0, -13.5], 0.0),
    station("Gravity room", "walk under the roof", [53.0, 0.0, -13.5], 0.0),
    station("Slope limits", "30° of scree, and a 55° net", [64.0, 0.0, -14.0], 0.0),
];

impl Station {
    fn transform(&self) -> Transform {
        Transform::from_translation(self.at.into()).with_rotation(Quat::from_rotation_y(self.yaw.to_radians()))
    }

    /// A point in the air from which to drop onto the way in.
    pub fn approach(&self) -> Vec3 {
        self.transform().transform_point(Vec3::new(0.0, 2.5, 4.0))
    }
}

pub fn put_up_signs(mut commands: Commands, stage: Res<Stage>) {
    for station in STATIONS.iter().filter(|_| stage.is_course) {
        commands.spawn((Sign { title: station.title, hint: station.hint }, station.transform()));
    }
}
