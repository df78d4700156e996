//! A contact, for scripts.

use godot::classes::CollisionObject3D;
use godot::prelude::*;
use surefoot::{Contact, World};

use crate::convert::vector;
use crate::space::Space;

/// A surface that a `SurefootBody3D` touched, with the methods of a `KinematicCollision3D`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct SurefootCollision {
    contact: Contact,
    collider: Option<InstanceId>,
    shape_index: i32,
    velocity: Vector3,
}

#[godot_api]
impl SurefootCollision {
    /// The node that was touched, or null if it has been freed.
    #[func]
    fn get_collider(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.collider?).ok()
    }

    /// That node's instance id.
    #[func]
    fn get_collider_id(&self) -> i64 {
        self.collider.map_or(0, InstanceId::to_i64)
    }

    /// Its RID, if it is a `CollisionObject3D`.
    #[func]
    fn get_collider_rid(&self) -> Rid {
        self.object().map_or(Rid::Invalid, |object| object.get_rid())
    }

    /// The `CollisionShape3D` that was touched, or null.
    #[func]
    fn get_collider_shape(&self) -> Option<Gd<Object>> {
        let object = self.object()?;
        object.shape_owner_get_owner(object.shape_find_owner(self.shape_index))
    }

    /// The index of the touched shape in its body.
    #[func]
    fn get_collider_shape_index(&self) -> i32 {
        self.shape_index
    }

    /// The velocity of the touched point.
    #[func]
    fn get_collider_velocity(&self) -> Vector3 {
        self.velocity
    }

    /// The touched point, in the world.
    #[func]
    fn get_position(&self) -> Vector3 {
        vector(self.contact.point)
    }

    /// The surface's normal.
    #[func]
    fn get_normal(&self) -> Vector3 {
        vector(self.contact.surface_normal)
    }

    /// The normal's angle to +Y, in radians.
    #[func]
    fn get_angle(&self) -> real {
        self.get_normal().angle_to(Vector3::UP)
    }
}

impl SurefootCollision {
    pub fn of(contact: &Contact, space: &Space) -> Gd<Self> {
        let (mirror, now) = (&space.mirror, space.now());
        let shape_index =
            mirror.source_of(contact.body).and_then(|source| source.shape_index(contact.body, contact.triangle));
        let velocity =
            mirror.store.world.body(contact.body, now).map(|view| {
                view.velocity_at(contact.point, now.dt()) + view.end.rotation * view.body.surface_velocity()
            });
        Gd::from_object(Self {
            contact: *contact,
            collider: mirror.store.names.instance(contact.body),
            shape_index: shape_index.unwrap_or(0),
            velocity: vector(velocity.unwrap_or_default()),
        })
    }

    fn object(&self) -> Option<Gd<CollisionObject3D>> {
        self.get_collider()?.try_cast().ok()
    }
}
