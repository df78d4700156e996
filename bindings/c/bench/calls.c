// Measures calls through the shared library against the same work in Rust. Run it with bench/run.
// With `--once` it plays each case once and prints its name, for callgrind to count between the calls of `mark`.
#define _POSIX_C_SOURCE 199309L // NOLINT(bugprone-reserved-identifier): it asks for clock_gettime.
#include "../tests/check.h"
#include <time.h>

enum { WALKERS = 200, TICKS = 120, ROUNDS = 40 };

double rust_play(uint32_t which, bool is_mesh, void (*clock)(void));

// After two calls of `mark`, the processor time between them, in nanoseconds.
static double elapsed;

__attribute__((noinline)) static void mark(void) {
    static double before;
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    double now = (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
    elapsed = now - before;
    before = now;
}

static sf_vec3 heading(uint32_t walker, uint64_t tick) {
    static const sf_vec3 all[] = {{0.6, 0, 0.8}, {-0.8, 0, 0.6}, {-0.6, 0, -0.8}, {0.8, 0, -0.6}};
    return all[(walker + tick / 30) % 4];
}

static sf_vec3 start(uint32_t walker) {
    uint32_t row = walker / 20;
    return sf_xyz((walker % 20) * 3.0 - 30, 0.6, row * 3.0 - 15);
}

static double c_play(uint32_t which, bool is_mesh) {
    static sf_character walkers[WALKERS];
    static sf_input inputs[WALKERS];
    sf_scenario scenario;
    sf_world world;
    sf_crowd crowd;
    sf_config config;
    OK(sf_scenario_load(is_mesh ? "terrain.toml" : "floor.toml", &scenario));
    OK(sf_scenario_create_world(scenario, SF_DEFAULT_HISTORY, &world));
    OK(sf_crowd_create(false, &crowd));
    OK(sf_config_create("default", &config));
    for (uint32_t i = 0; i < WALKERS; i++) {
        walkers[i] = spawn(world, SF_NO_ID, start(i), config, NO_GAME);
        inputs[i] = sf_default_input();
    }
    sf_input input = sf_default_input();
    sf_filter filter = sf_default_filter();
    sf_hit hit = sf_default_hit();
    double sum = 0;
    mark();
    for (uint64_t number = 1; number <= TICKS; number++) {
        sf_tick tick = advance(world);
        for (uint32_t i = 0; i < WALKERS; i++) {
            sf_vec3 velocity = sf_add(sf_scale(heading(i, number), 4), sf_xyz(0, -1, 0));
            if (which == 0) {
                input.movement = heading(i, number);
                OK(sf_character_step(walkers[i], world, tick, &input));
            } else if (which == 1) {
                OK(sf_character_move_and_slide(walkers[i], world, tick, velocity));
            } else if (which == 2) {
                inputs[i].movement = heading(i, number);
            } else if (sf_world_cast_ray(world, start(i), velocity, &filter, &hit) == SF_OK) {
                sum += hit.distance;
            }
        }
        if (which == 2) {
            OK(sf_crowd_step(crowd, world, tick, walkers, inputs, WALKERS));
        }
    }
    mark();
    for (uint32_t i = 0; i < WALKERS; i++) {
        sum += state_of(walkers[i]).position.x;
        OK(sf_character_destroy(walkers[i]));
    }
    OK(sf_config_destroy(config));
    OK(sf_crowd_destroy(crowd));
    OK(sf_world_destroy(world));
    OK(sf_scenario_destroy(scenario));
    return sum;
}

// In Rust these only read fields, so there is nothing to compare them with.
static void time_getters(void) {
    sf_world world = flat_world();
    sf_character hero = spawn_plain(world, 1, ZERO);
    sf_state state = sf_default_state();
    for (int is_whole = 0; is_whole < 2; is_whole++) {
        mark();
        for (int i = 0; i < 1000000; i++) {
            OK(is_whole ? sf_character_get_state(hero, &state) : sf_character_get_position(hero, &state.position));
        }
        mark();
        printf("%s: %.0f ns\n", is_whole ? "get_state" : "get_position", elapsed / 1e6);
    }
    OK(sf_character_destroy(hero));
    OK(sf_world_destroy(world));
}

int main(int count, char **arguments) {
    const char *names[] = {"step", "move_and_slide", "crowd", "ray"};
    bool is_once = count == 2 && strcmp(arguments[1], "--once") == 0;
    for (uint32_t row = 0; row < 2 * COUNT(names); row++) {
        double rust = INFINITY, c = INFINITY, calls = WALKERS * TICKS;
        for (int round = 0; round < (is_once ? 1 : ROUNDS); round++) {
            double expected = rust_play(row / 2, row % 2, mark);
            rust = fmin(rust, elapsed / calls);
            CHECK(c_play(row / 2, row % 2) == expected);
            c = fmin(c, elapsed / calls);
        }
        printf("| %s | %s |", names[row / 2], row % 2 ? "terrain" : "box");
        if (is_once) {
            printf(" %.0f\n", calls);
        } else {
            printf(" %.0f | %.0f | %.1f%% |\n", rust, c, 100 * (c / rust - 1));
        }
    }
    if (!is_once) {
        time_getters();
    }
}
