//! Small glTF files, made to order.

use base64::Engine;
use serde_json::{Value, json};
use surefoot_scene::{Error, Level, Scenario};

#[derive(Clone)]
pub struct GltfFile {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl GltfFile {
    /// One node, `deck`, with a level square from -1 to 1. Accessor 0 has its corners and 1 its indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "deck", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [], "bufferViews": [], "animations": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.floats("VEC3", &[-1.0, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, -1.0]);
        let view = file.view(&[0, 1, 2, 0, 2, 3]);
        file.push("accessors", json!({ "bufferView": view, "componentType": 5121, "count": 6, "type": "SCALAR" }));
        file
    }

    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Adds an accessor of `SCALAR`, `VEC3` or `VEC4` elements.
    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let view = self.view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        let count = numbers.len() / kind.strip_prefix("VEC").map_or(1, |lanes| lanes.parse().unwrap());
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind }))
    }

    pub fn animated(mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) -> Self {
        let input = self.floats("SCALAR", times);
        let output = self.floats(if path == "rotation" { "VEC4" } else { "VEC3" }, values);
        let samplers = json!([{ "input": input, "output": output, "interpolation": interpolation }]);
        let channels = json!([{ "sampler": 0, "target": { "node": node, "path": path } }]);
        self.push("animations", json!({ "samplers": samplers, "channels": channels }));
        self
    }

    /// Sets the value at a path such as `nodes/0/scale`.
    pub fn with(mut self, path: &str, value: Value) -> Self {
        let place = path.split('/').fold(&mut self.json, |place, part| match part.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[part],
        });
        *place = value;
        self
    }

    /// The JSON, with its buffer at `uri`.
    pub fn naming(&self, uri: &str) -> String {
        self.clone().with("buffers", json!([{ "uri": uri, "byteLength": self.buffer.len() }])).json.to_string()
    }

    pub fn embedded(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.naming(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json =
            self.clone().with("buffers", json!([{ "byteLength": self.buffer.len() }])).json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    /// A scenario whose first body, `level`, is this file. `rest` goes on from that body's keys.
    pub fn scenario(&self, rest: &str) -> Scenario {
        let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
        std::fs::write(file.path(), self.glb()).unwrap();
        crate::scenario(&format!("[[body]]\nname = 'level'\nfile = '{}'\n{rest}", file.path().display())).unwrap()
    }

    pub fn load(&self) -> Result<Level, Error> {
        Level::from_bytes(&self.glb(), "level.glb")
    }
}
