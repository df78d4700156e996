//! Presets, and a widget for every setting that reflection finds.

use std::fmt::Debug;

use bevy::prelude::*;
use bevy::reflect::ReflectMut;
use bevy_egui::egui::{self, Ui};
use bevy_surefoot::CharacterGizmos;
use bevy_surefoot::prelude::*;
use surefoot::config::{Carry, CharacterShape, LedgeGuard, Model, OnLeave, SlideTrigger};
use surefoot_scene::ConfigFile;

use crate::notice::Notice;
use crate::player::{Player, Request};
use crate::recorder::unused_path;

const SHAPES: [CharacterShape; 3] = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];

/// The figure is the same in every shape, so a change of shape turns the gizmos on.
pub fn switch_shape(
    mut requests: MessageReader<Request>,
    mut controller: Single<&mut CharacterController, With<Player>>,
    mut gizmos: ResMut<GizmoConfigStore>,
    mut notice: ResMut<Notice>,
    mut shown: Local<Option<CharacterShape>>,
) {
    for _ in requests.read().filter(|&&request| request == Request::NextShape) {
        let next = SHAPES.into_iter().skip_while(|&shape| shape != controller.config.shape).nth(1);
        controller.config.shape = next.unwrap_or(SHAPES[0]);
    }
    let shape = controller.config.shape;
    if shown.replace(shape).is_some_and(|old| old != shape) {
        gizmos.config_mut::<CharacterGizmos>().0.enabled = true;
        notice.show(format!("Shape: {shape:?}. G hides its outline."));
    }
}

pub fn show(ui: &mut Ui, controller: &mut CharacterController, notice: &mut Notice) {
    let config = &mut controller.config;
    let current = Preset::ALL.iter().find(|preset| with_modes_of(config, **preset) == *config);
    egui::ComboBox::from_label("Preset").selected_text(current.map_or("tuned", |preset| preset.name())).show_ui(
        ui,
        |ui| {
            for preset in Preset::ALL {
                if ui.selectable_label(Some(preset) == current, preset.name()).clicked() {
                    *config = with_modes_of(config, *preset);
                }
            }
        },
    );
    ui.horizontal(|ui| {
        for shape in SHAPES {
            ui.radio_value(&mut config.shape, shape, format!("{shape:?}"));
        }
    });
    ui.collapsing("Settings", |ui| {
        if ui.button("Save as a config file").clicked() {
            let path = unused_path("config");
            notice.show(match ConfigFile::save(&controller.config, &path) {
                Ok(()) => format!("Saved {0}. Start with --config {0} to use it.", path.display()),
                Err(cause) => format!("Not saved: {cause}"),
            });
        }
        egui::ScrollArea::vertical().max_height(380.0).min_scrolled_height(380.0).show(ui, |ui| {
            if let Some(config) = controller.field_mut("config") {
                fields(ui, config);
            }
        });
    });
}

/// A preset turns the traversal modes and pushing off, but the course needs them. The shape is chosen apart.
fn with_modes_of(config: &Config, preset: Preset) -> Config {
    let (mut new, old) = (preset.config(), config.clone());
    (new.prone, new.dash, new.mantle, new.wall_run) = (old.prone, old.dash, old.mantle, old.wall_run);
    (new.ladder, new.swim, new.fly) = (old.ladder, old.swim, old.fly);
    (new.hang, new.wall_slide, new.walk.ledge_guard) = (old.hang, old.wall_slide, old.walk.ledge_guard);
    (new.collision.pushing, new.shape) = (old.collision.pushing, old.shape);
    new
}

fn fields(ui: &mut Ui, table: &mut dyn PartialReflect) {
    let ReflectMut::Struct(table) = table.reflect_mut() else { return };
    for index in 0..table.field_len() {
        let name = table.name_at(index).unwrap_or_default().to_owned();
        let Some(field) = table.field_at_mut(index) else { continue };
        if field.reflect_ref().as_struct().is_ok() {
            ui.collapsing(name, |ui| fields(ui, field));
        } else {
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    widget(ui, field);
                    ui.label(name);
                })
            });
        }
    }
}

fn widget(ui: &mut Ui, value: &mut dyn PartialReflect) {
    if let Some(number) = value.try_downcast_mut::<f64>() {
        let speed = (number.abs() * 0.005).max(0.002);
        ui.add(egui::DragValue::new(number).speed(speed).update_while_editing(false));
    } else if let Some(count) = value.try_downcast_mut::<u8>() {
        ui.add(egui::DragValue::new(count).speed(0.05));
    } else if let Some(flag) = value.try_downcast_mut::<bool>() {
        ui.checkbox(flag, "");
    } else if let Some(flags) = value.try_downcast_mut::<[bool; 3]>() {
        flags.iter_mut().zip(["X", "Y", "Z"]).for_each(|(flag, axis)| _ = ui.checkbox(flag, axis));
    } else if let Some(parts) = value.try_downcast_mut::<[f64; 3]>() {
        parts.iter_mut().for_each(|part| _ = ui.add(egui::DragValue::new(part).speed(0.02)));
    } else if let Some(layers) = value.try_downcast_mut::<surefoot::Layers>() {
        let mut bits = layers.bits();
        ui.add(egui::DragValue::new(&mut bits).hexadecimal(8, false, true));
        *layers = surefoot::Layers::from_bits(bits);
    } else {
        choose(ui, value, &SHAPES);
        choose(ui, value, &[Model::Linear, Model::Unreal, Model::Quake]);
        choose(ui, value, &[Carry::Pose, Carry::Velocity]);
        choose(ui, value, &[OnLeave::Add, OnLeave::AddUpward, OnLeave::Nothing]);
        choose(ui, value, &[LedgeGuard::Never, LedgeGuard::Crouched, LedgeGuard::Always]);
        choose(ui, value, &[SlideTrigger::Button, SlideTrigger::SecondCrouch]);
    }
}

/// Shows nothing unless the value is a `T`.
fn choose<T: Copy + Debug + PartialEq + 'static>(ui: &mut Ui, value: &mut dyn PartialReflect, options: &[T]) {
    let Some(chosen) = value.try_downcast_mut::<T>() else { return };
    egui::ComboBox::from_id_salt("choice").selected_text(format!("{chosen:?}")).show_ui(ui, |ui| {
        for &option in options {
            ui.selectable_value(chosen, option, format!("{option:?}"));
        }
    });
}
