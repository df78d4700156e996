//! A simple jointed figure for each character.

mod gait;
mod skeleton;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use surefoot::BodyId;

use self::gait::{Footing, Gait};
use self::skeleton::{PARTS, Posture};
use crate::Frame;
use crate::appearance::Appearance;
use crate::camera::View;
use crate::look::INK;
use crate::player::Player;
use crate::stage::Stage;

#[derive(Component)]
pub struct Figure {
    pub is_hidden: bool,
    colour: Color,
    posture: Option<Posture>,
    gait: Gait,
    base: Option<BodyId>,
}

impl Figure {
    /// A colour that is not opaque makes a ghost.
    pub fn new(colour: Color) -> Self {
        Self { is_hidden: false, colour, posture: None, gait: Gait::default(), base: None }
    }
}

/// A figure's parts are placed in the world, so they are not its children.
#[derive(Component)]
#[relationship(relationship_target = Parts)]
struct PartOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = PartOf, linked_spawn)]
struct Parts(Vec<Entity>);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (build, pose).chain().in_set(Frame::Pose));
}

fn build(
    mut commands: Commands,
    figures: Query<(Entity, &Figure), Without<Parts>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut shared: Local<Vec<Handle<Mesh>>>,
) {
    if shared.is_empty() {
        shared.extend(PARTS.map(|part| meshes.add(Capsule3d::new(part.radius, part.length))));
    }
    for (entity, figure) in &figures {
        let alpha = figure.colour.alpha();
        let [suit, trim] = [figure.colour, INK.with_alpha(alpha)].map(|colour| materials.add(colour));
        for (part, mesh) in PARTS.iter().zip(shared.iter()) {
            let material = MeshMaterial3d(if part.is_trim { trim.clone() } else { suit.clone() });
            commands.spawn((PartOf(entity), Mesh3d(mesh.clone()), material)).insert_if(NotShadowCaster, || alpha < 1.0);
        }
    }
}

fn pose(
    mut figures: Query<(&Appearance, &mut Figure, &Parts, Has<Player>)>,
    mut parts: Query<(&mut Transform, &mut Visibility), With<PartOf>>,
    bases: Query<(&Transform, &Surface), Without<PartOf>>,
    stage: Res<Stage>,
    view: Res<View>,
    time: Res<Time>,
) {
    let dt = time.delta_secs();
    for (body, mut figure, own, is_player) in &mut figures {
        let wanted = Posture::of(body);
        let posture = figure.posture.map_or(wanted, |posture| posture.toward(&wanted, 1.0 - (-16.0 * dt).exp()));
        figure.posture = Some(posture);
        let root = posture.root(body);

        let is_on_foot = body.is_grounded && posture.is_upright();
        if std::mem::replace(&mut figure.base, body.base) != body.base || !is_on_foot {
            figure.gait.lift();
        }
        let mut feet = posture.feet;
        if is_on_foot {
            let base = body.base.and_then(|id| bases.get(stage.entity(id)?).ok());
            let (base, creep) = base.map_or_else(default, |(transform, surface)| (*transform, surface.velocity * dt));
            let rests = feet.map(|foot| root.transform_point(foot.with_y(0.0)));
            let ground = Footing {
                base,
                creep,
                rests,
                velocity: body.relative_velocity,
                up: body.up,
                reach: 0.5 * root.scale.x,
            };
            feet = figure.gait.feet(&ground, dt).map(|foot| root.compute_affine().inverse().transform_point3(foot));
        }

        let shown = if figure.is_hidden || is_player && view.is_first_person {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        };
        for (part, placed) in own.iter().zip(posture.parts(feet)) {
            if let Ok((mut transform, mut visibility)) = parts.get_mut(part) {
                *transform = root * placed;
                visibility.set_if_neq(shown);
            }
        }
    }
}
