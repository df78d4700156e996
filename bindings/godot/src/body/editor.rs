//! What the editor shows of a body.

use godot::classes::AnimatableBody3D;
use godot::prelude::*;
use surefoot::glam::DMat3;

use super::SurefootBody3D;

#[godot_api(secondary)]
impl SurefootBody3D {
    /// What is wrong with its set-up, as the editor shows it.
    #[func]
    pub(super) fn get_setup_warnings(&self) -> PackedStringArray {
        let (node, problem) = (self.base(), self.get_config().map(|config| config.bind().get_problem()));
        let is_shape = |child: Gd<Node>| child.is_class("CollisionShape3D") || child.is_class("CollisionPolygon3D");
        let checks = [
            (
                node.get_children().iter_shared().any(is_shape),
                "It moves with the shape in its config, whose lowest point is its origin. Remove its collision shapes.",
            ),
            (
                node.get_scale().distance_to(Vector3::ONE) > 1e-4,
                "Scale does not change its size. Set the radius and the height in its config.",
            ),
            (node.get_collision_mask() == 0, "Its collision mask is empty, so it falls through everything."),
        ];
        let failed = checks.into_iter().filter(|&(has_failed, _)| has_failed).map(|(_, text)| text.into());
        problem.filter(|problem| !problem.is_empty()).into_iter().chain(failed).collect()
    }

    /// In the editor, draws the config's shape and checks the set-up.
    #[func(gd_self)]
    pub(super) fn _show_config(this: Gd<Self>) {
        let (shared, mut node) = (this.bind().actor.clone(), this.clone().upcast::<AnimatableBody3D>());
        let mut actor = shared.borrow_mut();
        // A bad config is one of the warnings.
        let _ = actor.read_config();
        let size = (actor.character.shape(), actor.character.radius(), actor.character.height());
        actor.proxy.fit(&mut node, size, DMat3::IDENTITY);
        drop(actor);
        node.update_gizmos();
        node.update_configuration_warnings();
    }
}
