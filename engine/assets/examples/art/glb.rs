//! Writes a .glb file.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

/// A position, a normal and a place on the texture, with Y up and facing +Z.
pub(crate) type Corner = (Vec3, Vec3, Vec2);

pub(crate) struct Glb {
    json: Value,
    data: Vec<u8>,
}

impl Glb {
    pub(crate) fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] }), data: Vec::new() }
    }

    /// Adds to one of the file's lists, and returns the index there.
    pub(crate) fn add(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().expect("an object").entry(list).or_insert(json!([]));
        let list = list.as_array_mut().expect("a list");
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.data.len();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    fn accessor<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        let values: Vec<_> = values.collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|at| values.iter().map(|it| it[at]).reduce(pick)).collect()
        };
        let (view, kind) =
            (self.view(bytemuck::cast_slice(values.as_flattened())), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
        let (count, min, max) = (values.len(), bound(f32::min), bound(f32::max));
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": count, "min": min, "max": max }),
        )
    }

    pub(crate) fn texture(&mut self, png: &[u8]) -> Value {
        let view = self.view(png);
        let image = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        json!({ "index": self.add("textures", json!({ "source": image })) })
    }

    /// Of triangles, each list with the index of its material.
    pub(crate) fn mesh(&mut self, parts: &[(Vec<Corner>, usize)]) -> usize {
        let primitive = |(corners, material): &(Vec<Corner>, usize)| {
            let [position, normal] =
                [0, 1].map(|which| self.accessor(corners.iter().map(|it| [it.0, it.1][which].to_array())));
            let place = self.accessor(corners.iter().map(|it| it.2.to_array()));
            json!({ "attributes": { "POSITION": position, "NORMAL": normal, "TEXCOORD_0": place }, "material": material })
        };
        let primitives: Vec<_> = parts.iter().map(primitive).collect();
        self.add("meshes", json!({ "primitives": primitives }))
    }

    /// Turns each node about an axis, through angles that are evenly spread over the clip.
    pub(crate) fn clip(&mut self, name: &str, seconds: f32, turns: &[(usize, Vec3, &[f32])]) {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for (node, axis, angles) in turns {
            let input = self.accessor((0..angles.len()).map(|key| [seconds * key as f32 / (angles.len() - 1) as f32]));
            let output =
                self.accessor(angles.iter().map(|angle| glam::Quat::from_axis_angle(*axis, *angle).to_array()));
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": "rotation" } }));
            samplers.push(json!({ "input": input, "output": output }));
        }
        self.add("animations", json!({ "name": name, "channels": channels, "samplers": samplers }));
    }

    pub(crate) fn finish(mut self, tops: &[usize]) -> Vec<u8> {
        (self.json["scenes"][0]["nodes"], self.json["buffers"]) =
            (json!(tops), json!([{ "byteLength": self.data.len() }]));
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = gltf::Glb { header, json: self.json.to_string().into_bytes().into(), bin: Some(self.data.into()) };
        glb.to_vec().expect("it is written to memory")
    }
}
