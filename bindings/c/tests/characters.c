// What characters do and report, against arithmetic. Each test starts with a character at the origin of a flat world.
#include "check.h"

static double setting(sf_character character, const char *key) {
    sf_config config;
    double value = 0;
    OK(sf_character_copy_config(character, &config));
    OK(sf_config_get_number(config, key, &value));
    OK(sf_config_destroy(config));
    return value;
}

static void events_carry_their_measures(sf_world world, sf_character hero) {
    sf_body_def trigger = box_at(sf_xyz(1, 4, 4), sf_xyz(5, 0, 0));
    trigger.volume = SF_VOLUME_TRIGGER;
    insert(world, 7, trigger);
    insert(world, 8, box_at(sf_xyz(4, 0.4, 4), sf_xyz(9, 0, 0)));
    sf_event jump = run_until(world, hero, moving(0, 0, SF_BUTTON_JUMP), SF_EVENT_MODE_CHANGED);
    CHECK(jump.previous_mode != NULL && jump.mode != NULL);
    CHECK(strcmp(jump.previous_mode, "walking") == 0 && strcmp(jump.mode, "falling") == 0);
    NEAR(run_until(world, hero, moving(0, 0, 0), SF_EVENT_LANDED).value, setting(hero, "jump.speed"), 0.1);

    uint32_t volume = 0;
    size_t count = 0;
    CHECK(run_until(world, hero, moving(1, 0, 0), SF_EVENT_ENTERED).body == 7);
    OK(sf_character_get_volumes(hero, &volume, 1, &count));
    CHECK(count == 1 && volume == 7);
    sf_event stepped = run_until(world, hero, moving(1, 0, 0), SF_EVENT_BASE_CHANGED);
    CHECK(stepped.previous_body == 0 && stepped.body == 8 && state_of(hero).ground == 8);
}

static void a_pushed_crate_gives_a_contact_and_an_impulse(sf_world world, sf_character hero) {
    sf_body_def crate = box_at(sf_xyz(2, 4, 2), sf_xyz(3, 2, 0));
    crate.mass = 30;
    insert(world, 5, crate);
    run(world, hero, moving(1, 0, 0), 90);
    sf_contact contacts[SF_MAX_CONTACTS] = {sf_default_contact()};
    sf_impulse impulses[SF_MAX_IMPULSES] = {sf_default_impulse()};
    size_t count = 0;
    OK(sf_character_get_contacts(hero, contacts, SF_MAX_CONTACTS, &count));
    const sf_contact *wall = &contacts[contacts[0].kind == SF_CONTACT_FLOOR ? 1 : 0];
    CHECK(count == 2 && wall->kind == SF_CONTACT_WALL && wall->body == 5);
    SAME(wall->normal, sf_xyz(-1, 0, 0));
    OK(sf_character_get_impulses(hero, impulses, SF_MAX_IMPULSES, &count));
    CHECK(count == 1 && impulses[0].body == 5 && !impulses[0].is_reaction);
    SAME(sf_normalize(impulses[0].momentum), sf_xyz(1, 0, 0));
    NEAR(impulses[0].point.x, 2, 1e-6);
}

static void move_and_slide_keeps_the_part_along_a_wall(sf_world world, sf_character hero) {
    insert(world, 5, box_at(sf_xyz(2, 4, 50), sf_xyz(2, 2, 0)));
    for (int i = 0; i < 60; i++) {
        OK(sf_character_move_and_slide(hero, world, advance(world), sf_xyz(3, 0, 4)));
    }
    sf_placement drawn = sf_default_placement();
    OK(sf_character_get_placement(hero, 0.25, &drawn));
    NEAR(drawn.position.z, 4 - 0.75 * 4 / 60, 1e-6);
    NEAR(drawn.position.x, 1 - state_of(hero).radius, 0.02);
    SAME(state_of(hero).relative_velocity, sf_xyz(0, 0, 4));
}

static void a_crowd_blocks_in_move_and_slide(sf_world world, sf_character hero) {
    sf_crowd crowd;
    sf_character pair[] = {hero, spawn_plain(world, 2, sf_xyz(4, 0, 0))};
    const sf_vec3 velocities[] = {{3, 0, 0}, {-3, 0, 0}};
    OK(sf_crowd_create(false, &crowd));
    for (int i = 0; i < 60; i++) {
        OK(sf_crowd_move_and_slide(crowd, world, advance(world), pair, velocities, 2));
    }
    NEAR(state_of(pair[1]).position.x - state_of(hero).position.x, 2 * state_of(hero).radius, 0.02);
    OK(sf_crowd_destroy(crowd));
    OK(sf_character_destroy(pair[1]));
}

static void changes_take_effect(sf_world world, sf_character hero) {
    sf_layered_move leap = sf_default_layered_move();
    leap.kind = SF_MOVE_TO_POINT;
    leap.vector = sf_xyz(3, 2, 1);
    leap.duration = 0.5;
    leap.tag = 42;
    OK(sf_character_add_move(hero, &leap));
    CHECK(run_until(world, hero, moving(0, 0, 0), SF_EVENT_MOVE_FINISHED).code == 42);
    NEAR(sf_length(sf_sub(state_of(hero).position, leap.vector)), 0, 1e-4);

    double height = state_of(hero).height;
    OK(sf_character_teleport(hero, sf_xyz(0, 0, 9)));
    OK(sf_character_set_speed_scale(hero, 0.5));
    OK(sf_character_set_size_scale(hero, 1, 0.75));
    run(world, hero, moving(1, 0, 0), 60);
    NEAR(state_of(hero).velocity.x, 0.5 * setting(hero, "walk.speed"), 1e-6);
    NEAR(state_of(hero).height, 0.75 * height, 1e-6);

    OK(sf_character_shift(hero, sf_pose_at(ZERO), sf_pose_at(sf_xyz(0, 50, -9))));
    OK(sf_character_set_gravity_scale(hero, 0));
    OK(sf_character_set_velocity(hero, sf_xyz(0, 1, 0)));
    run(world, hero, moving(0, 0, 0), 60);
    NEAR(state_of(hero).position.y, 51, 0.02);
    NEAR(state_of(hero).position.z, 0, 1e-9);
}

static void a_replay_and_a_forecast_give_the_same_path(sf_world world, sf_character hero) {
    sf_input input = moving(1, 0, SF_BUTTON_JUMP);
    sf_vec3 ahead[40];
    run(world, hero, moving(0, 1, 0), 10);
    saved before = save(hero);
    OK(sf_character_forecast(hero, world, &input, 1.0 / 60, ahead, 40));
    run(world, hero, input, 40);
    SAME(ahead[39], state_of(hero).position);

    saved after = save(hero);
    OK(sf_character_restore(hero, before.bytes, before.count));
    CHECK(!is_as_saved(hero, &after));
    for (uint64_t number = 11; number <= 50; number++) {
        OK(sf_character_step(hero, world, sf_tick_at_rate(number, 60), &input));
    }
    CHECK(is_as_saved(hero, &after));
}

static void a_tap_between_ticks_crouches_and_the_view_follows(sf_world world, sf_character hero) {
    sf_latch latch;
    sf_smoother smoother;
    sf_input tap = moving(0, 0, SF_BUTTON_CROUCH), rest = moving(0, 0, 0), taken = sf_default_input();
    tap.turn = rest.turn = 22.5;
    OK(sf_latch_create(&latch));
    OK(sf_latch_record(latch, &tap));
    OK(sf_latch_record(latch, &rest));
    OK(sf_latch_take(latch, &taken));
    run(world, hero, taken, 1);
    CHECK(state_of(hero).is_crouched);
    NEAR(state_of(hero).yaw, 45, 1e-6);

    sf_placement view = sf_default_placement();
    OK(sf_smoother_create(1.0 / 60, &smoother));
    OK(sf_smoother_follow(smoother, hero, 1.0 / 60));
    OK(sf_smoother_get_view(smoother, hero, 1, &view));
    NEAR(view.height, (setting(hero, "height") + setting(hero, "crouch_height")) / 2, 1e-9);
    SAME(sf_rotate(view.rotation, sf_xyz(0, 0, -1)), state_of(hero).forward);
    OK(sf_smoother_destroy(smoother));
    OK(sf_latch_destroy(latch));
}

static void a_belt_carries(sf_world world, sf_character hero) {
    sf_body_def belt = box_at(sf_xyz(200, 1, 200), sf_xyz(0, -0.5, 0));
    sf_pose start, end;
    belt.surface_velocity = sf_xyz(0, 0, 3);
    OK(sf_world_replace(world, 0, &belt));
    OK(sf_shape_destroy(belt.shape));
    run(world, hero, moving(0, 0, 0), 60);
    OK(sf_character_get_base_motion(hero, &start, &end));
    SAME(sf_sub(end.position, start.position), sf_xyz(0, 0, 3.0 / 60));
    SAME(state_of(hero).velocity, sf_xyz(0, 0, 3));
}

void test_characters(void) {
    void (*const tests[])(sf_world, sf_character) = {
        events_carry_their_measures,
        a_pushed_crate_gives_a_contact_and_an_impulse,
        move_and_slide_keeps_the_part_along_a_wall,
        a_crowd_blocks_in_move_and_slide,
        changes_take_effect,
        a_replay_and_a_forecast_give_the_same_path,
        a_tap_between_ticks_crouches_and_the_view_follows,
        a_belt_carries,
    };
    for (size_t i = 0; i < COUNT(tests); i++) {
        sf_world world = flat_world();
        sf_character hero = spawn_plain(world, 1, ZERO);
        tests[i](world, hero);
        OK(sf_world_destroy(world));
        OK(sf_character_destroy(hero));
    }
}
