import type { Pose, Vec3 } from 'surefoot';
import {
  BackSide,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  NeutralToneMapping,
  type Object3D,
  type PerspectiveCamera,
  Scene,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from 'three';

const HORIZON = new Color('#d6ecfa');
const ZENITH = new Color('#1f8bea');
const SUN = new Vector3(-0.55, 0.68, 0.48).normalize();
/** Shadows are drawn this many metres round the player. */
const SHADOW_REACH = 42;
const SHADOW_TEXELS = 2048;

export function setPose(object: Object3D, pose: Pose | null): void {
  object.visible = pose !== null;
  if (!pose) return;
  object.position.copy(pose.position);
  object.quaternion.set(pose.quaternion.x, pose.quaternion.y, pose.quaternion.z, pose.quaternion.w);
}

function makeSky(): Mesh {
  const material = new ShaderMaterial({
    side: BackSide,
    depthWrite: false,
    uniforms: { horizon: { value: HORIZON }, zenith: { value: ZENITH }, sun: { value: SUN } },
    vertexShader: `
      varying vec3 ray;
      void main() {
        ray = position;
        gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0);
      }`,
    fragmentShader: `
      uniform vec3 horizon, zenith, sun;
      varying vec3 ray;
      void main() {
        vec3 way = normalize(ray);
        vec3 sky = mix(zenith, horizon, exp(-6.0 * max(way.y, 0.0)));
        float near = max(dot(way, sun), 0.0);
        gl_FragColor = vec4(sky + vec3(1.0, 0.9, 0.7) * (0.25 * pow(near, 12.0) + pow(near, 900.0)), 1.0);
        #include <colorspace_fragment>
      }`,
  });
  // It is drawn after the solid things, so that only the pixels that show are shaded.
  return Object.assign(new Mesh(new SphereGeometry(1500, 16, 8), material), { frustumCulled: false, renderOrder: 1 });
}

/** The renderer, the sky and the light. */
export class Stage extends Scene {
  readonly renderer: WebGLRenderer;
  readonly #sun = new DirectionalLight('#fff1dc', 2.2);

  /** @param isPlain Leaves out shadows and anti-aliasing, for a slow device. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly isPlain: boolean,
  ) {
    super();
    this.renderer = new WebGLRenderer({ canvas, antialias: !isPlain });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = this.#sun.castShadow = !isPlain;
    const { shadow } = this.#sun;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.09;
    shadow.bias = -0.0002;
    shadow.radius = 1.5;
    const [least, most] = [-SHADOW_REACH, SHADOW_REACH];
    Object.assign(shadow.camera, {
      left: least,
      right: most,
      bottom: least,
      top: most,
      near: 2 * least,
      far: 2 * most,
    });
    this.fog = new Fog(HORIZON, 60, 620);
    this.add(makeSky(), new HemisphereLight('#cfe4ff', '#e0cdb0', 2.1), this.#sun, this.#sun.target);
  }

  render(camera: PerspectiveCamera, focus: Vec3): void {
    const scale = this.isPlain ? 0.5 : Math.min(devicePixelRatio, 2);
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.ceil(side * scale));
    if (this.canvas.width !== width || this.canvas.height !== height) this.renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.fov = camera.aspect < 1 ? 80 : 55;
    camera.updateProjectionMatrix();

    // The shadows' edges would crawl unless the sun moved by whole texels.
    const [texel, { quaternion }] = [(2 * SHADOW_REACH) / SHADOW_TEXELS, this.#sun.shadow.camera];
    const target = this.#sun.target.position.copy(focus).applyQuaternion(quaternion.clone().invert());
    target.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(quaternion);
    this.#sun.position.copy(target).add(SUN);
    this.renderer.render(this, camera);
  }
}
