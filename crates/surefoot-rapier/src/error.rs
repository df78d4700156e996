use rapier3d::geometry::ColliderHandle;

/// What went wrong in [`RapierWorld::advance`](crate::RapierWorld::advance).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tick cannot be used, so the world stayed at the one before.
    #[error(transparent)]
    Tick(surefoot::Error),
    /// Characters do not see this collider until it is mended. The rest of the world has advanced.
    #[error("collider {} is left out: {cause}", collider.into_raw_parts().0)]
    #[non_exhaustive]
    Collider {
        /// The collider at fault.
        collider: ColliderHandle,
        /// What is wrong with it.
        cause: surefoot::Error,
    },
}
