import { Client, init, InputLatch } from 'surefoot/net';
import * as THREE from 'three';

import { BOXES, makeWorld } from './level.js';

await init();
const client = new Client(makeWorld());
const now = () => performance.now() / 1000;

const socket = new WebSocket(`ws://${location.host}`);
socket.binaryType = 'arraybuffer';
socket.onmessage = (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => {
  client.receive(data, now());
  // Frames stop in a hidden tab, and the server would drop a silent client.
  if (document.hidden) update();
};
socket.onclose = () => client.lose();

const [latch, held] = [new InputLatch(), new Set()];
/** @param {string} less @param {string} more */
const axis = (less, more) => Number(held.has(more)) - Number(held.has(less));
window.onkeydown = window.onkeyup = ({ type, code }) => {
  if (type === 'keydown') held.add(code);
  else held.delete(code);
  latch.record({ move: [axis('KeyA', 'KeyD'), 0, axis('KeyW', 'KeyS')], jump: held.has('Space') });
};

function update() {
  client.update(now(), () => latch.take());
  if (socket.readyState === WebSocket.OPEN) for (const packet of client.packets()) socket.send(packet);
}

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
const [scene, camera, sun] = [new THREE.Scene(), new THREE.PerspectiveCamera(), new THREE.DirectionalLight('white', 2)];
sun.position.set(1, 3, 2);
scene.add(sun, new THREE.AmbientLight()).background = new THREE.Color('skyblue');

/** @param {THREE.BufferGeometry} geometry @param {string} color */
function show(geometry, color) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  scene.add(mesh);
  return mesh;
}

/** @param {THREE.Object3D} object @param {import('surefoot').Pose | null | undefined} pose */
function place(object, pose) {
  object.visible = Boolean(pose);
  if (!pose) return;
  object.position.copy(pose.position);
  object.quaternion.set(pose.quaternion.x, pose.quaternion.y, pose.quaternion.z, pose.quaternion.w);
}

const boxes = BOXES.map(({ size }, id) => show(new THREE.BoxGeometry(...size), id === 0 ? 'darkseagreen' : 'gold'));
const capsule = new THREE.CapsuleGeometry(0.3, 1.2).translate(0, 0.9, 0);
const player = show(capsule, 'dodgerblue');
/** @type {THREE.Mesh[]} */
const others = [];
const readout = /** @type {HTMLOutputElement} */ (document.querySelector('output'));
window.onresize = () => renderer.setSize(innerWidth, innerHeight);
renderer.setSize(innerWidth, innerHeight);

renderer.setAnimationLoop(() => {
  update();
  boxes.forEach((box, id) => place(box, client.bodyPose(id)));
  place(player, client.placement());
  const remotes = client.remotes();
  while (others.length < remotes.length) others.push(show(capsule, 'darkorange'));
  others.forEach((other, at) => place(other, remotes[at]));
  const where = `z ${player.position.z.toFixed(0)}, others ${remotes.length}, corrections ${client.stats().corrections}`;
  readout.value = client.ending?.message ?? `${client.status}: ${where}`;

  camera.position.set(0, 7, 11).add(player.position);
  camera.lookAt(player.position);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  renderer.render(scene, camera);
});
