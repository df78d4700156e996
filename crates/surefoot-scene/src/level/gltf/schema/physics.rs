//! The JSON of the Khronos and OMI physics extensions, which are alike enough to share types.

use serde::Deserialize;

use super::whole::Whole;

/// The document's lists of shapes.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShapeLists {
    #[serde(rename = "KHR_implicit_shapes")]
    pub khr: ShapeList,
    #[serde(rename = "OMI_physics_shape")]
    pub omi: ShapeList,
    #[serde(rename = "OMI_collider")]
    pub early_omi: ShapeList,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShapeList {
    #[serde(alias = "colliders")]
    pub shapes: Vec<ShapeEntry>,
}

#[derive(Deserialize)]
pub struct ShapeEntry {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(rename = "box", alias = "sphere", alias = "capsule", alias = "cylinder", alias = "plane")]
    #[serde(alias = "convex", alias = "trimesh")]
    nested: Option<Box<Dimensions>>,
    /// `OMI_collider` has them beside the type.
    #[serde(flatten)]
    inline: Box<Dimensions>,
}

impl ShapeEntry {
    pub fn dimensions(&self) -> &Dimensions {
        self.nested.as_ref().unwrap_or(&self.inline)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Dimensions {
    pub size: Option<[f64; 3]>,
    pub size_x: Option<f64>,
    pub size_z: Option<f64>,
    pub radius: Option<f64>,
    pub radius_bottom: Option<f64>,
    pub radius_top: Option<f64>,
    pub height: Option<f64>,
    pub mesh: Option<Whole>,
    pub is_trigger: bool,
}

/// What `KHR_physics_rigid_bodies` or `OMI_physics_body` says of a node.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct BodyExtension {
    pub collider: Option<ColliderEntry>,
    pub trigger: Option<ColliderEntry>,
    pub motion: Option<Motion>,
    /// In OMI's first draft, `trigger` makes triggers of the node's shape and its children's.
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Motion {
    #[serde(rename = "type")]
    kind: Option<String>,
    is_kinematic: bool,
    linear_velocity: [f64; 3],
    angular_velocity: [f64; 3],
}

impl Motion {
    /// Whether a physics engine would move the body of its own accord.
    pub fn is_simulated(&self) -> bool {
        let is_held = self.is_kinematic || matches!(self.kind.as_deref(), Some("static" | "kinematic"));
        !is_held || [self.linear_velocity, self.angular_velocity] != [[0.0; 3]; 2]
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ColliderEntry {
    /// Khronos's.
    pub geometry: Option<GeometryEntry>,
    /// OMI's, where -1 is none.
    pub shape: Option<f64>,
    /// The descendants that make up a compound trigger.
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GeometryEntry {
    pub shape: Option<Whole>,
    pub mesh: Option<Whole>,
    pub node: Option<Whole>,
    pub convex_hull: bool,
}

/// A node's shape in OMI's first drafts.
#[derive(Deserialize)]
pub struct EarlyCollider {
    #[serde(alias = "collider")]
    pub shape: Option<Whole>,
}
