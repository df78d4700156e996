//! The shape by which Godot's areas, ray casts and rigid bodies see a character. The editor draws it too.

use godot::classes::{AnimatableBody3D, BoxShape3D, CapsuleShape3D, CylinderShape3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;
use surefoot::BodyId;
use surefoot::config::CharacterShape;
use surefoot::glam::{DMat3, DVec3};

use crate::convert::{basis, vector};

/// A shape with its radius and height.
type Size = (CharacterShape, f64, f64);

#[derive(Default)]
pub struct Proxy {
    owner: Option<u32>,
    size: Option<Size>,
    place: Transform3D,
    /// The rigid bodies that pass through it.
    ignored: Vec<(BodyId, Rid)>,
}

impl Proxy {
    /// `axes` are the shape's, in the node's.
    pub fn fit(&mut self, node: &mut Gd<AnimatableBody3D>, size: Size, axes: DMat3) {
        let owner = *self.owner.get_or_insert_with(|| node.clone().create_shape_owner(&*node));
        let place = Transform3D::new(basis(axes), vector(axes * DVec3::Y * (size.2 / 2.0)));
        if std::mem::replace(&mut self.place, place) != place {
            node.shape_owner_set_transform(owner, place);
        }
        if self.size.replace(size) != Some(size) {
            node.shape_owner_clear_shapes(owner);
            node.shape_owner_add_shape(owner, &resource(size));
        }
    }

    pub fn ignores(&self, body: BodyId) -> bool {
        self.ignored.iter().any(|&(id, _)| id == body)
    }

    /// Lets exactly these bodies through.
    pub fn ignore(&mut self, node: &AnimatableBody3D, bodies: Vec<(BodyId, Rid)>) {
        if bodies == self.ignored {
            return;
        }
        let (mut server, own) = (PhysicsServer3D::singleton(), node.get_rid());
        for &(_, gone) in self.ignored.iter().filter(|body| !bodies.contains(body)) {
            server.body_remove_collision_exception(own, gone);
        }
        for &(_, new) in bodies.iter().filter(|body| !self.ignored.contains(body)) {
            server.body_add_collision_exception(own, new);
        }
        self.ignored = bodies;
    }
}

fn resource((shape, radius, height): Size) -> Gd<Shape3D> {
    let (radius, height) = (radius as f32, height as f32);
    match shape {
        CharacterShape::Box => {
            let mut cuboid = BoxShape3D::new_gd();
            cuboid.set_size(Vector3::new(2.0 * radius, height, 2.0 * radius));
            cuboid.upcast()
        }
        CharacterShape::Cylinder => {
            let mut cylinder = CylinderShape3D::new_gd();
            cylinder.set_radius(radius);
            cylinder.set_height(height);
            cylinder.upcast()
        }
        _ => {
            let mut capsule = CapsuleShape3D::new_gd();
            capsule.set_radius(radius);
            capsule.set_height(height);
            capsule.upcast()
        }
    }
}
