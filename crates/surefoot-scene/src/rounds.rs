//! How many triangles round shapes have, so that too many can be refused before they are built.

use std::collections::HashMap;

use surefoot::Shape;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RoundKind {
    Cylinder,
    Cone,
    /// A sphere or a capsule, where it is made of triangles.
    Ball,
}

/// The counts of a few samples. A count never falls as the radius grows, so a smaller sample bounds it from below.
#[derive(Default)]
pub(crate) struct RoundCounts(HashMap<(RoundKind, u64), u64>);

impl RoundCounts {
    /// At most the true count, and within a few percent of it. It is 0 for a radius that is not valid.
    pub fn least(&mut self, kind: RoundKind, radius: f64) -> u64 {
        // Five bits of the mantissa are kept, which rounds down by at most 3%. No count grows past 64 m.
        let bits = radius.min(64.0).to_bits() & !((1 << 47) - 1);
        *self.0.entry((kind, bits)).or_insert_with(|| {
            let radius = f64::from_bits(bits);
            let sample = match kind {
                RoundKind::Cylinder => Shape::cylinder(radius, 1.0),
                RoundKind::Cone => Shape::cone(radius, 1.0),
                RoundKind::Ball => Shape::sphere(radius),
            };
            sample.map_or(0, |shape| shape.triangles().len() as u64)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_are_never_too_high_and_seldom_much_too_low() {
        let (mut counts, mut radius) = (RoundCounts::default(), 0.01);
        while radius < 200.0 {
            let squashed = Shape::sphere(radius).and_then(|ball| ball.scaled([1.0, 0.5, 1.0]));
            let shapes = [Shape::cylinder(radius, 3.0), Shape::cone(radius, 3.0), squashed];
            for (kind, shape) in [RoundKind::Cylinder, RoundKind::Cone, RoundKind::Ball].into_iter().zip(shapes) {
                let (least, count) = (counts.least(kind, radius), shape.unwrap().triangle_count() as u64);
                assert!(least <= count && (count < 1000 || least * 10 > count * 8), "{least} of {count} at {radius} m");
            }
            radius *= 1.37;
        }
    }
}
