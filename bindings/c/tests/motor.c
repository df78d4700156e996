// What a mode can ask of its motor, against arithmetic. A wall's face is at x = 2, and a far body drifts along Z.
#include "check.h"

enum { WALL = 5, DRIFTER = 6, TAG = 9 };

typedef struct trial {
    void (*act)(sf_motor);
    int steps;
} trial;

static sf_state state_in(sf_motor motor) {
    sf_state state = sf_default_state();
    OK(sf_motor_get_state(motor, &state));
    return state;
}

static bool always(sf_motor motor, void *data, void *user) {
    (void)motor, (void)data, (void)user;
    return true;
}

static void step(sf_motor motor, void *data, void *user, double dt) {
    (void)dt;
    trial *it = user;
    memset(data, 0xFF, SF_MAX_DATA);
    if (it->steps++ == 0) {
        it->act(motor);
    }
}

// Plays some ticks in a mode whose first step acts, and gives the state after them.
static sf_state after(void (*act)(sf_motor), bool is_intangible, int ticks) {
    trial it = {act, 0};
    sf_mode_def mode = sf_default_mode_def();
    mode.name = "a-mode-whose-name-is-as-long-as-a-name-can-be-48";
    mode.entry = always;
    mode.step = step;
    mode.user = &it;
    mode.is_intangible = is_intangible;
    sf_game game;
    sf_game_def def = sf_default_game_def();
    def.modes = &mode;
    def.mode_count = 1;
    def.data_size = SF_MAX_DATA;
    OK(sf_game_create(&def, &game));

    sf_world world = flat_world();
    sf_body_def drifter = box_at(sf_xyz(1, 1, 1), ZERO);
    OK(sf_path_create_steady(sf_pose_at(sf_xyz(0, 10, 30)), sf_xyz(0, 0, 6), ZERO, &drifter.path));
    insert(world, DRIFTER, drifter);
    insert(world, WALL, box_at(sf_xyz(1, 8, 20), sf_xyz(2.5, 4, 0)));
    for (uint32_t i = 0; i < 12; i++) {
        sf_body_def trigger = box_at(sf_xyz(50, 50, 50), ZERO);
        trigger.volume = SF_VOLUME_TRIGGER;
        insert(world, SF_NO_ID - 1 - i, trigger);
    }
    sf_character hero = spawn(world, 1, ZERO, (sf_config){0}, game);
    run(world, hero, moving(0, 0, 0), ticks);
    CHECK(it.steps > 0);
    // With the longest name, the most data and the most volumes, a state still fits SF_MAX_STATE.
    saved largest = save(hero);
    OK(sf_character_restore(hero, largest.bytes, largest.count));
    sf_state state = state_of(hero);
    OK(sf_character_destroy(hero));
    OK(sf_game_destroy(game));
    OK(sf_world_destroy(world));
    return state;
}

static void probe(sf_motor motor) {
    const sf_vec3 eye = {0, 1, 0}, ahead = {4, 0, 0};
    sf_hit hit = sf_default_hit();
    double radius = 0;
    OK(sf_motor_get_setting(motor, "radius", &radius));
    NEAR(radius, state_in(motor).radius, 0);
    OK(sf_motor_cast_ray(motor, eye, ahead, &hit));
    CHECK(hit.body == WALL);
    NEAR(hit.distance, 2 - 0.004, 1e-6);
    NONE(sf_motor_cast_ray(motor, eye, sf_xyz(-4, 0, 0), &hit));
    OK(sf_motor_cast_solid(motor, sf_sphere(eye, 0.75), ahead, &hit));
    NEAR(hit.distance, 1.25, 0.02);
    OK(sf_motor_sweep(motor, ahead, &hit));
    NEAR(hit.distance, 2 - radius, 0.02);
    OK(sf_motor_fits(motor, sf_sphere(eye, 0.75)));
    NONE(sf_motor_fits(motor, sf_sphere(sf_xyz(1.5, 1, 0), 0.75)));

    sf_vec3 found;
    sf_pose pose;
    NONE(sf_motor_find_floor(motor, sf_xyz(-1, 3, 0), 2, &found));
    OK(sf_motor_find_floor(motor, sf_xyz(-1, 3, 0), 4, &found));
    NEAR(sf_length(sf_sub(found, sf_xyz(-1, 0, 0))), 0, 0.02);
    OK(sf_motor_get_body_pose(motor, DRIFTER, 0.5, &pose));
    SAME(pose.position, sf_xyz(0, 10, 30 + 6 * 0.5 / 60));
    NONE(sf_motor_get_body_pose(motor, 77, 0.5, &pose));
    OK(sf_motor_get_velocity_of(motor, DRIFTER, pose.position, &found));
    SAME(found, sf_xyz(0, 0, 6));
}

static void move_to_the_wall_and_along_it(sf_motor motor) {
    sf_hit hit = sf_default_hit();
    sf_moved moved = sf_default_moved();
    NONE(sf_motor_safe_move(motor, sf_xyz(0, 2, 0), &hit));
    OK(sf_motor_safe_move(motor, sf_xyz(4, 0, 0), &hit));
    OK(sf_motor_slide_along(motor, sf_xyz(1, 0, 3), &moved));
    CHECK(hit.body == WALL && moved.is_deflected && moved.body == WALL);
    NONE(sf_motor_snap_to_floor(motor, 1));
    OK(sf_motor_snap_to_floor(motor, 3));
}

static void pass_the_wall(sf_motor motor) { OK(sf_motor_pass_through(motor, sf_xyz(2.5, 1, 0))); }

static void change(sf_motor motor) {
    OK(sf_motor_face(motor, sf_xyz(-1, 0, 0)));
    OK(sf_motor_set_speed_scale(motor, 0.5));
    OK(sf_motor_set_gravity_scale(motor, 3));
    OK(sf_motor_jump(motor, sf_xyz(0, 5, 1)));
}

static void roll_over(sf_motor motor) {
    sf_hit hit = sf_default_hit();
    NONE(sf_motor_safe_move(motor, sf_xyz(-5, 5, 0), &hit));
    OK(sf_motor_set_up(motor, sf_xyz(0, 0, 2)));
}

static void hold(sf_motor motor) { OK(sf_motor_hold_base(motor, DRIFTER)); }

static void hold_and_let_go(sf_motor motor) {
    hold(motor);
    OK(sf_motor_release_base(motor));
}

static void add_moves(sf_motor motor) {
    sf_layered_move push = sf_default_layered_move();
    push.vector = sf_xyz(0, 0, 2);
    push.duration = 0.25;
    push.tag = TAG;
    for (int i = 0; i < 3; i++) {
        OK(sf_motor_add_move(motor, &push));
    }
    FAILS(sf_motor_add_move(motor, &push), FULL, "layered moves");
}

static void add_and_cancel_moves(sf_motor motor) {
    add_moves(motor);
    OK(sf_motor_cancel_moves(motor, TAG));
}

void test_motor(void) {
    NEAR(after(probe, false, 1).position.x, 0, 0);

    sf_state state = after(move_to_the_wall_and_along_it, false, 1);
    NEAR(sf_length(sf_sub(state.position, sf_xyz(2 - state.radius, 0, 3))), 0, 0.03);
    NEAR(after(pass_the_wall, true, 5).position.x, 2.5, 1e-9);

    state = after(change, false, 1);
    NEAR(state.yaw, 90, 1e-9);
    CHECK(state.speed_scale == 0.5 && state.gravity_scale == 3 && !state.is_grounded);
    SAME(state.velocity, sf_xyz(0, 5, 1));
    SAME(after(roll_over, false, 3).up, sf_xyz(0, 0, 1));

    CHECK(after(hold, false, 2).base == DRIFTER && after(hold_and_let_go, false, 2).base != DRIFTER);
    CHECK(after(add_moves, false, 3).position.z > 0);
    NEAR(after(add_moves, false, 30).position.z, 2 * 0.25, 1e-6);
    NEAR(after(add_and_cancel_moves, false, 30).position.z, 0, 0);

    // Half a second to reach 4 m/s covers 1 m, and the other half covers 2.
    sf_motion motion;
    OK(sf_approach(ZERO, sf_xyz(4, 0, 0), 8, 1, &motion));
    SAME(motion.velocity, sf_xyz(4, 0, 0));
    SAME(motion.displacement, sf_xyz(3, 0, 0));
}
