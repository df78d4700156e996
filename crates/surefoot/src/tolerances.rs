//! Every tolerance of the library: what it is, its unit, and what goes wrong at its extremes.
//!
//! A change to any of them moves the golden hash, but for those of the cache. What a designer tunes is in `config`,
//! what is refused is in `limits`, and the figures that give one mode its feel are in that mode's file.

// The skin

/// The gap between a resting character and what it touches, in metres. Too small, and rounding puts the character
/// inside things; too large, and it visibly floats.
pub const SKIN: f64 = 0.004;
/// How far a move may graze into the skin over a face without being stopped, in metres. With none, a move along a
/// floor is stopped by that floor; too large, and the character sinks.
pub const FACE_SLACK: f64 = 1e-6;
/// How far a move may graze into the skin over an edge, in metres. Too small, and seams catch; near `SKIN`, corners
/// are cut.
pub const EDGE_SLACK: f64 = 0.001;
/// How far inside the skin something must be to have been pushed there, in metres. At `EDGE_SLACK` or less, a graze
/// counts as a push; too large, and slow pushers move the character in jerks.
pub const PRESSED: f64 = 1.2 * EDGE_SLACK;
/// The skin that will do where the whole one has no room, in metres. With none, the next sweep starts in touch; too
/// large, and a gap that the character fits crushes it.
pub const THIN_SKIN: f64 = 0.0005;
/// How far a shape may overlap something and still fit, in metres. With none, a gap of exactly its size is refused;
/// too large, and it stands up into ceilings.
pub const FIT_SLACK: f64 = 1e-4;

// Contacts

/// How far behind the first contact of a cast others are read with it, in metres. Too small, and a seam is met without
/// the face that hides it; too large, and a later face hides a real edge.
pub const CAST_WINDOW: f64 = 1e-5;
/// What contacts are rounded to before they are sorted: a share of the motion, and metres of gap. Too small, and a
/// corner is met differently on a deck than on still ground; too large, and a later contact is taken for the first.
pub const CONTACT_TIE: f64 = 1e-7;
/// How near two points are to be one, or a point to a plane to lie on it, in metres. Too small, and seams between f32
/// vertices catch; too large, and low lips vanish.
pub const SAME_PLACE: f64 = 1e-4;
/// The cosine above which two contacts with one body are reported as one. Too near 1, and a curved wall fills the
/// list; too low, and a corner is reported as one wall.
pub const SAME_CONTACT: f64 = 0.99;
/// How much higher, as a cosine, one face at a shared edge must point to replace another. With none, rounding picks
/// the body; too large, and a riser is taken for the tread.
pub const SAME_TILT: f64 = 1e-9;

/// How far a flat shape may overlap something and still be moved past it: the metres, and the most as a share of its
/// radius. Too small, and it catches on panels that are out of line; too large, and it visibly slips off ledges.
pub const LIP: (f64, f64) = (0.0125, 0.25);
/// That overlap in metres, for a shape of this radius.
#[inline]
pub fn deepest_lip(radius: f64) -> f64 {
    LIP.0.min(LIP.1 * radius)
}
/// The cosine under which the way past a lip differs from the contact's normal. Near 1, every crease is a lip; too low,
/// and a lip that is not square catches.
pub const LIP_COSINE: f64 = 0.8;

// The floor

/// How far below the feet ground is stood on without a fall, in metres. Too small, and spawns and bumps start falls;
/// too large, and landings snap visibly.
pub const NEAR_GROUND: f64 = 0.02;
/// How far down the floor is first looked for, in metres. Too small, and it is seldom found there; too large, and the
/// sweep meets many triangles. Either is only slower.
pub const CLOSE_FLOOR: f64 = 0.007;
/// How far apart contacts may be and be stood on together, in metres. Under `EDGE_SLACK`, one side of a V is missed;
/// too large, and a surface that is not touched gives support.
pub const SHARED_SUPPORT: f64 = 1.5 * EDGE_SLACK;
/// How much higher than the base another body must be to become the floor, in metres. With none, the base flickers
/// between flush bodies; too large, and the character stands inside the higher one.
pub const BASE_BIAS: f64 = 1e-5;
/// What is added to an edge's distance in choosing the floor, in metres, so that any face comes first. Under
/// `SHARED_SUPPORT`, a seam is stood on in place of its face. Larger changes nothing.
pub const EDGE_HANDICAP: f64 = 1.0;
/// How far inside the skin the floor must be for the character to be lifted, in metres. Under `FACE_SLACK`, it is
/// lifted on every tick; too large, and it stays sunk.
pub const SUNK: f64 = 1e-5;
/// The least upward part of an edge's normal that holds a walker. With none, it clings beside ledges; too large, and it
/// cannot get onto a step that is as tall as its radius.
pub const LEAST_EDGE: f64 = 0.05;
/// The least upward part of an edge's normal that catches a fall; 0.31 is 95% of the radius out. Too small, and falls
/// snag on ledges; too large, and jumps that look good miss.
pub const LEAST_EDGE_FROM_AIR: f64 = 0.31;
/// The speed away from an edge above which a fall does not land on it, in m/s. Too small, and a near miss slips off;
/// too large, and running off a ledge lands on it again.
pub const LEAVING_EDGE: f64 = 0.5;
/// How far beyond `max_slope` ground is still walkable, in degrees. With none, an f32 ramp at the limit is not; too
/// large, and the setting misleads.
pub const SLOPE_SLACK: f64 = 1e-3;
/// How much higher, as a cosine, one side of a wedge must point to be the floor. With none, rounding picks the side of
/// an even V; too large, and the steeper side is reported.
pub const WEDGE_TIE: f64 = 1e-6;
/// The least upward part of a ground normal that is divided by. With none, a floor that tips upright gives infinite
/// speed; above the cosine of 89°, steep ramps give the wrong one.
pub const LEAST_GROUND_COSINE: f64 = 0.01;
/// The same for the ground of a tilting base. Too small, and a base that tips over flings its rider; too large, and
/// riders slip on steep decks.
pub const LEAST_BASE_COSINE: f64 = 0.5;

// Steps

/// How much taller than `step_height` a step may be, in metres. With none, an f32 step of exactly that height is a
/// wall; too large, and the setting misleads.
pub const STEP_SLACK: f64 = 1e-3;
/// How far a riser taller than the radius is crossed so that its edge holds the capsule, in metres. Under
/// `EDGE_SLACK`, a slow walker only grazes the edge and drops back; too large, and it jerks forward.
pub const LEAST_CROSSING: f64 = 2.5 * EDGE_SLACK;
/// How deep a ledge in a wall must be to be a step, as a share of the radius. Too small, and trim is climbed; too
/// large, and steep stairs are walls.
pub const LEAST_TREAD: f64 = 0.2;
/// The share of a step's forward move that must be made for it to count. With none, a blocked walker steps on the
/// spot; too large, and steps beside walls fail.
pub const LEAST_PROGRESS: f64 = 1e-3;
/// The share of its pace that a lift must keep to follow an overhang; 0.75 is one of 30°. Too small, and a step under a
/// sloping ceiling throws the character sideways; near 1, a wall that is out of plumb stops steps.
pub const LEAST_LIFT: f64 = 0.75;
/// The upward part of a normal up to which a character that is lowered follows a wall. With none, a wall that is out of
/// plumb holds it up; too large, and it slips back off the edges of steps.
pub const LEANING_BACK: f64 = 0.2;
/// The radius of the sphere that reads steps, as a share of the character's. Near 1, it meets walls that are being
/// rubbed; too small, and it finds treads that the character cannot reach.
pub const PROBE_SHARE: f64 = 0.9;
/// The lowest step of a flight, in metres. Too small, and uneven tiles are stairs; too large, and shallow stairs are a
/// free lift for a slide.
pub const LEAST_RISER: f64 = 0.03;
/// The cosine above which a surface is a tread and no bevel, 25°. Near 1, stairs on a tilted deck have no treads; too
/// low, and a jump stops at bevelled ones.
pub const LEVEL_TREAD: f64 = 0.9;
/// The longest tread of a flight, and the widest bevel, in metres. Too small, and garden steps are single ones; too
/// large, and each slide looks far round itself.
pub const LONGEST_TREAD: f64 = 0.8;
/// The cosine of the most that two treads of a flight differ by, 5°. Near 1, worn stairs are no flight; too low, and
/// bumps in the ground are one.
pub const SAME_PITCH: f64 = 0.996;
/// The least sine of a blocker's slope that is divided by. With none, a flat blocker is followed for ever; too large,
/// and a gentle one seems lower than it is.
pub const LEAST_UPHILL: f64 = 1e-3;
/// The cosine above which a walker heads up a steep face and not along it, 60°. Too low, and the open end of a gully is
/// a wall; above the cosine of 45°, it hops in the corner between two such faces.
pub const HEADING_UP: f64 = 0.5;
/// The least change of level that is reported as a step, in metres. Too small, and seams sound as steps; too large,
/// and real ones jolt the camera.
pub const LEAST_STEP: f64 = 0.01;
/// The steepest tangent that a walker is held to over a crest. Too small, and it leaves steep walkable slopes; too
/// large, and with a `max_slope` near 89° it probes far below.
pub const STEEPEST_SNAP: f64 = 3.0;
/// The drop that a walker follows whatever its `step_height`, as a share of its move. With none, a `step_height` of 0
/// leaves curved ground; too large, and fast walkers stick to ledges.
pub const CURVE_DROP: f64 = 0.25;
/// The cosine of how far round an edge, 10°, the capsule is before it may fly off. Too near 1, and it flies off
/// seams; too low, and it dips at every ledge.
pub const PAST_EDGE: f32 = 0.985;
/// The speed above which a walker does not roll round the steep part of a tall ledge's edge, in m/s. Too small, and a
/// creeping walker drops early; too large, and a walker is pulled down round the edge.
pub const LAUNCH_SPEED: f64 = 1.0;

// Ledges, one-way bodies, the plane lock and the up axis

/// How far a guarded walker's axis goes past an edge, as a share of its radius. With none, the edge is never found; at
/// twice this it must still be short of `PAST_EDGE`, or it flies off.
pub const GUARDED_OVERHANG: f64 = 0.08;
/// How far below a one-way face feet in the air may be and still land on it, in metres. With none, a spawn on it falls
/// through; too large, and a jump from below is pulled up.
pub const ONE_WAY_SLACK: f64 = 0.002;
/// The least cosine between a one-way body's top and a face, or an up axis, for it to be solid. With none, sides that are
/// out of plumb are walls; too large, and steep ramps are fallen through.
pub const ONE_WAY_TOP: f64 = 0.1;
/// The least part of a normal that lies in the locked plane for an overlap to be left within it. Too small, and a pusher
/// from the side shoots the character along; too large, and slanted ones push it out of the plane.
pub const LEAST_IN_PLANE: f64 = 0.15;
/// The cosine under which a turn of the up axis is a change of gravity, and not the curve of the ground: 20°. Too near 1,
/// and a small planet lifts its walker; too low, and turns jolt the view.
pub const SHARP_TURN: f64 = 0.94;
/// How far above -1 a cosine may be for a turn of the up axis to be a roll. With none, a room that is slightly tilted
/// somersaults the character; too large, and the drawn body twists.
pub const SHORT_OF_OPPOSITE: f64 = 1e-4;

// Volumes

/// Half of the widest gap between two volumes of one body of water, in metres. With none, a swimmer falls down a seam;
/// too large, and it swims beside the pool.
pub const WATER_SEAM: f64 = 0.03;
/// The share by which the pushes of two volumes may differ and be one wind. With none, a wind doubles where its volumes
/// are slightly out of line; too large, and winds that are meant to add do not.
pub const SAME_PUSH: f64 = 0.02;

// Overlap

/// How many times its depth a wedge may squeeze the character out by before it crushes instead. Too small, and
/// slanted pushers crush; too large, and a closing wedge shoots the character out.
pub const MOST_LEVERAGE: f64 = 8.0;
/// How fast a character whose axis is inside something comes out, in m/s. Too small, and it stays buried; too large,
/// and it pops.
pub const ESCAPE_SPEED: f64 = 2.5;
/// A push out of overlap that is too short to be progress, in metres. With none, rounds are wasted; too large, and
/// overlap that could be left is a crush.
pub const STALLED_PUSH: f64 = 1e-7;
/// How fast a character works a light body out of itself, in m/s. Too small, and friction keeps the body there; too
/// large, and it is thrown.
pub const EASING_OUT: f64 = 0.5;
/// The share of its radius that a character grows by in a tick. Too small, and growing is slow; near 1, its axis can
/// end up behind a wall.
pub const GROWTH: f64 = 0.25;
/// How far beyond the character's way moving bodies are looked for, in metres. Too small, and a tick asks the world
/// twice; too large, and far movers split a push into parts.
pub const SURVEY_MARGIN: f64 = 0.5;

// Between characters

/// The speed at which a character at rest claims a gap, in m/s. With none, it cannot start; too large, and a runner
/// is slowed by idle neighbours.
pub const LEAST_CLAIM: f64 = 0.5;
/// How far each of two who push may walk into the other in a tick, as a share of their two radii. Too small, and low
/// tick rates weaken a push; at a half, their axes cross.
pub const DEEPEST_PUSH: f64 = 0.45;
/// The upward part of the normal under which one in the air pushes another. With none, rounding makes it a wall; too
/// large, and it sinks between heads that should hold it.
pub const SIDE_BY_SIDE: f64 = 0.01;
/// The gap within which two share an island, as a share of their two radii. Too small, and a push takes a round for
/// each link of a queue; too large, and islands grow needlessly.
pub const ISLAND_MARGIN: f64 = 0.25;
/// The most that one mass counts for against another. Too small, and a goblin moves an ogre; too large, and the solver
/// runs out of steps.
pub const MOST_MASS_RATIO: f64 = 1000.0;
/// The share by which a lower id is heavier. With none, two equals jam in a door for ever; too large, and equals who
/// push head on drift.
pub const TIE_BREAK: f64 = 4e-4;
/// The overlap that an island's solver leaves, as a share of the push that it passes on. With none, a crush has no
/// answer; too large, and a long queue is squeezed.
pub const COMPLIANCE: f64 = 2e-5;
/// The error at which that solver stops, in metres: for each character, and the most. Too small, and steps are wasted;
/// near `PRESSED`, pushers shake and rounds are repeated.
pub const SOLVED: (f64, f64) = (1.5e-5, 8e-4);
/// The least that a round must ease some overlap by, in metres. Too small, and a crush plays every round; at half of
/// `PRESSED`, overlap that could be left stays.
pub const LEAST_RELIEF: f64 = 3e-4;
/// How much of a shift must be refused to show a wall, in metres. With none, rounding makes walls; near `LEAST_RELIEF`,
/// a wall is never learnt.
pub const LEAST_REFUSAL: f64 = 1e-5;
/// The overlap between two characters that is a crush, in metres. Too small, and a tight fit crushes; too large, and
/// they visibly merge first.
pub const CRUSHING: f64 = 0.008;
/// The level speed under which a fall keeps its own frame, in m/s. With none, every hop looks for a neighbour's; too
/// large, and one that keeps pace with a deck meets its riders askew.
pub const SAME_FRAME: f64 = 1.0;
/// How fast a character slips off another's head, in m/s. Too small, and it balances there; too large, and it is
/// thrown.
pub const OFF_HEADS: f64 = 1.0;
/// The speed that a move toward a point on a body is taken to have, in m/s. Too small, and it enters other
/// characters; too large, and many are needlessly looked at.
pub const HOMING_SPEED: f64 = 30.0;

// Directions and speeds

/// The upward speed that counts as rising, in m/s. With none, rounding lifts a walker off the ground; too large, and
/// gentle launches are lost.
pub const RISING: f64 = 1e-6;
/// The upward part of a normal above which a wall could give lift. With none, plumb walls are clipped twice; too
/// large, and leaning walls launch jumps.
pub const LEANING: f64 = 1e-6;
/// The slope, against the ground, under which a motion is along it. With none, rounding makes root motion hop; too
/// large, and low leaps stay on the ground.
pub const ALONG_GROUND: f64 = 1e-4;
/// The least squared sine between a direction and the up axis for it to be faced. With none, looking straight up
/// spins the character; too large, and steep directions are ignored.
pub const LEAST_HEADING: f64 = 1e-12;
/// How near the up axis is to the wanted f32 one to have arrived, on each axis. Under f32's rounding, it turns on every
/// tick; too large, and slow turns stutter.
pub const SAME_UP: f32 = 3e-7;
/// The squared distance between the up axis and a base's under which it is left alone. With none, rounding turns it on
/// every tick; too large, and it lags a slow roll.
pub const SAME_BASE_UP: f64 = 1e-16;
/// The least speed that is divided by, in m/s. With none, a top speed of 0 gives NaN; too large, and very slow
/// characters accelerate wrongly.
pub const LEAST_SPEED: f64 = 1e-9;
/// The drag times the time step under which drag is stepped and not solved. Too small, and the closed form loses its
/// digits; too large, and the tick rate shows.
pub const LEAST_DRAG: f64 = 1e-6;

// Time

/// The time left on an f32 clock that is only rounding, in seconds. Too small, and a timer lasts a tick too long; too
/// large, and it ends early at high tick rates.
pub const TIMER_SLACK: f64 = 1e-5;
/// The same for an f64 clock, in seconds. With none, a mode or a cut of a path comes a tick late; too large, early.
pub const CLOCK_SLACK: f64 = 1e-9;
/// How far ahead a path is read for its velocity before the first tick, in seconds. Too small, and rounding shows far
/// from the origin; too large, and a curve is cut.
pub const PATH_LOOK_AHEAD: f64 = 1e-4;
/// The shortest layered move, in seconds. Under `TIMER_SLACK`, it is over before it starts; too large, and moves of one
/// tick are refused.
pub const SHORTEST_MOVE: f64 = 1e-4;

// The built-in modes

/// How near a surface is for a mode to be touching it, in metres. Under `SKIN`, it is missed; too large, and the mode
/// lands or scrapes early.
pub const IN_TOUCH: f64 = 0.01;
/// The upward part of a normal above which a fall counts a wall as a steep face. With none, plumb walls take away air
/// control; too large, and air control holds a character on a cliff.
pub const STEEP_FACE: f64 = 1e-3;
/// How near its goal a mantle has arrived, in metres. With none, it never does; too large, and it stops short.
pub const ARRIVED: f64 = 1e-5;
/// How early a hold on a one-second f32 clock may end, in seconds. Too small, and it lasts a tick too long; too large,
/// and it ends early at high tick rates.
pub const HOLD_SLACK: f64 = 1e-4;
/// The cosine above which a ray has met a wall's face and not its edge. Too near 1, and rounding makes edges of faces;
/// too low, and a wall's end is run along.
pub const ON_FACE: f64 = 0.999;
/// By how much more of the input one wall of a corner must be pushed to be chosen. With none, rounding picks the wall;
/// too large, and the wall that is only brushed is slid down.
pub const HARDER: f64 = 1e-3;
/// The cosine above which two walls face the same way, 45°. Too near 1, and a slightly bent wall can be climbed by
/// jumps; too low, and a corner cannot.
pub const SAME_WALL: f32 = 0.707;

// Rounding in geometry

/// The shortest length that is a move or has a direction, in metres. With none, normals are made of noise; too large,
/// and slow moves at high tick rates are lost.
pub const TINY: f64 = 1e-9;
/// The gap that counts as touching, in metres. Too small, and a root is solved from a start that rounding put inside;
/// near `FACE_SLACK`, moves along a face are stopped.
pub const TOUCHING: f64 = 1e-7;
/// The sine under which a direction is parallel to a plane or a line. With none, the solver divides by noise; too
/// large, and shallow creases and approaches are missed.
pub const PARALLEL: f64 = 1e-9;
/// The squared sine under which two segments are parallel. With none, their common normal is noise; too large, and
/// a nearly upright edge is met at the wrong height.
pub const PARALLEL_SEGMENTS: f64 = 1e-20;
/// How far a point may break a plane and satisfy the solver, in metres. With none, a point that was put on a plane
/// breaks it; near `TINY`, moves creep through walls.
pub const SOLVER_SLACK: f64 = 1e-11;
/// The cosine above which a contact normal is the face's own and not an edge's. At 1, rounding makes edges of faces;
/// too low, and edges pass for faces.
pub const FACE_COSINE: f64 = 1.0 - 1e-10;
/// The share of a triangle's size under which an area is rounding. With none, slivers have normals of noise and moves
/// slip between neighbours; too large, and thin triangles leave holes.
pub const SLIVER: f64 = 1e-12;
/// The least area of a triangle, doubled, in square metres. With none, its normal overflows; too large, and fine
/// meshes lose triangles.
pub const LEAST_AREA: f64 = 1e-20;
/// How much nearer a face the top of an axis must be than the bottom to be chosen, in metres. With none, a contact
/// with a plumb wall hops between the ends; too large, and a leaning wall is met at the wrong one.
pub const END_TIE: f64 = 1e-12;
/// The share of a triangle's squared size by which an axis must be inside an edge for that edge to be skipped. With
/// none, rounding skips the nearest edge. Larger is only slower.
pub const EDGE_MARGIN: f64 = 1e-9;
/// How far above -1 a cosine may be for two directions to be opposite. With none, the turn between them has an axis
/// of noise; too large, and turns near 180° miss.
pub const OPPOSITE: f64 = 1e-12;
/// The least squared length of a quaternion that is normalised. With none, a half turn across an axis gives a twist of
/// noise; too large, and real twists are lost.
pub const LEAST_TWIST: f64 = 1e-18;
/// How far from 1 a rotation's length may be and be left as it is. With none, checking a pose twice changes its bits;
/// too large, and it scales shapes.
pub const UNIT_ROTATION: f64 = 1e-15;
/// How far from 1 the length of a stored direction may be. Under f32's rounding, sound states are refused; too large,
/// and damaged ones are played.
pub const UNIT_DIRECTION: f64 = 1e-6;
/// What is added to bounds that rule things out, in metres. With none, rounding rules out what just touches. Larger is
/// only slower.
pub const BOUNDS_MARGIN: f64 = 1e-6;

// Shapes

/// How far a chord may sink below the round surface that it stands for, in metres. Too small, and cylinders have
/// thousands of faces; too large, and their facets are felt.
pub const SAGITTA: f64 = 1e-3;
/// The share by which the parts of a scale may differ for a sphere to stay one. With none, an f32 scale turns it into
/// a mesh; too large, and it keeps the wrong shape.
pub const EVEN_SCALE: f64 = 1e-6;
/// How thin a hull may be, as a share of its length, before it counts as flat. Too small, and its faces have normals of
/// noise; too large, and thin slabs are refused.
pub const FLAT_HULL: f64 = 1e-5;
/// The cosine above which two triangles of a hull are one side. At 1, every triangle is tested apart; too low, and a
/// slight ridge is cut off the solid.
pub const SAME_SIDE: f64 = 1.0 - 1e-12;

// Paths

/// The dot product above which two rotations of a path are the same. At 1, rounding makes a loop jump; too low, and a
/// real jump flings its riders.
pub const SAME_ROTATION: f64 = 1.0 - 1e-14;
/// How far from its body a path may start without making it jump, in metres. Too small, and rounding drops the riders;
/// too large, and the body slides there in one tick and flings them.
pub const PATH_GAP: f64 = 1e-3;

// The cache. These change the cost of a tick and never its result.

/// The room for rounding in the f32 culling: metres, and a share of the cached box's size. Too small, and a primitive
/// that is touched is ruled out. Larger is only slower.
pub const CULL_ROUNDING: (f64, f64) = (2e-5, 4e-6);
/// How much further than a query needs geometry is gathered on every side, in metres. Too small, and it is
/// gathered often; too large, and much is culled.
pub const GATHER_PADDING: f64 = 0.13;
/// How far ahead it is gathered: ticks of travel, and the most metres. The extremes are those of `GATHER_PADDING`.
pub const GATHER_AHEAD: (f64, f64) = (9.0, 0.8);
/// How much further it is gathered below the character than above, as a multiple. Too small, and each floor probe
/// gathers; too large, and the storey below is cached.
pub const GATHER_BELOW: f64 = 1.3;
/// The most primitives of one body that are copied into the cache. Too few, and ordinary meshes are searched by each
/// query; too many, and fine ones fill memory with triangles that are never touched.
pub const MOST_COPIED: usize = 48;
/// The least width of a cell of a crowd's grid, in metres. With none, a crowd of points divides by zero. Larger is only
/// slower.
pub const LEAST_CELL: f64 = 1e-3;
