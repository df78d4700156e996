//! From Godot's shape resources to Surefoot's shapes.

use std::collections::HashMap;

use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D, HeightMapShape3D,
    Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use surefoot::glam::{DAffine3, DMat3, DVec3};
use surefoot::{Error, Pose, Shape, math};

use super::watcher::Watcher;
use crate::convert::{dvec, split};

/// The side of the cube that stands for a world boundary, in metres.
const BOUNDARY_SIZE: f64 = 20_000.0;
/// Stretches that differ by less than this share are taken for one, since a turning node's scale is rounded anew.
const SAME_STRETCH: f64 = 2e-5;

/// A shape resource at a place in its node.
#[derive(Clone, PartialEq)]
pub struct Part {
    pub shape: Gd<Shape3D>,
    pub place: Transform3D,
    /// Its index among its node's shapes.
    pub index: i32,
}

/// Converts each resource once, so that bodies which share one share its triangles.
pub struct Shapes {
    converted: HashMap<InstanceId, Result<Option<Shape>, Error>>,
    pub watcher: Gd<Watcher>,
}

impl Shapes {
    pub fn new(watcher: Gd<Watcher>) -> Self {
        Self { converted: HashMap::new(), watcher }
    }

    /// The part in its body's frame, or `None` if it is empty.
    pub fn placed(&mut self, part: &Part, frame: DAffine3) -> Result<Option<(Pose, Shape)>, Error> {
        let shape = self.converted.entry(part.shape.instance_id()).or_insert_with(|| {
            Watcher::watch(&self.watcher, part.shape.clone().upcast());
            convert(&part.shape)
        });
        let Some(shape) = shape.clone()? else { return Ok(None) };
        let flat = || Error::invalid("a shape's transform", "is flat or not finite");
        let (pose, stretch) = split(frame * crate::convert::affine(part.place)).ok_or_else(flat)?;
        let scale = DVec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        let shape = if is_same(stretch, DMat3::IDENTITY) {
            shape
        } else if is_same(stretch, DMat3::from_diagonal(scale)) {
            shape.scaled(scale)?
        } else {
            let corners = shape.triangles().into_iter().flatten().map(|corner| stretch * corner);
            let is_surface = part.shape.is_class("ConcavePolygonShape3D") || part.shape.is_class("HeightMapShape3D");
            if is_surface { soup(corners.collect())? } else { Shape::convex_hull(corners)? }
        };
        Ok(Some((pose, shape)))
    }

    pub fn forget(&mut self, resource: InstanceId) {
        self.converted.remove(&resource);
    }

    pub fn forget_freed(&mut self) {
        self.converted.retain(|resource, _| resource.lookup_validity());
    }
}

pub fn is_same(a: DMat3, b: DMat3) -> bool {
    let is_near = |column| a.col(column).abs_diff_eq(b.col(column), SAME_STRETCH * a.col(column).abs().max_element());
    (0..3).all(is_near)
}

fn convert(shape: &Gd<Shape3D>) -> Result<Option<Shape>, Error> {
    let points = |packed: PackedVector3Array| packed.as_slice().iter().copied().map(dvec).collect::<Vec<_>>();
    match_class! { shape.clone(),
        cuboid @ BoxShape3D => Shape::cuboid(dvec(cuboid.get_size())).map(Some),
        sphere @ SphereShape3D => Shape::sphere(sphere.get_radius().into()).map(Some),
        capsule @ CapsuleShape3D => Shape::capsule(capsule.get_radius().into(), capsule.get_height().into()).map(Some),
        round @ CylinderShape3D => Shape::cylinder(round.get_radius().into(), round.get_height().into()).map(Some),
        hull @ ConvexPolygonShape3D => unless_empty(points(hull.get_points()), Shape::convex_hull),
        mesh @ ConcavePolygonShape3D => unless_empty(points(mesh.get_faces()), soup),
        map @ HeightMapShape3D => height_map(&map),
        boundary @ WorldBoundaryShape3D => half_space(boundary.get_plane()).map(Some),
        other => Err(Error::invalid("a shape", format!("is a {}, which is not supported", other.get_class()))),
    }
}

fn unless_empty(points: Vec<DVec3>, make: fn(Vec<DVec3>) -> Result<Shape, Error>) -> Result<Option<Shape>, Error> {
    (!points.is_empty()).then(|| make(points)).transpose()
}

/// Godot winds a triangle clockwise, and Surefoot the other way.
fn soup(corners: Vec<DVec3>) -> Result<Shape, Error> {
    let triangles = (0..corners.len() as u32 / 3).map(|triangle| [0, 2, 1].map(|corner| 3 * triangle + corner));
    Shape::mesh(corners, triangles)
}

/// Cells are cut along the diagonal that Godot cuts them by, and a height that is NaN is a hole.
fn height_map(map: &HeightMapShape3D) -> Result<Option<Shape>, Error> {
    let (width, depth, data) = (map.get_map_width() as u32, map.get_map_depth() as u32, map.get_map_data());
    let heights = data.as_slice();
    let is_there = |corner: &u32| heights.get(*corner as usize).is_some_and(|height| height.is_finite());
    let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (z - 1) * width + x - 1));
    let halves = cells.flat_map(|at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]]);
    let triangles: Vec<_> = halves.filter(|corners| corners.iter().all(is_there)).collect();
    let centred = |line: u32, lines: u32| f64::from(line) - f64::from(lines - 1) / 2.0;
    let vertices = (0..).zip(heights).map(|(at, &height)| {
        let height = if height.is_finite() { height.into() } else { 0.0 };
        DVec3::new(centred(at % width, width), height, centred(at / width, depth))
    });
    (!triangles.is_empty()).then(|| Shape::mesh(vertices, triangles)).transpose()
}

fn half_space(plane: Plane) -> Result<Shape, Error> {
    let normal = dvec(plane.normal).try_normalize().ok_or_else(|| Error::invalid("a plane", "has no normal"))?;
    let pose = Pose::new(normal * (f64::from(plane.d) - BOUNDARY_SIZE / 2.0), math::arc(DVec3::Y, normal));
    Shape::compound([(pose, Shape::cuboid(DVec3::splat(BOUNDARY_SIZE))?)])
}
