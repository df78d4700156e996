//! What the fuzz targets share.

mod seeds;
mod session;

pub use seeds::write_seeds;
pub use session::*;
