/**
 * Character movement for games: a character that walks, jumps, slides, rides moving platforms and replays bit for bit.
 *
 * ```js
 * import { Character, init, Shape, World } from 'surefoot';
 *
 * await init();
 * const world = new World();
 * world.add({ shape: Shape.box([40, 1, 40]), position: [0, -0.5, 0] });
 * const hero = new Character(world);
 * world.advance();
 * hero.step({ move: [1, 0, 0], jump: true });
 * ```
 *
 * @module
 */

export type { BodyOptions, Key, Path, Volume } from './body.js';
export { Character, type CharacterOptions } from './character.js';
export type { CharacterView } from './character-view.js';
export { type ConfigOptions, makeConfig, presets, type Setting, settings, type SettingValue } from './config.js';
export { Crowd } from './crowd.js';
export type { CharacterEvent, Contact, Impulse, Mode } from './events.js';
export type { Config, PresetName } from './generated/config.js';
export { init } from './init.js';
export { type Input, InputLatch, type PlayedInput } from './input.js';
export { type Bytes, SurefootError } from './io.js';
export type { WasmSource } from './load.js';
export type { LayeredMove, MoveCourse, MoveOptions } from './moves.js';
export type { Placement, Pose, PoseOptions } from './pose.js';
export type { Capsule, Filter, Hit, Overlap } from './queries.js';
export { Shape } from './shape.js';
export { ViewSmoother } from './smoother.js';
export type { Quat, QuatLike, Vec3, Vec3Like } from './vectors.js';
export { World, type WorldOptions } from './world.js';
