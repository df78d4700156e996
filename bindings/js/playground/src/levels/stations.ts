// The course's signs, which are also where the tour sends the player.

type Triple = [number, number, number];

export interface Station {
  title: string;
  hint: string;
  /** The middle of its sign. */
  sign: Triple;
  /** Where the player is put, and the facing there. */
  position: Triple;
  yaw: number;
}

function station(title: string, hint: string, sign: Triple, position: Triple, yaw: number): Station {
  return { title, hint, sign, position, yaw };
}

export const HILLTOP = station('Slide', 'run, then hold slide', [28, 10, -19], [28, 6, -23], 180);

export const STATIONS: readonly Station[] = [
  station('Ride', 'orange is not carried', [-10.5, 3.9, 2], [-10.5, 0, 10], 0),
  station('Turn', 'orange does not turn with it', [0, 3.9, 2], [0, 0, 8], 0),
  station('Jump', 'orange inherits no velocity', [10.5, 4.4, 2], [10.5, 0, 9], 0),
  station('Slopes', '20°, 30°, 44° and 55°', [-26.2, 5.2, -11], [-26.2, 0, -2], 0),
  station('Stairs', '20 cm and 30 cm', [-15.6, 5.2, -11], [-17.5, 0, -2], 0),
  station('Shuttle', 'jump, and land on the same spot', [-4.5, 5.8, -13], [-15, 2.4, -13], -90),
  station('Turntable', 'your view turns with it', [13.5, 3.4, -11], [13.5, 0, -4], 0),
  station('Crusher', 'mind your head', [12.5, 6.8, -21], [12.5, 0, -16.5], 0),
  station('Lift', 'up to the slide', [22.5, 4, -18.6], [23.1, 0, -15], 0),
  HILLTOP,
  station('Belt and ice', '3 m/s, and 8% grip', [19, 3.2, 1], [19, 0, 11], 0),
  station('Crowd', 'wade in; orange weighs 800 kg', [10, 3.8, 12.5], [5, 0, 12.5], -90),
  station('Ship', 'board from the pier', [-2, 3.4, -29], [-2, 0, -25], 0),
  station('Wall run', 'sprint, and jump along the wall', [-15, 6, -23.5], [-10.5, 1.2, -23.7], 90),
  station('Mantle', 'jump at a ledge', [-27.9, 4.6, 18], [-27.9, 0, 13], 180),
  station('Ladder', 'walk into it', [-21.5, 3.4, 16.5], [-18, 0, 13], 180),
  station('Prone', 'hold crouch', [-9.5, 2.6, 18], [-9.5, 0, 12.5], 180),
  station('Swim', 'jump rises, crouch dives', [0, 3.4, 25], [0, 0, 19], 180),
  station('Dash', 'jump, then dash', [14.5, 4, 18.5], [7.5, 1, 18.5], -90),
  station('Fly', 'or take the updraft', [31.5, 3.4, 14], [28, 0, 9], 180),
  station('Ledge guard', 'crouch, and you cannot walk off', [40, 4.4, 14], [40, 0, 6], 180),
  station('One-way', 'jump through, and drop with X', [47, 5.4, 14], [47, 0, 9], 180),
  station('Hang', 'tap jump at the ledge, then shimmy', [55, 4.4, 14], [55, 0, 9], 180),
  station('Wall slide', 'push into a wall, and jump across', [63.5, 4, 11.5], [63.5, 0, 8], 180),
  station('Leap', 'jump at the surface', [52, 2.8, 26], [52, 0, 20], 180),
  station('Heavier fall', 'blue comes down sooner', [40, 5.4, -3], [40, 0, 4], 0),
  station('Plane lock', 'blue is not turned aside', [53, 3.4, -3], [53, 0, 4], 0),
  station('Planet', 'jump up to it', [37, 3.4, -16], [42, 0, -13], 0),
  station('Gravity room', 'walk under the roof', [53, 6.4, -14], [53, 0, -11], 0),
  station('Slope limits', '30° of scree, and a 55° net', [64, 4, -19], [64, 0, -11], 0),
];
