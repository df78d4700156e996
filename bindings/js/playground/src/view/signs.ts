import { CanvasTexture, MathUtils, Sprite, SpriteMaterial, SRGBColorSpace } from 'three';

import type { Station } from '../levels/stations.js';

const [WIDTH, HEIGHT] = [512, 144];
const METRES_WIDE = 3.8;

/** A label that faces the camera. It fades when it is too far to read, or near enough to block the view. */
export function drawSign({ title, hint, sign }: Station): Sprite {
  const pen = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d') as OffscreenCanvasRenderingContext2D;
  const lines = [
    { text: title, font: '700 54px system-ui', colour: '#ffffff', y: 64 },
    { text: hint, font: '32px system-ui', colour: '#ffd36e', y: 114 },
  ];
  const widths = lines.map(({ text, font }) => Object.assign(pen, { font }).measureText(text).width);
  const width = Math.min(WIDTH, Math.max(...widths) + 56);
  pen.fillStyle = '#0f1c2ee6';
  pen.roundRect((WIDTH - width) / 2, 0, width, HEIGHT, 26);
  pen.fill();
  for (const { text, font, colour, y } of lines) {
    Object.assign(pen, { font, fillStyle: colour, textAlign: 'center' }).fillText(text, WIDTH / 2, y, WIDTH - 40);
  }
  const map = Object.assign(new CanvasTexture(pen.canvas as never), { colorSpace: SRGBColorSpace, anisotropy: 4 });
  const sprite = new Sprite(new SpriteMaterial({ map, depthWrite: false, toneMapped: false }));
  sprite.position.set(...sign);
  sprite.scale.set(METRES_WIDE, (METRES_WIDE * HEIGHT) / WIDTH, 1);
  sprite.onBeforeRender = (_renderer, _scene, camera) => {
    const distance = camera.position.distanceTo(sprite.position);
    sprite.material.opacity = MathUtils.smoothstep(distance, 4, 7) - MathUtils.smoothstep(distance, 28, 32);
  };
  return sprite;
}
