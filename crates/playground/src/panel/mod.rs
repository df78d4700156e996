//! The readout and the panel.

mod tuning;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CharacterGizmos, CharacterGizmosPlugin};

use crate::appearance::Appearance;
use crate::notice::Notice;
use crate::player::{Player, Request};
use crate::stage::{Stage, stations::STATIONS};

const KEYS: &[(&str, &str)] = &[
    ("W A S D", "move"),
    ("Click, Esc", "take and free the mouse"),
    ("Arrows, wheel", "look, zoom"),
    ("Space, Shift", "jump, sprint"),
    ("Ctrl, C", "crouch, slide"),
    ("Q, F, X", "dash, fly, drop"),
    ("V, G, H", "view, gizmos, hide panel"),
    ("B", "capsule, cylinder, box"),
    ("R", "start again"),
];
const NOTICE_SECONDS: f32 = 8.0;

#[derive(Resource)]
pub struct IsShown(pub bool);

pub fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), CharacterGizmosPlugin::default()))
        .init_resource::<Notice>()
        .insert_resource(IsShown(true))
        .add_systems(Startup, |mut gizmos: ResMut<GizmoConfigStore>| {
            gizmos.config_mut::<CharacterGizmos>().0.enabled = false
        })
        .add_systems(Update, (toggle, tuning::switch_shape))
        .add_systems(EguiPrimaryContextPass, (readout, panel.run_if(|shown: Res<IsShown>| shown.0)).chain());
}

fn toggle(mut requests: MessageReader<Request>, mut shown: ResMut<IsShown>, mut gizmos: ResMut<GizmoConfigStore>) {
    for request in requests.read() {
        match request {
            Request::Panel => shown.0 ^= true,
            Request::Gizmos => gizmos.config_mut::<CharacterGizmos>().0.enabled ^= true,
            _ => {}
        }
    }
}

fn readout(
    mut contexts: EguiContexts,
    player: Single<&Appearance, With<Player>>,
    mut notice: ResMut<Notice>,
    stage: Res<Stage>,
    world: Res<CharacterWorld>,
    (real, clock): (Res<Time<Real>>, Res<Time<Virtual>>),
) -> Result {
    let base = player.base.map_or("none", |id| stage.scenario.name_of(id).unwrap_or("a character"));
    let (own, whole) = (player.relative_velocity.length(), player.velocity.length());
    let paused = if clock.is_paused() { format!("   paused at tick {}", world.tick().number()) } else { String::new() };
    let line = format!("{:<12} base {base:<12} {own:4.1} m/s on it  {whole:4.1} m/s in the world{paused}", player.mode);
    notice.age += real.delta_secs();
    let area = egui::Area::new("readout".into()).anchor(egui::Align2::CENTER_BOTTOM, [0.0, -12.0]).interactable(false);
    area.show(contexts.ctx_mut()?, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if notice.age < NOTICE_SECONDS && !notice.text.is_empty() {
                ui.colored_label(egui::Color32::GOLD, &notice.text);
            }
            ui.label(egui::RichText::new(line).monospace().size(14.0).color(egui::Color32::WHITE));
        });
    });
    Ok(())
}

/// A small window in a corner.
pub fn window(title: &str, corner: egui::Align2) -> egui::Window<'_> {
    egui::Window::new(title).anchor(corner, corner.to_sign() * -10.0).default_width(230.0).resizable(false)
}

fn panel(
    mut contexts: EguiContexts,
    mut requests: MessageWriter<Request>,
    mut controller: Option<Single<&mut CharacterController, With<Player>>>,
    mut notice: ResMut<Notice>,
    stage: Res<Stage>,
) -> Result {
    window("Surefoot", egui::Align2::LEFT_TOP).show(contexts.ctx_mut()?, |ui| {
        egui::CollapsingHeader::new("Keys").default_open(true).show(ui, |ui| {
            egui::Grid::new("keys").show(ui, |ui| {
                for (keys, meaning) in KEYS {
                    ui.strong(*keys);
                    ui.label(*meaning);
                    ui.end_row();
                }
            });
        });
        // Online, the server owns the clock, the settings and where the player is.
        let Some(controller) = &mut controller else { return };
        ui.horizontal(|ui| {
            for (label, request) in
                [("Pause (P)", Request::Pause), ("Step (N)", Request::Step), ("Save 30 s (F5)", Request::Record)]
            {
                if ui.button(label).clicked() {
                    requests.write(request);
                }
            }
        });
        if stage.is_course {
            egui::ComboBox::from_label("Station").selected_text("go to…").show_ui(ui, |ui| {
                for (index, station) in STATIONS.iter().enumerate() {
                    if ui.selectable_label(false, station.title).clicked() {
                        requests.write(Request::Visit(index));
                    }
                }
            });
        }
        let mut edited = CharacterController::clone(controller);
        tuning::show(ui, &mut edited, &mut notice);
        match edited.config.validate() {
            Ok(()) => _ = controller.set_if_neq(edited),
            Err(cause) if notice.text == cause.to_string() => notice.age = 0.0,
            Err(cause) => notice.show(cause.to_string()),
        }
    });
    Ok(())
}
