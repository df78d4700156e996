//! Reads what a node collides with, and what its surface is like.

use std::collections::BTreeMap;

use godot::classes::{
    AnimatableBody3D, Area3D, CollisionObject3D, ConcavePolygonShape3D, CsgShape3D, GridMap, PhysicsBody3D,
    PhysicsServer3D, RigidBody3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use surefoot::glam::{DQuat, DVec3};
use surefoot::{Body, Layers, Volume};

use super::shapes::Part;
use crate::body::SurefootBody3D;
use crate::convert::dvec;
use crate::volume::volume_of;

/// A grid map is cut into blocks of this many cells a side, so that changing a cell rebuilds little.
const BLOCK: i32 = 4;
/// Godot does not say when a cell changes. A grid map is compared with its copy at about this many cells a tick.
const CELLS_A_TICK: usize = 2000;

/// A node's parts, by the block that they are in. Only a grid map has more than one.
pub type Blocks = BTreeMap<[i32; 3], Vec<Part>>;

pub enum Collider {
    Static(Gd<StaticBody3D>),
    Rigid(Gd<RigidBody3D>),
    /// A `CharacterBody3D` or a ragdoll's bone.
    Other(Gd<PhysicsBody3D>),
    Area(Gd<Area3D>),
    /// With the mesh that it was last seen with. Godot makes a new one for every change.
    Csg(Gd<CsgShape3D>, Variant),
    Grid(Gd<GridMap>, Cells),
}

#[derive(Default)]
pub struct Cells {
    seen: (Variant, Variant, [Vector3; 2], f32),
    count: usize,
    waited: usize,
}

/// All of a body but its shape and its place.
#[derive(Clone, Copy, PartialEq)]
pub struct Surface {
    layers: u32,
    blocks: u32,
    velocity: DVec3,
    spin: DVec3,
    volume: Option<Volume>,
    mass: Option<f64>,
    grip: Option<f64>,
    max_slope: Option<f64>,
    is_one_way: bool,
    /// The body's origin in its node: the centre of a point's gravity.
    pub origin: DVec3,
}

impl Surface {
    pub fn given_to(&self, body: Body) -> Body {
        body.with_layers(Layers::from_bits(self.layers))
            .with_blocks(Layers::from_bits(self.blocks))
            .with_surface_velocity(self.velocity)
            .with_surface_spin(self.spin)
            .with_volume(self.volume)
            .with_mass(self.mass)
            .with_grip(self.grip.unwrap_or(1.0))
            .with_max_slope(self.max_slope)
            .one_way(self.is_one_way)
    }
}

/// What reading needs, made once since each costs a look-up.
pub struct Reader {
    server: Gd<PhysicsServer3D>,
    metadata: [StringName; 3],
    /// Whether the server moves the movers. A client freezes its rigid bodies, which must keep their mass.
    pub is_client: bool,
}

impl Reader {
    pub fn new() -> Self {
        let metadata = ["surefoot_grip", "surefoot_max_slope", "surefoot_one_way"].map(StringName::from);
        Self { server: PhysicsServer3D::singleton(), metadata, is_client: false }
    }
}

impl Collider {
    pub fn of(node: Gd<Node3D>) -> Option<Self> {
        match_class! { node,
            _ @ SurefootBody3D => None,
            body @ StaticBody3D => Some(Self::Static(body)),
            body @ RigidBody3D => Some(Self::Rigid(body)),
            body @ PhysicsBody3D => Some(Self::Other(body)),
            area @ Area3D => Some(Self::Area(area)),
            csg @ CsgShape3D => Some(Self::Csg(csg, Variant::nil())),
            grid @ GridMap => Some(Self::Grid(grid, Cells::default())),
            _ => None,
        }
    }

    /// Whether a node's class says that it moves.
    pub fn is_mover(node: Gd<Node>) -> bool {
        match_class! { node,
            _ @ AnimatableBody3D => true,
            _ @ StaticBody3D => false,
            _ @ PhysicsBody3D => true,
            _ => false,
        }
    }

    /// `None` while it does not collide. `rotation` is the node's.
    pub fn surface(&self, node: &Node3D, rotation: DQuat, reader: &Reader) -> Option<Surface> {
        // A disabled node is taken out of its space.
        let layer_of = |body: &PhysicsBody3D| {
            reader.server.body_get_space(body.get_rid()).is_valid().then(|| body.get_collision_layer())
        };
        let layers = match self {
            Self::Static(body) => layer_of(body)?,
            Self::Rigid(body) => layer_of(body)?,
            Self::Other(body) => layer_of(body)?,
            Self::Area(area) => reader.server.area_get_space(area.get_rid()).is_valid().then_some(u32::MAX)?,
            Self::Csg(csg, _) => {
                (csg.is_root_shape() && csg.is_using_collision()).then(|| csg.get_collision_layer())?
            }
            Self::Grid(grid, _) => grid.get_collision_layer(),
        };
        let [grip, max_slope, one_way] = reader
            .metadata
            .each_ref()
            .map(|key| node.has_meta(key).then(|| node.get_meta(key).try_to_relaxed::<f64>().unwrap_or(f64::NAN)));
        let mut surface = Surface {
            layers,
            blocks: u32::MAX,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
            volume: None,
            mass: None,
            grip,
            max_slope,
            is_one_way: one_way.is_some_and(|flag| flag != 0.0),
            origin: DVec3::ZERO,
        };
        match self {
            Self::Static(body) => {
                surface.velocity = rotation.conjugate() * dvec(body.get_constant_linear_velocity());
                surface.spin = rotation.conjugate() * dvec(body.get_constant_angular_velocity()).map(f64::to_degrees);
            }
            Self::Rigid(body) if reader.is_client || !body.is_freeze_enabled() => {
                surface.mass = Some(body.get_mass().into());
            }
            Self::Area(area) => {
                (surface.volume, surface.blocks) = (Some(volume_of(area, rotation)?), area.get_collision_mask());
                if surface.volume == Some(Volume::UpOutward) {
                    surface.origin = dvec(area.get_gravity_point_center());
                }
            }
            _ => {}
        }
        Some(surface)
    }

    /// Its parts, or `None` if they are as in `known`. With `is_forced` no shortcut is trusted.
    pub fn blocks(&mut self, known: Option<&[Part]>, is_forced: bool) -> Option<Blocks> {
        let parts = match self {
            Self::Static(body) => owned_parts(body),
            Self::Rigid(body) => owned_parts(body),
            Self::Other(body) => owned_parts(body),
            Self::Area(area) => owned_parts(area),
            Self::Csg(csg, seen) => {
                let mesh = csg.get_meshes().get(1).unwrap_or_default();
                if std::mem::replace(seen, mesh) == *seen && !is_forced {
                    return None;
                }
                let part = |shape: Gd<ConcavePolygonShape3D>| Part {
                    shape: shape.upcast(),
                    place: Transform3D::IDENTITY,
                    index: 0,
                };
                csg.bake_collision_shape().map(part).into_iter().collect()
            }
            Self::Grid(grid, cells) => return (cells.have_changed(grid, is_forced)).then(|| grid_blocks(grid, cells)),
        };
        (is_forced || known.unwrap_or_default() != parts).then(|| Blocks::from([([0; 3], parts)]))
    }

    /// Whether a shape may appear outside the bounds of those that it has now, with no word from Godot.
    pub fn may_grow(&self) -> bool {
        let has_disabled = |object: &CollisionObject3D| {
            object.get_shape_owners().as_slice().iter().any(|&owner| object.is_shape_owner_disabled(owner as u32))
        };
        match self {
            Self::Static(body) => has_disabled(body),
            Self::Rigid(body) => has_disabled(body),
            Self::Other(body) => has_disabled(body),
            Self::Area(area) => has_disabled(area),
            Self::Csg(csg, _) => csg.is_root_shape() && csg.is_using_collision(),
            Self::Grid(..) => true,
        }
    }
}

fn owned_parts(object: &CollisionObject3D) -> Vec<Part> {
    let mut parts = Vec::new();
    for owner in object.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        if !object.is_shape_owner_disabled(owner) {
            let place = object.shape_owner_get_transform(owner);
            parts.extend((0..object.shape_owner_get_shape_count(owner)).filter_map(|number| {
                let index = object.shape_owner_get_shape_index(owner, number);
                Some(Part { shape: object.shape_owner_get_shape(owner, number)?, place, index })
            }));
        }
    }
    parts
}

impl Cells {
    fn have_changed(&mut self, grid: &GridMap, is_forced: bool) -> bool {
        self.waited += 1;
        if self.waited * CELLS_A_TICK < self.count && !is_forced {
            return false;
        }
        self.waited = 0;
        // `data` is how a scene stores the cells, and the one way to read them all in one call.
        let layout = [grid.get_cell_size(), grid.map_to_local(Vector3i::ZERO)];
        let now = (grid.get("data"), grid.get_mesh_library().to_variant(), layout, grid.get_cell_scale());
        std::mem::replace(&mut self.seen, now) != self.seen || is_forced
    }
}

fn grid_blocks(grid: &GridMap, cells: &mut Cells) -> Blocks {
    let (mut blocks, mut items) = (Blocks::new(), BTreeMap::new());
    let Some(library) = grid.get_mesh_library() else { return blocks };
    for item in library.get_item_list().as_slice() {
        let list: Vec<_> = library.get_item_shapes(*item).iter_shared().collect();
        let pair = |pair: &[Variant]| Some((pair[0].try_to::<Gd<Shape3D>>().ok()?, pair[1].try_to().ok()?));
        items.insert(*item, list.chunks_exact(2).filter_map(pair).collect::<Vec<(_, Transform3D)>>());
    }
    let mut used: Vec<Vector3i> = grid.get_used_cells().iter_shared().collect();
    used.sort_by_key(|cell| cell.to_tuple());
    cells.count = used.len();
    for cell in used {
        let basis = grid.get_cell_item_basis(cell).scaled(Vector3::splat(grid.get_cell_scale()));
        let at = Transform3D::new(basis, grid.map_to_local(cell));
        let shapes = items.get(&grid.get_cell_item(cell)).into_iter().flatten();
        let block = blocks.entry([cell.x, cell.y, cell.z].map(|line| line.div_euclid(BLOCK))).or_default();
        block.extend(shapes.map(|(shape, place)| Part { shape: shape.clone(), place: at * *place, index: 0 }));
    }
    blocks
}
