import { type BodyOptions, type Config, type ConfigOptions, makeConfig, World } from 'surefoot';
import { Group, type Object3D } from 'three';

import text from '../../../../../crates/surefoot-scene/src/course.toml?raw';
import type { Game } from '../game/game.js';
import { drawProp } from '../view/props.js';
import { Sea } from '../view/sea.js';
import { drawSign } from '../view/signs.js';
import { setPose } from '../view/stage.js';
import { crowd, scripted } from './extras.js';
import type { Extra, Level } from './level.js';
import { bodiesOf, parseScenario } from './scenario.js';
import { STATIONS } from './stations.js';

/** The course that the native playground has too. */
export class Course implements Level {
  readonly root = new Group();
  readonly bottom = -30;
  readonly start: Level['start'];
  /** The player's settings, with every mode on. */
  readonly config: Config;
  readonly #scenario = parseScenario(text);
  readonly #bodies: BodyOptions[] = bodiesOf(this.#scenario);
  readonly #movers = new Map<number, Object3D>();
  readonly #sea = new Sea();
  readonly #animations: ((seconds: number) => void)[] = [];

  constructor() {
    const [{ position = [0, 0, 0], yaw = 0, config }] = this.#scenario.character;
    this.start = { position, yaw };
    this.config = makeConfig(config as ConfigOptions, { collision: { pushing: true } });
    const world = this.makeWorld(0);
    this.#scenario.body.forEach((prop, id) => {
      const drawn = drawProp(prop, this.#bodies[id].shape);
      if (!drawn) return;
      setPose(drawn.object, world.pose(id));
      this.root.add(drawn.object);
      if (drawn.animate) this.#animations.push(drawn.animate);
      if (prop.keys ?? prop.spin ?? prop.parent) this.#movers.set(id, drawn.object);
    });
    world.free();
    this.root.add(this.#sea, ...STATIONS.map(drawSign));
  }

  makeWorld(tick: number): World {
    const world = new World();
    for (const body of this.#bodies) world.add(body);
    if (tick > 0) world.advance(tick);
    return world;
  }

  populate(world: World): Extra[] {
    const { character, duration } = this.#scenario;
    return [...character.slice(1).map((actor) => scripted(world, actor, duration)), ...crowd(world)];
  }

  draw(game: Game): void {
    const seconds = (game.world.tick + game.fraction) * game.world.dt;
    for (const [id, object] of this.#movers) setPose(object, game.bodyPose(id));
    for (const animate of this.#animations) animate(seconds);
    this.#sea.animate(seconds);
  }

  nameOf(body: number): string | undefined {
    return this.#scenario.body.at(body)?.name.replace(/^(mode|rig|post)-/, '');
  }

  idOf(name: string): number {
    return this.#scenario.body.findIndex((prop) => prop.name === name);
  }

  /** The course is kept, to come back to. */
  dispose(): void {}
}
