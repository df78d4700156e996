use std::fmt::Write;

use surefoot_scene::{Error, Level, limits};

use crate::{assert_refused, utf16};

pub const CORNERS: &str = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\n";

fn load(content: impl AsRef<[u8]>) -> Result<Level, Error> {
    Level::from_bytes(content.as_ref(), "level.obj")
}

fn area(level: &Level) -> f64 {
    level.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[test]
fn every_spelling_gives_the_same_square() {
    let plain = format!("{CORNERS}f 1 2 3 4\n");
    let spellings: [Vec<u8>; 16] = [
        plain.replace(' ', "\u{a0}").into(),
        plain.replacen("v 5 ", "\u{feff}v\u{3000}5\u{200b} ", 1).into(),
        format!("{plain}f 1 3\nf 2\n").into(),
        format!("{plain}v nan 0 0\n").into(),
        plain.clone().into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        plain.replace(' ', "\t ").to_uppercase().into(),
        format!("\u{feff}{}\u{1a}", plain.trim_end()).into(),
        utf16(&plain, u16::to_le_bytes),
        utf16(&plain, u16::to_be_bytes),
        format!("{CORNERS}f -4 -3 \\\n -2 -1 # floor").into(),
        format!("mtllib gone.mtl\n{CORNERS}vt 0 0\nusemtl a\ng b\nf 1/1/7 2//7 3/1 4\nl 1 2\n").into(),
        format!("{}f 1 2 3 4", CORNERS.replace('\n', " 1 0.5 0\n")).into(),
        format!("f 1 2 3 4\n{CORNERS}").into(),
        [b"o \xb9\xdf\xc6\xc7\\\n", plain.as_bytes()].concat(),
    ];
    for (index, content) in spellings.iter().enumerate() {
        let level = load(content).unwrap_or_else(|error| panic!("spelling {index}: {error}"));
        let found = (
            level.triangle_count(),
            [level.bounds().min, level.bounds().max].map(|corner| corner.to_array()),
            area(&level),
        );
        assert_eq!(found, (2, [[-5.0, 0.0, -5.0], [5.0, 0.0, 5.0]], 100.0), "spelling {index}");
    }
}

#[test]
fn a_concave_face_keeps_its_notch_in_any_plane_from_any_corner() {
    let mut outline = [(-6, -6), (-6, 6), (-2, 6), (-2, -2), (2, -2), (2, 6), (6, 6), (6, -6)];
    for turn in 0..24 {
        outline.rotate_left(1);
        let mut text = String::new();
        for (u, v) in outline {
            let mut corner = [u, 0, v];
            corner.rotate_left(turn / 8);
            writeln!(text, "v {} {} {}", corner[0], corner[1], corner[2]).unwrap();
        }
        let level = load(text + "f 1 2 3 4 5 6 7 8").unwrap();
        assert_eq!((level.triangle_count(), area(&level)), (6, 12.0 * 12.0 - 4.0 * 8.0));
    }
}

#[test]
fn triangles_without_area_are_counted() {
    assert_eq!(load(format!("{CORNERS}f 1 2 3\nf 1 1 2\nf 1 2 3 4\n")).unwrap().triangle_count(), 4);
}

#[test]
fn a_fault_has_its_line_and_cause() {
    for (line, cause) in [
        ("f 1 2 9", "vertex 9, but the file has 4"),
        ("f 0 1 2", "counted from 1"),
        ("f -9 1 2", "only 4 come before"),
        ("v-1 0 0", "must stand alone"),
        ("v\u{fffd}1 0 0", "must stand alone"),
        ("f 1 2 /3 4", "not the number of a vertex"),
        ("v 1 2\nf 1 2 5", "three coordinates"),
        ("v nan 0 0\nf 1 2 5", "not a finite number"),
        ("v 1,5 0 0\nf 1 2 5", "decimal separator"),
        (&format!("f{}", " 1".repeat(limits::FACE_CORNERS as usize + 1)), "too many corners"),
    ] {
        assert_refused(load(format!("{CORNERS}{line}\n")), &["level.obj:5", cause]);
    }
    assert_refused(load(""), &["level.obj", "empty"]);
    assert_refused(load(CORNERS), &["no triangles"]);
    assert_refused(Level::load("absent.obj"), &["absent.obj", "no such file"]);
}

#[test]
fn triangles_are_limited() {
    let face = format!("f{}\n", " 1".repeat(4002));
    assert_refused(load(CORNERS.to_owned() + &face.repeat(2501)), &["too many triangles: 10004000"]);
}

/// A floor of 12 by 10 with one wall 3 high.
pub fn room(scale: f64, z_up: bool) -> String {
    let corners = [[0, 0, 0], [0, 0, 10], [12, 0, 10], [12, 0, 0], [12, 3, 0], [0, 3, 0]];
    let line = |corner: [i32; 3]| {
        let [x, y, z] = corner.map(|part| f64::from(part) * scale);
        if z_up { format!("v {x} {} {y}\n", -z) } else { format!("v {x} {y} {z}\n") }
    };
    corners.map(line).concat() + "f 1 2 3 4\nf 1 4 5 6\n"
}

#[test]
fn other_units_and_axes_get_a_hint() {
    let hints = |scale, z_up| load(room(scale, z_up)).unwrap().hints().concat();
    assert_eq!(hints(1.0, false), "");
    assert!(hints(100.0, false).contains("scale = 0.01") && !hints(100.0, false).contains("Z-up"));
    assert!(hints(1.0, true).contains("rotation = [-90, 0, 0]") && !hints(1.0, true).contains("centimetres"));
}

#[test]
fn a_face_without_area_is_left_out_with_a_hint() {
    let hints = load(format!("{CORNERS}f 1 2 3\nf 1 3\nf 2 4\n")).unwrap().hints();
    assert_eq!(hints, ["faces with fewer than three corners are left out: 2, from line 6"]);
}
