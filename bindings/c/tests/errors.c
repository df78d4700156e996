// Each mistake gives its code and a message that names it, and changes nothing.
#include "check.h"

static void handles(sf_world world, sf_character hero) {
    sf_vec3 position;
    sf_character gone = spawn_plain(world, 2, ZERO);
    OK(sf_character_destroy(gone));
    sf_character next = spawn_plain(world, 3, ZERO);
    FAILS(sf_character_get_position(gone, &position), BAD_HANDLE, "sf_character has been destroyed");
    FAILS(sf_character_destroy(gone), BAD_HANDLE, "destroyed");
    FAILS(sf_character_get_position((sf_character){world.id}, &position), BAD_HANDLE, "no handle of an sf_character");
    FAILS(sf_character_get_position((sf_character){UINT64_MAX}, &position), BAD_HANDLE, "no handle");
    FAILS(sf_character_get_position((sf_character){0}, &position), NULL, "sf_character is null");
    FAILS(sf_character_get_position(hero, NULL), NULL, "`position` is null");
    FAILS(sf_character_step(hero, world, advance(world), NULL), NULL, "`input` is null");

    sf_crowd crowd;
    const sf_character twice[] = {hero, next, hero}, stale[] = {hero, gone};
    sf_input inputs[] = {moving(1, 0, 0), moving(1, 0, 0), moving(1, 0, 0)};
    OK(sf_crowd_create(false, &crowd));
    FAILS(sf_crowd_step(crowd, world, advance(world), twice, inputs, 3), BUSY, "twice");
    FAILS(sf_crowd_step(crowd, world, advance(world), stale, inputs, 2), BAD_HANDLE, "destroyed");
    inputs[1].pitch = NAN;
    FAILS(sf_crowd_step(crowd, world, advance(world), twice, inputs, 2), INVALID, "`pitch` is NaN");
    OK(sf_crowd_step(crowd, world, advance(world), NULL, NULL, 0));
    OK(sf_crowd_destroy(crowd));
    OK(sf_character_destroy(next));
}

static void sizes_and_buffers(sf_world world, sf_character hero) {
    sf_state state = {0};
    FAILS(sf_character_get_state(hero, &state), BAD_SIZE, "`state` is 0");
    sf_input newer = moving(1, 0, 0);
    newer.size += 8;
    FAILS(sf_character_step(hero, world, advance(world), &newer), BAD_SIZE, "as new as the header");

    // On the heap and of just that size, where the address sanitizer sees a byte too many.
    size_t needed = 0, count = 0;
    FAILS(sf_character_save(hero, NULL, 0, &needed), SHORT_BUFFER, "room for 0");
    uint8_t *bytes = malloc(needed);
    FAILS(sf_character_save(hero, bytes + 1, needed - 1, &count), SHORT_BUFFER, "needs");
    OK(sf_character_save(hero, bytes, needed, &count));
    for (size_t length = 0; length < needed; length++) {
        FAILS(sf_character_restore(hero, bytes, length), BAD_DATA, "saved state");
    }
    free(bytes);

    sf_shape shape;
    const sf_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
    const uint32_t indices[] = {0, 1, 3};
    FAILS(sf_shape_create_mesh(corners, 3, indices, 2, &shape), INVALID, "multiple of 3");
    FAILS(sf_shape_create_mesh(corners, 3, indices, 3, &shape), INVALID, "3");
    FAILS(sf_shape_create_hull(corners, SIZE_MAX, &shape), INVALID, "at most 100000");
    FAILS(sf_shape_create_box(sf_xyz(1, 1, 1), NULL), NULL, "`shape`");
}

// Puts NaN in each of `count` doubles in turn, and checks that the call refuses it.
#define REFUSES_NAN(first, count, call)                                                                                \
    for (size_t i = 0; i < (count); i++) {                                                                             \
        double *number = (double *)&(first) + i, before = *number;                                                     \
        *number = NAN;                                                                                                 \
        FAILS(call, INVALID, "NaN");                                                                                   \
        *number = before;                                                                                              \
    }

static void numbers(sf_world world, sf_character hero) {
    sf_tick tick = advance(world);
    sf_input input = moving(1, 0, 0);
    input.has_yaw = input.has_root_motion = true;
    REFUSES_NAN(input.movement, 3 + 3 + 3 + 8, sf_character_step(hero, world, tick, &input));
    REFUSES_NAN(tick.dt, 1, sf_character_step(hero, world, tick, &input));
    REFUSES_NAN(input.movement, 3, sf_character_move_and_slide(hero, world, tick, input.movement));
    REFUSES_NAN(input.movement, 3, sf_character_add_impulse(hero, input.movement));
    REFUSES_NAN(input.movement, 3, sf_character_teleport(hero, input.movement));

    sf_character never;
    sf_character_def def = sf_default_character_def();
    REFUSES_NAN(def.position, 10, sf_character_create(world, &def, &never));

    sf_body_def body = box_at(sf_xyz(1, 1, 1), ZERO);
    body.volume = SF_VOLUME_PUSH;
    REFUSES_NAN(body.pose, 7, sf_world_insert(world, 1, &body));
    REFUSES_NAN(body.pose, 7, sf_world_set_pose(world, 0, body.pose));
    REFUSES_NAN(body.grip, 3 + 9, sf_world_insert(world, 1, &body));
    FAILS(sf_world_insert(world, 0, &body), INVALID, "already");
    body.volume = 99;
    FAILS(sf_world_insert(world, 1, &body), INVALID, "`volume` is 99");
    OK(sf_shape_destroy(body.shape));

    sf_hit hit = sf_default_hit();
    sf_filter filter = sf_default_filter();
    sf_solid ball = sf_sphere(ZERO, 1);
    REFUSES_NAN(ball, 8, sf_world_cast_solid(world, ball, ZERO, &filter, &hit));
    REFUSES_NAN(ball.feet, 3, sf_world_cast_ray(world, ZERO, ball.feet, &filter, &hit));
    REFUSES_NAN(filter.fraction, 1, sf_world_cast_ray(world, ZERO, ZERO, &filter, &hit));

    sf_layered_move push = sf_default_layered_move();
    push.kind = SF_MOVE_RADIAL;
    push.duration = 1;
    REFUSES_NAN(push.vector, 5, sf_character_add_move(hero, &push));
    FAILS(sf_character_step(hero, world, sf_tick_at_rate(999, 60), &input), NOT_FOUND, "advance it");
    FAILS(sf_world_remove(world, 77), NOT_FOUND, "body 77");
}

static void settings_and_files(sf_character hero) {
    sf_config config;
    sf_scenario scenario;
    double number = 0;
    FAILS(sf_config_create("doom", &config), INVALID, "\"quake\"");
    FAILS(sf_config_create("\xff", &config), INVALID, "UTF-8");
    FAILS(sf_config_parse("format = 1\nwalk.sped = 1", &config), BAD_DATA, "speed");
    FAILS(sf_scenario_load("missing.toml", &scenario), BAD_DATA, "missing.toml");
    OK(sf_config_create("default", &config));
    FAILS(sf_config_set_number(config, "walk.sped", 1), INVALID, "walk.sped");
    FAILS(sf_config_set_number(config, "radius", NAN), INVALID, "`radius` is NaN");
    FAILS(sf_config_set_choice(config, "shape", "cone"), INVALID, "cylinder");
    FAILS(sf_config_get_number(config, "shape", &number), INVALID, "not a number");
    OK(sf_config_set_number(config, "radius", 5));
    FAILS(sf_character_set_config(hero, config), INVALID, "twice the `radius`");
    OK(sf_config_destroy(config));
}

void test_errors(void) {
    sf_world world = flat_world();
    sf_character hero = spawn_plain(world, 1, ZERO);
    saved before = save(hero);
    handles(world, hero);
    sizes_and_buffers(world, hero);
    numbers(world, hero);
    settings_and_files(hero);
    CHECK(is_as_saved(hero, &before));
    OK(sf_character_destroy(hero));
    OK(sf_world_destroy(world));
}
