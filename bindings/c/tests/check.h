// What the tests share. A failed check ends the program.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <surefoot.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == SF_OK)
#define NONE(call) CHECK((call) == SF_NONE)
#define NEAR(value, expected, tolerance) check_near((value), (expected), (tolerance), #value, __FILE__, __LINE__)
#define SAME(a, b) NEAR(sf_length(sf_sub((a), (b))), 0, 1e-9)
// The call gives this error, with a message that has these words.
#define FAILS(call, error, words) CHECK((call) == SF_ERROR_##error && strstr(sf_last_error(), (words)) != NULL)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline void check(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nThe last error: %s\n", file, line, what, sf_last_error());
        _Exit(EXIT_FAILURE);
    }
}

static inline void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                              int line) {
    bool holds = fabs(value - expected) <= tolerance;
    if (!holds) {
        fprintf(stderr, "%.17g is not %.17g\n", value, expected);
    }
    check(holds, what, file, line);
}

static inline bool is_refusal(sf_status status) { return status == SF_ERROR_NULL || status == SF_ERROR_INVALID; }

static const sf_vec3 ZERO = {0, 0, 0};
static const sf_game NO_GAME = {0};

static inline sf_body_def box_at(sf_vec3 size, sf_vec3 position) {
    sf_body_def def = sf_default_body_def();
    OK(sf_shape_create_box(size, &def.shape));
    def.pose.position = position;
    return def;
}

// Inserts a body, and destroys the handles in it.
static inline void insert(sf_world world, uint32_t id, sf_body_def def) {
    OK(sf_world_insert(world, id, &def));
    OK(sf_shape_destroy(def.shape));
    if (def.path.id != 0) {
        OK(sf_path_destroy(def.path));
    }
}

// Body 0 is a floor whose top is at y = 0.
static inline sf_world flat_world(void) {
    sf_world world;
    OK(sf_world_create(256, &world));
    insert(world, 0, box_at(sf_xyz(200, 1, 200), sf_xyz(0, -0.5, 0)));
    return world;
}

static inline sf_character spawn(sf_world world, uint32_t id, sf_vec3 position, sf_config config, sf_game game) {
    sf_character character;
    sf_character_def def = sf_default_character_def();
    def.id = id;
    def.position = position;
    def.config = config;
    def.game = game;
    OK(sf_character_create(world, &def, &character));
    return character;
}

static inline sf_character spawn_plain(sf_world world, uint32_t id, sf_vec3 position) {
    return spawn(world, id, position, (sf_config){0}, NO_GAME);
}

static inline sf_state state_of(sf_character character) {
    sf_state state = sf_default_state();
    OK(sf_character_get_state(character, &state));
    return state;
}

static inline bool is_in(sf_character character, const char *mode) {
    return strcmp(state_of(character).mode, mode) == 0;
}

static inline sf_input moving(double x, double z, sf_button buttons) {
    sf_input input = sf_default_input();
    input.movement = sf_xyz(x, 0, z);
    input.buttons = buttons;
    return input;
}

// Moves the world on by a sixtieth of a second.
static inline sf_tick advance(sf_world world) {
    sf_tick tick;
    OK(sf_world_get_tick(world, &tick));
    tick = sf_tick_at_rate(tick.number + 1, 60);
    OK(sf_world_advance(world, tick));
    return tick;
}

static inline void run(sf_world world, sf_character character, sf_input input, int ticks) {
    for (int i = 0; i < ticks; i++) {
        OK(sf_character_step(character, world, advance(world), &input));
    }
}

// The last tick's event of this kind, or one whose kind is SF_EVENT_OTHER.
static inline sf_event event_of(sf_character character, sf_event_kind kind) {
    sf_event events[SF_MAX_EVENTS] = {sf_default_event()};
    size_t count = 0;
    OK(sf_character_get_events(character, events, SF_MAX_EVENTS, &count));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == kind) {
            return events[i];
        }
    }
    return sf_default_event();
}

// Plays until there is an event of this kind, for at most five seconds.
static inline sf_event run_until(sf_world world, sf_character character, sf_input input, sf_event_kind kind) {
    for (int i = 0; i < 300; i++) {
        run(world, character, input, 1);
        if (event_of(character, kind).kind == kind) {
            break;
        }
    }
    CHECK(event_of(character, kind).kind == kind);
    return event_of(character, kind);
}

typedef struct saved {
    uint8_t bytes[SF_MAX_STATE];
    size_t count;
} saved;

static inline saved save(sf_character character) {
    saved state = {{0}, 0};
    OK(sf_character_save(character, state.bytes, SF_MAX_STATE, &state.count));
    return state;
}

static inline bool is_as_saved(sf_character character, const saved *before) {
    saved now = save(character);
    return now.count == before->count && memcmp(now.bytes, before->bytes, now.count) == 0;
}

void test_characters(void);
void test_conversions(void);
void test_errors(void);
void test_modes(void);
void test_motor(void);
void test_network(void);
void test_nulls(void);
void test_threads(void);
void test_worlds(void);
void trace_by_hand(void);

#endif
