// The same walkers in each engine: one capsule, step height and slope limit, and no collisions between them.

import RAPIER from '@dimforge/rapier3d-compat';
import loadJolt from 'jolt-physics';
import { Character, Crowd, init, Shape, World } from 'surefoot';

import { direction, GRAVITY, HEIGHT, RADIUS, RATE, SPEED, starts, STEP_HEIGHT } from './scenes.js';

async function surefootCast(scene) {
  await init();
  const world = new World({ rate: RATE });
  if (scene.box) world.add({ shape: Shape.box(scene.box), position: [0, -0.5, 0] });
  else world.add({ shape: Shape.mesh(scene.vertices, scene.indices) });
  const config = { collision: { characters: false } };
  const cast = starts.map(([x, z]) => new Character(world, { position: [x, scene.height(x, z) + 0.1, z], config }));
  return { world, cast, feet: () => cast.map(({ position: { x, y, z } }) => [x, y, z]) };
}

export async function surefoot(scene) {
  const { world, cast, feet } = await surefootCast(scene);
  const input = { move: direction(0, 0) };
  function tick(number) {
    world.advance();
    for (let index = 0; index < cast.length; index++) {
      input.move = direction(index, number);
      cast[index].step(input);
    }
  }
  return { tick, feet };
}

export async function surefootCrowd(scene) {
  const { world, cast, feet } = await surefootCast(scene);
  const [crowd, inputs] = [new Crowd(world), cast.map(() => ({ move: direction(0, 0) }))];
  function tick(number) {
    world.advance();
    for (let index = 0; index < cast.length; index++) inputs[index].move = direction(index, number);
    crowd.step(cast, inputs);
  }
  return { tick, feet };
}

let Jolt;

function joltSystem() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(0, 0);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

function joltGround({ box, vertices, indices }) {
  if (box) return new Jolt.BoxShape(new Jolt.Vec3(...box.map((size) => size / 2)));
  const [points, faces] = [new Jolt.VertexList(), new Jolt.IndexedTriangleList()];
  for (let at = 0; at < vertices.length; at += 3) points.push_back(new Jolt.Float3(...vertices.subarray(at, at + 3)));
  for (let at = 0; at < indices.length; at += 3)
    faces.push_back(new Jolt.IndexedTriangle(...indices.subarray(at, at + 3), 0));
  return new Jolt.MeshShapeSettings(points, faces, new Jolt.PhysicsMaterialList()).Create().Get();
}

/** `CharacterVirtual.ExtendedUpdate`, with the velocity set as in Jolt's own example. */
export async function jolt(scene) {
  Jolt ??= await loadJolt();
  const system = joltSystem();
  const [physics, upright] = [system.GetPhysicsSystem(), new Jolt.Quat(0, 0, 0, 1)];
  const place = new Jolt.RVec3(0, scene.box ? -0.5 : 0, 0);
  const ground = new Jolt.BodyCreationSettings(joltGround(scene), place, upright, Jolt.EMotionType_Static, 0);
  physics.GetBodyInterface().CreateAndAddBody(ground, Jolt.EActivation_DontActivate);
  physics.OptimizeBroadPhase();

  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = new Jolt.CapsuleShape(HEIGHT / 2 - RADIUS, RADIUS);
  settings.mMaxSlopeAngle = Math.PI / 4;
  const cast = starts.map(([x, z]) => {
    const centre = new Jolt.RVec3(x, scene.height(x, z) + 0.1 + HEIGHT / 2, z);
    return new Jolt.CharacterVirtual(settings, centre, upright, physics);
  });
  const update = new Jolt.ExtendedUpdateSettings();
  update.mWalkStairsStepUp = new Jolt.Vec3(0, STEP_HEIGHT, 0);
  const [gravity, velocity] = [new Jolt.Vec3(0, -GRAVITY, 0), new Jolt.Vec3()];
  const broad = new Jolt.DefaultBroadPhaseLayerFilter(system.GetObjectVsBroadPhaseLayerFilter(), 0);
  const narrow = new Jolt.DefaultObjectLayerFilter(system.GetObjectLayerPairFilter(), 0);
  const [bodies, shapes, allocator] = [new Jolt.BodyFilter(), new Jolt.ShapeFilter(), system.GetTempAllocator()];
  function tick(number) {
    for (let index = 0; index < cast.length; index++) {
      const walker = cast[index];
      const along = direction(index, number);
      const rise = walker.GetGroundState() === Jolt.EGroundState_OnGround ? 0 : walker.GetLinearVelocity().GetY();
      velocity.Set(along[0] * SPEED, rise - GRAVITY / RATE, along[2] * SPEED);
      walker.SetLinearVelocity(velocity);
      walker.ExtendedUpdate(1 / RATE, gravity, update, broad, narrow, bodies, shapes, allocator);
    }
  }
  const feetOf = (centre) => [centre.GetX(), centre.GetY() - HEIGHT / 2, centre.GetZ()];
  return { tick, feet: () => cast.map((walker) => feetOf(walker.GetPosition())) };
}

/** `KinematicCharacterController`. The world is not stepped, since nothing in it moves. */
export async function rapier({ box, vertices, indices, height }) {
  await RAPIER.init();
  const { ColliderDesc } = RAPIER;
  const world = new RAPIER.World({ x: 0, y: -GRAVITY, z: 0 });
  const halves = box?.map((size) => size / 2);
  world.createCollider(
    box ? ColliderDesc.cuboid(...halves).setTranslation(0, -0.5, 0) : ColliderDesc.trimesh(vertices, indices),
  );
  world.step();
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(STEP_HEIGHT, 0.1, false);
  controller.enableSnapToGround(STEP_HEIGHT);
  const cast = starts.map(([x, z]) => ({
    collider: world.createCollider(ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS)),
    centre: { x, y: height(x, z) + 0.1 + HEIGHT / 2, z },
    rise: 0,
  }));
  function tick(number) {
    cast.forEach((walker, index) => {
      const [{ centre, collider }, along] = [walker, direction(index, number)];
      walker.rise -= GRAVITY / RATE;
      collider.setTranslation(centre);
      const wanted = { x: (along[0] * SPEED) / RATE, y: walker.rise / RATE, z: (along[2] * SPEED) / RATE };
      controller.computeColliderMovement(collider, wanted);
      const moved = controller.computedMovement();
      walker.centre = { x: centre.x + moved.x, y: centre.y + moved.y, z: centre.z + moved.z };
      if (controller.computedGrounded()) walker.rise = 0;
    });
  }
  return { tick, feet: () => cast.map(({ centre: { x, y, z } }) => [x, y - HEIGHT / 2, z]) };
}
