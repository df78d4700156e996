//! Keyboard, mouse and gamepad.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::input::EguiWantsInput;
use bevy_surefoot::prelude::*;
use surefoot::Button;

use crate::camera::View;
use crate::player::{Player, Request, Steered};
use crate::stage::is_offline;

const DEGREES_PER_PIXEL: f32 = 0.12;
/// For arrow keys and the right stick.
const DEGREES_PER_SECOND: f32 = 140.0;

const BUTTONS: [(Button, &[KeyCode], GamepadButton); 7] = [
    (Button::JUMP, &[KeyCode::Space], GamepadButton::South),
    (Button::SPRINT, &[KeyCode::ShiftLeft, KeyCode::ShiftRight], GamepadButton::LeftTrigger2),
    (Button::CROUCH, &[KeyCode::ControlLeft, KeyCode::ControlRight], GamepadButton::East),
    (Button::SLIDE, &[KeyCode::KeyC], GamepadButton::RightTrigger2),
    (Button::DASH, &[KeyCode::KeyQ], GamepadButton::West),
    (Button::FLY, &[KeyCode::KeyF], GamepadButton::North),
    (Button::DROP, &[KeyCode::KeyX], GamepadButton::DPadDown),
];

const REQUESTS: [(Request, KeyCode, Option<GamepadButton>); 8] = [
    (Request::Respawn, KeyCode::KeyR, Some(GamepadButton::Select)),
    (Request::SwitchView, KeyCode::KeyV, Some(GamepadButton::RightThumb)),
    (Request::Pause, KeyCode::KeyP, Some(GamepadButton::Start)),
    (Request::Step, KeyCode::KeyN, None),
    (Request::Record, KeyCode::F5, None),
    (Request::NextShape, KeyCode::KeyB, Some(GamepadButton::DPadUp)),
    (Request::Gizmos, KeyCode::KeyG, None),
    (Request::Panel, KeyCode::KeyH, None),
];

pub fn plugin(app: &mut App) {
    let before_ticks = (grab_pointer, ask, steer, keep_time.run_if(is_offline))
        .chain()
        .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
    app.add_message::<Request>().add_systems(RunFixedMainLoop, before_ticks);
}

fn grab_pointer(
    mut cursor: Single<&mut CursorOptions>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    panel: Res<EguiWantsInput>,
) {
    if keys.just_pressed(KeyCode::Escape) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if mouse.just_pressed(MouseButton::Left) && !panel.wants_any_pointer_input() {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    }
}

fn ask(
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<&Gamepad>,
    panel: Res<EguiWantsInput>,
    mut requests: MessageWriter<Request>,
) {
    for (request, key, button) in REQUESTS {
        let is_typed = keys.just_pressed(key) && !panel.wants_keyboard_input();
        if is_typed || button.is_some_and(|button| pads.iter().any(|pad| pad.just_pressed(button))) {
            requests.write(request);
        }
    }
}

#[derive(bevy::ecs::system::SystemParam)]
struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    motion: Res<'w, AccumulatedMouseMotion>,
    scroll: Res<'w, AccumulatedMouseScroll>,
    pads: Query<'w, 's, &'static Gamepad>,
    cursor: Single<'w, 's, &'static CursorOptions>,
    panel: Res<'w, EguiWantsInput>,
}

impl Devices<'_, '_> {
    /// A tap within one frame counts.
    fn is_down(&self, key: KeyCode) -> bool {
        (self.keys.pressed(key) || self.keys.just_pressed(key)) && !self.panel.wants_keyboard_input()
    }

    fn stick(&self, keys: [KeyCode; 4], of_pad: fn(&Gamepad) -> Vec2) -> Vec2 {
        let [up, left, down, right] = keys.map(|key| f32::from(self.is_down(key)));
        Vec2::new(right - left, up - down) + self.pads.iter().map(of_pad).sum::<Vec2>()
    }
}

fn steer(
    mut commands: Commands,
    player: Single<(Entity, &mut CharacterInput, Has<Steered>), With<Player>>,
    mut view: ResMut<View>,
    devices: Devices,
    time: Res<Time<Real>>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let walk = devices.stick([KeyW, KeyA, KeyS, KeyD], Gamepad::left_stick);
    let mut look = devices.stick([ArrowUp, ArrowLeft, ArrowDown, ArrowRight], Gamepad::right_stick);
    look *= DEGREES_PER_SECOND * time.delta_secs().min(0.1);
    if devices.cursor.grab_mode != CursorGrabMode::None {
        look += devices.motion.delta * Vec2::new(DEGREES_PER_PIXEL, -DEGREES_PER_PIXEL);
    }
    view.tilt(look.y);
    if !devices.panel.wants_any_pointer_input() {
        view.zoom(devices.scroll.delta.y.clamp(-3.0, 3.0));
    }

    let moving = Input::default().in_frame(InputFrame::Facing).moving([walk.x.into(), 0.0, f64::from(-walk.y)]);
    let wish = BUTTONS.iter().fold(moving.turning((-look.x).into()), |wish, &(button, keys, pad_button)| {
        let is_held =
            keys.iter().any(|&key| devices.is_down(key)) || devices.pads.iter().any(|pad| pad.pressed(pad_button));
        wish.holding(button, is_held)
    });
    let (entity, mut input, is_steered) = player.into_inner();
    if is_steered || walk != Vec2::ZERO || look.x != 0.0 || wish.buttons() != 0 {
        commands.entity(entity).insert_if_new(Steered);
        input.set(wish.aiming(view.aim().into()));
    }
}

fn keep_time(mut requests: MessageReader<Request>, mut clock: ResMut<Time<Virtual>>, mut ticks: ResMut<Time<Fixed>>) {
    for request in requests.read() {
        match (request, clock.is_paused()) {
            (Request::Pause, true) => clock.unpause(),
            (Request::Pause | Request::Step, false) => clock.pause(),
            (Request::Step, true) => {
                let step = ticks.timestep();
                ticks.accumulate_overstep(step);
            }
            _ => {}
        }
    }
}
