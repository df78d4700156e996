// The scene of by-hand.toml, built with calls. CI compares its trace with that of `surefoot run`.
#include "check.h"

static sf_world build_world(void) {
    sf_world world;
    OK(sf_world_create(SF_DEFAULT_HISTORY, &world));

    const sf_vec3 corners[] = {{-30, 0, -30}, {30, 0, -30}, {30, 0, 30}, {-30, 0, 30}};
    const uint32_t indices[] = {0, 2, 1, 0, 3, 2};
    sf_body_def floor = sf_default_body_def();
    OK(sf_shape_create_mesh(corners, COUNT(corners), indices, COUNT(indices), &floor.shape));
    insert(world, 0, floor);

    sf_body_def disc = sf_default_body_def();
    OK(sf_shape_create_cylinder(2, 0.2, &disc.shape));
    OK(sf_path_create_steady(sf_pose_at(sf_xyz(0, 0.1, 0)), sf_xyz(0.5, 0, 0), sf_xyz(0, 40, 0), &disc.path));
    insert(world, 1, disc);

    const sf_vec3 points[] = {{4, 0, 3}, {4, 0, 7}, {8, 1, 3}, {8, 1, 7}, {8, 0, 3}, {8, 0, 7}};
    sf_body_def ramp = sf_default_body_def();
    OK(sf_shape_create_hull(points, COUNT(points), &ramp.shape));
    ramp.grip = 0.3;
    insert(world, 2, ramp);

    sf_key keys[] = {sf_default_key(), sf_default_key()};
    keys[0].position = sf_xyz(0, 0.1, -6);
    keys[1].time = 1.5;
    keys[1].position = sf_xyz(1, 1.5, -6);
    keys[1].degrees = sf_xyz(0, 30, 0);
    sf_body_def lift = box_at(sf_xyz(3, 0.2, 3), ZERO);
    OK(sf_path_create_keys(keys, COUNT(keys), SF_REPEAT_PING_PONG, &lift.path));
    insert(world, 3, lift);

    sf_body_def wind = box_at(sf_xyz(4, 6, 4), sf_xyz(11, 0, 5));
    wind.pose.rotation = sf_euler(sf_xyz(0, 20, 0));
    wind.volume = SF_VOLUME_PUSH;
    wind.volume_vector = sf_xyz(0, 0, 2);
    insert(world, 4, wind);
    return world;
}

static void build_characters(sf_world world, sf_character characters[3]) {
    const char *presets[] = {"default", "source", "unreal"};
    const sf_vec3 positions[] = {{1, 0.2, 0}, {0, 0, 5}, {0, 0.2, -6}};
    sf_character_def defs[3];
    for (uint32_t i = 0; i < 3; i++) {
        defs[i] = sf_default_character_def();
        defs[i].id = 5 + i;
        defs[i].position = positions[i];
        OK(sf_config_create(presets[i], &defs[i].config));
    }
    defs[0].yaw = 30;
    OK(sf_config_set_number(defs[0].config, "jump.speed", 4));
    OK(sf_config_set_choice(defs[0].config, "platform.on_leave", "add-upward"));
    OK(sf_config_set_choice(defs[1].config, "shape", "cylinder"));
    OK(sf_config_set_choice(defs[2].config, "shape", "box"));
    OK(sf_config_set_flag(defs[2].config, "platform.turn", false));
    for (int i = 0; i < 3; i++) {
        OK(sf_character_create(world, &defs[i], &characters[i]));
        OK(sf_config_destroy(defs[i].config));
    }
}

static void print(int tick, sf_character character, const sf_state *state) {
    const char *names[] = {"capsule", "cylinder", "box"};
    const char *keys[] = {"position", "velocity", "body_up"};
    const sf_vec3 vectors[] = {state->position, state->velocity, state->body_up};
    printf("{\"tick\":%d,\"character\":\"%s\",", tick, names[state->form]);
    for (int i = 0; i < 3; i++) {
        printf("\"%s\":[%.17g,%.17g,%.17g],", keys[i], vectors[i].x, vectors[i].y, vectors[i].z);
    }
    printf("\"yaw\":%.17g,\"height\":%.17g,\"mode\":\"%s\",\"events\":[", state->yaw, state->height, state->mode);
    sf_event events[SF_MAX_EVENTS] = {sf_default_event()};
    size_t count = 0;
    OK(sf_character_get_events(character, events, SF_MAX_EVENTS, &count));
    for (size_t i = 0; i < count; i++) {
        printf("%s\"%s\"", i > 0 ? "," : "", events[i].name);
    }
    puts("]}");
}

void trace_by_hand(void) {
    sf_world world = build_world();
    sf_character characters[3];
    sf_crowd crowd;
    build_characters(world, characters);
    OK(sf_crowd_create(false, &crowd));
    for (int tick = 0; tick <= 300; tick++) {
        if (tick == 121) {
            OK(sf_character_add_impulse(characters[2], sf_xyz(0, 3, 2)));
        }
        sf_input inputs[] = {tick > 120 ? moving(0.5, 0.25, 0) : moving(0, 0, tick > 60 ? SF_BUTTON_JUMP : 0),
                             moving(1, 0, tick > 180 ? SF_BUTTON_CROUCH : 0), moving(0, 0, 0)};
        if (tick > 0) {
            OK(sf_crowd_step(crowd, world, advance(world), characters, inputs, 3));
        }
        sf_state states[3] = {sf_default_state()};
        OK(sf_character_get_states(characters, states, 3));
        for (int i = 0; i < 3; i++) {
            print(tick, characters[i], &states[i]);
        }
    }
    for (int i = 0; i < 3; i++) {
        OK(sf_character_destroy(characters[i]));
    }
    OK(sf_crowd_destroy(crowd));
    OK(sf_world_destroy(world));
}
