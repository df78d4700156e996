//! A cache of Rapier's shapes as Surefoot's.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use rapier3d::parry::shape::SharedShape;
use surefoot::{Error, Shape};
use surefoot_parry::v0_31::{convert, convert_volume};

/// A Rapier shape and what it became. `None` is a shape with nothing in it.
pub(crate) struct Converted {
    /// Rapier copies a shared shape before it edits one, so holding this makes every edit show as a new address.
    source: SharedShape,
    pub shape: Result<Option<Shape>, Error>,
    volume: OnceLock<Result<Option<Shape>, Error>>,
}

impl Converted {
    /// What it is as a trigger or as water.
    pub fn volume(&self) -> Result<Option<Shape>, Error> {
        self.volume.get_or_init(|| convert_volume(&*self.source.0)).clone()
    }

    pub fn is_of(&self, shape: &SharedShape) -> bool {
        Arc::ptr_eq(&self.source.0, &shape.0)
    }
}

/// Converts a shape once, however many colliders share it.
#[derive(Clone, Default)]
pub(crate) struct Shapes(HashMap<usize, Weak<Converted>>);

impl Shapes {
    pub fn get(&mut self, source: &SharedShape) -> Arc<Converted> {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, converted| converted.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        let known = self.0.entry(Arc::as_ptr(&source.0).addr()).or_default();
        known.upgrade().unwrap_or_else(|| {
            let converted =
                Arc::new(Converted { source: source.clone(), shape: convert(&*source.0), volume: OnceLock::new() });
            *known = Arc::downgrade(&converted);
            converted
        })
    }
}
