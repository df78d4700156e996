//! The keys of a `[[body]]`, and the shape and surface that they give.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use surefoot::{Body, Layers, Repeat, Shape, Volume};

use crate::error::{Error, Result};
use crate::rounds::{RoundCounts, RoundKind};
use crate::values::{Exactly, Number, Scale, Vector, or_zero};
use crate::{NodeFilter, limits};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct BodyKeys {
    pub name: Option<String>,
    #[serde(rename = "box")]
    pub cuboid: Option<Vector>,
    pub sphere: Option<Number>,
    pub cylinder: Option<Round>,
    pub capsule: Option<Round>,
    pub cone: Option<Round>,
    pub hull: Option<Vec<Vector>>,
    pub mesh: Option<Triangles>,
    pub heightfield: Option<Heights>,
    pub file: Option<PathBuf>,
    pub skip: Option<Vec<String>>,
    pub conventions: Option<bool>,
    pub render_meshes: Option<bool>,
    pub scale: Option<Scale>,
    pub rotation: Option<Vector>,
    pub position: Option<Vector>,
    pub parent: Option<String>,
    pub velocity: Option<Vector>,
    pub spin: Option<Vector>,
    pub keys: Option<Vec<PoseKeys>>,
    pub repeat: Option<Repeat>,
    pub posed: Option<bool>,
    pub start_on: Option<String>,
    pub surface_velocity: Option<Vector>,
    pub surface_spin: Option<Vector>,
    pub grip: Option<Number>,
    pub max_slope: Option<Number>,
    pub one_way: Option<bool>,
    pub volume: Option<VolumeKeys>,
    pub layers: Option<Layers>,
    pub blocks: Option<Layers>,
    pub appear_at: Option<Number>,
    pub remove_at: Option<Number>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`{ radius, height }`")]
pub(crate) struct Round {
    radius: Number,
    height: Number,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`{ vertices, triangles }`")]
pub(crate) struct Triangles {
    vertices: Vec<Vector>,
    triangles: Vec<Exactly<u32, 3>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`{ heights, cell }`")]
pub(crate) struct Heights {
    heights: Vec<Vec<Number>>,
    cell: Exactly<Number, 2>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`{ time, position, rotation, cut }`")]
pub(crate) struct PoseKeys {
    pub time: Number,
    pub position: Option<Vector>,
    pub rotation: Option<Vector>,
    pub cut: Option<bool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum VolumeKeys {
    Trigger,
    Water,
    Ladder,
    Push(Vector),
    Up(UpKeys),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "`up` must be three finite numbers or \"outward\"")]
pub(crate) enum UpKeys {
    Axis(Vector),
    Named(NamedUp),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NamedUp {
    Outward,
}

impl BodyKeys {
    pub fn scale(&self) -> Result<DVec3> {
        let scale = self.scale.map_or(DVec3::ONE, |scale| scale.0.into());
        match scale.to_array().iter().all(|factor| (1e-9..=1e9).contains(&factor.abs())) {
            true => Ok(scale),
            false => Err(Error::at_key("scale", format!("`scale` is {scale}, but each size must be from 1e-9 to 1e9"))),
        }
    }

    /// The one key that gives the shape.
    pub fn shape_key(&self) -> Result<&'static str> {
        let shapes = [
            ("box", self.cuboid.is_some()),
            ("sphere", self.sphere.is_some()),
            ("cylinder", self.cylinder.is_some()),
            ("capsule", self.capsule.is_some()),
            ("cone", self.cone.is_some()),
            ("hull", self.hull.is_some()),
            ("mesh", self.mesh.is_some()),
            ("heightfield", self.heightfield.is_some()),
            ("file", self.file.is_some()),
        ];
        let mut given = shapes.iter().filter(|(_, is_given)| *is_given).map(|(key, _)| *key);
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => {
                Err(Error::at_key(second, format!("a body has one shape, but this has `{first}` and `{second}`")))
            }
            _ => Err(Error::new("the body has no shape")
                .with_help(format!("give it one of `{}`", shapes.map(|(key, _)| key).join("`, `")))),
        }
    }

    /// What to leave out of its `file`.
    pub fn filter(&self) -> Result<NodeFilter> {
        let given = [
            ("skip", self.skip.is_some()),
            ("conventions", self.conventions.is_some()),
            ("render_meshes", self.render_meshes.is_some()),
        ];
        if let Some((key, _)) = given.into_iter().find(|&(_, is_given)| is_given && self.file.is_none()) {
            return Err(Error::at_key(key, format!("`{key}` is for a body that has a `file`")));
        }
        let filter = NodeFilter::default().with_conventions(self.conventions == Some(true));
        let filter = NodeFilter { render_meshes: self.render_meshes, ..filter };
        Ok(self.skip.iter().flatten().fold(filter, NodeFilter::skipping))
    }

    /// At most the number of triangles of [`shape`](Self::shape), and nearly that, found without building it.
    pub fn least_triangles(&self, rounds: &mut RoundCounts) -> u64 {
        let scale = self.scale().unwrap_or(DVec3::ONE).abs();
        let is_stretched = scale.min_element() < 0.999 * scale.max_element();
        match self {
            Self { cylinder: Some(round), .. } => rounds.least(RoundKind::Cylinder, round.radius.0),
            Self { cone: Some(round), .. } => rounds.least(RoundKind::Cone, round.radius.0),
            Self { sphere: Some(radius), .. } | Self { capsule: Some(Round { radius, .. }), .. } if is_stretched => {
                rounds.least(RoundKind::Ball, radius.0 * scale.max_element())
            }
            Self { mesh: Some(mesh), .. } => mesh.triangles.len() as u64,
            Self { heightfield: Some(field), .. } => {
                field.heights.iter().skip(1).map(|row| 2 * row.len().saturating_sub(1) as u64).sum()
            }
            _ => 0,
        }
    }

    /// The scaled shape, or `None` if it comes from a file.
    pub fn shape(&self) -> Result<Option<Shape>> {
        let (key, scale) = (self.shape_key()?, self.scale()?);
        let scaled = self.unscaled_shape().and_then(|shape| Ok(shape.map(|shape| shape.scaled(scale)).transpose()?));
        scaled.map_err(|error| error.of_key(key))
    }

    fn unscaled_shape(&self) -> Result<Option<Shape>> {
        let shape = match self {
            Self { cuboid: Some(size), .. } => Shape::cuboid(*size),
            Self { sphere: Some(radius), .. } => Shape::sphere(radius.0),
            Self { cylinder: Some(round), .. } => Shape::cylinder(round.radius.0, round.height.0),
            Self { capsule: Some(round), .. } => Shape::capsule(round.radius.0, round.height.0),
            Self { cone: Some(round), .. } => Shape::cone(round.radius.0, round.height.0),
            Self { hull: Some(points), .. } => {
                limits::check(points.len() as u64, limits::HULL_POINTS, "points")?;
                Shape::convex_hull(points.iter().copied())
            }
            Self { mesh: Some(mesh), .. } => {
                Shape::mesh(mesh.vertices.iter().copied(), mesh.triangles.iter().map(|corners| corners.0))
            }
            Self { heightfield: Some(field), .. } => return field.shape().map(Some),
            _ => return Ok(None),
        };
        Ok(Some(shape?))
    }

    /// A body of `shape` with this one's surface and layers.
    pub fn surfaced(&self, shape: Shape) -> Body {
        let volume = self.volume.map(|volume| match volume {
            VolumeKeys::Trigger => Volume::Trigger,
            VolumeKeys::Water => Volume::Water,
            VolumeKeys::Ladder => Volume::Ladder,
            VolumeKeys::Push(push) => Volume::Push(push.into()),
            VolumeKeys::Up(UpKeys::Axis(axis)) => Volume::Up(axis.into()),
            VolumeKeys::Up(UpKeys::Named(NamedUp::Outward)) => Volume::UpOutward,
        });
        Body::new(shape)
            .with_layers(self.layers.unwrap_or(Layers::FIRST))
            .with_blocks(self.blocks.unwrap_or(Layers::ALL))
            .with_grip(self.grip.map_or(1.0, |grip| grip.0))
            .with_surface_velocity(or_zero(self.surface_velocity))
            .with_surface_spin(or_zero(self.surface_spin))
            .with_max_slope(self.max_slope.map(|degrees| degrees.0))
            .one_way(self.one_way == Some(true))
            .with_volume(volume)
    }
}

impl Heights {
    fn shape(&self) -> Result<Shape> {
        let columns = self.heights.first().map_or(0, Vec::len);
        if let Some(row) = self.heights.iter().position(|row| row.len() != columns) {
            let cause = format!("the first row has {columns} heights, but this one has {}", self.heights[row].len());
            return Err(Error::at_key(format!("heights.{row}"), cause));
        }
        let heights: Vec<f64> = self.heights.iter().flatten().map(|height| height.0).collect();
        Ok(Shape::heightfield(&heights, columns, self.cell.0.map(|size| size.0))?)
    }
}
