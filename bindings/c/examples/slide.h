// A slide as a game's own mode. Crouch toggles, a second press at speed starts the slide, and a third ends it.
#ifndef SLIDE_H
#define SLIDE_H

#include <surefoot.h>

// The same for every character and on every machine.
typedef struct slide_tuning {
    double min_speed; // m/s. Below it a slide neither starts nor goes on.
    double impulse;   // m/s, added at the start.
    double gravity;   // m/s^2, of which the part along the slope pulls.
    double friction;  // The speed is multiplied by exp(-friction) each second.
    double steering;  // m/s^2, from sideways input.
} slide_tuning;

// Each character's own. Surefoot saves, sends and predicts it.
typedef struct slide_data {
    double window; // The seconds left for the second press. The first one starts to slow the character.
    double metres; // How far it has slid in all.
} slide_data;

// The code of the event that starts a slide.
enum { SLIDE_STARTED = 1 };

extern const slide_tuning SLIDE_DEFAULTS;

// `tuning` must outlive the game. Its characters need the setting `crouch_toggle`.
sf_status slide_create_game(const slide_tuning *tuning, sf_game *game);

#endif
