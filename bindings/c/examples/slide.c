// Within a callback the motor is good and these numbers are finite, so only the statuses that are answers are read.
#include "slide.h"

const slide_tuning SLIDE_DEFAULTS = {.min_speed = 3.5, .impulse = 5, .gravity = 50, .friction = 1.3, .steering = 15};

static const double SECOND_PRESS_TIME = 0.4;

static sf_context context_of(sf_motor motor) {
    sf_context context = sf_default_context();
    sf_motor_get_context(motor, &context);
    return context;
}

// Runs on every tick, in any mode.
static void tick(sf_motor motor, void *data, void *user, double dt) {
    slide_data *slide = data;
    const slide_tuning *tuning = user;
    sf_context now = context_of(motor);
    bool is_first_press = (now.pressed & SF_BUTTON_CROUCH) && !now.wants_crouch;
    bool is_fast = sf_length(now.velocity) >= tuning->min_speed;
    slide->window = is_first_press && is_fast ? SECOND_PRESS_TIME : fmax(slide->window - dt, 0);
}

static bool entry(sf_motor motor, void *data, void *user) {
    const slide_data *slide = data;
    const slide_tuning *tuning = user;
    sf_context now = context_of(motor);
    bool is_second_press = (now.pressed & SF_BUTTON_CROUCH) && now.wants_crouch;
    return is_second_press && now.is_grounded && (slide->window > 0 || sf_length(now.velocity) >= tuning->min_speed);
}

static void enter(sf_motor motor, void *data, void *user) {
    slide_data *slide = data;
    const slide_tuning *tuning = user;
    sf_context now = context_of(motor);
    sf_vec3 level = sf_across(now.velocity, now.up);
    sf_motor_set_velocity(motor, sf_add(level, sf_scale(sf_normalize(level), tuning->impulse)));
    sf_motor_consume(motor, SF_BUTTON_CROUCH); // Otherwise this press would stand the character up.
    sf_motor_emit(motor, SLIDE_STARTED);
    slide->window = 0;
}

static void step(sf_motor motor, void *data, void *user, double dt) {
    slide_data *slide = data;
    const slide_tuning *tuning = user;
    sf_context now = context_of(motor);
    sf_vec3 normal;
    if (!now.wants_crouch || sf_motor_get_ramp_normal(motor, &normal) != SF_OK || sf_motor_try_jump(motor) == SF_OK) {
        sf_motor_leave(motor, dt); // Walking or falling gets the whole tick.
        return;
    }
    sf_vec3 velocity = sf_sub(now.velocity, sf_scale(now.up, sf_dot(now.velocity, normal) / sf_dot(now.up, normal)));
    if (sf_length(velocity) < tuning->min_speed) {
        sf_motor_leave(motor, dt);
        return;
    }

    // The slope pulls, and only input that is mostly sideways steers.
    sf_vec3 right = sf_cross(sf_normalize(velocity), normal);
    double sideways = sf_dot(now.wish, right);
    sf_vec3 pull = sf_scale(sf_across(now.up, normal), -tuning->gravity);
    sf_vec3 steer = sf_scale(right, fabs(sideways) > 0.5 ? sideways * tuning->steering : 0);
    sf_motion motion;
    sf_drag(velocity, sf_add(pull, steer), tuning->friction * now.grip, dt, &motion);

    sf_moved moved = sf_default_moved();
    sf_motor_set_velocity(motor, motion.velocity);
    sf_motor_walk(motor, motion.displacement, &moved);
    sf_motor_lean_to(motor, normal, velocity);
    slide->metres += sf_length(sf_sub(context_of(motor).position, now.position));
    if (moved.fraction < 1) {
        sf_motor_leave(motor, dt * (1 - moved.fraction)); // The ground has ended.
    }
}

static void stand_up(sf_motor motor, void *data, void *user) {
    (void)data;
    (void)user;
    sf_motor_set_crouch_toggle(motor, false);
}

sf_status slide_create_game(const slide_tuning *tuning, sf_game *game) {
    sf_mode_def mode = sf_default_mode_def();
    mode.name = "my-slide";
    mode.is_grounded = true;
    mode.stance = SF_STANCE_CROUCHED;
    mode.role = SF_ROLE_SLIDE;
    mode.entry = entry;
    mode.enter = enter;
    mode.step = step;
    mode.exit = stand_up;
    mode.user = (void *)tuning;

    sf_game_def def = sf_default_game_def();
    def.modes = &mode;
    def.mode_count = 1;
    def.data_size = sizeof(slide_data);
    def.tick = tick;
    def.user = mode.user;
    return sf_game_create(&def, game);
}
