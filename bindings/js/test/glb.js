/** A .glb of one flat square of 40 m at the height 2. `edit` may change its JSON first. */
export function floorGlb(edit = () => {}) {
  const corners = [-20, 0, -20, -20, 0, 20, 20, 0, 20, -20, 0, -20, 20, 0, 20, 20, 0, -20];
  // After the corners come two times and two places, for an animation.
  const data = Buffer.from(new Float32Array([...corners, 0, 1000, 0, 2, 0, 1000, 2, 0]).buffer);
  const accessor = (byteOffset, count, type, more) => ({
    bufferView: 0,
    componentType: 5126,
    byteOffset,
    count,
    type,
    ...more,
  });
  const file = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'floor', mesh: 0, translation: [0, 2, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      accessor(0, 6, 'VEC3', { min: [-20, 0, -20], max: [20, 0, 20] }),
      accessor(72, 2, 'SCALAR', { min: [0], max: [1000] }),
      accessor(80, 2, 'VEC3'),
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  };
  edit(file);
  const text = JSON.stringify(file);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const word = (value) => Buffer.from(new Uint32Array([value]).buffer);
  const chunks = [word(json.length), Buffer.from('JSON'), json, word(data.length), Buffer.from('BIN\0'), data];
  return Buffer.concat([Buffer.from('glTF'), word(2), word(28 + json.length + data.length), ...chunks]);
}

/** Makes the floor travel along X at 1 m/s. */
export function travelling(file) {
  const channel = { sampler: 0, target: { node: 0, path: 'translation' } };
  file.animations = [{ channels: [channel], samplers: [{ input: 1, output: 2 }] }];
}
