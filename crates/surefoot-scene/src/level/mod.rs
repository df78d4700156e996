//! Level files: fixed triangles, and the nodes that animations move.

mod gltf;
mod hints;
mod joint;
mod obj;
mod track;

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

pub(crate) use self::joint::Joint;
use crate::error::Error;
use crate::mesh::Mesh;
use crate::{files, limits, mesh};

/// The collision geometry of a `.glb`, `.gltf` or `.obj` file, in the file's own units.
///
/// To play in a level, make it a body of a [`Scenario`](crate::Scenario).
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(crate) fixed: Mesh,
    pub(crate) movers: Vec<Mover>,
    notes: Vec<String>,
}

/// A mesh node that an animation translates or rotates.
#[derive(Clone, Debug)]
pub(crate) struct Mover {
    pub name: String,
    /// In the joint's frame.
    pub mesh: Mesh,
    pub joint: Arc<Joint>,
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
        let path = path.as_ref();
        Format::required(path)?;
        Self::from_bytes(&files::read(path, limits::LEVEL_BYTES)?, path)
    }

    /// Reads a level that is already in memory. `path` gives its format, its name in errors and its buffers' folder.
    pub fn from_bytes(bytes: &[u8], path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(bytes, Format::required(path)?, path.parent().unwrap_or(path)).map_err(|error| error.in_file(path))
    }

    fn parse(bytes: &[u8], format: Format, folder: &Path) -> Result<Self, Error> {
        limits::check(bytes.len() as u64, limits::LEVEL_BYTES, "bytes")?;
        files::refuse_lfs_pointer(bytes)?;
        let level = match format {
            _ if bytes.is_empty() => return Err(Error::new("the file is empty")),
            Format::Gltf => gltf::read(bytes, folder)?,
            Format::Obj => Self { fixed: obj::read(bytes)?, ..Self::default() },
        };
        if level.triangle_count() == 0 {
            return Err(Error::new("the file has no triangles to collide with"));
        }
        if let Some(lost) = level.movers.iter().find(|mover| !mover.starts_in_range()) {
            return Err(Error::new(format!("the moving node `{}` starts out of range", lost.name)));
        }
        Ok(level)
    }

    /// The number of triangles, counting every instance and those that have no area.
    pub fn triangle_count(&self) -> usize {
        self.fixed.indices.len() + self.movers.iter().map(|mover| mover.mesh.indices.len()).sum::<usize>()
    }

    /// Every triangle, with moving nodes where they are at time 0.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone + '_ {
        self.fixed.triangles().chain(self.movers.iter().flat_map(|mover| {
            let start = mover.joint.at(0.0);
            mover.mesh.triangles().map(move |corners| corners.map(|corner| start.transform_point3(corner)))
        }))
    }

    /// The least and greatest coordinates of [`triangles`](Self::triangles).
    pub fn bounds(&self) -> surefoot::Aabb {
        let [min, max] = mesh::bounds(self.triangles().flatten()).unwrap_or_default();
        surefoot::Aabb { min, max }
    }

    /// The names of the nodes that move. One that has no name is called `node` and its index.
    pub fn movers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.movers.iter().map(|mover| mover.name.as_str())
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

impl Mover {
    fn starts_in_range(&self) -> bool {
        let start = self.joint.at(0.0);
        self.mesh.vertices.iter().flat_map(|&vertex| start.transform_point3(vertex).to_array()).all(limits::in_range)
    }
}
