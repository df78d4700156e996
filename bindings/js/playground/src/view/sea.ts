import {
  type BufferGeometry,
  CanvasTexture,
  ConeGeometry,
  DoubleSide,
  Group,
  IcosahedronGeometry,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

const SURFACE = -0.5;
const SEABED = -4;
const WIDTH = 3000;
/** The metres after which the ripples repeat. */
const TILE = 24;

/** A seeded number, so that the scenery is the same on each visit. */
function between(least: number, most: number): number {
  return MathUtils.lerp(least, most, MathUtils.seededRandom());
}

function makeRipples(): CanvasTexture {
  const pen = new OffscreenCanvas(512, 512).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = '#008fdc';
  pen.fillRect(0, 0, 512, 512);
  for (let count = 0; count < 160; count++) {
    pen.fillStyle = count % 3 ? '#2cb1e4' : '#8fdcf5';
    pen.beginPath();
    pen.ellipse(between(24, 488), between(4, 508), between(6, 24), between(1, 3), 0, 0, 2 * Math.PI);
    pen.fill();
  }
  const texture = new CanvasTexture(pen.canvas as never);
  texture.repeat.setScalar(WIDTH / TILE);
  return Object.assign(texture, { wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: SRGBColorSpace });
}

/** Clusters of parts in a ring, beyond the water that can be swum in. */
function ring(clusters: number, makePart: () => BufferGeometry): BufferGeometry {
  const parts = Array.from({ length: clusters }, (_, at) => {
    const [angle, distance] = [((at + between(0, 0.7)) * 2 * Math.PI) / clusters, between(400, 480)];
    return [-30, -10, 10, 30].map((x) =>
      makePart()
        .translate(x, 0, distance + between(-12, 12))
        .rotateY(angle),
    );
  });
  return mergeGeometries(parts.flat());
}

/** The water round the course, with islands and clouds on the horizon. */
export class Sea extends Group {
  readonly #ripples: CanvasTexture;

  constructor() {
    super();
    MathUtils.seededRandom(7);
    this.#ripples = makeRipples();
    const water = new MeshLambertMaterial({ map: this.#ripples, transparent: true, opacity: 0.72, side: DoubleSide });
    const surface = new Mesh(new PlaneGeometry(WIDTH, WIDTH, 24, 24).rotateX(-Math.PI / 2), water);
    surface.position.y = SURFACE;
    surface.renderOrder = -1;
    const peak = (): BufferGeometry => new ConeGeometry(between(30, 55), between(25, 85), 6).rotateY(between(0, 1));
    const islands = new Mesh(ring(11, peak), new MeshLambertMaterial({ color: '#2f8f86', flatShading: true }));
    const puff = (): BufferGeometry => new IcosahedronGeometry(between(11, 20), 2).scale(1.5, 0.55, 1);
    const white = new MeshLambertMaterial({ color: '#808890', emissive: '#dde7f2', fog: false });
    const clouds = [70, 125].map((y) => new Mesh(ring(7, puff).translate(0, y, 0).rotateY(y), white));
    const deep = new Mesh(surface.geometry, new MeshLambertMaterial({ color: '#5cc4cf' }));
    deep.position.y = SEABED;
    this.add(surface, deep, islands, ...clouds);
  }

  animate(seconds: number): void {
    this.#ripples.offset.set((seconds * 0.01) % 1, 0.01 * Math.sin(seconds * 0.8));
  }
}
