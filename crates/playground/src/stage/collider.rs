//! A scenario's shapes as Avian's.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use surefoot::{Body, BuiltinWorld, Capsule, Error, Filter, Queries, Shape, World as _};

/// `None` for a mesh in which no triangle has an area.
pub fn of(shape: &Shape, triangles: &[[Vec3; 3]]) -> Result<Option<Collider>, Error> {
    let (points, bounds) = (triangles.concat(), shape.bounds());
    if points.is_empty() {
        return Ok(None);
    }
    let (size, centre) = (bounds.size().to_bevy(), bounds.centre().to_bevy());
    // A level may declare a capsule that lies or leans, and only an upright one has its pole here.
    let top = centre + Vec3::Y * size.y / 2.0;
    let solid = if !is_solid(shape, &points)? {
        None
    } else if shape.triangle_count() == 1 && points.iter().any(|point| point.abs_diff_eq(top, 1e-4)) {
        let half = Vec3::Y * (size.y - size.x).max(0.0) / 2.0;
        Some(Collider::capsule_endpoints(size.x / 2.0, centre - half, centre + half))
    } else if shape.triangle_count() == 12 && points.iter().all(|point| point.abs() == size / 2.0) {
        Some(Collider::cuboid(size.x, size.y, size.z))
    } else {
        Collider::convex_hull(points.clone())
    };
    let indices = || (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Ok(solid.or_else(|| Collider::try_trimesh(points, indices()).ok()))
}

/// A scenario's shape is convex if it is solid, so the mean of its corners is then inside it.
fn is_solid(shape: &Shape, points: &[Vec3]) -> Result<bool, Error> {
    let mean = points.iter().map(|point| point.to_surefoot()).sum::<surefoot::glam::DVec3>() / points.len() as f64;
    let (mut world, probe) = (BuiltinWorld::new(), Capsule::sphere(mean, 1e-6));
    world.insert(0, Body::new(shape.clone()))?;
    Ok(world.overlaps(probe, Filter::default(), world.now())?.iter().any(|overlap| overlap.depth > 2e-6))
}

#[cfg(test)]
mod tests {
    use avian3d::parry::shape::ShapeType;

    use super::*;

    fn kind(shape: Result<Shape, Error>) -> ShapeType {
        let shape = shape.unwrap();
        let triangles: Vec<_> = shape.triangles().iter().map(|corners| corners.map(ToBevy::to_bevy)).collect();
        of(&shape, &triangles).unwrap().unwrap().shape().shape_type()
    }

    #[test]
    fn solids_stay_solid_and_a_room_stays_hollow() {
        assert_eq!(kind(Shape::cuboid([1.0, 0.3, 7.1])), ShapeType::Cuboid);
        assert_eq!(kind(Shape::sphere(2.0)), ShapeType::Capsule);
        assert_eq!(kind(Shape::cylinder(2.0, 1.0)), ShapeType::ConvexPolyhedron);
        assert_eq!(kind(Shape::capsule_between([0.0; 3], [2.0, 1.0, 0.0], 0.5)), ShapeType::ConvexPolyhedron);
        let walls = Shape::cuboid([4.0; 3]).unwrap().triangles().concat();
        assert_eq!(kind(Shape::mesh(walls, (0..12).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]))), ShapeType::TriMesh);
    }
}
