//! First and third person.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;
use bevy_surefoot::net::OwnWorld;
use bevy_surefoot::prelude::*;
use surefoot::{Capsule, Filter, Queries};

use crate::Frame;
use crate::appearance::Appearance;
use crate::look::{HAZE, IsPlain, SKY_RADIUS, Sky};
use crate::player::{Player, Request};

/// The radius in metres of the ball that is kept out of walls. It holds the corners of the near plane.
const CLEARANCE: f64 = 0.15;
/// How far the third-person camera looks down while the aim is level, in degrees.
const OVER_SHOULDER: f32 = 14.0;

#[derive(Resource)]
pub struct View {
    pub is_first_person: bool,
    pitch: f32,
    distance: f32,
    /// The distance that walls leave. It shrinks at once and grows slowly.
    boom: f32,
}

impl View {
    pub fn tilt(&mut self, degrees: f32) {
        self.pitch = (self.pitch + degrees).clamp(-75.0, 85.0);
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.87_f32.powf(notches)).clamp(1.5, 40.0);
    }

    /// Degrees above the horizon, for swimming and flying.
    pub fn aim(&self) -> f32 {
        self.pitch
    }
}

pub fn plugin(app: &mut App) {
    app.insert_resource(View { is_first_person: false, pitch: 0.0, distance: 5.0, boom: 5.0 })
        .add_systems(Startup, spawn)
        .add_systems(Update, (switch, follow).chain().in_set(Frame::Pose));
}

fn spawn(mut commands: Commands, plain: Res<IsPlain>) {
    commands.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection {
            fov: 60_f32.to_radians(),
            near: 0.05,
            far: 2.0 * SKY_RADIUS,
            ..default()
        }),
        Tonemapping::None,
        // The scene is small, and software Vulkan can stall on indirect draws.
        NoIndirectDrawing,
        if plain.0 { Msaa::Off } else { Msaa::Sample4 },
        DistanceFog { color: HAZE, falloff: FogFalloff::Linear { start: 45.0, end: 280.0 }, ..default() },
    ));
}

fn switch(mut requests: MessageReader<Request>, mut view: ResMut<View>) {
    view.is_first_person ^= requests.read().filter(|&&request| request == Request::SwitchView).count() % 2 == 1;
}

fn follow(
    player: Single<(&Appearance, &CharacterInput), With<Player>>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
    mut sky: Single<&mut Transform, (With<Sky>, Without<Camera3d>)>,
    mut view: ResMut<View>,
    (mirror, online): (Res<CharacterWorld>, Option<Res<OwnWorld>>),
    time: Res<Time<Real>>,
) -> Result {
    let (body, input) = *player;
    let world = online.as_ref().map_or(&**mirror, |online| &online.0);
    let pitch = view.pitch - if view.is_first_person { 0.0 } else { OVER_SHOULDER };
    let rotation = Transform::default().looking_to(body.forward, body.up).rotation
        * Quat::from_euler(EulerRot::YXZ, input.pending_turn().to_radians() as f32, pitch.to_radians(), 0.0);

    // The smoothed eye lags above a capsule that has just ducked, so it is swept up from inside the capsule.
    let inside = body.feet + body.up * (body.height / 2.0);
    let rise = (body.eye_height - 0.2 - body.height / 2.0).max(0.0);
    let eye = inside + body.up * free_length(world, inside, body.up * rise)?;
    let wanted = if view.is_first_person { 0.0 } else { view.distance };
    let eased = view.boom + (wanted - view.boom) * (1.0 - (-6.0 * time.delta_secs()).exp());
    view.boom = free_length(world, eye, rotation * Vec3::Z * eased.min(wanted))?;

    **camera = Transform::from_translation(eye + rotation * Vec3::Z * view.boom).with_rotation(rotation);
    sky.translation = camera.translation;
    Ok(())
}

/// How far the camera can go along `reach`, in metres.
fn free_length(world: &surefoot::BuiltinWorld, from: Vec3, reach: Vec3) -> Result<f32, surefoot::Error> {
    let ball = Capsule::sphere(from.to_surefoot(), CLEARANCE);
    let hit = world.cast_capsule(ball, reach.to_surefoot(), Filter::default(), surefoot::World::now(world))?;
    Ok(hit.map_or(reach.length(), |hit| hit.distance as f32))
}

#[cfg(test)]
mod tests {
    use surefoot::{Body, BuiltinWorld, Shape, Volume};

    use super::*;

    #[test]
    fn the_camera_stops_short_of_a_wall_but_not_of_water() {
        let (mut world, slab) = (BuiltinWorld::new(), Body::new(Shape::cuboid([9.0, 9.0, 1.0]).unwrap()));
        world.insert(0, slab.clone().at([0.0, 0.0, 1.5]).with_volume(Volume::Water)).unwrap();
        world.insert(1, slab.at([0.0, 0.0, 3.5])).unwrap();
        let free = free_length(&world, Vec3::ZERO, Vec3::Z * 5.0).unwrap();
        assert!((free - (3.0 - CLEARANCE as f32)).abs() < 1e-4, "{free}");
    }
}
