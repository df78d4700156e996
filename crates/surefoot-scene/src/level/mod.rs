//! Level files: fixed triangles, and the nodes that are bodies of their own.

mod filter;
mod gltf;
mod hints;
mod joint;
mod obj;
mod piece;
mod track;

use std::path::Path;

use glam::{DAffine3, DVec3};

pub use self::filter::NodeFilter;
pub(crate) use self::joint::Joint;
use self::piece::{Content, Piece};
use crate::error::Error;
use crate::mesh::Mesh;
use crate::{files, limits, mesh};

/// The collision geometry of a `.glb`, `.gltf` or `.obj` file, in the file's own units.
///
/// To play in a level, make it a body of a [`Scenario`](crate::Scenario).
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(crate) fixed: Mesh,
    pub(crate) pieces: Vec<Piece>,
    has_declared: bool,
    notes: Vec<String>,
}

#[derive(Clone, Copy)]
enum Format {
    Gltf,
    Obj,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "glb" | "gltf" => Some(Self::Gltf),
            "obj" => Some(Self::Obj),
            _ => None,
        }
    }

    fn required(path: &Path) -> Result<Self, Error> {
        Self::of(path).ok_or_else(|| Error::new("a level must be a .glb, .gltf or .obj file").in_file(path))
    }
}

impl Level {
    /// Whether `path` ends in the extension of a level format, in any letter case.
    pub fn is_level_path(path: impl AsRef<Path>) -> bool {
        Format::of(path.as_ref()).is_some()
    }

    /// Reads a level, and the buffers that it names. Nothing is fetched from a network.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, &NodeFilter::default())
    }

    /// As [`load`](Self::load), without the nodes that `filter` leaves out.
    pub fn load_with(path: impl AsRef<Path>, filter: &NodeFilter) -> Result<Self, Error> {
        let path = path.as_ref();
        Format::required(path)?;
        Self::from_bytes_with(&files::read(path, limits::LEVEL_BYTES)?, path, filter)
    }

    /// Reads a level that is already in memory. `path` gives its format, its name in errors and its buffers' folder.
    pub fn from_bytes(bytes: &[u8], path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes_with(bytes, path, &NodeFilter::default())
    }

    /// As [`from_bytes`](Self::from_bytes), without the nodes that `filter` leaves out.
    pub fn from_bytes_with(bytes: &[u8], path: impl AsRef<Path>, filter: &NodeFilter) -> Result<Self, Error> {
        let path = path.as_ref();
        let (format, folder) = (Format::required(path)?, path.parent().unwrap_or(path));
        Self::parse(bytes, format, folder, filter).map_err(|error| error.in_file(path))
    }

    fn parse(bytes: &[u8], format: Format, folder: &Path, filter: &NodeFilter) -> Result<Self, Error> {
        limits::check(bytes.len() as u64, limits::LEVEL_BYTES, "bytes")?;
        files::refuse_lfs_pointer(bytes)?;
        let Content { fixed, pieces, has_declared, notes } = match format {
            _ if bytes.is_empty() => return Err(Error::new("the file is empty")),
            Format::Gltf => gltf::read(bytes, folder, filter)?,
            Format::Obj => obj::read(bytes, filter)?,
        };
        if fixed.indices.is_empty() && pieces.is_empty() {
            let rest = if *filter == NodeFilter::default() { "" } else { " once nodes are left out" };
            return Err(Error::new(format!("the file has no triangles to collide with{rest}")));
        }
        if let Some(lost) = pieces.iter().find(|piece| !piece.starts_in_range()) {
            return Err(Error::new(format!("the node `{}` starts out of range", lost.name)));
        }
        Ok(Self { fixed, pieces, has_declared, notes })
    }

    /// The number of [`triangles`](Self::triangles), counting every instance and those that have no area.
    pub fn triangle_count(&self) -> usize {
        self.fixed.indices.len() + self.blocking().map(Piece::triangle_count).sum::<usize>()
    }

    /// Every triangle that blocks, with moving nodes where they are at time 0. Spheres and capsules are approximated,
    /// and triggers are left out.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone + '_ {
        self.fixed.triangles().chain(self.blocking().flat_map(Piece::triangles_at_start))
    }

    fn blocking(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.pieces.iter().filter(|piece| !piece.is_trigger)
    }

    /// The least and greatest coordinates of [`triangles`](Self::triangles).
    pub fn bounds(&self) -> surefoot::Aabb {
        let [min, max] = mesh::bounds(self.triangles().flatten()).unwrap_or_default();
        surefoot::Aabb { min, max }
    }

    /// The names of the nodes that move. One that has no name is called `node` and its index.
    pub fn movers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names_where(|piece| piece.joint.is_some())
    }

    /// The names of the triggers that a glTF physics extension declares.
    pub fn triggers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names_where(|piece| piece.is_trigger)
    }

    /// Whether a glTF physics extension declares colliders or triggers, which are used in place of render meshes.
    pub fn has_declared_colliders(&self) -> bool {
        self.has_declared
    }

    fn names_where(&self, is_wanted: fn(&Piece) -> bool) -> std::vec::IntoIter<&str> {
        let wanted = self.pieces.iter().filter(|piece| is_wanted(piece));
        wanted.map(|piece| piece.name.as_str()).collect::<Vec<_>>().into_iter()
    }

    /// What the user should know: parts of the file that were ignored, and signs that it is in centimetres or Z-up.
    pub fn hints(&self) -> Vec<String> {
        self.hints_when_placed(&DAffine3::IDENTITY, DVec3::Y)
    }

    pub(crate) fn hints_when_placed(&self, placement: &DAffine3, up: DVec3) -> Vec<String> {
        let placed = self.triangles().map(|corners| corners.map(|corner| placement.transform_point3(corner)));
        [hints::hints(placed, up), self.notes.clone()].concat()
    }
}
