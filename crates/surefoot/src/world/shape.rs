//! Shapes, broken into triangles and rounds when they are made.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use super::hull;
use super::mesh::Mesh;
use super::tessellation::{self, Triangles};
use crate::geometry::{Aabb, Capsule, Geometry, HalfSpace, Pose, Triangle};
use crate::tolerances::{BOUNDS_MARGIN, EVEN_SCALE};
use crate::{Error, limits};

/// The form of a body, in metres. Cloning it shares the data.
///
/// Every shape but a mesh or a heightfield is centred on its origin and solid. Spheres and capsules are exact.
/// Cylinders and cones are inscribed polygons, within 1 mm up to a radius of 50 m and 3 m; unevenly scaled spheres and
/// capsules are within 0.25% of their largest radius or 2 mm.
#[derive(Clone)]
pub struct Shape(Arc<Parts>);

struct Parts {
    parts: Vec<Part>,
    bounds: Aabb,
    reach: f64,
}

struct Part {
    kind: Kind,
    bounds: Aabb,
    /// The number of its first triangle within the shape.
    first: u32,
}

enum Kind {
    /// With planes it is a convex solid, and without them a surface.
    Mesh(Mesh, Vec<HalfSpace>),
    Round(Capsule),
}

impl Kind {
    fn solid(mesh: Mesh) -> Self {
        let planes = hull::planes_of(&mesh);
        Self::Mesh(mesh, planes)
    }

    fn transformed(&self, scale: DVec3, pose: &Pose) -> Self {
        let place = |point: DVec3| pose.point_to_world(point * scale);
        let stretch = scale.abs().max_element();
        match self {
            Self::Mesh(mesh, planes) if planes.is_empty() => Self::Mesh(mesh.transformed(scale, pose), Vec::new()),
            Self::Mesh(mesh, _) => Self::solid(mesh.transformed(scale, pose)),
            Self::Round(round) if scale.abs().min_element() >= stretch * (1.0 - EVEN_SCALE) => {
                Self::Round(Capsule::new(place(round.low), place(round.high()), round.radius * stretch))
            }
            Self::Round(round) => {
                let (vertices, triangles) = tessellation::round(round, stretch);
                Self::solid(Mesh::new(vertices, &triangles).transformed(scale, pose))
            }
        }
    }
}

fn size(what: &'static str, metres: f64) -> Result<f64, Error> {
    limits::number(what, metres, 1e-6, 1e7)
}

fn points(
    what: &'static str,
    all: impl IntoIterator<Item = impl Into<DVec3>>,
    most: usize,
) -> Result<Vec<DVec3>, Error> {
    let all = all.into_iter().take(most + 1).map(|point| limits::point(what, point.into()));
    let mut all = all.collect::<Result<Vec<_>, _>>()?;
    if all.len() > most {
        return Err(Error::invalid(what, format!("is one too many: the limit is {most}")));
    }
    all.shrink_to_fit();
    Ok(all)
}

/// Each constructor returns [`Error::Invalid`] for a size that is not positive and finite, or is past the [`limits`].
impl Shape {
    /// A box of this full size.
    pub fn cuboid(full_size: impl Into<DVec3>) -> Result<Self, Error> {
        let full_size = full_size.into();
        for side in full_size.to_array() {
            size("a box's side", side)?;
        }
        Ok(Self::convex(tessellation::cuboid(full_size / 2.0)))
    }

    /// A ball.
    pub fn sphere(radius: f64) -> Result<Self, Error> {
        Self::capsule_between(DVec3::ZERO, DVec3::ZERO, radius)
    }

    /// A capsule along Y. Its height includes both caps.
    pub fn capsule(radius: f64, height: f64) -> Result<Self, Error> {
        let half = limits::number("a capsule's height", height, 2.0 * size("the radius", radius)?, 1e7)? / 2.0 - radius;
        Self::capsule_between(DVec3::Y * -half, DVec3::Y * half, radius)
    }

    /// A capsule between the centres of its caps.
    pub fn capsule_between(from: impl Into<DVec3>, to: impl Into<DVec3>, radius: f64) -> Result<Self, Error> {
        let (from, to) = (limits::point("a capsule's end", from.into())?, limits::point("a capsule's end", to.into())?);
        Ok(Self::of([Kind::Round(Capsule::new(from, to, size("the radius", radius)?))]))
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f64, height: f64) -> Result<Self, Error> {
        Ok(Self::convex(tessellation::cylinder(size("the radius", radius)?, size("the height", height)?)))
    }

    /// A cone along Y, with its point at the top.
    pub fn cone(radius: f64, height: f64) -> Result<Self, Error> {
        Ok(Self::convex(tessellation::cone(size("the radius", radius)?, size("the height", height)?)))
    }

    /// The convex hull of some points, which must not lie in one plane.
    pub fn convex_hull(cloud: impl IntoIterator<Item = impl Into<DVec3>>) -> Result<Self, Error> {
        hull::convex_hull(&points("a hull's point", cloud, limits::HULL_POINTS)?).map(Self::convex)
    }

    /// Triangles that collide on both sides. Ones with no area are ignored.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<DVec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        let vertices = points("a mesh's vertex", vertices, 3 * limits::TRIANGLES)?;
        let triangles: Vec<_> = triangles.into_iter().take(limits::TRIANGLES + 1).collect();
        limits::number("a mesh's count of triangles", triangles.len() as f64, 1.0, limits::TRIANGLES as f64)?;
        if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner as usize >= vertices.len()) {
            let problem = format!("names vertex {corner}, but there are {}, counted from 0", vertices.len());
            return Err(Error::invalid("a mesh's triangle", problem));
        }
        Ok(Self::of([Kind::Mesh(Mesh::new(vertices, &triangles), Vec::new())]))
    }

    /// A grid of heights, centred on the origin in X and Z. Each row of `columns` heights runs along X, and the rows
    /// follow each other along Z. `cell` is the spacing along X and Z.
    pub fn heightfield(heights: &[f64], columns: usize, cell: [f64; 2]) -> Result<Self, Error> {
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            let problem =
                format!("needs two or more whole rows of two or more, not {} in rows of {columns}", heights.len());
            return Err(Error::invalid("a heightfield", problem));
        }
        limits::number("a heightfield's count of heights", heights.len() as f64, 4.0, limits::TRIANGLES as f64 / 2.0)?;
        let cell = [size("a heightfield's cell", cell[0])?, size("a heightfield's cell", cell[1])?];
        let (vertices, triangles) = tessellation::heightfield(heights, columns, cell);
        Self::mesh(vertices, triangles)
    }

    /// Several shapes as one. Their triangles are numbered in turn.
    pub fn compound(shapes: impl IntoIterator<Item = (Pose, Self)>) -> Result<Self, Error> {
        let (mut kinds, mut triangles) = (Vec::new(), 0);
        for (pose, shape) in shapes {
            let pose = pose.checked()?;
            triangles += shape.triangle_count();
            limits::number("a compound's count of triangles", triangles as f64, 0.0, limits::TRIANGLES as f64)?;
            kinds.extend(shape.0.parts.iter().map(|part| part.kind.transformed(DVec3::ONE, &pose)));
        }
        if kinds.is_empty() {
            Err(Error::invalid("a compound", "needs at least one shape"))
        } else {
            Ok(Self::of(kinds))
        }
    }

    /// A copy, scaled along its own axes. A negative factor mirrors it.
    pub fn scaled(&self, scale: impl Into<DVec3>) -> Result<Self, Error> {
        let scale = scale.into();
        if scale == DVec3::ONE {
            return Ok(self.clone());
        }
        for factor in scale.abs().to_array() {
            limits::number("the size of a scale factor", factor, 1e-9, 1e9)?;
        }
        limits::point("the scaled shape's reach", self.0.bounds.min.abs().max(self.0.bounds.max.abs()) * scale)?;
        Ok(Self::of(self.0.parts.iter().map(|part| part.kind.transformed(scale, &Pose::IDENTITY))))
    }
}

impl Shape {
    /// The smallest box that holds it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    /// How many triangles collide. A sphere or a capsule counts as one.
    pub fn triangle_count(&self) -> usize {
        self.0.parts.iter().map(Part::count).sum()
    }

    /// Its surface, for drawing. A mesh keeps the order that it was given; spheres and capsules are approximated.
    pub fn triangles(&self) -> Vec<[DVec3; 3]> {
        let corners = |vertices: &[DVec3], indices: Vec<[u32; 3]>| -> Vec<[DVec3; 3]> {
            indices.into_iter().map(|triangle| triangle.map(|corner| vertices[corner as usize])).collect()
        };
        let surface = |part: &Part| match &part.kind {
            Kind::Mesh(mesh, _) => corners(mesh.vertices(), mesh.indices()),
            Kind::Round(round) => {
                let (vertices, indices) = tessellation::round(round, 1.0);
                corners(&vertices, indices)
            }
        };
        self.0.parts.iter().flat_map(surface).collect()
    }

    /// The bytes that it holds on the heap, shared by its clones.
    pub fn heap_size(&self) -> usize {
        let part_size = |part: &Part| match &part.kind {
            Kind::Mesh(mesh, planes) => size_of::<Part>() + mesh.heap_size() + size_of_val(planes.as_slice()),
            Kind::Round(_) => size_of::<Part>(),
        };
        size_of::<Parts>() + self.0.parts.iter().map(part_size).sum::<usize>()
    }

    /// No point of it is further than this from its origin.
    #[inline]
    pub(crate) fn reach(&self) -> f64 {
        self.0.reach
    }

    /// Whether it is the very same shape, or a clone of it.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Visits, in world space and with its number, each primitive of the posed shape that may meet `bounds`, until one
    /// `is_last`. It says whether one was.
    #[inline]
    pub(crate) fn any_within(
        &self,
        pose: &Pose,
        bounds: &Aabb,
        mut is_last: impl FnMut(Geometry, u32) -> bool,
    ) -> bool {
        let local = Self::local_bounds(pose, bounds);
        self.0.parts.iter().filter(|part| part.bounds.intersects(&local)).any(|part| match &part.kind {
            Kind::Mesh(mesh, _) => mesh.any_within(&local, |corners, index| {
                part.triangle(pose, corners).is_some_and(|triangle| is_last(triangle, part.first + index))
            }),
            Kind::Round(round) => is_last(placed(round, pose), part.first),
        })
    }

    /// Visits the primitives likewise, for any test of boxes in the shape's own space.
    #[inline]
    pub(crate) fn visit_where(
        &self,
        pose: &Pose,
        is_near: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(Geometry, u32),
    ) {
        for part in self.0.parts.iter().filter(|part| is_near(&part.bounds)) {
            match &part.kind {
                Kind::Mesh(mesh, _) => mesh.visit_where(&is_near, |corners, index| {
                    part.triangle(pose, corners).into_iter().for_each(|triangle| visit(triangle, part.first + index));
                }),
                Kind::Round(round) => visit(placed(round, pose), part.first),
            }
        }
    }

    /// The planes, in the shape's own space, and the first triangle of each convex solid whose box meets `bounds`.
    pub(crate) fn solids_near(&self, bounds: Aabb) -> impl Iterator<Item = (&[HalfSpace], u32)> {
        self.0.parts.iter().filter_map(move |part| match &part.kind {
            Kind::Mesh(_, planes) if !planes.is_empty() && part.bounds.intersects(&bounds) => {
                Some((planes.as_slice(), part.first))
            }
            _ => None,
        })
    }

    #[inline]
    fn local_bounds(pose: &Pose, bounds: &Aabb) -> Aabb {
        let relative = Aabb { min: bounds.min - pose.position, max: bounds.max - pose.position };
        relative.posed(&Pose::new(DVec3::ZERO, pose.rotation.conjugate())).padded(BOUNDS_MARGIN)
    }

    fn convex((vertices, triangles): Triangles) -> Self {
        Self::of([Kind::solid(Mesh::new(vertices, &triangles))])
    }

    fn of(kinds: impl IntoIterator<Item = Kind>) -> Self {
        let (mut parts, mut first) = (Vec::new(), 0);
        for kind in kinds {
            let bounds = match &kind {
                Kind::Mesh(mesh, _) => mesh.bounds(),
                Kind::Round(round) => round.bounds(),
            };
            let part = Part { kind, bounds, first };
            first += part.count() as u32;
            parts.push(part);
        }
        parts.shrink_to_fit();
        let bounds = parts.iter().fold(Aabb::EMPTY, |all, part| all.union(part.bounds));
        Self(Arc::new(Parts { parts, bounds, reach: bounds.min.abs().max(bounds.max.abs()).length() }))
    }
}

impl Part {
    fn count(&self) -> usize {
        if let Kind::Mesh(mesh, _) = &self.kind { mesh.len() } else { 1 }
    }

    #[inline]
    fn triangle(&self, pose: &Pose, [a, b, c]: [DVec3; 3]) -> Option<Geometry> {
        let corners = match pose.is_turned() {
            true => [pose.point_to_world(a), pose.point_to_world(b), pose.point_to_world(c)],
            false => [a + pose.position, b + pose.position, c + pose.position],
        };
        Triangle::new(corners, matches!(&self.kind, Kind::Mesh(_, planes) if !planes.is_empty()))
            .map(Geometry::Triangle)
    }
}

fn placed(round: &Capsule, pose: &Pose) -> Geometry {
    Geometry::Round(round.posed(pose))
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Shape")
            .field("triangles", &self.triangle_count())
            .field("bounds", &self.0.bounds)
            .finish()
    }
}
