// The rules for threads: a world is shared, a clash is refused, and each thread has its own message.
#include "../examples/slide.h"
#include "check.h"
#include <pthread.h>

enum { THREADS = 4, TICKS = 200, CROWD = 200 };

typedef struct job {
    sf_world world;
    sf_character own, shared;
} job;

static void *work(void *given) {
    const job *it = given;
    sf_input input = moving(1, 0, SF_BUTTON_JUMP);
    CHECK(strcmp(sf_last_error(), "") == 0);
    for (uint64_t number = 1; number <= TICKS; number++) {
        sf_status status;
        OK(sf_character_step(it->own, it->world, sf_tick_at_rate(number, 60), &input));
        OK(sf_character_destroy(spawn_plain(it->world, 9, ZERO)));
        do {
            status = sf_character_add_impulse(it->shared, sf_xyz(1, 0, 0));
        } while (status == SF_ERROR_BUSY);
        OK(status);
    }
    return NULL;
}

static void threads_share_a_world(void) {
    sf_world world = flat_world();
    sf_character shared = spawn_plain(world, 1, ZERO), alone = spawn_plain(world, 2, ZERO);
    job jobs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (job){world, {0}, shared};
        OK(sf_character_copy(alone, &jobs[i].own));
    }
    run(world, alone, moving(1, 0, SF_BUTTON_JUMP), TICKS);
    saved expected = save(alone);
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, work, &jobs[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0 && is_as_saved(jobs[i].own, &expected));
        OK(sf_character_destroy(jobs[i].own));
    }
    NEAR(state_of(shared).velocity.x, THREADS * TICKS, 0);
    OK(sf_character_destroy(shared));
    OK(sf_character_destroy(alone));
    OK(sf_world_destroy(world));
}

static void a_parallel_crowd_with_callbacks_gives_the_same_bits(void) {
    static sf_character sliders[2][CROWD];
    static sf_input inputs[CROWD];
    sf_world world = flat_world();
    sf_crowd crowds[2];
    sf_config config;
    sf_game game;
    OK(sf_config_parse("format = 1\ncrouch_toggle = true", &config));
    OK(slide_create_game(&SLIDE_DEFAULTS, &game));
    for (int side = 0; side < 2; side++) {
        OK(sf_crowd_create(side == 1, &crowds[side]));
        for (uint32_t i = 0; i < CROWD; i++) {
            sliders[side][i] = spawn(world, 1 + i, sf_xyz(6.0 * (i % 20) - 60, 0, floor(i / 20.0)), config, game);
        }
    }
    for (int number = 0; number < 60; number++) {
        sf_tick tick = advance(world);
        for (int i = 0; i < CROWD; i++) {
            inputs[i] = moving(i % 2 ? -1 : 1, 0, number == 20 || number == 22 ? SF_BUTTON_CROUCH : 0);
        }
        OK(sf_crowd_step(crowds[0], world, tick, sliders[0], inputs, CROWD));
        OK(sf_crowd_step(crowds[1], world, tick, sliders[1], inputs, CROWD));
        CHECK(number != 23 || is_in(sliders[1][0], "my-slide"));
    }
    for (int i = 0; i < CROWD; i++) {
        saved serial = save(sliders[0][i]);
        CHECK(is_as_saved(sliders[1][i], &serial));
        OK(sf_character_destroy(sliders[0][i]));
        OK(sf_character_destroy(sliders[1][i]));
    }
    OK(sf_crowd_destroy(crowds[0]));
    OK(sf_crowd_destroy(crowds[1]));
    OK(sf_game_destroy(game));
    OK(sf_config_destroy(config));
    OK(sf_world_destroy(world));
}

void test_threads(void) {
    threads_share_a_world();
    a_parallel_crowd_with_callbacks_gives_the_same_bits();
}
