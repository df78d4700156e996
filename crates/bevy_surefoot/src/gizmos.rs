//! Lines that show what each character touches.

use bevy::color::palettes::tailwind;
use bevy::prelude::*;
use surefoot::config::CharacterShape;
use surefoot::{ContactKind, World as _};

use crate::hitbox::rotation_of;
use crate::mirror::Hierarchy;
use crate::{CharacterOutcome, CharacterWorld, SurefootSystems, ToBevy};

/// Draws each character's shape and facing (white), floor (green), walls (orange), ceilings (red) and base (violet).
#[derive(Default)]
#[non_exhaustive]
pub struct CharacterGizmosPlugin;

/// The group to look up in Bevy's `GizmoConfigStore`, to turn the lines off or restyle them.
#[derive(GizmoConfigGroup, Default, Reflect)]
#[non_exhaustive]
pub struct CharacterGizmos;

impl Plugin for CharacterGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<CharacterGizmos>().add_systems(PostUpdate, draw.after(SurefootSystems::Draw));
    }
}

fn draw(
    mut gizmos: Gizmos<CharacterGizmos>,
    characters: Query<&CharacterOutcome>,
    hierarchy: Hierarchy,
    world: Res<CharacterWorld>,
) {
    for outcome in &characters {
        let drawn = outcome.drawn();
        let (radius, height) = (outcome.after.radius() as f32, drawn.height as f32);
        let centre = (drawn.position + drawn.up * (drawn.height / 2.0)).to_bevy();
        let shape = outcome.after.shape();
        let at = Isometry3d::new(centre, rotation_of(shape, drawn).to_bevy());
        match shape {
            CharacterShape::Cylinder => _ = gizmos.primitive_3d(&Cylinder::new(radius, height), at, Color::WHITE),
            CharacterShape::Box => {
                gizmos.primitive_3d(&Cuboid::new(2.0 * radius, height, 2.0 * radius), at, Color::WHITE)
            }
            _ => _ = gizmos.primitive_3d(&Capsule3d::new(radius, (height - 2.0 * radius).max(0.0)), at, Color::WHITE),
        }
        gizmos.arrow(centre, centre + drawn.forward.to_bevy() * (radius * 2.5), Color::WHITE);

        for contact in outcome.contacts() {
            let colour = match contact.kind {
                ContactKind::Floor => tailwind::GREEN_400,
                ContactKind::Wall => tailwind::ORANGE_400,
                _ => tailwind::RED_500,
            };
            let point = (contact.point - outcome.after.position() + drawn.position).to_bevy();
            let (normal, face) = (contact.normal.to_bevy(), contact.surface_normal.to_bevy());
            gizmos.circle(Isometry3d::new(point + face * 0.01, Quat::from_rotation_arc(Vec3::Z, face)), radius, colour);
            gizmos.arrow(point, point + normal * 0.5, colour);
        }

        let base = outcome.after.base().and_then(|id| Some((world.entity(id)?, world.body(id, world.tick())?)));
        if let Some((entity, view)) = base {
            let (bounds, pose) = (view.body.shape().bounds().padded(0.01), hierarchy.drawn(entity));
            let outline = (pose * bounds.centre().into()).to_bevy().with_scale(bounds.size().to_bevy());
            gizmos.cube(outline, tailwind::VIOLET_500);
        }
    }
}
