//! An animated node and its animated ancestors.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::track::Track;

#[derive(Debug)]
pub(crate) struct Joint {
    pub(super) parent: Option<Arc<Joint>>,
    /// The fixed nodes between the parent joint and this one.
    pub(super) offset: DAffine3,
    pub(super) scale: DVec3,
    pub(super) rotation: DQuat,
    pub(super) translation: DVec3,
    pub(super) translation_track: Option<Arc<Track>>,
    pub(super) rotation_track: Option<Arc<Track>>,
}

impl Joint {
    /// The node's transform within the level at `time` seconds.
    pub fn at(&self, time: f64) -> DAffine3 {
        self.unscaled_at(time) * DAffine3::from_scale(self.scale)
    }

    /// The same without the node's own scale, which may be flat.
    pub fn unscaled_at(&self, time: f64) -> DAffine3 {
        let rotation = self.rotation_track.as_ref().map_or(self.rotation, |track| DQuat::from_vec4(track.at(time)));
        let translation = self.translation_track.as_ref().map_or(self.translation, |track| track.at(time).truncate());
        let own = self.offset * DAffine3::from_rotation_translation(rotation, translation);
        self.parent.as_ref().map_or(own, |parent| parent.at(time) * own)
    }

    /// Whether the node jumps after `from` and no later than `to`.
    pub fn jumps_between(&self, from: f64, to: f64) -> bool {
        self.translation_track.iter().chain(&self.rotation_track).any(|track| track.jumps_between(from, to))
            || self.parent.as_ref().is_some_and(|parent| parent.jumps_between(from, to))
    }
}
