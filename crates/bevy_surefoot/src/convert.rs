//! Between Bevy's f32 maths and Surefoot's f64, which also differ in their version of `glam`.

use bevy::prelude::*;
use surefoot::Pose;
use surefoot::glam::{DQuat, DVec3};

/// Widens a Bevy value to Surefoot's.
pub trait ToSurefoot {
    /// Surefoot's type.
    type Output;

    /// The same value. A `Transform` loses its scale.
    fn to_surefoot(self) -> Self::Output;
}

/// Rounds a Surefoot value to Bevy's.
pub trait ToBevy {
    /// Bevy's type.
    type Output;

    /// The nearest value.
    fn to_bevy(self) -> Self::Output;
}

macro_rules! convert {
    ($narrow:ty, $wide:ty, $widen:expr, $round:expr) => {
        impl ToSurefoot for $narrow {
            type Output = $wide;

            fn to_surefoot(self) -> $wide {
                $widen(self)
            }
        }

        impl ToBevy for $wide {
            type Output = $narrow;

            fn to_bevy(self) -> $narrow {
                $round(self)
            }
        }
    };
}

convert!(Vec3, DVec3, |v: Vec3| v.as_dvec3().to_array().into(), |v: DVec3| v.as_vec3().to_array().into());
convert!(Quat, DQuat, |q: Quat| DQuat::from_array(q.to_array().map(f64::from)).normalize(), |q: DQuat| {
    Quat::from_array(q.to_array().map(|part| part as f32))
});
convert!(
    Transform,
    Pose,
    |t: Transform| Pose::new(t.translation.to_surefoot(), t.rotation.to_surefoot()),
    |p: Pose| { Transform::from_translation(p.position.to_bevy()).with_rotation(p.rotation.to_bevy()) }
);
