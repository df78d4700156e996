// Unreal's and Unity's axes. Both turn a vector by the usual formula for a quaternion, which is `sf_rotate`.
#include "check.h"

typedef struct engine {
    sf_vec3 forward, right, up;
    double metre, degree;
    sf_vec3 (*vector_from)(sf_vec3), (*vector_to)(sf_vec3), (*spin_from)(sf_vec3), (*spin_to)(sf_vec3);
    sf_quat (*rotation_from)(sf_quat), (*rotation_to)(sf_quat);
    double (*yaw_from)(double), (*yaw_to)(double);
} engine;

static void converts(engine it) {
    SAME(it.vector_from(sf_scale(it.forward, 2 * it.metre)), sf_xyz(0, 0, -2));
    SAME(it.vector_from(sf_scale(it.right, 3 * it.metre)), sf_xyz(3, 0, 0));
    SAME(it.vector_from(sf_scale(it.up, 4 * it.metre)), sf_xyz(0, 4, 0));

    // Turning and then converting is converting and then turning.
    sf_vec3 point = {12, -34, 56};
    sf_quat turn = {1.0 / 9, 2.0 / 9, -sqrt(12) / 9, 8.0 / 9};
    SAME(it.vector_to(it.vector_from(point)), point);
    SAME(it.vector_from(sf_rotate(turn, point)), sf_rotate(it.rotation_from(turn), it.vector_from(point)));
    SAME(it.vector_to(sf_rotate(turn, point)), sf_rotate(it.rotation_to(turn), it.vector_to(point)));

    // In both engines a yaw of 90 degrees turns forward into right.
    sf_world world = flat_world();
    sf_character hero = spawn_plain(world, 1, ZERO);
    OK(sf_character_set_yaw(hero, it.yaw_from(90)));
    SAME(it.vector_to(state_of(hero).forward), sf_scale(it.right, it.metre));
    NEAR(it.yaw_to(state_of(hero).yaw), 90, 1e-9);

    // A quarter turn a second about any axis gives, after a second, the engine's quaternion for a quarter turn.
    sf_vec3 axis = {2.0 / 7, 3.0 / 7, 6.0 / 7};
    sf_vec3 spin = sf_scale(axis, 90 * it.degree);
    sf_quat quarter = {axis.x * sqrt(0.5), axis.y * sqrt(0.5), axis.z * sqrt(0.5), sqrt(0.5)};
    sf_path path;
    sf_pose pose;
    OK(sf_path_create_steady(sf_pose_at(ZERO), ZERO, it.spin_from(spin), &path));
    OK(sf_path_get_pose(path, 1, &pose));
    SAME(it.vector_to(sf_point_to_world(pose, it.vector_from(point))), sf_rotate(quarter, point));
    SAME(sf_point_to_local(pose, sf_point_to_world(pose, point)), point);
    SAME(it.spin_to(it.spin_from(spin)), spin);

    OK(sf_path_destroy(path));
    OK(sf_character_destroy(hero));
    OK(sf_world_destroy(world));
}

void test_conversions(void) {
    const sf_vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    converts((engine){x, y, z, 100, 1, sf_vector_from_unreal, sf_vector_to_unreal, sf_spin_from_unreal,
                      sf_spin_to_unreal, sf_rotation_from_unreal, sf_rotation_to_unreal, sf_yaw_from_unreal,
                      sf_yaw_to_unreal});
    converts((engine){z, x, y, 1, acos(-1) / 180, sf_vector_from_unity, sf_vector_to_unity, sf_spin_from_unity,
                      sf_spin_to_unity, sf_rotation_from_unity, sf_rotation_to_unity, sf_yaw_from_unity,
                      sf_yaw_to_unity});
    SAME(sf_direction_from_unreal(sf_xyz(1, 2, 3)), sf_xyz(2, 3, -1));
    SAME(sf_direction_to_unreal(sf_xyz(2, 3, -1)), sf_xyz(1, 2, 3));
    SAME(sf_size_from_unreal(sf_xyz(100, 200, 300)), sf_xyz(2, 3, 1));
    SAME(sf_size_to_unreal(sf_xyz(2, 3, 1)), sf_xyz(100, 200, 300));
    NEAR(sf_sin(30) + sf_cos(60) + sf_atan2(1, 1) + sf_ln(sf_exp(2)), 48, 1e-12);
}
