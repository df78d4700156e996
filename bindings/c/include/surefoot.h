// Surefoot: character movement for games. The C interface, for C99 and C++11 or later.
//
// `bindings/c/generate` makes include/surefoot.h from the Rust source and from surefoot.h.in. Edit those.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Units. Metres, seconds, degrees and kilograms. Axes are right-handed: Y is up and -Z is forward. The end of this file
// converts to and from Unreal's and Unity's.
//
// Errors. A function that can fail returns an `sf_status`. A null, a stale handle, a NaN or a short buffer gives a
// negative one, and `sf_last_error` says why. A refused call changes nothing, unless its comment says otherwise. What
// cannot be checked is up to the caller: a pointer that is not null is good for as many items as its count says, and a
// string is UTF-8 with a zero at its end. Running out of memory ends the process.
//
// Ownership. Each handle comes from a function with `create`, `copy`, `load` or `parse` in its name, and is given once
// to its type's `destroy`, in any order and on any thread. A handle of zeros is null. Arrays, strings and structs that
// go in are copied before the call returns. Strings that come out last as long as the library is loaded, but for the
// one from `sf_last_error`.
//
// Threads. Any thread may make any call. Any number of calls may read an object at once, but one that changes it must
// be alone. One that finds it otherwise returns SF_ERROR_BUSY, and never waits or races. Stepping a character or a
// crowd only reads the world, so threads can step different characters in one world. Stepping a server or a client
// changes its world. Using a character that belongs to a server or a client uses that too.
//
// Structs that can grow start with `size`. Start each from its `sf_default_` function, even one that is only written
// to. In an array, only the first item's `size` is read. A program then works with every later version of the library.
//
// Lists. A function with `capacity` and `count` always writes how many items there are, and writes the items only if
// all fit. With a capacity of 0 the array may be null.

#ifndef SUREFOOT_H
#define SUREFOOT_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// The size is set here, and not by the library, so that it is the one that the program was built with.
#define SF_DEFINE_DEFAULT(type, name, init)                                                                            \
    static inline type name(void) {                                                                                    \
        type value;                                                                                                    \
        memset(&value, 0, sizeof value);                                                                               \
        value.size = sizeof value;                                                                                     \
        (void)(init);                                                                                                  \
        return value;                                                                                                  \
    }

// ---- Handles --------------------------------------------------------------------------------------------------------

/// A character's settings, by dotted keys such as "walk.speed". Changing it does not change the characters that were
/// given it.
typedef struct sf_config {
    uint64_t id;
} sf_config;

/// The form of a body. It never changes, and any number of bodies can share it. All but meshes and heightfields are
/// solid, and primitives are centred on their origin.
typedef struct sf_shape {
    uint64_t id;
} sf_shape;

/// A body's pose as a function of time. It never changes, and is the same on every machine.
typedef struct sf_path {
    uint64_t id;
} sf_path;

/// Bodies, and their recent poses for replays. Each tick: change bodies, advance the world, then step characters. A
/// change takes effect on the next advance, or at once before the first.
typedef struct sf_world {
    uint64_t id;
} sf_world;

/// Turns input that is sampled every frame into one input a tick, without losing a tap between two ticks.
typedef struct sf_latch {
    uint64_t id;
} sf_latch;

/// A capsule, cylinder or box that walks, rides and slides. Its position is its feet.
typedef struct sf_character {
    uint64_t id;
} sf_character;

/// Takes the jolt out of steps, crouching and turns of the up axis, for a camera.
typedef struct sf_smoother {
    uint64_t id;
} sf_smoother;

/// Steps characters so that they block, carry and push each other, with the same result in any order and on any number
/// of threads. It holds only working memory, so keep one and use it for every tick.
typedef struct sf_crowd {
    uint64_t id;
} sf_crowd;

/// A game's own modes, and a block of plain data in each of its characters that is saved and predicted with the rest.
///
/// To replay exactly, a callback reads nothing but its motor, its data, and things behind `user` that never change. The
/// data starts as zeros, is aligned for any type, and is compared and sent as bytes, so it holds no pointers and no
/// padding of uncertain value. A callback must return: it may not throw or longjmp.
typedef struct sf_game {
    uint64_t id;
} sf_game;

/// Moves one character within one callback, and is no use after it. The base has already carried the character, so
/// velocities and displacements here are relative to it. Probes ignore the character and what is attached to it.
typedef struct sf_motor {
    uint64_t id;
} sf_motor;

/// A checked scenario file with its levels: bodies, and actors, which are characters with their inputs. It never
/// changes.
typedef struct sf_scenario {
    uint64_t id;
} sf_scenario;

/// The version, tick rate, level, settings and game. A client whose terms differ from the server's is refused.
typedef struct sf_terms {
    uint64_t id;
} sf_terms;

/// Steps every character as one crowd, and has the last word. It has no socket and no clock.
///
/// Each tick: receive packets, answer events, advance the world to the next tick, step, and send the packets that it
/// gives. The transport names each connection by a number, `client`, which it never uses again.
typedef struct sf_server {
    uint64_t id;
} sf_server;

/// Predicts one character, and keeps track of the others. It has no socket and no clock.
///
/// Each frame: receive packets; update the time; while a tick is due, advance the world to it and step; send the
/// packets that it gives; draw. `now` is in seconds from any one moment, on a clock that never goes back.
typedef struct sf_client {
    uint64_t id;
} sf_client;

// ---- Errors and versions --------------------------------------------------------------------------------------------

/// The version of this header. It rises whenever something is added, and nothing is ever taken away.
#define SF_API_VERSION 1u

/// What a call came to. Errors are negative, and `sf_last_error` has their message.
typedef int32_t sf_status;
/// It succeeded.
#define SF_OK (0)
/// It succeeded, and the answer is none or no: a ray missed, or nothing waits. Outputs are left alone.
#define SF_NONE (1)
/// A pointer or a handle is null.
#define SF_ERROR_NULL (-1)
/// A handle has been destroyed, or never was one of its type.
#define SF_ERROR_BAD_HANDLE (-2)
/// An argument is NaN, infinite or out of range, or the call makes no sense now.
#define SF_ERROR_INVALID (-3)
/// A struct's `size` is not set, or is that of a header newer than the library.
#define SF_ERROR_BAD_SIZE (-4)
/// A buffer is too short. The count that it needs has been written.
#define SF_ERROR_SHORT_BUFFER (-5)
/// Another call, on another thread or further up this one's stack, is using the object.
#define SF_ERROR_BUSY (-6)
/// There is no such body, character, client, index or tick.
#define SF_ERROR_NOT_FOUND (-7)
/// A list or a queue is at its limit.
#define SF_ERROR_FULL (-8)
/// A file, a text or a saved state cannot be read.
#define SF_ERROR_BAD_DATA (-9)
/// A bug in Surefoot was caught. The objects of the call may be half changed, and should be destroyed.
#define SF_ERROR_PANIC (-10)

/// The message of the last error on this thread, in UTF-8. It is never null, and lasts until the thread's next error.
const char *sf_last_error(void);

/// The library's SF_API_VERSION. It must be at least the header's.
uint32_t sf_api_version(void);

/// How many handles have been created and not destroyed, for finding leaks.
size_t sf_live_handles(void);

// ---- Plain values ---------------------------------------------------------------------------------------------------

/// Stands for no body and no character. Bodies and characters share their ids, which the game chooses.
#define SF_NO_ID 0xFFFFFFFFu

/// Every layer. In a set of layers, bit 0 is layer 1.
#define SF_ALL_LAYERS 0xFFFFFFFFu

/// A point or a vector.
typedef struct sf_vec3 {
    /// To the right.
    double x;
    /// Up.
    double y;
    /// Backward.
    double z;
} sf_vec3;

/// A rotation, as a unit quaternion. One that was rounded to floats will do.
typedef struct sf_quat {
    /// The vector part's X.
    double x;
    /// The vector part's Y.
    double y;
    /// The vector part's Z.
    double z;
    /// The scalar part, which is 1 for no rotation.
    double w;
} sf_quat;

/// A rotation followed by a move.
typedef struct sf_pose {
    /// Where the local origin lies.
    sf_vec3 position;
    /// How the local axes are turned.
    sf_quat rotation;
} sf_pose;

/// One step of the simulation. Tick n covers the time from (n - 1) * dt to n * dt, and tick 0 is the start.
typedef struct sf_tick {
    /// Its place on the timeline.
    uint64_t number;
    /// Its length in seconds. A world with paths needs the same one on every tick.
    double dt;
} sf_tick;

/// The form of a character, or of what a query moves. A character gets it from the setting `shape`.
typedef uint32_t sf_form;
/// Round at both ends.
#define SF_FORM_CAPSULE 0u
/// Flat at both ends.
#define SF_FORM_CYLINDER 1u
/// Two radii wide, and along the world's axes whichever way it faces.
#define SF_FORM_BOX 2u

/// A capsule, a cylinder or a box that stands on a point. A capsule of height 0 is a sphere.
typedef struct sf_solid {
    /// The middle of its lower end.
    sf_vec3 feet;
    /// Its axis, of any length but 0.
    sf_vec3 up;
    /// Half of its width.
    double radius;
    /// Its whole height, which counts as at least two radii.
    double height;
    /// Its form.
    sf_form form;
} sf_solid;

/// The rotation by `degrees` about X, then Y, then Z, all fixed axes, with the bits that a scenario file gets.
sf_quat sf_euler(sf_vec3 degrees);

/// The sine of an angle in degrees. This and the next four give the same bits on every machine, as a mode needs.
double sf_sin(double degrees);

/// The cosine of an angle in degrees.
double sf_cos(double degrees);

/// The angle of the point (x, y) from the X axis, from -180 to 180 degrees.
double sf_atan2(double y, double x);

/// Euler's number to the power of `x`.
double sf_exp(double x);

/// The natural logarithm.
double sf_ln(double x);

// ---- Settings -------------------------------------------------------------------------------------------------------

/// The type of a setting, which says which functions read and write it.
typedef uint32_t sf_setting_kind;
/// One that this header has no functions for.
#define SF_SETTING_OTHER 0u
/// A number.
#define SF_SETTING_NUMBER 1u
/// On or off.
#define SF_SETTING_FLAG 2u
/// One of some names.
#define SF_SETTING_CHOICE 3u
/// Three numbers.
#define SF_SETTING_VECTOR 4u
/// A set of layers, as bits.
#define SF_SETTING_LAYERS 5u
/// A set of axes, as bits: 1 is X, 2 is Y and 4 is Z.
#define SF_SETTING_AXES 6u

/// What a setting is, for building an editor.
typedef struct sf_setting {
    /// Set by `sf_default_setting`.
    uint32_t size;
    /// Its type.
    sf_setting_kind kind;
    /// Its dotted key.
    const char *key;
    /// Its unit, such as "m/s", or "".
    const char *unit;
    /// What it does.
    const char *text;
    /// For a choice, its names with commas between them.
    const char *choices;
    /// For a number, its least value.
    double least;
    /// For a number, its greatest value.
    double most;
    /// For a number, whether it must be whole.
    bool is_whole;
} sf_setting;

/// Describes the setting at `index`, from 0. Past the last it gives SF_NONE.
sf_status sf_describe_setting(size_t index, sf_setting *setting);

/// Creates the settings of a preset: "default", "unreal", "godot", "unity", "source" or "quake".
sf_status sf_config_create(const char *preset, sf_config *config);

/// Creates settings from the text of a config file.
sf_status sf_config_parse(const char *toml, sf_config *config);

/// Creates settings from a config file.
sf_status sf_config_load(const char *file, sf_config *config);

/// Creates a copy.
sf_status sf_config_copy(sf_config config, sf_config *copy);

/// Destroys the handle.
sf_status sf_config_destroy(sf_config config);

/// Writes the text of a config file. `count` includes the zero at its end.
sf_status sf_config_to_toml(sf_config config, void *toml, size_t capacity, size_t *count);

/// Checks the rules between settings, such as a height of at least two radii. A character does so when it is given
/// them, so they can be set in any order.
sf_status sf_config_validate(sf_config config);

/// Sets a number.
sf_status sf_config_set_number(sf_config config, const char *key, double value);

/// Sets a flag.
sf_status sf_config_set_flag(sf_config config, const char *key, bool value);

/// Sets a choice by its name.
sf_status sf_config_set_choice(sf_config config, const char *key, const char *value);

/// Sets a vector.
sf_status sf_config_set_vector(sf_config config, const char *key, sf_vec3 value);

/// Sets a set of layers or of axes.
sf_status sf_config_set_bits(sf_config config, const char *key, uint32_t value);

/// Gets a number.
sf_status sf_config_get_number(sf_config config, const char *key, double *value);

/// Gets a flag.
sf_status sf_config_get_flag(sf_config config, const char *key, bool *value);

/// Gets the name of a choice.
sf_status sf_config_get_choice(sf_config config, const char *key, const char **value);

/// Gets a vector.
sf_status sf_config_get_vector(sf_config config, const char *key, sf_vec3 *value);

/// Gets a set of layers or of axes.
sf_status sf_config_get_bits(sf_config config, const char *key, uint32_t *value);

// ---- Shapes ---------------------------------------------------------------------------------------------------------

/// Creates a box of this full size.
sf_status sf_shape_create_box(sf_vec3 full_size, sf_shape *shape);

/// Creates a ball.
sf_status sf_shape_create_sphere(double radius, sf_shape *shape);

/// Creates a capsule along Y. Its height includes both caps.
sf_status sf_shape_create_capsule(double radius, double height, sf_shape *shape);

/// Creates a cylinder along Y.
sf_status sf_shape_create_cylinder(double radius, double height, sf_shape *shape);

/// Creates a cone along Y, with its point at the top.
sf_status sf_shape_create_cone(double radius, double height, sf_shape *shape);

/// Creates the convex hull of up to 100,000 points, which must not lie in one plane.
sf_status sf_shape_create_hull(const sf_vec3 *points, size_t count, sf_shape *shape);

/// Creates a mesh from three indices for each triangle. Triangles collide on both sides, so their winding is free.
sf_status sf_shape_create_mesh(
    const sf_vec3 *vertices,
    size_t vertex_count,
    const uint32_t *indices,
    size_t index_count,
    sf_shape *shape);

/// Creates a grid of `count` heights, centred on the origin in X and Z. Each row of `columns` heights runs along X.
sf_status sf_shape_create_heightfield(
    const double *heights,
    size_t count,
    size_t columns,
    double spacing_x,
    double spacing_z,
    sf_shape *shape);

/// Creates one shape of several, each at its pose. Their triangles are numbered in turn.
sf_status sf_shape_create_compound(const sf_shape *parts, const sf_pose *poses, size_t count, sf_shape *shape);

/// Creates a copy that is scaled along its own axes. A negative factor mirrors it.
sf_status sf_shape_create_scaled(sf_shape original, sf_vec3 scale, sf_shape *shape);

/// Destroys the handle. Bodies keep the shape for as long as they need it.
sf_status sf_shape_destroy(sf_shape shape);

/// Lists three corners for each triangle of its surface, for drawing. Spheres and capsules are approximated.
sf_status sf_shape_get_triangles(sf_shape shape, sf_vec3 *corners, size_t capacity, size_t *count);

// ---- Paths ----------------------------------------------------------------------------------------------------------

/// What a path of keys does after its last one.
typedef uint32_t sf_repeat;
/// It stays there.
#define SF_REPEAT_ONCE 0u
/// It starts again from time 0. If the ends differ, that is a cut.
#define SF_REPEAT_LOOP 1u
/// It plays backward to time 0, then forward again.
#define SF_REPEAT_PING_PONG 2u

/// A pose at a time.
typedef struct sf_key {
    /// Set by `sf_default_key`.
    uint32_t size;
    /// Whether the body waits at the key before and then jumps here, carrying nobody.
    bool is_cut;
    /// In seconds.
    double time;
    /// Where the body is.
    sf_vec3 position;
    /// Degrees about X, then Y, then Z. The angles are interpolated, so 0 to 360 is a full turn.
    sf_vec3 degrees;
} sf_key;

/// Creates constant motion from `start`. `spin` is an axis through the body's origin, scaled to degrees a second.
sf_status sf_path_create_steady(sf_pose start, sf_vec3 velocity, sf_vec3 spin, sf_path *path);

/// Creates straight lines between keys, whose times must rise.
sf_status sf_path_create_keys(const sf_key *keys, size_t count, sf_repeat repeat, sf_path *path);

/// Creates the same motion, begun at `start` seconds. Until then the body waits at its first pose.
sf_status sf_path_create_delayed(sf_path original, double start, sf_path *path);

/// Destroys the handle. Bodies keep the path for as long as they need it.
sf_status sf_path_destroy(sf_path path);

/// Gets the pose at `time` seconds.
sf_status sf_path_get_pose(sf_path path, double time, sf_pose *pose);

// ---- Worlds and bodies ----------------------------------------------------------------------------------------------

/// A number of ticks for a world to remember that suits a game with no network.
#define SF_DEFAULT_HISTORY 128u

/// What a body that blocks nothing does to characters in it. Each kind reports entering and leaving.
typedef uint32_t sf_volume;
/// It is no volume, but solid.
#define SF_VOLUME_NONE 0u
/// Nothing more.
#define SF_VOLUME_TRIGGER 1u
/// Characters that can swim do so in it.
#define SF_VOLUME_WATER 2u
/// Characters that can climb do so in it, from the side of its +Z axis.
#define SF_VOLUME_LADDER 3u
/// Wind or a current. Its vector is a velocity across a character's up axis, and an acceleration along it.
#define SF_VOLUME_PUSH 4u
/// A gravity room. Its vector is the up axis.
#define SF_VOLUME_UP 5u
/// A planet's field. The up axis points away from its origin.
#define SF_VOLUME_UP_OUTWARD 6u

/// Something to collide with or to be inside. By default it is fixed and solid, at the origin, on layer 1.
typedef struct sf_body_def {
    /// Set by `sf_default_body_def`.
    uint32_t size;
    /// The body that its pose or path is relative to, which must be in the world, or SF_NO_ID.
    uint32_t parent;
    /// Its shape, which it must have.
    sf_shape shape;
    /// The path that gives its whole pose, or the null handle.
    sf_path path;
    /// Where it is, if it has no path.
    sf_pose pose;
    /// The layers that it is on.
    uint32_t layers;
    /// The layers of the characters that it acts on. By default, all.
    uint32_t blocks;
    /// Scales acceleration and braking on it: 1 is ordinary ground, and 0.1 is ice.
    double grip;
    /// A slope limit of its own, from 0 to 89 degrees. A negative one, the default, leaves it to each character.
    double max_slope;
    /// Its mass in kilograms if a physics engine moves it, and otherwise 0. Characters report the impulses they give
    /// it.
    double mass;
    /// For a belt, its surface's velocity in its own axes.
    sf_vec3 surface_velocity;
    /// Its surface's spin in its own axes, in degrees a second.
    sf_vec3 surface_spin;
    /// For a volume that has a vector, that vector in the body's axes.
    sf_vec3 volume_vector;
    /// What kind of volume it is.
    sf_volume volume;
    /// The character that it is hidden from, whose shield or backpack it is, or SF_NO_ID.
    uint32_t owner;
    /// Whether the game will set its pose. A client's copy of a replicated body must say so.
    bool is_posed;
    /// Whether it is solid only to feet that come from its own +Y side.
    bool is_one_way;
} sf_body_def;

/// Sets all but `size` to the defaults.
sf_status sf_init_body_def(sf_body_def *def);

/// Creates an empty world at tick 0, which can replay `history` ticks, up to 65,536.
sf_status sf_world_create(uint32_t history, sf_world *world);

/// Creates a copy, which shares the shapes.
sf_status sf_world_copy(sf_world world, sf_world *copy);

/// Destroys the handle. Characters do not belong to a world, and can go on in another.
sf_status sf_world_destroy(sf_world world);

/// Adds a body with an id that is not in use.
sf_status sf_world_insert(sf_world world, uint32_t id, const sf_body_def *def);

/// Changes a body's shape, surface or way of moving, without dropping its riders.
sf_status sf_world_replace(sf_world world, uint32_t id, const sf_body_def *def);

/// Removes a body. Its children are hidden until its id is used again.
sf_status sf_world_remove(sf_world world, uint32_t id);

/// Moves a body smoothly to `pose` over the next tick. It carries and pushes characters, and leaves any path.
sf_status sf_world_set_pose(sf_world world, uint32_t id, sf_pose pose);

/// Makes a body jump to `pose` on the next tick. It carries nobody there.
sf_status sf_world_teleport(sf_world world, uint32_t id, sf_pose pose);

/// Moves the world to the end of `tick`. Ticks may be skipped, and going back to one forgets the later ones.
sf_status sf_world_advance(sf_world world, sf_tick tick);

/// Gets the newest tick that it has reached.
sf_status sf_world_get_tick(sf_world world, sf_tick *tick);

/// Lists the ids of its bodies, rising.
sf_status sf_world_get_bodies(sf_world world, uint32_t *ids, size_t capacity, size_t *count);

/// Gets where to draw a body a `fraction` of the way through the newest tick, from 0 to 1. SF_NONE if it is not there.
sf_status sf_world_get_pose(sf_world world, uint32_t id, double fraction, sf_pose *pose);

/// Creates a handle to a body's shape.
sf_status sf_world_create_shape_of(sf_world world, uint32_t id, sf_shape *shape);

// ---- Queries --------------------------------------------------------------------------------------------------------

/// What a query sees. By default, every solid body at the end of the newest tick.
typedef struct sf_filter {
    /// Set by `sf_default_filter`.
    uint32_t size;
    /// Only what is on these layers.
    uint32_t layers;
    /// A body or a character to leave out, with what is attached to it, or SF_NO_ID.
    uint32_t ignored;
    /// How many ticks before the newest to look, within the world's history.
    uint32_t ticks_ago;
    /// How far through that tick, from 0 to 1. Give a camera's ray the fraction that bodies are drawn at.
    double fraction;
    /// Characters to see too, where they are now.
    const sf_character *characters;
    /// How many there are.
    size_t character_count;
    /// Whether to see volumes too.
    bool sees_volumes;
} sf_filter;

/// The first thing that a ray or a moving solid touches.
typedef struct sf_hit {
    /// Set by `sf_default_hit`.
    uint32_t size;
    /// The body, or the character.
    uint32_t body;
    /// The share of the motion that is free, from 0 to 1.
    double fraction;
    /// The length of that share.
    double distance;
    /// Where the surface is touched.
    sf_vec3 point;
    /// The unit direction that the touch pushes in. Slide along this one.
    sf_vec3 normal;
    /// The unit normal of the face. On an edge it differs from `normal`; judge slopes by this one.
    sf_vec3 surface_normal;
    /// The triangle's number within the body's shape, to look up a material by.
    uint32_t triangle;
    /// Whether it is a character.
    bool is_character;
} sf_hit;

/// Something that a solid overlaps.
typedef struct sf_overlap {
    /// Set by `sf_default_overlap`.
    uint32_t size;
    /// The body, or the character.
    uint32_t body;
    /// How far the solid must move along `normal` to be clear.
    double depth;
    /// The unit direction out.
    sf_vec3 normal;
    /// The nearest point of the surface.
    sf_vec3 point;
    /// Whether it is a character.
    bool is_character;
} sf_overlap;

/// Sets all but `size` to the defaults.
sf_status sf_init_filter(sf_filter *filter);

/// Finds the first surface on the line from `origin` to `origin + reach`, or gives SF_NONE.
sf_status sf_world_cast_ray(sf_world world, sf_vec3 origin, sf_vec3 reach, const sf_filter *filter, sf_hit *hit);

/// Finds the first surface that a solid touches as it moves, or gives SF_NONE. One that starts in touch is stopped only
/// if it moves closer.
sf_status sf_world_cast_solid(sf_world world, sf_solid solid, sf_vec3 motion, const sf_filter *filter, sf_hit *hit);

/// Lists what a solid overlaps, by rising id.
sf_status sf_world_get_overlaps(
    sf_world world,
    sf_solid solid,
    const sf_filter *filter,
    sf_overlap *overlaps,
    size_t capacity,
    size_t *count);

// ---- Input ----------------------------------------------------------------------------------------------------------

/// A set of buttons.
typedef uint32_t sf_button;
/// Jumps, mantles, and rises in water and in flight.
#define SF_BUTTON_JUMP (1u << 0)
/// Raises the top speed.
#define SF_BUTTON_SPRINT (1u << 1)
/// Crouches, lies down, and sinks in water and in flight.
#define SF_BUTTON_CROUCH (1u << 2)
/// Slides.
#define SF_BUTTON_SLIDE (1u << 3)
/// Dashes.
#define SF_BUTTON_DASH (1u << 4)
/// Starts and ends flight.
#define SF_BUTTON_FLY (1u << 5)
/// Falls through one-way bodies.
#define SF_BUTTON_DROP (1u << 6)
/// The first of the game's own 16 buttons. Shift it left for the others.
#define SF_BUTTON_GAME (1u << 16)

/// The axes that an input's move and yaw are in.
typedef uint32_t sf_frame;
/// The world's.
#define SF_FRAME_WORLD 0u
/// The base's, or the world's when there is none.
#define SF_FRAME_BASE 1u
/// For the move, the character's: -Z is forward and X is right. The yaw is the world's.
#define SF_FRAME_FACING 2u

/// What a character is asked to do for one tick. Values are rounded as they are read, so that every machine agrees.
typedef struct sf_input {
    /// Set by `sf_default_input`.
    uint32_t size;
    /// The buttons that are held. The character works out presses itself.
    sf_button buttons;
    /// The direction to move in. Its length, up to 1, is how far the stick is pushed.
    sf_vec3 movement;
    /// With `has_yaw`, the facing to take: 0 looks along -Z, and 90 along -X.
    double yaw;
    /// Degrees to turn left by. Unlike `yaw` this adds to a base's turn, so it suits a mouse.
    double turn;
    /// The aim above the horizon, from -90 to 90 degrees.
    double pitch;
    /// With `has_root_motion`, an animation's displacement in the character's axes, in place of the mode's move.
    sf_vec3 root_motion;
    /// The game's own axes, each from -1 to 1.
    double axes[8];
    /// The axes that `movement` and `yaw` are in.
    sf_frame frame;
    /// Whether `yaw` counts.
    bool has_yaw;
    /// Whether `root_motion` counts.
    bool has_root_motion;
} sf_input;

/// Creates a latch.
sf_status sf_latch_create(sf_latch *latch);

/// Destroys the handle.
sf_status sf_latch_destroy(sf_latch latch);

/// Notes one frame's input. Turns and root motion add up until the next tick.
sf_status sf_latch_record(sf_latch latch, const sf_input *input);

/// Gets the degrees turned since the last tick. A camera adds them, to answer the mouse on every frame.
sf_status sf_latch_get_pending_turn(sf_latch latch, double *degrees);

/// Takes the input for the next tick.
sf_status sf_latch_take(sf_latch latch, sf_input *input);

// ---- Characters -----------------------------------------------------------------------------------------------------

/// A buffer of this many bytes holds any saved state.
#define SF_MAX_STATE 1024u

/// How a character starts. By default it is at rest at the origin, with Y up, facing along -Z.
typedef struct sf_character_def {
    /// Set by `sf_default_character_def`.
    uint32_t size;
    /// The id by which others stand on it and a server knows it, which no body may have. By default, SF_NO_ID.
    uint32_t id;
    /// Its settings, or the null handle for the default ones.
    sf_config config;
    /// The game's own modes and data, or the null handle for none.
    sf_game game;
    /// Its feet.
    sf_vec3 position;
    /// Added to the velocity of the ground that it starts on.
    sf_vec3 velocity;
    /// Its up axis. Gravity points against it.
    sf_vec3 up;
    /// Its facing: 0 looks along -Z, and 90 along -X.
    double yaw;
} sf_character_def;

/// Where a character is and how it moves.
typedef struct sf_state {
    /// Set by `sf_default_state`.
    uint32_t size;
    /// The form that it collides with now.
    sf_form form;
    /// Its feet.
    sf_vec3 position;
    /// Its velocity in the world, the base's included.
    sf_vec3 velocity;
    /// Its velocity relative to the base: the one to animate legs by.
    sf_vec3 relative_velocity;
    /// The unit direction that it faces.
    sf_vec3 forward;
    /// Its unit up axis.
    sf_vec3 up;
    /// The direction to draw the body in, which follows the travel in a slide.
    sf_vec3 body_forward;
    /// The up axis to draw the body with, which leans in a slide.
    sf_vec3 body_up;
    /// The unit normal of the face that it stands on, or zero.
    sf_vec3 ground_normal;
    /// Its facing, from -180 to 180 degrees.
    double yaw;
    /// Its radius now.
    double radius;
    /// Its height now.
    double height;
    /// What its top speeds are multiplied by.
    double speed_scale;
    /// What gravity is multiplied by.
    double gravity_scale;
    /// The name of its mode, such as "walking" or "falling".
    const char *mode;
    /// The body or the character that carries it, or SF_NO_ID.
    uint32_t base;
    /// The body or the character that it stands on, or SF_NO_ID.
    uint32_t ground;
    /// The triangle that it stands on, to look up a material by.
    uint32_t ground_triangle;
    /// The buttons that were held on its last tick.
    sf_button buttons;
    /// Whether something supports it.
    bool is_grounded;
    /// Whether it is lower than when standing.
    bool is_crouched;
} sf_state;

/// Sets all but `size` to the defaults.
sf_status sf_init_character_def(sf_character_def *def);

/// Creates a character. Within 2 cm of walkable ground it starts on it, and inside something at the nearest free place.
sf_status sf_character_create(sf_world world, const sf_character_def *def, sf_character *character);

/// Creates a copy, with the same id. A copy of a server's or a client's character belongs to neither.
sf_status sf_character_copy(sf_character original, sf_character *character);

/// Destroys the handle. A character that belongs to a server or a client stays there.
sf_status sf_character_destroy(sf_character character);

/// Plays one tick, which the world must have reached. To replay, restore a state and step through old ticks again.
/// Characters that must block each other are stepped by a crowd instead.
sf_status sf_character_step(sf_character character, sf_world world, sf_tick tick, const sf_input *input);

/// Plays one tick at `velocity`, relative to the base, with no mode, gravity or acceleration. On the ground, a velocity
/// that does not rise walks, with steps and slopes. The state's `relative_velocity` is then what walls and floors left.
sf_status sf_character_move_and_slide(sf_character character, sf_world world, sf_tick tick, sf_vec3 velocity);

/// Gets where its feet are.
sf_status sf_character_get_position(sf_character character, sf_vec3 *position);

/// Gets where it is and how it moves.
sf_status sf_character_get_state(sf_character character, sf_state *state);

/// Gets its id, or SF_NO_ID.
sf_status sf_character_get_id(sf_character character, uint32_t *id);

/// Lists the volumes that it is in, by rising id. There are at most 12.
sf_status sf_character_get_volumes(sf_character character, uint32_t *ids, size_t capacity, size_t *count);

/// Creates a copy of its settings.
sf_status sf_character_copy_config(sf_character character, sf_config *config);

/// Copies out the game's own data. `count` must be the game's `data_size`.
sf_status sf_character_get_data(sf_character character, void *data, size_t count);

/// Replaces the game's own data. `count` must be the game's `data_size`.
sf_status sf_character_set_data(sf_character character, const void *data, size_t count);

/// Writes its whole state, with its mode and the game's data. Later versions can read the bytes, on any machine.
sf_status sf_character_save(sf_character character, void *bytes, size_t capacity, size_t *count);

/// Restores a state that this character or another of the same game saved. The bytes are checked.
sf_status sf_character_restore(sf_character character, const void *bytes, size_t count);

/// Writes where its feet would be after each of `count` steps of `dt` seconds if `input` were held, for motion matching
/// and for aiming a jump. It must have played the world's newest tick, and is not changed. `count` is at most 10,000.
sf_status sf_character_forecast(
    sf_character character,
    sf_world world,
    const sf_input *input,
    double dt,
    sf_vec3 *positions,
    size_t count);

// ---- Changing a character between ticks -----------------------------------------------------------------------------

/// Where a layered move goes.
typedef uint32_t sf_move_kind;
/// At the velocity `vector`.
#define SF_MOVE_CONSTANT 0u
/// Away from the point `vector` at the speed `amount`, or toward it if that is negative.
#define SF_MOVE_RADIAL 1u
/// To the point `vector`, which is in the frame of `body` if there is one.
#define SF_MOVE_TO_POINT 2u
/// By `vector`, along a parabola that peaks `amount` metres above the straight line.
#define SF_MOVE_JUMP_ARC 3u

/// The velocity that a layered move leaves behind.
typedef uint32_t sf_finish;
/// An arc keeps its last velocity, and the other kinds discard theirs.
#define SF_FINISH_USUAL 0u
/// None of its own.
#define SF_FINISH_DISCARD 1u
/// Its last velocity.
#define SF_FINISH_KEEP 2u
/// Its last velocity, but no faster than `finish_speed`.
#define SF_FINISH_CLAMP 3u
/// `finish_velocity`.
#define SF_FINISH_SET 4u

/// A timed move on top of the mode, such as a knockback or a leap. It collides, rides platforms and is saved.
typedef struct sf_layered_move {
    /// Set by `sf_default_layered_move`.
    uint32_t size;
    /// Where it goes.
    sf_move_kind kind;
    /// A velocity, a point or a displacement, as the kind says.
    sf_vec3 vector;
    /// A speed or a height, as the kind says.
    double amount;
    /// In seconds.
    double duration;
    /// The body that a point is on, or SF_NO_ID.
    uint32_t body;
    /// What velocity it leaves behind.
    sf_finish finish;
    /// For a finish that clamps.
    double finish_speed;
    /// For a finish that sets.
    sf_vec3 finish_velocity;
    /// Of several that are not additive, the highest plays.
    int8_t priority;
    /// A number to cancel it by, and to know its event by.
    uint8_t tag;
    /// Whether it adds to the character's own movement, instead of replacing it.
    bool is_additive;
    /// Whether it acts only across the up axis, so that the character keeps to the ground or falls.
    bool has_gravity;
} sf_layered_move;

/// Sets all but `size` to the defaults.
sf_status sf_init_layered_move(sf_layered_move *layered);

/// Adds a velocity. An upward part lifts the character off the ground.
sf_status sf_character_add_impulse(sf_character character, sf_vec3 velocity);

/// Sets its velocity in the world.
sf_status sf_character_set_velocity(sf_character character, sf_vec3 velocity);

/// Puts its feet somewhere else, at rest, and ends its mode and its layered moves.
sf_status sf_character_teleport(sf_character character, sf_vec3 position);

/// Moves and turns it rigidly from one pose to another, keeping its motion, for a portal or a floating origin.
sf_status sf_character_shift(sf_character character, sf_pose from, sf_pose to);

/// Sets its facing.
sf_status sf_character_set_yaw(sf_character character, double yaw);

/// Points its up axis, and gravity against it, another way. It turns on the first tick that it has room to.
sf_status sf_character_set_up(sf_character character, sf_vec3 up);

/// Multiplies its top speeds, by 0 to 1000.
sf_status sf_character_set_speed_scale(sf_character character, double scale);

/// Multiplies its gravity, by 0 to 1000.
sf_status sf_character_set_gravity_scale(sf_character character, double scale);

/// Multiplies its radius and its heights, each by 0.1 to 10. It shrinks at once, and grows when there is room.
sf_status sf_character_set_size_scale(sf_character character, double radius, double height);

/// Makes a body its base whatever it stands on, as inside a train. SF_NO_ID ends that.
sf_status sf_character_set_parent(sf_character character, uint32_t body);

/// Starts a layered move. At most three run at once.
sf_status sf_character_add_move(sf_character character, const sf_layered_move *layered);

/// Stops the layered moves with this tag.
sf_status sf_character_cancel_moves(sf_character character, uint8_t tag);

/// Changes its settings from the next tick. A larger size or another form is taken when there is room.
sf_status sf_character_set_config(sf_character character, sf_config config);

// ---- What a tick came to: events, contacts, impulses, and where to draw ---------------------------------------------

/// The most events in one tick.
#define SF_MAX_EVENTS 32u

/// The most contacts in one tick.
#define SF_MAX_CONTACTS 8u

/// The most impulses in one tick.
#define SF_MAX_IMPULSES 4u

/// What happened.
typedef uint32_t sf_event_kind;
/// Something that this header has no constant for. `name` says what.
#define SF_EVENT_OTHER 0u
/// It jumped, from the ground, the air, a wall or a ladder.
#define SF_EVENT_JUMPED 1u
/// It reached the ground, closing at `value` metres a second.
#define SF_EVENT_LANDED 2u
/// It lost the ground.
#define SF_EVENT_LEFT_GROUND 3u
/// It took a step of `value` metres. Negative is down.
#define SF_EVENT_STEPPED 4u
/// It became lower than when standing.
#define SF_EVENT_CROUCHED 5u
/// It stood up.
#define SF_EVENT_STOOD 6u
/// `mode` took over from `previous_mode`.
#define SF_EVENT_MODE_CHANGED 7u
/// `body` carries it in place of `previous_body`. Either may be SF_NO_ID.
#define SF_EVENT_BASE_CHANGED 8u
/// `body` overlaps it by `value` metres, with no way out. This is reported on every tick that it lasts.
#define SF_EVENT_CRUSHED 9u
/// It entered the volume `body`.
#define SF_EVENT_ENTERED 10u
/// It left the volume `body`.
#define SF_EVENT_EXITED 11u
/// The layered move whose tag is `code` ran to its end.
#define SF_EVENT_MOVE_FINISHED 12u
/// The tick reached a limit, and did less than was asked.
#define SF_EVENT_CUT_SHORT 13u
/// A game's own mode emitted `code`.
#define SF_EVENT_CUSTOM 14u
/// On a client: the server's news moved the character by `value` metres.
#define SF_EVENT_CORRECTED 100u
/// On a client: `body` was inserted, or has come into interest.
#define SF_EVENT_BODY_APPEARED 101u
/// On a client: `body` was removed, or has gone out of interest.
#define SF_EVENT_BODY_VANISHED 102u
/// On a client: the server has changed `body`.
#define SF_EVENT_BODY_CHANGED 103u

/// Something that happened, for sound, animation and the game's rules. Its kind says which fields count.
typedef struct sf_event {
    /// Set by `sf_default_event`.
    uint32_t size;
    /// What happened.
    sf_event_kind kind;
    /// The kind's name in traces, such as "landed".
    const char *name;
    /// The mode that began, or "".
    const char *mode;
    /// The mode that ended, or "".
    const char *previous_mode;
    /// A speed, a height or a distance.
    double value;
    /// On a client, the number of its tick.
    uint64_t tick;
    /// On a client, the character that it happened to.
    uint32_t character;
    /// A body, or SF_NO_ID.
    uint32_t body;
    /// The base before, or SF_NO_ID.
    uint32_t previous_body;
    /// A tag, or the game's own code.
    uint32_t code;
    /// On a client, whether this was given earlier and has turned out not to happen.
    bool is_withdrawn;
} sf_event;

/// Which side of a character a contact is on.
typedef uint32_t sf_contact_kind;
/// It supports the character.
#define SF_CONTACT_FLOOR 0u
/// It is too steep to stand on.
#define SF_CONTACT_WALL 1u
/// It faces down by more than 45 degrees.
#define SF_CONTACT_CEILING 2u

/// A surface that a character touches.
typedef struct sf_contact {
    /// Set by `sf_default_contact`.
    uint32_t size;
    /// Floor, wall or ceiling.
    sf_contact_kind kind;
    /// Where it is touched.
    sf_vec3 point;
    /// The unit direction that it pushes in.
    sf_vec3 normal;
    /// The unit normal of the face itself. On the edge of a step it is the tread's.
    sf_vec3 surface_normal;
    /// The body, or the other character.
    uint32_t body;
    /// The triangle's number within the body's shape.
    uint32_t triangle;
    /// Whether it is another character.
    bool is_character;
} sf_contact;

/// A push that a character gave a body with a mass. Apply it in the physics engine once, and not again in a replay.
typedef struct sf_impulse {
    /// Set by `sf_default_impulse`.
    uint32_t size;
    /// The body.
    uint32_t body;
    /// Where it acts, in the world.
    sf_vec3 point;
    /// In newton seconds.
    sf_vec3 momentum;
    /// Whether it answers the body's running into the character. Leave these out if the engine has a collider for that.
    bool is_reaction;
} sf_impulse;

/// Where to draw a character.
typedef struct sf_placement {
    /// Set by `sf_default_placement`.
    uint32_t size;
    /// Its feet.
    sf_vec3 position;
    /// The rotation that takes -Z to `forward` and Y to `up`.
    sf_quat rotation;
    /// The unit direction that it faces.
    sf_vec3 forward;
    /// Its unit up axis.
    sf_vec3 up;
    /// Its height.
    double height;
} sf_placement;

/// Lists the events of its last tick, in order. On a client, poll the client's events instead.
sf_status sf_character_get_events(sf_character character, sf_event *events, size_t capacity, size_t *count);

/// Lists the floor that its last tick ended on, and the walls and ceilings that stopped or pushed it.
sf_status sf_character_get_contacts(sf_character character, sf_contact *contacts, size_t capacity, size_t *count);

/// Lists what its pushing, its weight and its being hit gave to bodies with a mass in its last tick.
sf_status sf_character_get_impulses(sf_character character, sf_impulse *impulses, size_t capacity, size_t *count);

/// Gets its base's poses at the start and the end of its last tick, to carry a planted foot or a camera with. SF_NONE
/// if nothing carried it.
sf_status sf_character_get_base_motion(sf_character character, sf_pose *start, sf_pose *end);

/// Gets where to draw it a `fraction` of the way through its last tick, from 0 to 1. A rider keeps its place on a body
/// that is drawn at the same fraction.
sf_status sf_character_get_placement(sf_character character, double fraction, sf_placement *placement);

/// Creates a smoother in which a jolt halves every `half_life` seconds. 0.05 suits most games.
sf_status sf_smoother_create(double half_life, sf_smoother *smoother);

/// Destroys the handle.
sf_status sf_smoother_destroy(sf_smoother smoother);

/// Takes in the tick of `dt` seconds that a character has just played. Call it after every tick.
sf_status sf_smoother_follow(sf_smoother smoother, sf_character character, double dt);

/// Gets where to put the view a `fraction` of the way through that tick. Its `height` is the smoothed one.
sf_status sf_smoother_get_view(sf_smoother smoother, sf_character character, double fraction, sf_placement *view);

// ---- Crowds ---------------------------------------------------------------------------------------------------------

/// Creates a crowd. A parallel one steps on a pool with a thread for each core, where callbacks then run too. The pool
/// is started on first use and never ends, so the library must not be unloaded after that.
sf_status sf_crowd_create(bool is_parallel, sf_crowd *crowd);

/// Destroys the handle.
sf_status sf_crowd_destroy(sf_crowd crowd);

/// Plays one tick for `count` characters, each with the input at its place. Either all have a game, or none has.
sf_status sf_crowd_step(
    sf_crowd crowd,
    sf_world world,
    sf_tick tick,
    const sf_character *characters,
    const sf_input *inputs,
    size_t count);

/// As `sf_character_move_and_slide`, for `count` characters, each at the velocity at its place.
sf_status sf_crowd_move_and_slide(
    sf_crowd crowd,
    sf_world world,
    sf_tick tick,
    const sf_character *characters,
    const sf_vec3 *velocities,
    size_t count);

/// Gets the states of `count` characters in one call. On an error, those before the one at fault have been written.
sf_status sf_character_get_states(const sf_character *characters, sf_state *states, size_t count);

// ---- A game's own modes and data ------------------------------------------------------------------------------------

/// The most bytes of a game's own data in each character.
#define SF_MAX_DATA 128u

/// Says whether a mode takes over.
typedef bool (*sf_condition)(sf_motor motor, void *data, void *user);

/// Runs as a mode begins or ends.
typedef void (*sf_hook)(sf_motor motor, void *data, void *user);

/// Plays `dt` seconds, which may be the rest of a tick.
typedef void (*sf_step)(sf_motor motor, void *data, void *user, double dt);

/// Says that no callback will run again.
typedef void (*sf_release)(void *user);

/// How tall a character is in a mode. It grows only when there is room.
typedef uint32_t sf_stance;
/// Crouched or standing, as the input says.
#define SF_STANCE_FREE 0u
/// Standing.
#define SF_STANCE_STANDING 1u
/// Crouched.
#define SF_STANCE_CROUCHED 2u
/// The mode's `height`.
#define SF_STANCE_HEIGHT 3u
/// Crouched while the button is held, even where crouch toggles.
#define SF_STANCE_CROUCHED_WHILE_HELD 4u

/// The part that a mode plays, by which the built-in modes decide whether they may follow it.
typedef uint32_t sf_role;
/// No dash, mantle or wall run starts from it.
#define SF_ROLE_NONE 0u
/// On foot.
#define SF_ROLE_WALK 1u
/// In the air.
#define SF_ROLE_FALL 2u
/// A slide.
#define SF_ROLE_SLIDE 3u
/// Lying down.
#define SF_ROLE_PRONE 4u
/// Running on a wall.
#define SF_ROLE_WALL_RUN 5u
/// In water.
#define SF_ROLE_SWIM 6u
/// On a ladder.
#define SF_ROLE_CLIMB 7u
/// Hanging from a ledge.
#define SF_ROLE_HANG 8u
/// Sliding down a wall.
#define SF_ROLE_WALL_SLIDE 9u

/// One way of moving. Only `name` and `step` must be set. Every default is zero.
typedef struct sf_mode_def {
    /// Set by `sf_default_mode_def`.
    uint32_t size;
    /// How tall the character is.
    sf_stance stance;
    /// A name of up to 48 bytes that no other mode has. Saved states know the mode by it.
    const char *name;
    /// Whether it takes over now. It is asked as each tick starts, before the built-in modes, unless it is active.
    sf_condition entry;
    /// Whether it takes over when another mode leaves, and at spawning.
    sf_condition fallback;
    /// Runs once as it becomes active.
    sf_hook enter;
    /// Moves the character. The mode goes on unless this calls `sf_motor_leave` or `sf_motor_switch`.
    sf_step step;
    /// Runs once as it ends, for whatever reason.
    sf_hook exit;
    /// Handed to each of its callbacks.
    void *user;
    /// For SF_STANCE_HEIGHT.
    double height;
    /// The part that it plays.
    sf_role role;
    /// Whether it keeps to the ground, and ends without any.
    bool is_grounded;
    /// Whether no other mode's `entry` is asked while it is active.
    bool is_uninterruptible;
    /// Whether root motion leaves it without gravity.
    bool is_weightless;
    /// Whether nothing blocks, pushes or crushes it. It then moves with `sf_motor_pass_through`.
    bool is_intangible;
} sf_mode_def;

/// What a game adds to its characters. Every default is zero.
typedef struct sf_game_def {
    /// Set by `sf_default_game_def`.
    uint32_t size;
    /// Up to 64 modes, which are asked in this order.
    const sf_mode_def *modes;
    /// How many there are.
    size_t mode_count;
    /// The size of the data in each character, up to SF_MAX_DATA.
    size_t data_size;
    /// Runs on every tick, before any mode: the place for stamina and cooldowns. It may be null.
    sf_step tick;
    /// Runs once the handle and all that were made with it are destroyed, on the thread that ends the last. It may be
    /// null, and does not run if creating the game fails.
    sf_release release;
    /// Handed to `tick` and `release`.
    void *user;
} sf_game_def;

/// Creates a game. The definitions are copied.
sf_status sf_game_create(const sf_game_def *def, sf_game *game);

/// Destroys the handle. Characters keep the game for as long as they need it.
sf_status sf_game_destroy(sf_game game);

// ---- Within a mode: the motor ---------------------------------------------------------------------------------------

/// What a mode most often needs, as it is at this point of the tick.
typedef struct sf_context {
    /// Set by `sf_default_context`.
    uint32_t size;
    /// The part that the active mode plays.
    sf_role role;
    /// The tick that is being played.
    sf_tick tick;
    /// The feet.
    sf_vec3 position;
    /// The character's own velocity, which `sf_motor_set_velocity` sets.
    sf_vec3 velocity;
    /// The unit up axis.
    sf_vec3 up;
    /// The move input in the world's axes, across the up axis, up to 1 long.
    sf_vec3 wish;
    /// The move input for swimming and flying: it follows the aim, jump rises and crouch sinks.
    sf_vec3 free_wish;
    /// Gravity along the down direction, with the game's scale and any updraught.
    double gravity;
    /// The grip of the ground, or 1 in the air.
    double grip;
    /// The top speed on foot for the present stance and input.
    double top_speed;
    /// The buttons that are held.
    sf_button held;
    /// Those that went down on this tick, and have not been consumed.
    sf_button pressed;
    /// Those held since a press that has not been consumed. A mode that starts on these starts as soon as it can.
    sf_button waiting;
    /// Those that came up on this tick.
    sf_button released;
    /// Whether something supports the character.
    bool is_grounded;
    /// Whether the input asks for a crouch, held or toggled.
    bool wants_crouch;
} sf_context;

/// What a move came to.
typedef struct sf_moved {
    /// Set by `sf_default_moved`.
    uint32_t size;
    /// The last wall or ceiling that deflected it, or SF_NO_ID.
    uint32_t body;
    /// The share of its time that was used. It is below 1 only if a fall landed or a walk lost the ground.
    double fraction;
    /// Where that wall was touched.
    sf_vec3 point;
    /// The unit direction that the wall pushed in.
    sf_vec3 normal;
    /// Whether anything deflected it.
    bool is_deflected;
} sf_moved;

/// A velocity at the end of a time step, and the ground covered during it.
typedef struct sf_motion {
    /// In metres a second.
    sf_vec3 velocity;
    /// In metres.
    sf_vec3 displacement;
} sf_motion;

/// Solves a constant `acceleration` against a `drag` a second exactly, so that the tick rate changes nothing.
sf_status sf_drag(sf_vec3 velocity, sf_vec3 acceleration, double drag, double dt, sf_motion *motion);

/// Moves `velocity` straight toward `target` at `rate` metres a second squared, exactly.
sf_status sf_approach(sf_vec3 velocity, sf_vec3 target, double rate, double dt, sf_motion *motion);

/// Gets the input and the motion as they are now.
sf_status sf_motor_get_context(sf_motor motor, sf_context *context);

/// Gets the character's state as it is now. In `enter`, its mode is the one before.
sf_status sf_motor_get_state(sf_motor motor, sf_state *state);

/// Gets this tick's input, with its aim and the game's own axes.
sf_status sf_motor_get_input(sf_motor motor, sf_input *input);

/// Gets a number from the character's settings.
sf_status sf_motor_get_setting(sf_motor motor, const char *key, double *value);

/// Uses up the presses of these buttons, so that nothing later acts on them.
sf_status sf_motor_consume(sf_motor motor, sf_button buttons);

/// Refuses these buttons for the rest of the tick. Call it from the game's `tick`, for stamina or a stun.
sf_status sf_motor_veto(sf_motor motor, sf_button buttons);

/// Sets a toggled crouch, as a press would. It does nothing where crouch is held.
sf_status sf_motor_set_crouch_toggle(sf_motor motor, bool is_crouched);

/// Sets the character's own velocity. Moves clip it when they meet something.
sf_status sf_motor_set_velocity(sf_motor motor, sf_vec3 velocity);

/// Moves along the ground, over slopes and steps and along walls. If the ground ends, so does the move.
sf_status sf_motor_walk(sf_motor motor, sf_vec3 displacement, sf_moved *moved);

/// Flies for `dt` seconds while the velocity changes evenly to `end_velocity`, and stops on landing.
sf_status sf_motor_fall(sf_motor motor, sf_vec3 end_velocity, double dt, sf_moved *moved);

/// Moves, sliding along whatever is in the way. It lets go of the ground, and finds none.
sf_status sf_motor_slide_along(sf_motor motor, sf_vec3 displacement, sf_moved *moved);

/// Moves as far as is free, and finds what stopped it, or gives SF_NONE. It lets go of the ground.
sf_status sf_motor_safe_move(sf_motor motor, sf_vec3 displacement, sf_hit *hit);

/// Moves through anything, in a mode that is intangible.
sf_status sf_motor_pass_through(sf_motor motor, sf_vec3 displacement);

/// Lowers the character onto ground within `depth` metres, or gives SF_NONE.
sf_status sf_motor_snap_to_floor(sf_motor motor, double depth);

/// Lets go of the ground, so that the next is a landing.
sf_status sf_motor_leave_ground(sf_motor motor);

/// Jumps if that is asked for and allowed, or gives SF_NONE.
sf_status sf_motor_try_jump(sf_motor motor);

/// Jumps with this velocity, whether or not that is allowed, and uses up the press.
sf_status sf_motor_jump(sf_motor motor, sf_vec3 velocity);

/// Gets the ground's unit normal as momentum meets it: on stairs, that of their ramp. In the air it gives SF_NONE.
sf_status sf_motor_get_ramp_normal(sf_motor motor, sf_vec3 *normal);

/// Finds where the feet would rest if they were lowered by up to `depth` metres from `feet`, or gives SF_NONE.
sf_status sf_motor_find_floor(sf_motor motor, sf_vec3 feet, double depth, sf_vec3 *rest);

/// Finds what the character would first touch if it moved, or gives SF_NONE.
sf_status sf_motor_sweep(sf_motor motor, sf_vec3 displacement, sf_hit *hit);

/// Finds the first surface within 4 mm of the line from `origin` to `origin + reach`, or gives SF_NONE.
sf_status sf_motor_cast_ray(sf_motor motor, sf_vec3 origin, sf_vec3 reach, sf_hit *hit);

/// Finds what another solid would first touch, or gives SF_NONE.
sf_status sf_motor_cast_solid(sf_motor motor, sf_solid solid, sf_vec3 displacement, sf_hit *hit);

/// Finds the nearest surface within `reach` metres that is too steep to walk on, or gives SF_NONE.
sf_status sf_motor_find_wall(sf_motor motor, double reach, sf_hit *hit);

/// Gives SF_OK if a solid would overlap nothing, and otherwise SF_NONE.
sf_status sf_motor_fits(sf_motor motor, sf_solid solid);

/// Gets a body's pose a `fraction` of the way through this tick, from 0 to 1. SF_NONE if it is not there.
sf_status sf_motor_get_body_pose(sf_motor motor, uint32_t body, double fraction, sf_pose *pose);

/// Gets the velocity of a body's point, in the same frame as the character's own.
sf_status sf_motor_get_velocity_of(sf_motor motor, uint32_t body, sf_vec3 point, sf_vec3 *velocity);

/// Takes a body, such as a wall, as the base until the mode ends. SF_NONE if the body is gone or has just jumped.
sf_status sf_motor_hold_base(sf_motor motor, uint32_t body);

/// Lets go of a held base. At the end of the tick the character inherits its velocity, or takes its floor.
sf_status sf_motor_release_base(sf_motor motor);

/// Makes velocity that was inherited from a base the character's own. A mode that brakes to rest in the air calls it on
/// every tick.
sf_status sf_motor_absorb_inherited_velocity(sf_motor motor);

/// Turns the facing to a direction.
sf_status sf_motor_face(sf_motor motor, sf_vec3 direction);

/// Leans and turns the drawn body toward these directions. It rights itself on ticks without this call.
sf_status sf_motor_lean_to(sf_motor motor, sf_vec3 body_up, sf_vec3 body_forward);

/// Points the up axis another way, from the next tick that there is room.
sf_status sf_motor_set_up(sf_motor motor, sf_vec3 up);

/// Multiplies the character's top speeds, until it is set again.
sf_status sf_motor_set_speed_scale(sf_motor motor, double scale);

/// Multiplies gravity, until it is set again.
sf_status sf_motor_set_gravity_scale(sf_motor motor, double scale);

/// Starts a layered move, which a client then predicts.
sf_status sf_motor_add_move(sf_motor motor, const sf_layered_move *layered);

/// Stops the layered moves with this tag.
sf_status sf_motor_cancel_moves(sf_motor motor, uint8_t tag);

/// Reports an event of the kind SF_EVENT_CUSTOM. Use this for sounds and effects, since a replay runs callbacks again.
sf_status sf_motor_emit(sf_motor motor, uint32_t code);

/// In a mode's `step`: ends the mode once that returns, and hands `time_left` seconds to whichever mode fits.
sf_status sf_motor_leave(sf_motor motor, double time_left);

/// As `sf_motor_leave`, but hands over to the game's mode at this place in its list.
sf_status sf_motor_switch(sf_motor motor, size_t mode, double time_left);

// ---- Scenario files and levels --------------------------------------------------------------------------------------

/// What a scenario holds.
typedef struct sf_scenario_info {
    /// Set by `sf_default_scenario_info`.
    uint32_t size;
    /// The least id that it does not use. Every greater one is free too.
    uint32_t first_free_id;
    /// How many actors it has.
    uint32_t actor_count;
    /// Ticks a second.
    double tick_rate;
    /// The tick at whose end the actors spawn.
    uint64_t first_tick;
    /// The last tick of a run.
    uint64_t last_tick;
} sf_scenario_info;

/// Reads a scenario file and the files that it names.
sf_status sf_scenario_load(const char *file, sf_scenario *scenario);

/// Reads the text of a scenario. The files that it names are relative to the current folder.
sf_status sf_scenario_parse(const char *toml, sf_scenario *scenario);

/// Reads a .glb, .gltf or .obj level as a scenario with no actors, at `tick_rate` ticks a second. It is scaled, then
/// turned by `degrees` about X, Y and Z.
sf_status sf_scenario_load_level(
    const char *file,
    double scale,
    sf_vec3 degrees,
    double tick_rate,
    sf_scenario *scenario);

/// Destroys the handle. Its worlds and characters go on.
sf_status sf_scenario_destroy(sf_scenario scenario);

/// Gets what it holds.
sf_status sf_scenario_get_info(sf_scenario scenario, sf_scenario_info *info);

/// Gets the name of a body or an actor, or gives SF_NONE.
sf_status sf_scenario_get_name(sf_scenario scenario, uint32_t id, const char **name);

/// Gets the id of the first body, or else of the actor, that has a name, or gives SF_NONE.
sf_status sf_scenario_get_id(sf_scenario scenario, const char *name, uint32_t *id);

/// Creates a world of its bodies at its first tick, which can replay `history` ticks.
sf_status sf_scenario_create_world(sf_scenario scenario, uint32_t history, sf_world *world);

/// Creates the character of the actor at this place in the file. `game` may be the null handle.
sf_status sf_scenario_create_character(
    sf_scenario scenario,
    size_t actor,
    sf_world world,
    sf_game game,
    sf_character *character);

/// Advances one of its worlds to the tick with this number, which it writes. Bodies come and go as the file says.
sf_status sf_scenario_advance(sf_scenario scenario, sf_world world, uint64_t number, sf_tick *tick);

/// Gets what an actor's player asks for on a tick.
sf_status sf_scenario_get_input(sf_scenario scenario, size_t actor, uint64_t number, sf_input *input);

/// Does to an actor's character what the file does just before a tick: impulses, teleports and so on. On an error, the
/// actions before the one at fault have been done.
sf_status sf_scenario_act(sf_scenario scenario, size_t actor, uint64_t number, sf_character character);

/// Starts the bodies whose `start_on` names a volume that a character is in. Call it for each after each tick.
sf_status sf_scenario_start_bodies(sf_scenario scenario, sf_world world, sf_character character);

// ---- What a server and its clients share ----------------------------------------------------------------------------

/// The longest packet. Packets may be lost, repeated and reordered, and a bad one is dropped and counted.
#define SF_MAX_PACKET 1100u

/// The longest message. One that is not reliable may take 1,000 bytes, less two for its length.
#define SF_MAX_MESSAGE 15998u

/// The most bytes that a server shows with a character.
#define SF_MAX_SHOWN 127u

/// Why a connection ended, or never began.
typedef uint32_t sf_reason;
/// It has not ended.
#define SF_REASON_NONE 0u
/// The two sides run different versions of Surefoot.
#define SF_REASON_VERSION 1u
/// They tick at different rates.
#define SF_REASON_TICK_RATE 2u
/// They loaded different levels.
#define SF_REASON_LEVEL 3u
/// They have different settings, games or builds.
#define SF_REASON_CONFIG 4u
/// The server holds as many clients as it may.
#define SF_REASON_FULL 5u
/// The server sent the client away.
#define SF_REASON_KICKED 6u
/// The server closed.
#define SF_REASON_CLOSED 7u
/// The client left.
#define SF_REASON_LEFT 8u
/// Nothing usable came for too long.
#define SF_REASON_TIMED_OUT 9u
/// The transport lost the connection.
#define SF_REASON_LOST 10u

/// A message of the game's own that has arrived.
typedef struct sf_message {
    /// Set by `sf_default_message`.
    uint32_t size;
    /// How many bytes it has.
    uint32_t length;
    /// The number of the tick that it belongs to.
    uint64_t tick;
    /// On a server, the client that sent it.
    uint64_t client;
} sf_message;

/// The counters of one connection.
typedef struct sf_net_stats {
    /// Set by `sf_default_net_stats`.
    uint32_t size;
    /// Bytes sent, without the transport's headers.
    uint64_t bytes_sent;
    /// Bytes received.
    uint64_t bytes_received;
    /// Packets that were received and dropped, as malformed, repeated or stale.
    uint64_t dropped_packets;
    /// On a server, the ticks for which the input had not arrived.
    uint64_t late_inputs;
    /// On a client, how often the server's state was not the predicted one.
    uint64_t corrections;
    /// On a client, the ticks that were run again.
    uint64_t replayed_ticks;
    /// On a client, the furthest that a correction moved the character.
    double largest_correction;
    /// On a client, the smoothed round trip in seconds.
    double round_trip;
    /// On a client, the share of its packets that have lately been lost.
    double loss;
} sf_net_stats;

/// Creates the terms for `tick_rate` ticks a second, the bodies now in `world`, and the settings that characters start
/// from. Do it straight after loading the level. `game` may be the null handle. `build` is any number of the game's
/// that must match too, such as a hash of its code and tuning, or 0.
sf_status sf_terms_create(
    double tick_rate,
    sf_world world,
    sf_config config,
    sf_game game,
    uint64_t build,
    sf_terms *terms);

/// Destroys the handle. Servers and clients keep what they need.
sf_status sf_terms_destroy(sf_terms terms);

/// Gives a number to a body that the server may insert later. Do the same on both sides, before creating either.
sf_status sf_terms_add_prefab(sf_terms terms, uint32_t number, const sf_body_def *def);

/// Gets how many ticks a client's world should remember: four seconds' worth.
sf_status sf_terms_get_history(sf_terms terms, uint32_t *history);

// ---- The server -----------------------------------------------------------------------------------------------------

/// A server's settings.
typedef struct sf_server_def {
    /// Set by `sf_default_server_def`.
    uint32_t size;
    /// The most clients, counting those that wait to be admitted.
    uint32_t max_clients;
    /// The number of the tick that the world is at.
    uint64_t start_tick;
    /// Snapshots a second for each client.
    double snapshot_rate;
    /// A client is sent the characters and replicated bodies within this many metres. It may be infinite.
    double interest_radius;
    /// Characters within this many metres are sent before any others, at full precision.
    double detail_radius;
    /// The bytes a second that each client is sent, headers included. It may be infinite.
    double download_rate;
    /// A client simulates the nearest characters within this many metres with its own.
    double simulation_radius;
    /// A client that is silent for this many seconds is dropped.
    double timeout;
    /// For this many seconds of late input, the last move is repeated.
    double repeat_for;
    /// The seconds of poses that are kept for hit tests.
    double history;
    /// The most metres by which a client's report of its view is believed.
    double view_tolerance;
    /// The fastest that a client's root motion may move it. A game without root motion should set 0.
    double root_motion_speed;
    /// The most other characters that a client is sent.
    uint32_t max_remotes;
    /// The most of them that it simulates.
    uint32_t max_simulated;
    /// The bytes that the transport adds to each packet.
    uint32_t packet_overhead;
    /// Whether to step on a pool of threads, as a parallel crowd does.
    bool is_parallel;
} sf_server_def;

/// What a server tells the game.
typedef uint32_t sf_server_event_kind;
/// Something that this header has no constant for.
#define SF_SERVER_EVENT_OTHER 0u
/// A client with the right terms wants to join. Admit it or kick it.
#define SF_SERVER_EVENT_ASKED 1u
/// A client was turned away.
#define SF_SERVER_EVENT_REFUSED 2u
/// A client has gone, and its character with it.
#define SF_SERVER_EVENT_LEFT 3u

/// Something that a client did.
typedef struct sf_server_event {
    /// Set by `sf_default_server_event`.
    uint32_t size;
    /// What it did.
    sf_server_event_kind kind;
    /// The client.
    uint64_t client;
    /// The id of the character that left with it, or SF_NO_ID.
    uint32_t character;
    /// Why it was refused, or left.
    sf_reason reason;
    /// The reason in words, or "".
    const char *reason_text;
} sf_server_event;

/// Sets all but `size` to the defaults.
sf_status sf_init_server_def(sf_server_def *def);

/// Creates a server with no characters.
sf_status sf_server_create(sf_terms terms, const sf_server_def *def, sf_server *server);

/// Destroys the handle and the server's characters. The handles to those must still be destroyed.
sf_status sf_server_destroy(sf_server server);

/// Takes in a packet from a client.
sf_status sf_server_receive(sf_server server, uint64_t client, const void *packet, size_t count);

/// Takes the next packet to send, and to whom, or gives SF_NONE. `capacity` must be at least SF_MAX_PACKET.
sf_status sf_server_poll_packet(sf_server server, uint64_t *client, void *packet, size_t capacity, size_t *count);

/// Takes the next event, or gives SF_NONE.
sf_status sf_server_poll_event(sf_server server, sf_server_event *event);

/// Lets in a client that asked, to play a character that has an id and the terms' game.
///
/// The character then belongs to the server, which steps it. Its handle still reads and changes it, and the client
/// hears of each change. Once it has left, the handle gives SF_ERROR_NOT_FOUND, and must still be destroyed.
sf_status sf_server_admit(sf_server server, uint64_t client, sf_character character);

/// As `sf_server_admit`, for a character that no client plays.
sf_status sf_server_add(sf_server server, sf_character character);

/// Removes the character with this id, and kicks the client that plays it.
sf_status sf_server_remove(sf_server server, uint32_t id);

/// Sends a client away, whether it was admitted or only asked.
sf_status sf_server_kick(sf_server server, uint64_t client);

/// Says that the transport has lost a client, so that its character goes now and not at the timeout.
sf_status sf_server_lose(sf_server server, uint64_t client);

/// Sends every client away. Poll and send the packets afterwards.
sf_status sf_server_close(sf_server server);

/// Gets the tick that the next step will run.
sf_status sf_server_get_next_tick(sf_server server, sf_tick *tick);

/// Runs the next tick, which the world must have been advanced to, and writes the snapshots that are due. If a change
/// that is due cannot be made, it gives an error, and the tick has run without that change.
sf_status sf_server_step(sf_server server, sf_world world);

/// Sets the input of a character that no client plays. It is repeated, without what happens once, until it is set
/// again.
sf_status sf_server_set_input(sf_server server, uint32_t id, const sf_input *input);

/// Gets the input that a character was given on the last tick, for the game's own buttons, or gives SF_NONE.
sf_status sf_server_get_input(sf_server server, uint32_t id, sf_input *input);

/// Tests a client's shot of the last tick against the other characters as that client saw them, and against the world.
/// Cast it from where the client's character now is. A miss gives SF_NONE.
sf_status sf_server_cast_ray_as_seen(
    sf_server server,
    sf_world world,
    uint64_t client,
    sf_vec3 origin,
    sf_vec3 reach,
    sf_hit *hit);

/// Sends a client a message of the game's own. A reliable one arrives once and in order.
sf_status sf_server_send(sf_server server, uint64_t client, bool is_reliable, const void *bytes, size_t count);

/// As `sf_server_send`, to every admitted client. If too many wait for one, it gives an error, and the others get it.
sf_status sf_server_broadcast(sf_server server, bool is_reliable, const void *bytes, size_t count);

/// Takes the next message whose tick has been run, or gives SF_NONE. One that does not fit waits, with its length
/// written.
sf_status sf_server_poll_message(sf_server server, void *bytes, size_t capacity, sf_message *message);

/// Shows other clients up to SF_MAX_SHOWN bytes with a character, such as its health, until others are shown.
sf_status sf_server_show(sf_server server, uint32_t id, const void *bytes, size_t count);

/// Sets how much a character matters to other clients when bandwidth is short. It is 1 at first, and 0 hides it.
sf_status sf_server_set_importance(sf_server server, uint32_t id, double importance);

/// Gets the counters of a client, or gives SF_NONE if it has gone.
sf_status sf_server_get_stats(sf_server server, uint64_t client, sf_net_stats *stats);

// ---- Changes that a server makes on a tick --------------------------------------------------------------------------
// Each is made just before the tick with the number `tick`, which must not have been run. With a round trip's notice,
// clients predict it and need no correction.

/// Adds a velocity to a character.
sf_status sf_server_schedule_impulse(sf_server server, uint32_t id, uint64_t tick, sf_vec3 velocity);

/// Puts a character's feet somewhere else.
sf_status sf_server_schedule_teleport(sf_server server, uint32_t id, uint64_t tick, sf_vec3 position);

/// Starts a layered move on a character.
sf_status sf_server_schedule_move(sf_server server, uint32_t id, uint64_t tick, const sf_layered_move *layered);

/// Adds one of the terms' prefabs, in place of any body with this id, on the server and on every client.
sf_status sf_server_insert_body(sf_server server, uint32_t body, uint64_t tick, uint32_t prefab, sf_pose pose);

/// Gives a body a prefab's shape and surface. It keeps its place, its motion and its riders.
sf_status sf_server_replace_body(sf_server server, uint32_t body, uint64_t tick, uint32_t prefab);

/// Removes a body.
sf_status sf_server_remove_body(sf_server server, uint32_t body, uint64_t tick);

/// Puts a body at rest at `pose`.
sf_status sf_server_place_body(sf_server server, uint32_t body, uint64_t tick, sf_pose pose);

/// Starts a body in constant motion, as `sf_path_create_steady` describes it.
sf_status sf_server_start_steady(
    sf_server server,
    uint32_t body,
    uint64_t tick,
    sf_pose start,
    sf_vec3 velocity,
    sf_vec3 spin);

/// Starts a body on a path of up to 64 keys, whose time begins with the tick.
sf_status sf_server_start_keys(
    sf_server server,
    uint32_t body,
    uint64_t tick,
    const sf_key *keys,
    size_t count,
    sf_repeat repeat);

/// Starts sending the pose of a body that the game or a physics engine moves. Clients need a posed body with its id.
sf_status sf_server_replicate(sf_server server, uint32_t body);

/// Stops sending a body's pose. Clients leave it where it is at the end of the next tick.
sf_status sf_server_stop_replicating(sf_server server, uint32_t body);

// ---- The client -----------------------------------------------------------------------------------------------------

/// A client's settings.
typedef struct sf_client_def {
    /// Set by `sf_default_client_def`.
    uint32_t size;
    /// The buttons that fire. While one is held, the client tells the server what it sees. By default, the game's own.
    sf_button view_buttons;
    /// The seconds by which inputs should be early at the server, on top of what jitter and loss need.
    double margin;
    /// The bytes a second that inputs may take.
    double upload_rate;
    /// The seconds in which what is left of a correction halves on the screen.
    double smoothing;
    /// A correction of more than this many metres is not smoothed.
    double snap_distance;
    /// How many snapshots' time other characters are drawn behind.
    double buffered_snapshots;
    /// The most seconds that another character carries on for without news.
    double extrapolation;
    /// The seconds of silence after which the client gives up.
    double timeout;
} sf_client_def;

/// How far a client has got.
typedef uint32_t sf_phase;
/// The server has not admitted it yet.
#define SF_PHASE_JOINING 0u
/// It is admitted, and is setting its clock.
#define SF_PHASE_WAITING 1u
/// It is predicting.
#define SF_PHASE_PLAYING 2u
/// It is over. To join again, create a new client.
#define SF_PHASE_ENDED 3u

/// Where a client stands.
typedef struct sf_client_info {
    /// Set by `sf_default_client_info`.
    uint32_t size;
    /// How far it has got.
    sf_phase phase;
    /// The id of its character once it is admitted, and until then SF_NO_ID.
    uint32_t id;
    /// Why it ended.
    sf_reason reason;
    /// The reason in words, or "".
    const char *reason_text;
    /// How far through the last predicted tick it draws, from 0 to 1.
    double fraction;
} sf_client_info;

/// Another character, as it should be drawn now.
typedef struct sf_remote {
    /// Set by `sf_default_remote`.
    uint32_t size;
    /// Its id.
    uint32_t id;
    /// Its feet.
    sf_vec3 position;
    /// The rotation that takes -Z to its facing and Y to its up axis.
    sf_quat rotation;
    /// The direction to draw the body in.
    sf_vec3 body_forward;
    /// The up axis to draw the body with.
    sf_vec3 body_up;
    /// Its velocity relative to its base.
    sf_vec3 relative_velocity;
    /// Its radius.
    double radius;
    /// Its height.
    double height;
    /// Its aim above the horizon.
    double pitch;
    /// The name of its mode.
    const char *mode;
    /// Its form.
    sf_form form;
    /// The moving body that it rides or has just jumped from, or SF_NO_ID.
    uint32_t platform;
    /// Whether something supports it.
    bool is_grounded;
    /// Whether it is lower than when standing.
    bool is_crouched;
    /// Whether news of it is late, so that this is a guess.
    bool is_extrapolated;
} sf_remote;

/// Sets all but `size` to the defaults.
sf_status sf_init_client_def(sf_client_def *def);

/// Creates a client, which starts to join as soon as its packets are sent.
sf_status sf_client_create(sf_terms terms, const sf_client_def *def, sf_client *client);

/// Destroys the handle.
sf_status sf_client_destroy(sf_client client);

/// Takes in a packet that arrived at the time `now`.
sf_status sf_client_receive(sf_client client, const void *packet, size_t count, double now);

/// Moves its clocks and its smoothing on to the time `now`.
sf_status sf_client_update(sf_client client, double now);

/// Gets the tick to predict, or gives SF_NONE if none is due.
sf_status sf_client_get_next_tick(sf_client client, sf_tick *tick);

/// Takes in the server's news, replays if it must, and predicts the tick that is due, which the world must be at.
sf_status sf_client_step(sf_client client, sf_world world, const sf_input *input);

/// Takes the next packet to send, or gives SF_NONE. `capacity` must be at least SF_MAX_PACKET.
sf_status sf_client_poll_packet(sf_client client, void *packet, size_t capacity, size_t *count);

/// Takes the next event of its own character, the bodies or the other characters, or gives SF_NONE. Each is given once,
/// however often it is replayed, and one that proves wrong is given again as withdrawn.
sf_status sf_client_poll_event(sf_client client, sf_event *event);

/// Gets where it stands.
sf_status sf_client_get_info(sf_client client, sf_client_info *info);

/// Creates a handle that reads its predicted character. Until the first step, that gives SF_ERROR_NOT_FOUND.
sf_status sf_client_create_character_handle(sf_client client, sf_character *character);

/// Gets where to draw its own character, between ticks and with corrections smoothed. Before it plays, SF_NONE.
sf_status sf_client_get_placement(sf_client client, sf_world world, sf_placement *placement);

/// Gets where to draw a body, to match its riders, or gives SF_NONE.
sf_status sf_client_get_body_pose(sf_client client, sf_world world, uint32_t body, sf_pose *pose);

/// Gets the number of the prefab to draw a body as. SF_NONE if it is as the level has it.
sf_status sf_client_get_prefab(sf_client client, uint32_t body, uint32_t *prefab);

/// Lists the other characters, by rising id.
sf_status sf_client_get_remotes(sf_client client, sf_world world, sf_remote *remotes, size_t capacity, size_t *count);

/// Gets the bytes that the server shows with another character, or gives SF_NONE.
sf_status sf_client_get_shown(sf_client client, uint32_t id, void *bytes, size_t capacity, size_t *count);

/// Tells the server, with the next input, what is drawn now. Call it on the frame that the player fires on.
sf_status sf_client_report_view(sf_client client, sf_world world);

/// Sends the server a message of the game's own, which belongs to the next tick.
sf_status sf_client_send(sf_client client, bool is_reliable, const void *bytes, size_t count);

/// As `sf_server_poll_message`, for the server's messages.
sf_status sf_client_poll_message(sf_client client, void *bytes, size_t capacity, sf_message *message);

/// Leaves the server. Poll and send the packets afterwards.
sf_status sf_client_leave(sf_client client);

/// Says that the transport has lost the server.
sf_status sf_client_lose(sf_client client);

/// Gets its counters.
sf_status sf_client_get_stats(sf_client client, sf_net_stats *stats);

// ---- Defaults -------------------------------------------------------------------------------------------------------
// Start every struct that has a `size` from one of these, whether it goes in or comes out.

SF_DEFINE_DEFAULT(sf_setting, sf_default_setting, 0)
SF_DEFINE_DEFAULT(sf_key, sf_default_key, 0)
SF_DEFINE_DEFAULT(sf_body_def, sf_default_body_def, sf_init_body_def(&value))
SF_DEFINE_DEFAULT(sf_filter, sf_default_filter, sf_init_filter(&value))
SF_DEFINE_DEFAULT(sf_hit, sf_default_hit, 0)
SF_DEFINE_DEFAULT(sf_overlap, sf_default_overlap, 0)
SF_DEFINE_DEFAULT(sf_input, sf_default_input, 0)
SF_DEFINE_DEFAULT(sf_character_def, sf_default_character_def, sf_init_character_def(&value))
SF_DEFINE_DEFAULT(sf_state, sf_default_state, 0)
SF_DEFINE_DEFAULT(sf_layered_move, sf_default_layered_move, sf_init_layered_move(&value))
SF_DEFINE_DEFAULT(sf_event, sf_default_event, 0)
SF_DEFINE_DEFAULT(sf_contact, sf_default_contact, 0)
SF_DEFINE_DEFAULT(sf_impulse, sf_default_impulse, 0)
SF_DEFINE_DEFAULT(sf_placement, sf_default_placement, 0)
SF_DEFINE_DEFAULT(sf_mode_def, sf_default_mode_def, 0)
SF_DEFINE_DEFAULT(sf_game_def, sf_default_game_def, 0)
SF_DEFINE_DEFAULT(sf_context, sf_default_context, 0)
SF_DEFINE_DEFAULT(sf_moved, sf_default_moved, 0)
SF_DEFINE_DEFAULT(sf_scenario_info, sf_default_scenario_info, 0)
SF_DEFINE_DEFAULT(sf_message, sf_default_message, 0)
SF_DEFINE_DEFAULT(sf_net_stats, sf_default_net_stats, 0)
SF_DEFINE_DEFAULT(sf_server_def, sf_default_server_def, sf_init_server_def(&value))
SF_DEFINE_DEFAULT(sf_server_event, sf_default_server_event, 0)
SF_DEFINE_DEFAULT(sf_client_def, sf_default_client_def, sf_init_client_def(&value))
SF_DEFINE_DEFAULT(sf_client_info, sf_default_client_info, 0)
SF_DEFINE_DEFAULT(sf_remote, sf_default_remote, 0)

#undef SF_DEFINE_DEFAULT

// ---- Arithmetic -----------------------------------------------------------------------------------------------------
// For the same bits on every machine, build modes with -ffp-contract=off or /fp:strict, and never with fast maths.

/// A vector from its parts.
static inline sf_vec3 sf_xyz(double x, double y, double z) {
    sf_vec3 vector = {x, y, z};
    return vector;
}

/// A quaternion from its parts.
static inline sf_quat sf_xyzw(double x, double y, double z, double w) {
    sf_quat rotation = {x, y, z, w};
    return rotation;
}

/// A pose with no rotation.
static inline sf_pose sf_pose_at(sf_vec3 position) {
    sf_pose pose = {position, {0, 0, 0, 1}};
    return pose;
}

/// Tick `number` of a timeline with `rate` ticks a second.
static inline sf_tick sf_tick_at_rate(uint64_t number, double rate) {
    sf_tick tick = {number, 1.0 / rate};
    return tick;
}

/// A ball, for a query.
static inline sf_solid sf_sphere(sf_vec3 centre, double radius) {
    sf_solid solid = {{centre.x, centre.y - radius, centre.z}, {0, 1, 0}, radius, 0, SF_FORM_CAPSULE};
    return solid;
}

/// a + b
static inline sf_vec3 sf_add(sf_vec3 a, sf_vec3 b) { return sf_xyz(a.x + b.x, a.y + b.y, a.z + b.z); }
/// a - b
static inline sf_vec3 sf_sub(sf_vec3 a, sf_vec3 b) { return sf_xyz(a.x - b.x, a.y - b.y, a.z - b.z); }
/// A vector times a number.
static inline sf_vec3 sf_scale(sf_vec3 v, double by) { return sf_xyz(v.x * by, v.y * by, v.z * by); }
/// The dot product.
static inline double sf_dot(sf_vec3 a, sf_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
/// A vector's length.
static inline double sf_length(sf_vec3 v) { return sqrt(sf_dot(v, v)); }
/// A vector without its part along a unit axis.
static inline sf_vec3 sf_across(sf_vec3 v, sf_vec3 axis) { return sf_sub(v, sf_scale(axis, sf_dot(v, axis))); }

/// The cross product.
static inline sf_vec3 sf_cross(sf_vec3 a, sf_vec3 b) {
    return sf_xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/// The unit vector along `v`, or zero if it has no length.
static inline sf_vec3 sf_normalize(sf_vec3 v) {
    double length = sf_length(v);
    return sf_scale(v, length > 1e-300 ? 1.0 / length : 0.0);
}

/// A vector turned by a rotation.
static inline sf_vec3 sf_rotate(sf_quat rotation, sf_vec3 v) {
    sf_vec3 axis = {rotation.x, rotation.y, rotation.z};
    sf_vec3 twice = sf_scale(sf_cross(axis, v), 2.0);
    return sf_add(sf_add(v, sf_scale(twice, rotation.w)), sf_cross(axis, twice));
}

/// Where a local point lies in the world.
static inline sf_vec3 sf_point_to_world(sf_pose pose, sf_vec3 local) {
    return sf_add(pose.position, sf_rotate(pose.rotation, local));
}

/// Where a world point lies in a pose's frame.
static inline sf_vec3 sf_point_to_local(sf_pose pose, sf_vec3 world) {
    sf_quat back = {-pose.rotation.x, -pose.rotation.y, -pose.rotation.z, pose.rotation.w};
    return sf_rotate(back, sf_sub(world, pose.position));
}

// ---- Unreal's axes and units ----------------------------------------------------------------------------------------
// Left-handed centimetres: X is forward, Y is right and Z is up.

/// A point, a displacement, a velocity or an impulse.
static inline sf_vec3 sf_vector_from_unreal(sf_vec3 v) { return sf_xyz(v.y / 100, v.z / 100, -v.x / 100); }
static inline sf_vec3 sf_vector_to_unreal(sf_vec3 v) { return sf_xyz(-v.z * 100, v.x * 100, v.y * 100); }
/// A normal or a move input, which keeps its length.
static inline sf_vec3 sf_direction_from_unreal(sf_vec3 v) { return sf_xyz(v.y, v.z, -v.x); }
static inline sf_vec3 sf_direction_to_unreal(sf_vec3 v) { return sf_xyz(-v.z, v.x, v.y); }
/// A box's size. Unreal's extents are half of it.
static inline sf_vec3 sf_size_from_unreal(sf_vec3 v) { return sf_xyz(v.y / 100, v.z / 100, v.x / 100); }
static inline sf_vec3 sf_size_to_unreal(sf_vec3 v) { return sf_xyz(v.z * 100, v.x * 100, v.y * 100); }
/// An angular velocity, in degrees a second on both sides.
static inline sf_vec3 sf_spin_from_unreal(sf_vec3 v) { return sf_xyz(-v.y, -v.z, v.x); }
static inline sf_vec3 sf_spin_to_unreal(sf_vec3 v) { return sf_xyz(v.z, -v.x, -v.y); }
/// An FQuat.
static inline sf_quat sf_rotation_from_unreal(sf_quat q) { return sf_xyzw(-q.y, -q.z, q.x, q.w); }
static inline sf_quat sf_rotation_to_unreal(sf_quat q) { return sf_xyzw(q.z, -q.x, -q.y, q.w); }
/// An FRotator's yaw, or a turn. Its pitch, from -90 to 90, needs no change.
static inline double sf_yaw_from_unreal(double degrees) { return -degrees; }
static inline double sf_yaw_to_unreal(double degrees) { return -degrees; }

// ---- Unity's axes and units -----------------------------------------------------------------------------------------
// Left-handed metres: X is right, Y is up and Z is forward. Sizes need no change.

/// A point, a direction, a velocity or an impulse.
static inline sf_vec3 sf_vector_from_unity(sf_vec3 v) { return sf_xyz(v.x, v.y, -v.z); }
static inline sf_vec3 sf_vector_to_unity(sf_vec3 v) { return sf_xyz(v.x, v.y, -v.z); }
/// An angular velocity, which Unity has in radians a second.
static inline sf_vec3 sf_spin_from_unity(sf_vec3 v) { return sf_scale(sf_xyz(-v.x, -v.y, v.z), 57.29577951308232); }
static inline sf_vec3 sf_spin_to_unity(sf_vec3 v) { return sf_scale(sf_xyz(-v.x, -v.y, v.z), 0.017453292519943295); }
/// A Quaternion.
static inline sf_quat sf_rotation_from_unity(sf_quat q) { return sf_xyzw(-q.x, -q.y, q.z, q.w); }
static inline sf_quat sf_rotation_to_unity(sf_quat q) { return sf_xyzw(-q.x, -q.y, q.z, q.w); }
/// The Euler angle about Y, or a turn.
static inline double sf_yaw_from_unity(double degrees) { return -degrees; }
static inline double sf_yaw_to_unity(double degrees) { return -degrees; }

#ifdef __cplusplus
}
#endif

#endif
