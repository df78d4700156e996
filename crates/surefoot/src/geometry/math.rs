//! Maths that gives the same bits on every machine. Angles are in degrees.
//!
//! The standard library's trigonometry, and glam's constructors that call it, differ between targets. A mode that
//! must replay exactly uses these instead.

use glam::{DQuat, DVec3};

use crate::tolerances::{LEAST_TWIST, OPPOSITE};

/// The sine and cosine of an angle. Multiples of 90° are exact.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let quarters = libm::round(degrees / 90.0);
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    match quarters as i64 & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The angle of the point (`x`, `y`) from the X axis, from -180° to 180°.
pub fn atan2(y: f64, x: f64) -> f64 {
    // Adding zero turns -0 into 0, whose sign would pick the other end of the range.
    libm::atan2(y + 0.0, x + 0.0).to_degrees()
}

/// The angle about a unit `axis` from `from`, which is at right angles to it, to `to`. From -180° to 180°.
pub fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    atan2(from.cross(to).dot(axis), from.dot(to))
}

/// Euler's number to the power of `x`.
pub fn exp(x: f64) -> f64 {
    libm::exp(x)
}

/// The natural logarithm.
pub fn ln(x: f64) -> f64 {
    libm::log(x)
}

/// A turn about a unit `axis`, anticlockwise when the axis points at the viewer.
pub fn turn(axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = sin_cos(degrees / 2.0);
    DQuat::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos)
}

/// A turn about the direction of `spin`, by as many degrees as it is long.
pub fn turn_by(spin: DVec3) -> DQuat {
    let degrees = spin.length();
    if degrees > 0.0 { turn(spin / degrees, degrees) } else { DQuat::IDENTITY }
}

/// Turns about X, then Y, then Z, all fixed axes.
pub fn euler(degrees: DVec3) -> DQuat {
    turn(DVec3::Z, degrees.z) * turn(DVec3::Y, degrees.y) * turn(DVec3::X, degrees.x)
}

/// The shortest turn that takes one unit vector to another.
pub fn arc(from: DVec3, to: DVec3) -> DQuat {
    let along = 1.0 + from.dot(to);
    if along < OPPOSITE {
        return turn(perpendicular(from), 180.0);
    }
    let axis = from.cross(to);
    DQuat::from_xyzw(axis.x, axis.y, axis.z, along).normalize()
}

/// The part of `rotation` that turns about a unit `axis`.
pub fn twist(rotation: DQuat, axis: DVec3) -> DQuat {
    let part = axis * rotation.xyz().dot(axis);
    let twist = DQuat::from_xyzw(part.x, part.y, part.z, rotation.w);
    if twist.length_squared() > LEAST_TWIST { twist.normalize() } else { DQuat::IDENTITY }
}

/// Turns the unit vector `from` toward `to` by at most `degrees`.
pub fn turn_toward(from: DVec3, to: DVec3, degrees: f64) -> DVec3 {
    if from == to {
        return to;
    }
    let (sin, cos) = sin_cos(degrees.min(180.0));
    if from.dot(to) >= cos {
        return to;
    }
    let side = across(to, from).try_normalize().unwrap_or_else(|| perpendicular(from));
    (from * cos + side * sin).normalize()
}

/// `vector` without its part along a unit `axis`.
#[inline]
pub fn across(vector: DVec3, axis: DVec3) -> DVec3 {
    vector - axis * vector.dot(axis)
}

/// A unit vector at right angles to a unit `axis`.
pub fn perpendicular(axis: DVec3) -> DVec3 {
    across(if axis.z.abs() < 0.9 { DVec3::Z } else { DVec3::X }, axis).normalize()
}

/// The direction that a yaw looks in. With Y up, 0° looks along -Z and 90° along -X.
pub fn yaw_to_forward(yaw: f64, up: DVec3) -> DVec3 {
    let (sin, cos) = sin_cos(yaw);
    let forward = DVec3::new(-sin, 0.0, -cos);
    if up == DVec3::Y { forward } else { arc(DVec3::Y, up) * forward }
}

/// The yaw of a direction, from -180° to 180°. It undoes [`yaw_to_forward`].
pub fn forward_to_yaw(forward: DVec3, up: DVec3) -> f64 {
    let level = arc(DVec3::Y, up).conjugate() * forward;
    atan2(-level.x, -level.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!(sin_cos(90.0), (1.0, 0.0));
        assert_eq!(sin_cos(-180.0), (0.0, -1.0));
        assert_eq!(yaw_to_forward(90.0, DVec3::Y), DVec3::NEG_X);
        assert!((sin_cos(-330.0).0 - 0.5).abs() < 1e-15);
    }

    #[test]
    fn euler_turns_about_x_first() {
        let turned = euler(DVec3::new(90.0, 90.0, 0.0)) * DVec3::Y;
        assert!(turned.distance(DVec3::X) < 1e-15);
    }

    #[test]
    fn yaw_survives_any_up() {
        for up in [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::new(0.6, 0.0, 0.8)] {
            let forward = yaw_to_forward(37.0, up);
            assert!(forward.dot(up).abs() < 1e-15);
            assert!((forward_to_yaw(forward, up) - 37.0).abs() < 1e-12);
        }
    }
}
