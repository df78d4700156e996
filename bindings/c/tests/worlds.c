// Shapes, bodies, queries, settings and files, against arithmetic.
#include "check.h"

// How high a ray from above finds a surface.
static double top_at(sf_world world, double x, double z, sf_filter filter) {
    sf_hit hit = sf_default_hit();
    OK(sf_world_cast_ray(world, sf_xyz(x, 20, z), sf_xyz(0, -30, 0), &filter, &hit));
    return hit.point.y;
}

static void every_shape_has_its_size(void) {
    sf_shape shapes[6];
    const double heights[] = {0, 0, 2, 2};
    const sf_pose poses[] = {sf_pose_at(sf_xyz(0, 3, 0)), sf_pose_at(sf_xyz(0, -3, 0))};
    OK(sf_shape_create_sphere(1.5, &shapes[0]));
    OK(sf_shape_create_capsule(0.5, 4, &shapes[1]));
    OK(sf_shape_create_cone(1, 6, &shapes[2]));
    OK(sf_shape_create_heightfield(heights, 4, 2, 2, 2, &shapes[3]));
    OK(sf_shape_create_compound(shapes, poses, 2, &shapes[4]));
    OK(sf_shape_create_scaled(shapes[0], sf_xyz(2, 2, 2), &shapes[5]));
    const double tops[] = {1.5, 2, 3, 1, 4.5, 3};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        sf_world world;
        sf_body_def def = sf_default_body_def();
        def.shape = shapes[i];
        OK(sf_world_create(0, &world));
        insert(world, 1, def);
        NEAR(top_at(world, 0, 0, sf_default_filter()), tops[i], 1e-6);
        OK(sf_world_destroy(world));
    }
}

static void queries_see_what_the_filter_says(void) {
    sf_world world = flat_world();
    sf_body_def lift = box_at(sf_xyz(2, 1, 2), sf_xyz(0, 1, 0)), pool = box_at(sf_xyz(2, 8, 2), ZERO);
    lift.is_posed = true;
    lift.layers = 2;
    pool.volume = SF_VOLUME_WATER;
    insert(world, 1, lift);
    insert(world, 2, pool);
    advance(world);
    OK(sf_world_set_pose(world, 1, sf_pose_at(sf_xyz(0, 2, 0))));
    advance(world);
    sf_character other = spawn_plain(world, 9, sf_xyz(0, 10, 0));

    sf_filter filters[7];
    for (size_t i = 0; i < COUNT(filters); i++) {
        filters[i] = sf_default_filter();
    }
    filters[1].layers = 1;
    filters[2].ignored = 1;
    filters[3].ticks_ago = 1;
    filters[4].fraction = 0.25;
    filters[5].sees_volumes = true;
    filters[6].characters = &other;
    filters[6].character_count = 1;
    const double tops[] = {2.5, 0, 0, 1.5, 1.75, 4, 10 + state_of(other).height};
    for (size_t i = 0; i < COUNT(filters); i++) {
        NEAR(top_at(world, 0, 0, filters[i]), tops[i], 1e-6);
    }

    sf_pose pose;
    sf_overlap overlaps[2] = {sf_default_overlap()};
    size_t count = 0;
    OK(sf_world_get_pose(world, 1, 0.5, &pose));
    SAME(pose.position, sf_xyz(0, 1.5, 0));
    OK(sf_world_get_overlaps(world, sf_sphere(sf_xyz(0, 0.7, 0), 1), &filters[0], overlaps, 2, &count));
    CHECK(count == 2 && overlaps[0].body == 0 && overlaps[1].body == 1 && overlaps[1].size == sizeof(sf_overlap));
    NEAR(overlaps[0].depth, 0.3, 1e-9);
    NEAR(overlaps[1].depth, 0.2, 1e-9);

    uint32_t ids[3];
    OK(sf_world_remove(world, 1));
    advance(world);
    NONE(sf_world_get_pose(world, 1, 1, &pose));
    OK(sf_world_get_bodies(world, ids, 3, &count));
    CHECK(count == 2 && ids[1] == 2);
    OK(sf_character_destroy(other));
    OK(sf_world_destroy(world));
}

// A solid of radius 0.5 is lowered onto a block whose corner is `offset` from its axis along both X and Z.
static sf_status lower(sf_world world, sf_form form, double offset, sf_hit *hit) {
    sf_solid solid = {{1 + offset, 3, 1 + offset}, {0, 1, 0}, 0.5, 2, form};
    sf_filter filter = sf_default_filter();
    return sf_world_cast_solid(world, solid, sf_xyz(0, -2.9, 0), &filter, hit);
}

static void each_form_meets_a_corner_in_its_own_way(void) {
    sf_world world = flat_world();
    sf_hit hit = sf_default_hit();
    insert(world, 1, box_at(sf_xyz(2, 2, 2), ZERO));
    OK(lower(world, SF_FORM_CAPSULE, 0.3, &hit));
    NEAR(hit.distance, 2.5 - sqrt(0.25 - 0.18), 1e-3);
    OK(lower(world, SF_FORM_CYLINDER, 0.3, &hit));
    NEAR(hit.distance, 2, 1e-3);
    NONE(lower(world, SF_FORM_CYLINDER, 0.45, &hit));
    OK(lower(world, SF_FORM_BOX, 0.45, &hit));
    NEAR(hit.distance, 2, 1e-3);

    sf_shape shape;
    size_t count = 0;
    sf_vec3 corners[36];
    OK(sf_world_create_shape_of(world, 1, &shape));
    OK(sf_shape_get_triangles(shape, corners, 36, &count));
    NEAR(sf_length(corners[count - 1]), sqrt(3), 1e-9);
    OK(sf_shape_destroy(shape));
    OK(sf_world_destroy(world));
}

static void copy_setting(sf_config from, sf_config to, const sf_setting *setting) {
    double number = 0;
    bool flag = false;
    const char *choice = "", *key = setting->key;
    sf_vec3 vector;
    uint32_t bits = 0;
    switch (setting->kind) {
    case SF_SETTING_NUMBER:
        OK(sf_config_get_number(from, key, &number));
        CHECK(setting->least <= number && number <= setting->most);
        OK(sf_config_set_number(to, key, number));
        break;
    case SF_SETTING_FLAG:
        OK(sf_config_get_flag(from, key, &flag));
        OK(sf_config_set_flag(to, key, flag));
        break;
    case SF_SETTING_CHOICE:
        OK(sf_config_get_choice(from, key, &choice));
        CHECK(strstr(setting->choices, choice) != NULL);
        OK(sf_config_set_choice(to, key, choice));
        break;
    case SF_SETTING_VECTOR:
        OK(sf_config_get_vector(from, key, &vector));
        OK(sf_config_set_vector(to, key, vector));
        break;
    default:
        OK(sf_config_get_bits(from, key, &bits));
        OK(sf_config_set_bits(to, key, bits));
    }
}

static void every_setting_can_be_copied_by_its_key(void) {
    static char texts[2][16384];
    sf_config configs[2];
    OK(sf_config_parse("format = 1\npreset = 'quake'\nplane = [0, 0, 1]\ncollision.mask = [2, 32]\n"
                       "platform.inherit_axes = [true, false, false]",
                       &configs[0]));
    OK(sf_config_create("unity", &configs[1]));
    sf_setting setting = sf_default_setting();
    for (size_t i = 0; sf_describe_setting(i, &setting) == SF_OK; i++) {
        copy_setting(configs[0], configs[1], &setting);
    }
    uint32_t layers = 0, axes = 0;
    OK(sf_config_get_bits(configs[1], "collision.mask", &layers));
    OK(sf_config_get_bits(configs[1], "platform.inherit_axes", &axes));
    CHECK(layers == 0x80000002 && axes == 1);
    for (int i = 0; i < 2; i++) {
        size_t count = 0;
        OK(sf_config_to_toml(configs[i], texts[i], sizeof texts[i], &count));
        CHECK(count == strlen(texts[i]) + 1);
        OK(sf_config_destroy(configs[i]));
    }
    CHECK(strcmp(texts[0], texts[1]) == 0);
}

static void a_level_is_read_from_a_file(void) {
    FILE *file = fopen("level.obj", "w");
    CHECK(file != NULL && fputs("v -900 -900 50\nv 900 -900 50\nv 0 900 50\nf 1 2 3\n", file) >= 0 && !fclose(file));
    sf_scenario level;
    sf_world world;
    uint32_t id = SF_NO_ID;
    OK(sf_scenario_load_level("level.obj", 0.01, sf_xyz(-90, 0, 0), 30, &level));
    OK(sf_scenario_create_world(level, 8, &world));
    OK(sf_scenario_get_id(level, "level", &id));
    CHECK(id == 0 && remove("level.obj") == 0);
    NEAR(top_at(world, 0, 0, sf_default_filter()), 0.5, 1e-9);
    OK(sf_scenario_destroy(level));
    OK(sf_world_destroy(world));
}

void test_worlds(void) {
    every_shape_has_its_size();
    queries_see_what_the_filter_says();
    each_form_meets_a_corner_in_its_own_way();
    every_setting_can_be_copied_by_its_key();
    a_level_is_read_from_a_file();
}
