//! Wavefront OBJ levels.
//!
//! Only the `v` and `f` statements reach the parser, so that nothing about materials, normals or names in an unknown
//! encoding can stop a level from loading.

use std::borrow::Cow;

use earcut::{Earcut, utils3d::project3d_to_2d};
use glam::DVec3;

use crate::error::{Error, Result};
use crate::mesh::Mesh;
use crate::{limits, text};

pub(super) fn read(bytes: &[u8]) -> Result<Mesh> {
    let text = text::decode_loosely(bytes);
    let bytes = text.trim_end_matches('\u{1a}').as_bytes();
    let vertex_count = count_within_limits(bytes)?;
    parse(&geometry_only(bytes)).ok_or_else(|| first_fault(bytes, vertex_count))
}

/// One logical line, without its comment.
struct Statement<'a> {
    line: usize,
    text: Cow<'a, [u8]>,
}

impl Statement<'_> {
    fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    /// `v` or `f` for the statements that matter, in either letter case.
    fn keyword(&self) -> Option<u8> {
        match self.words().next()? {
            [letter] => Some(letter.to_ascii_lowercase()),
            _ => None,
        }
    }

    fn coordinates(&self) -> impl Iterator<Item = &[u8]> {
        self.words().skip(1).take(3)
    }

    fn corners(&self) -> impl Iterator<Item = &[u8]> {
        self.words().skip(1).filter_map(|word| word.split(|&byte| byte == b'/').next())
    }

    fn blame(&self, error: Error) -> Error {
        error.on_line(self.line, &String::from_utf8_lossy(&self.text))
    }
}

fn statements(bytes: &[u8]) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = bytes
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
        .map(|line| line.split(|&byte| byte == b'#').next().unwrap_or(line).trim_ascii())
        .zip(1..);
    std::iter::from_fn(move || {
        let (first, line) = lines.next()?;
        let mut statement = Statement { line, text: first.into() };
        // Only geometry is continued: a name may end in a backslash, or in a byte that looks like one.
        while statement.text.ends_with(b"\\") && matches!(statement.keyword(), Some(b'v' | b'f')) {
            let text = statement.text.to_mut();
            text.pop();
            text.push(b' ');
            text.extend(lines.next().map_or(&[][..], |(next, _)| next));
        }
        Some(statement)
    })
}

/// The number of vertices, found without allocating.
fn count_within_limits(bytes: &[u8]) -> Result<u64> {
    let (mut vertices, mut triangles) = (0, 0);
    for statement in statements(bytes) {
        let within = match statement.keyword() {
            Some(b'v') => {
                vertices += 1;
                limits::check(vertices, limits::VERTICES, "vertices")
            }
            Some(b'f') => match statement.words().count() as u64 - 1 {
                0..3 => Err(Error::new("a face needs at least three corners")),
                corners => {
                    triangles += corners - 2;
                    limits::check(corners, limits::FACE_CORNERS, "corners in one face")
                        .and_then(|()| limits::check(triangles, limits::TRIANGLES, "triangles"))
                }
            },
            _ => Ok(()),
        };
        within.map_err(|error| statement.blame(error))?;
    }
    Ok(vertices)
}

fn geometry_only(bytes: &[u8]) -> Vec<u8> {
    fn add<'a>(kept: &mut Vec<u8>, keyword: u8, words: impl Iterator<Item = &'a [u8]>) {
        kept.push(keyword);
        for word in words {
            kept.push(b' ');
            // A corner such as `/1` has no vertex, and must not quietly drop out of its face.
            kept.extend(if word.is_empty() { b"?" } else { word });
        }
        kept.push(b'\n');
    }
    let mut kept = Vec::new();
    for statement in statements(bytes) {
        match statement.keyword() {
            Some(b'v') => add(&mut kept, b'v', statement.coordinates()),
            Some(b'f') => add(&mut kept, b'f', statement.corners()),
            _ => {}
        }
    }
    kept
}

fn parse(mut geometry: &[u8]) -> Option<Mesh> {
    let no_materials = |_: &std::path::Path| Err(tobj::LoadError::OpenFileFailed);
    let (models, _) = tobj::load_obj_buf(&mut geometry, &tobj::LoadOptions::default(), no_materials).ok()?;
    let source = models.into_iter().next().map(|model| model.mesh).unwrap_or_default();
    if !source.positions.iter().copied().all(limits::in_range) {
        return None;
    }
    let vertices: Vec<DVec3> = source.positions.as_chunks().0.iter().copied().map(DVec3::from_array).collect();
    let mut indices = Vec::new();
    let mut rest = source.indices.as_slice();
    // The parser lists the faces' sizes only when some face is not a triangle.
    for &corners in &source.face_arities {
        let (face, after) = rest.split_at_checked(corners as usize)?;
        triangulate(face, &vertices, &mut indices);
        rest = after;
    }
    indices.extend(rest.as_chunks::<3>().0);
    Some(Mesh { vertices, indices })
}

/// Adds the `n - 2` triangles of a face with `n` corners.
fn triangulate(face: &[u32], vertices: &[DVec3], triangles: &mut Vec<[u32; 3]>) {
    let fan = (2..face.len()).map(|corner| [face[0], face[corner - 1], face[corner]]);
    let area = |[a, b, c]: [u32; 3]| {
        let [a, b, c] = [a, b, c].map(|index| vertices[index as usize]);
        (b - a).cross(c - a)
    };
    // Modelling tools split a bent quad as a fan, so a fan is kept wherever it does not fold over itself.
    let normal: DVec3 = fan.clone().map(area).sum();
    if fan.clone().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return triangles.extend(fan);
    }
    let outline: Vec<[f64; 3]> =
        face.iter().map(|&i| (vertices[i as usize] - vertices[face[0] as usize]).into()).collect();
    let (mut flat, mut ears) = (Vec::new(), Vec::<u32>::new());
    if !project3d_to_2d(&outline, outline.len(), &mut flat) {
        return triangles.extend(fan);
    }
    Earcut::new().earcut(flat, &[], &mut ears);
    let end = triangles.len() + face.len() - 2;
    for ear in ears.as_chunks::<3>().0 {
        let [a, b, c] = ear.map(|corner| face[corner as usize]);
        triangles.push(if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
    // Ear clipping drops corners that lie in line. Empty triangles keep the count that other tools give.
    triangles.resize(end, [face[0]; 3]);
}

/// The parser says neither where nor what, so a file that it refuses is gone through again.
fn first_fault(bytes: &[u8], vertex_count: u64) -> Error {
    let mut defined = 0;
    for statement in statements(bytes) {
        let fault = match statement.keyword() {
            Some(b'v') if statement.coordinates().count() < 3 => Some(Error::new("a vertex needs three coordinates")),
            Some(b'v') => {
                defined += 1;
                statement.coordinates().find_map(coordinate_fault)
            }
            Some(b'f') => statement.corners().find_map(|corner| corner_fault(corner, defined, vertex_count as i64)),
            _ => None,
        };
        if let Some(error) = fault {
            return statement.blame(error);
        }
    }
    Error::new("this is not a valid OBJ file")
}

fn coordinate_fault(word: &[u8]) -> Option<Error> {
    let word = String::from_utf8_lossy(word);
    match word.parse() {
        Ok(value) if limits::in_range(value) => None,
        Ok(_) => Some(Error::new(format!("a coordinate is not a finite number within {:e}", limits::COORDINATE))),
        Err(_) if word.contains(',') => Some(
            Error::new("a coordinate has a comma in it")
                .with_help("export again with a point as the decimal separator"),
        ),
        Err(_) => Some(Error::new("a coordinate is not a number")),
    }
}

fn corner_fault(word: &[u8], defined: i64, total: i64) -> Option<Error> {
    let cause = match String::from_utf8_lossy(word).parse::<i64>() {
        Ok(0) => "a face uses vertex 0, but vertices are counted from 1".to_owned(),
        Ok(index) if index > total => format!("a face uses vertex {index}, but the file has {total}"),
        Ok(index) if index < -defined => format!("a face uses vertex {index}, but only {defined} come before it"),
        Ok(_) => return None,
        Err(_) => "a face's corner is not the number of a vertex".to_owned(),
    };
    Some(Error::new(cause))
}
