import { type Conditions, type Config, type ConfigOptions, makeConfig, type Vec3Like } from 'surefoot/net';

import type { Level } from '../levels/level.js';
import { Cast, type Game } from './game.js';
import { LocalGame } from './local.js';
import { OnlineGame } from './online.js';

/** A crusher must press this many metres deep before the player starts again. */
const FATAL_CRUSH = 0.3;

/**
 * The level, the settings and the game, with everything that a panel can do to them. It announces each change as a
 * `level`, `config` or `placed` event.
 */
export class Playground extends EventTarget {
  game: Game;
  #conditions: Conditions | undefined;

  constructor(
    public level: Level,
    public config: Config,
  ) {
    super();
    this.game = new LocalGame(new Cast(level, config));
  }

  get online(): OnlineGame | undefined {
    return this.game instanceof OnlineGame ? this.game : undefined;
  }

  /** Throws, and changes nothing, if a setting is refused. */
  configure(changes: ConfigOptions): void {
    const config = makeConfig(this.config, changes);
    this.game.cast.hero.configure(config);
    this.config = config;
    this.dispatchEvent(new Event('config'));
  }

  /** Throws, and stays in the old level, if the new one is refused. */
  open(level: Level): void {
    const old = this.level;
    this.#begin(level, new Cast(level, this.config));
    this.level = level;
    this.dispatchEvent(new CustomEvent('level', { detail: old }));
    this.dispatchEvent(new Event('placed'));
  }

  /** Plays through a server over such a link, or without one. Everyone stays where they are. */
  setLink(conditions: Conditions | undefined): void {
    this.#conditions = conditions;
    if (conditions && this.online) this.online.setConditions(conditions);
    else if (conditions ?? this.online) this.#begin(this.level, new Cast(this.level, this.config, this.game.cast));
  }

  #begin(level: Level, cast: Cast): void {
    const game = this.#conditions ? new OnlineGame(cast, level, this.#conditions) : new LocalGame(cast);
    this.game.free();
    this.game = game;
  }

  place({ position, yaw }: { position: Vec3Like; yaw: number }): void {
    const { hero } = this.game.cast;
    hero.teleport(position);
    hero.setUp([0, 1, 0]);
    hero.setYaw(yaw);
    this.dispatchEvent(new Event('placed'));
  }

  /** Starts again if the player has fallen off the level or been crushed, and says which. */
  rescue(): 'fell' | 'were crushed' | undefined {
    const { hero } = this.game.cast;
    const isCrushed = hero.events.some((event) => event.type === 'crushed' && event.depth > FATAL_CRUSH);
    if (!isCrushed && hero.position.y > this.level.bottom) return undefined;
    this.place(this.level.start);
    return isCrushed ? 'were crushed' : 'fell';
  }
}
