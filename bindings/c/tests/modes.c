// A game's own modes: the example's slide against arithmetic, and the rules of callbacks.
#include "../examples/slide.h"
#include "check.h"

static sf_character spawn_slider(sf_world world, sf_vec3 position) {
    sf_config config;
    sf_game game;
    OK(sf_config_parse("format = 1\ncrouch_toggle = true", &config));
    OK(slide_create_game(&SLIDE_DEFAULTS, &game));
    sf_character hero = spawn(world, 1, position, config, game);
    OK(sf_game_destroy(game));
    OK(sf_config_destroy(config));
    return hero;
}

// Sprints, and presses crouch twice. It gives the level speed just before the slide.
static double start_slide(sf_world world, sf_character hero) {
    run(world, hero, moving(1, 0, SF_BUTTON_SPRINT), 40);
    run(world, hero, moving(1, 0, SF_BUTTON_CROUCH), 1);
    run(world, hero, moving(1, 0, 0), 15);
    double speed = state_of(hero).velocity.x;
    CHECK(is_in(hero, "walking") && speed < SLIDE_DEFAULTS.min_speed);
    run(world, hero, moving(0, 0, SF_BUTTON_CROUCH), 1);
    CHECK(is_in(hero, "my-slide") && event_of(hero, SF_EVENT_CUSTOM).code == SLIDE_STARTED);
    return speed;
}

static void on_the_flat_the_slide_decays_and_replays(void) {
    sf_world world = flat_world();
    sf_character hero = spawn_slider(world, ZERO), twin = spawn_slider(world, ZERO);
    double start = start_slide(world, hero) + 5;
    saved midway = save(hero);
    run(world, hero, moving(0, 0, 0), 29);
    slide_data data;
    OK(sf_character_get_data(hero, &data, sizeof data));
    NEAR(state_of(hero).velocity.x, start * exp(-1.3 * 0.5), 1e-9);
    NEAR(data.metres, start * (1 - exp(-1.3 * 0.5)) / 1.3, 1e-6);

    // The bytes hold the mode and the data, so another character goes on from them.
    saved end = save(hero);
    sf_input rest = moving(0, 0, 0);
    OK(sf_character_restore(twin, midway.bytes, midway.count));
    for (uint64_t number = 58; number <= 86; number++) {
        OK(sf_character_step(twin, world, sf_tick_at_rate(number, 60), &rest));
    }
    CHECK(is_as_saved(twin, &end));

    run_until(world, hero, rest, SF_EVENT_MODE_CHANGED);
    CHECK(is_in(hero, "walking") && !state_of(hero).is_crouched);
    sf_character plain = spawn_plain(world, 2, ZERO);
    FAILS(sf_character_restore(plain, midway.bytes, midway.count), BAD_DATA, "saved state");
    FAILS(sf_character_set_data(hero, &data, 3), INVALID, "16 bytes");
    OK(sf_character_destroy(plain));
    OK(sf_character_destroy(twin));
    OK(sf_character_destroy(hero));
    OK(sf_world_destroy(world));
}

static void downhill_it_nears_the_speed_where_drag_matches_the_pull(void) {
    sf_world world;
    sf_body_def hill = box_at(sf_xyz(600, 1, 20), sf_xyz(0, -0.5 / sf_cos(20), 0));
    hill.pose.rotation = sf_euler(sf_xyz(0, 0, -20));
    OK(sf_world_create(0, &world));
    insert(world, 0, hill);
    sf_character hero = spawn_slider(world, sf_xyz(0, 0.03, 0));
    start_slide(world, hero);
    run(world, hero, moving(0, 0, 0), 480);
    NEAR(sf_length(state_of(hero).velocity), 50 * sf_sin(20) / 1.3, 1e-3);
    NEAR(state_of(hero).body_up.x, sf_sin(20), 1e-3);
    run(world, hero, moving(0, 1, 0), 10);
    CHECK(state_of(hero).velocity.z > 1);
    run(world, hero, moving(0, 0, SF_BUTTON_CROUCH), 1);
    CHECK(is_in(hero, "walking"));
    OK(sf_character_destroy(hero));
    OK(sf_world_destroy(world));
}

// A second game: the first of its buttons clings to a wall, and a jump from there switches to a leap.
typedef struct witness {
    sf_world world;
    sf_character hero;
    sf_motor kept;
    int releases;
} witness;

static bool is_at_wall(sf_motor motor, void *data, void *user) {
    (void)user;
    sf_context now = sf_default_context();
    sf_hit wall = sf_default_hit();
    OK(sf_motor_get_context(motor, &now));
    if (!(now.waiting & SF_BUTTON_GAME) || sf_motor_find_wall(motor, 0.5, &wall) != SF_OK) {
        return false;
    }
    *(uint32_t *)data = wall.body;
    return true;
}

static void take_hold(sf_motor motor, void *data, void *user) {
    (void)user;
    OK(sf_motor_consume(motor, SF_BUTTON_GAME));
    OK(sf_motor_hold_base(motor, *(uint32_t *)data));
    OK(sf_motor_set_velocity(motor, ZERO));
    FAILS(sf_motor_leave(motor, 0), INVALID, "only in its `step`");
}

static void cling(sf_motor motor, void *data, void *user, double dt) {
    witness *seen = user;
    sf_input input = sf_default_input();
    sf_vec3 position;
    CHECK((uintptr_t)data % 16 == 0);
    seen->kept = motor;
    FAILS(sf_character_get_position(seen->hero, &position), BUSY, "sf_character");
    FAILS(sf_world_remove(seen->world, 0), BUSY, "sf_world");
    FAILS(sf_motor_set_velocity(motor, sf_xyz(NAN, 0, 0)), INVALID, "NaN");
    FAILS(sf_motor_switch(motor, 2, dt), NOT_FOUND, "there are 2");
    OK(sf_motor_get_input(motor, &input));
    if (input.axes[7] > 0) {
        OK(sf_motor_switch(motor, 1, dt));
    }
}

static void leap(sf_motor motor, void *data, void *user, double dt) {
    (void)data;
    (void)user;
    sf_moved moved = sf_default_moved();
    OK(sf_motor_set_velocity(motor, sf_xyz(-6, 0, 0)));
    OK(sf_motor_fall(motor, sf_xyz(-6, 0, 0), dt, &moved));
}

static void no_jumping(sf_motor motor, void *data, void *user, double dt) {
    (void)data, (void)user, (void)dt;
    OK(sf_motor_veto(motor, SF_BUTTON_JUMP));
}

static void count_release(void *user) { ((witness *)user)->releases++; }

static void callbacks_keep_to_their_rules(void) {
    witness seen = {flat_world(), {0}, {0}, 0};
    sf_mode_def modes[] = {sf_default_mode_def(), sf_default_mode_def()};
    modes[0].name = modes[1].name = "clinging";
    modes[0].entry = is_at_wall;
    modes[0].enter = take_hold;
    modes[0].step = cling;
    modes[0].user = &seen;
    sf_game game;
    sf_game_def def = sf_default_game_def();
    def.modes = modes;
    def.mode_count = 2;
    def.data_size = sizeof(uint32_t);
    def.tick = no_jumping;
    def.release = count_release;
    def.user = &seen;
    FAILS(sf_game_create(&def, &game), NULL, "`step`");
    modes[1].step = leap;
    FAILS(sf_game_create(&def, &game), INVALID, "two modes");
    modes[1].name = "leaping";
    OK(sf_game_create(&def, &game));

    sf_body_def wall = box_at(sf_xyz(1, 40, 10), ZERO);
    OK(sf_path_create_steady(sf_pose_at(sf_xyz(1, 0, 0)), sf_xyz(0, 2, 0), ZERO, &wall.path));
    insert(seen.world, 5, wall);
    seen.hero = spawn(seen.world, 1, ZERO, (sf_config){0}, game);
    OK(sf_game_destroy(game));
    run(seen.world, seen.hero, moving(0, 0, SF_BUTTON_JUMP), 5);
    CHECK(state_of(seen.hero).is_grounded);
    run(seen.world, seen.hero, moving(0, 0, SF_BUTTON_GAME), 61);
    CHECK(is_in(seen.hero, "clinging") && state_of(seen.hero).base == 5);
    NEAR(state_of(seen.hero).position.y, 2, 0.05);
    FAILS(sf_motor_leave_ground(seen.kept), BAD_HANDLE, "within its callback");

    sf_input push_off = moving(0, 0, 0);
    push_off.axes[7] = 1;
    run(seen.world, seen.hero, push_off, 10);
    CHECK(is_in(seen.hero, "leaping"));
    NEAR(state_of(seen.hero).position.x, -1, 1e-6);

    sf_crowd crowd;
    const sf_character mixed[] = {seen.hero, spawn_plain(seen.world, 2, ZERO)};
    const sf_input inputs[] = {push_off, push_off};
    OK(sf_crowd_create(false, &crowd));
    FAILS(sf_crowd_step(crowd, seen.world, advance(seen.world), mixed, inputs, 2), INVALID, "have a game");
    OK(sf_crowd_destroy(crowd));
    OK(sf_character_destroy(mixed[1]));

    CHECK(seen.releases == 0);
    OK(sf_character_destroy(seen.hero));
    CHECK(seen.releases == 1);
    OK(sf_world_destroy(seen.world));
}

void test_modes(void) {
    on_the_flat_the_slide_decays_and_replays();
    downhill_it_nears_the_speed_where_drag_matches_the_pull();
    callbacks_keep_to_their_rules();
}
