//! An app on a clock that tests wind by hand.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::prelude::*;
use surefoot::config::CharacterShape;

pub const DT: f32 = 1.0 / 60.0;
/// A resting character is at most this far from what it touches.
pub const GAP: f32 = 0.02;
pub const SHAPES: [CharacterShape; 3] = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];

#[derive(Deref, DerefMut)]
pub struct Rig(pub App);

#[derive(Resource, Default)]
struct Heard(Vec<CharacterEvent>);

impl Rig {
    /// One tick a frame.
    pub fn new() -> Self {
        Self::with(|app| _ = app.add_plugins((PhysicsPlugins::default(), SurefootPlugin::default())))
    }

    pub fn with(add_plugins: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin)).insert_resource(Time::<Fixed>::from_hz(60.0));
        add_plugins(&mut app);
        app.init_resource::<Heard>()
            .add_observer(|event: On<CharacterEvent>, mut heard: ResMut<Heard>| heard.0.push(*event));
        app.finish();
        // The first frame has no length.
        app.update();
        let mut rig = Self(app);
        rig.set_frame_rate(60.0);
        rig
    }

    pub fn set_frame_rate(&mut self, rate: f64) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / rate)));
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    /// Ground whose top is at height 0.
    pub fn floor(&mut self) -> Entity {
        self.spawn((RigidBody::Static, Collider::cuboid(100.0, 1.0, 100.0), Transform::from_xyz(0.0, -0.5, 0.0)))
    }

    /// Spawns a character and plays the tick that places it.
    pub fn hero(&mut self, feet: [f32; 3]) -> Entity {
        let hero = self.spawn((CharacterController::default(), Transform::from_translation(feet.into())));
        while !self.entity(hero).contains::<CharacterOutcome>() {
            self.update();
        }
        hero
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.update());
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn state(&self, hero: Entity) -> CharacterState {
        self.get(hero)
    }

    pub fn feet(&self, hero: Entity) -> Vec3 {
        self.state(hero).position().to_bevy()
    }

    pub fn base(&self, hero: Entity) -> Option<Entity> {
        self.world().resource::<CharacterWorld>().entity(self.state(hero).base()?)
    }

    pub fn steer(&mut self, hero: Entity, input: Input) {
        self.edit::<CharacterInput>(hero).set(input);
    }

    pub fn walk(&mut self, hero: Entity, direction: Vec3, frames: u32) {
        self.steer(hero, Input::default().moving(direction.to_surefoot()));
        self.run(frames);
    }

    pub fn heard(&self, name: &str) -> Vec<CharacterEvent> {
        self.world().resource::<Heard>().0.iter().filter(|event| event.kind.name() == name).copied().collect()
    }
}

/// A 4 m deck whose top is 0.1 above its origin.
pub fn deck() -> Collider {
    Collider::cuboid(4.0, 0.2, 4.0)
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, slack: f32) {
    assert!((found - wanted).abs() <= slack, "{found} is not within {slack} of {wanted}");
}

#[track_caller]
pub fn assert_rests_at(found: f32, surface: f32) {
    assert_near(found, surface + GAP / 2.0, GAP / 2.0 + 1e-3);
}
