//! Wavefront OBJ levels.
//!
//! Only vertices, faces and the names of objects are read, so that nothing about materials, normals or an unknown
//! encoding can stop a level from loading.

use std::borrow::Cow;

use earcut::{Earcut, utils3d::project3d_to_2d};
use glam::DVec3;

use super::filter::{NodeFilter, Role};
use super::piece::Content;
use crate::error::{Error, Result};
use crate::mesh::Mesh;
use crate::{limits, text};

pub(super) fn read(bytes: &[u8], filter: &NodeFilter) -> Result<Content> {
    let text = text::decode_loosely(bytes);
    let text = text.trim_end_matches('\u{1a}');
    let names = check_counts(text)?;
    let mut notes = Vec::new();
    let mut roles = filter.roles(&names.iter().map(String::as_str).collect::<Vec<_>>(), &mut notes)?.into_iter();
    let mut faces = Faces::over(text)?;
    let (mut defined, mut has_object, mut has_group, mut short) = (0, true, true, Vec::new());
    for statement in statements(text) {
        match statement.kind {
            Kind::Vertex => defined += 1,
            Kind::Object => (has_object, has_group) = (roles.next().is_some_and(Role::collides), true),
            Kind::Group => has_group = roles.next().is_some_and(Role::collides),
            Kind::Face if statement.arguments().nth(2).is_none() => short.push(statement.line),
            Kind::Face if has_object && has_group => faces.add(&statement, defined)?,
            _ => {}
        }
    }
    if let Some(first) = short.first() {
        notes.push(format!("faces with fewer than three corners are left out: {}, from line {first}", short.len()));
    }
    Ok(Content { fixed: faces.mesh, notes, ..Content::default() })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Vertex,
    Face,
    Object,
    Group,
    /// A `v` or `f` that is run together with something else. Skipping a vertex would shift every later index.
    Garbled,
    Other,
}

impl Kind {
    fn of(line: &str) -> Self {
        let keyword = line.split(is_space).next().unwrap_or_default();
        match keyword {
            "v" | "V" => Self::Vertex,
            "f" | "F" => Self::Face,
            "o" | "O" => Self::Object,
            "g" | "G" => Self::Group,
            _ => match keyword.trim_start_matches(|letter: char| !letter.is_ascii()).as_bytes() {
                [b'v' | b'f', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_alphabetic) => Self::Garbled,
                _ => Self::Other,
            },
        }
    }
}

/// Text that was pasted or joined has no-break spaces, zero-width ones and byte-order marks.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')
}

/// One logical line, without its comment.
struct Statement<'a> {
    kind: Kind,
    line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    fn arguments(&self) -> impl Iterator<Item = &str> {
        self.text.split(is_space).filter(|word| !word.is_empty()).skip(1)
    }

    fn blame(&self, error: Error) -> Error {
        error.on_line(self.line, &self.text)
    }
}

fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = lines.map(|line| line.split('#').next().unwrap_or(line).trim_matches(is_space)).zip(1..);
    std::iter::from_fn(move || {
        let (first, line) = lines.next()?;
        let mut statement = Statement { kind: Kind::of(first), line, text: first.into() };
        // Only geometry is continued: a name may end in a backslash, or in a byte that looks like one.
        while statement.text.ends_with('\\') && matches!(statement.kind, Kind::Vertex | Kind::Face) {
            let text = statement.text.to_mut();
            text.pop();
            text.push(' ');
            text.push_str(lines.next().map_or("", |(next, _)| next));
        }
        Some(statement)
    })
}

fn vertex_statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    statements(text).filter(|statement| statement.kind == Kind::Vertex)
}

/// Refuses a file that is too large before any geometry is stored. Returns the name of each object and group.
fn check_counts(text: &str) -> Result<Vec<String>> {
    let (mut vertices, mut triangles, mut names) = (0, 0, Vec::new());
    for statement in statements(text) {
        let within = match statement.kind {
            Kind::Vertex => {
                vertices += 1;
                limits::check(vertices, limits::VERTICES, "vertices")
            }
            Kind::Face => {
                let corners = statement.arguments().count() as u64;
                triangles += corners.saturating_sub(2);
                limits::check(corners, limits::FACE_CORNERS, "corners in one face")
                    .and_then(|()| limits::check(triangles, limits::TRIANGLES, "triangles"))
            }
            Kind::Object | Kind::Group => {
                names.push(statement.text[1..].trim_matches(is_space).to_owned());
                limits::check(names.len() as u64, limits::TRIANGLES, "objects and groups")
            }
            Kind::Garbled => Err(Error::new("`v` or `f` must stand alone at the start of its line, before a space")),
            Kind::Other => Ok(()),
        };
        within.map_err(|error| statement.blame(error))?;
    }
    Ok(names)
}

/// The faces so far, over only the vertices that they use.
struct Faces<'a> {
    text: &'a str,
    /// Each vertex of the file, and its index in `mesh` once a face has used it.
    vertices: Vec<(DVec3, Option<u32>)>,
    corners: Vec<u32>,
    mesh: Mesh,
}

impl<'a> Faces<'a> {
    fn over(text: &'a str) -> Result<Self> {
        let read = |statement: Statement| Ok((position(&statement).map_err(|error| statement.blame(error))?, None));
        let vertices = vertex_statements(text).map(read).collect::<Result<_>>()?;
        Ok(Self { text, vertices, corners: Vec::new(), mesh: Mesh::default() })
    }

    /// Adds a face that has `defined` vertices before it in the file.
    fn add(&mut self, face: &Statement, defined: i64) -> Result<()> {
        self.corners.clear();
        for word in face.arguments() {
            let index = vertex_index(word, defined, self.vertices.len() as i64).map_err(|error| face.blame(error))?;
            let (position, kept) = &mut self.vertices[index];
            if !position.to_array().into_iter().all(limits::in_range) {
                let error = Error::new(format!("a coordinate is not a finite number within {:e}", limits::COORDINATE));
                return Err(vertex_statements(self.text).nth(index).as_ref().unwrap_or(face).blame(error));
            }
            self.corners.push(*kept.get_or_insert_with(|| {
                self.mesh.vertices.push(*position);
                self.mesh.vertices.len() as u32 - 1
            }));
        }
        triangulate(&self.corners, &self.mesh.vertices, &mut self.mesh.indices);
        Ok(())
    }
}

fn position(vertex: &Statement) -> Result<DVec3> {
    let mut words = vertex.arguments();
    let mut coordinate = || {
        let word = words.next().ok_or_else(|| Error::new("a vertex needs three coordinates"))?;
        word.parse().map_err(|_| match word.contains(',') {
            true => Error::new("a coordinate has a comma in it")
                .with_help("export again with a point as the decimal separator"),
            false => Error::new("a coordinate is not a number"),
        })
    };
    Ok(DVec3::new(coordinate()?, coordinate()?, coordinate()?))
}

/// The vertex, counted from 0, of a corner such as `7`, `-1` or `7/2/5`.
fn vertex_index(corner: &str, defined: i64, total: i64) -> Result<usize> {
    let cause = match corner.split('/').next().unwrap_or(corner).parse::<i64>() {
        Ok(0) => "a face uses vertex 0, but vertices are counted from 1".to_owned(),
        Ok(index) if index > total => format!("a face uses vertex {index}, but the file has {total}"),
        Ok(index) if index < -defined => format!("a face uses vertex {index}, but only {defined} come before it"),
        Ok(index) => return Ok(if index < 0 { defined + index } else { index - 1 } as usize),
        Err(_) => "a face's corner is not the number of a vertex".to_owned(),
    };
    Err(Error::new(cause))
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
