//! Light, sky, materials and meshes.

mod mesh;
mod signs;
mod texture;

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;

pub use mesh::gridded_mesh;
pub use signs::Sign;
pub use texture::GRID_SPAN;

/// The colour of the sky at the horizon, into which distance fades.
pub const HAZE: Color = Color::srgb(0.84, 0.90, 0.95);
const ZENITH: Color = Color::srgb(0.27, 0.52, 0.88);
/// The radius of the sky dome in metres.
pub const SKY_RADIUS: f32 = 2000.0;

pub const SKY_BLUE: Color = Color::srgb(0.25, 0.70, 1.0);
pub const ORANGE: Color = Color::srgb(1.0, 0.48, 0.10);
pub const INK: Color = Color::srgb(0.10, 0.14, 0.21);

/// What a surface is for, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finish {
    Ground,
    Structure,
    Trim,
    Moving,
    Belt,
    Traversal,
    Hazard,
    Wood,
    Ice,
    Water,
    Air,
}

impl Finish {
    fn colour(self) -> Color {
        match self {
            Self::Ground => Color::srgb(0.56, 0.61, 0.66),
            Self::Structure => Color::srgb(0.93, 0.92, 0.88),
            Self::Trim => Color::srgb(0.24, 0.30, 0.40),
            Self::Moving | Self::Belt => Color::srgb(1.0, 0.80, 0.22),
            Self::Traversal => Color::srgb(0.25, 0.72, 0.58),
            Self::Hazard => Color::srgb(0.88, 0.27, 0.25),
            Self::Wood => Color::srgb(0.72, 0.50, 0.30),
            Self::Ice => Color::srgb(0.75, 0.93, 1.0),
            Self::Water => Color::srgba(0.08, 0.48, 0.78, 0.72),
            Self::Air => Color::srgba(0.85, 1.0, 0.95, 0.22),
        }
    }

    /// Whether light passes through it.
    pub fn is_clear(self) -> bool {
        matches!(self, Self::Water | Self::Air)
    }
}

/// The one-metre grid that every surface wears.
#[derive(Resource)]
pub struct Grid(Handle<Image>);

impl FromWorld for Grid {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource_mut::<Assets<Image>>().add(texture::grid()))
    }
}

impl Grid {
    pub fn material(&self, finish: Finish) -> StandardMaterial {
        StandardMaterial {
            base_color: finish.colour(),
            base_color_texture: (finish != Finish::Water).then(|| self.0.clone()),
            perceptual_roughness: if matches!(finish, Finish::Water | Finish::Ice) { 0.25 } else { 0.9 },
            reflectance: 0.25,
            alpha_mode: if finish.is_clear() { AlphaMode::Blend } else { AlphaMode::Opaque },
            // Triangles collide on both sides, so they are drawn on both.
            double_sided: true,
            cull_mode: None,
            ..default()
        }
    }
}

/// Whether shadows and anti-aliasing are left out.
#[derive(Resource)]
pub struct IsPlain(pub bool);

/// The dome that follows the camera.
#[derive(Component)]
pub struct Sky;

pub fn plugin(app: &mut App) {
    app.init_resource::<Grid>().add_systems(Startup, light_the_scene).add_systems(Update, signs::draw_signs);
}

fn light_the_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    plain: Res<IsPlain>,
) {
    commands.insert_resource(GlobalAmbientLight {
        color: Color::srgb(0.78, 0.87, 1.0),
        brightness: 520.0,
        ..default()
    });
    commands.spawn((
        DirectionalLight {
            color: Color::srgb(1.0, 0.95, 0.85),
            illuminance: 2900.0,
            shadow_maps_enabled: !plain.0,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 3,
            first_cascade_far_bound: 14.0,
            maximum_distance: 110.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-0.6, 0.85, 0.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let unlit = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    commands.spawn((Sky, Mesh3d(meshes.add(dome())), MeshMaterial3d(materials.add(unlit)), NotShadowCaster));
}

fn dome() -> Mesh {
    let sphere = Sphere::new(SKY_RADIUS).mesh().uv(24, 48);
    let points = sphere.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3);
    let tint = |point: &[f32; 3]| {
        let elevation = (point[1] / SKY_RADIUS * 1.8).clamp(0.0, 1.0);
        HAZE.mix(&ZENITH, elevation.powf(0.7)).to_linear().to_f32_array()
    };
    let colours: Vec<_> = points.unwrap_or_default().iter().map(tint).collect();
    sphere.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}
