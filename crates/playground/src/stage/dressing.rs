//! How each body is drawn.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use surefoot::Shape;
use surefoot::glam::DVec3;
use surefoot_scene::Prop;

use crate::look::{Finish, GRID_SPAN};

const BY_NAME: &[(&str, Finish)] = &[
    ("ground", Finish::Ground),
    ("floor", Finish::Ground),
    ("seabed", Finish::Ground),
    ("post-", Finish::Trim),
    ("rail-", Finish::Trim),
    ("mode-", Finish::Traversal),
    ("crusher", Finish::Hazard),
    ("buoy", Finish::Hazard),
    ("slope-55", Finish::Hazard),
    ("turntable-bar", Finish::Trim),
    ("ship-sail", Finish::Structure),
    ("ship-cabin", Finish::Structure),
    ("ship", Finish::Wood),
    ("pier", Finish::Wood),
    ("crate", Finish::Wood),
    ("seesaw", Finish::Wood),
];

pub fn finish(prop: &Prop) -> Finish {
    let body = prop.body();
    let named = BY_NAME.iter().find(|(start, _)| prop.name().starts_with(start));
    match (body.volume(), named) {
        (Some(Volume::Water), _) => Finish::Water,
        (Some(Volume::Ladder), _) => Finish::Traversal,
        (Some(_), _) => Finish::Air,
        (None, Some(&(_, finish))) => finish,
        _ if body.surface_velocity() != DVec3::ZERO => Finish::Belt,
        _ if !body.is_fixed() || body.surface_spin() != DVec3::ZERO => Finish::Moving,
        _ if body.grip() < 0.5 => Finish::Ice,
        _ => Finish::Structure,
    }
}

/// Rails and rungs for a ladder's volume.
pub fn stand_in(prop: &Prop) -> Option<Vec<[Vec3; 3]>> {
    let bounds = prop.body().shape().bounds();
    let triangles: Vec<_> = match prop.body().volume()? {
        Volume::Ladder => {
            let (size, back) = (bounds.size(), bounds.centre().with_z(bounds.min.z + 0.08));
            let rails = [-0.4, 0.4].map(|side| (DVec3::new(0.07, size.y, 0.1), back + DVec3::X * (side * size.x)));
            let heights = (1..(size.y / 0.3).min(1000.0) as u32).map(|rung| bounds.min.y + 0.3 * f64::from(rung));
            let rungs = heights.map(|height| (DVec3::new(size.x * 0.8, 0.05, 0.05), back.with_y(height)));
            let bar = |(size, at): (DVec3, DVec3)| {
                let triangles = Shape::cuboid(size).map(|bar| bar.triangles()).unwrap_or_default();
                triangles.into_iter().map(move |corners| corners.map(|corner| corner + at))
            };
            rails.into_iter().chain(rungs).flat_map(bar).collect()
        }
        _ => return None,
    };
    Some(triangles.iter().map(|corners| corners.map(ToBevy::to_bevy)).collect())
}

/// Moves the grid on a belt's top with its surface.
pub fn run_belts(
    surfaces: Query<(&Surface, &MeshMaterial3d<StandardMaterial>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    time: Res<Time>,
) {
    for (surface, material) in surfaces.iter().filter(|(surface, _)| surface.velocity != Vec3::ZERO) {
        if let Some(mut material) = materials.get_mut(material) {
            let travel = Vec2::new(-surface.velocity.x, surface.velocity.z) * time.delta_secs() / GRID_SPAN;
            material.uv_transform.translation = (material.uv_transform.translation + travel).fract();
        }
    }
}
