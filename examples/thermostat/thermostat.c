#include "thermostat.h"

#include <assert.h>

#include "hal.h"

enum { MOST_MISSES = 3 };
static const float hysteresis = 0.75f;

void thermostat_toggle(void *context) {
    thermostat *t = context;
    t->mode = t->mode == OFF ? IDLE : OFF;
    t->misses = 0;
}

static void regulate(thermostat *t, float degrees) {
    if (degrees < t->target - hysteresis)
        t->mode = HEATING;
    else if (degrees > t->target + hysteresis)
        t->mode = IDLE;
}

void thermostat_tick(thermostat *t) {
    uint8_t raw;
    if (t->mode == IDLE || t->mode == HEATING) {
        if (hal_read_sensor(&raw)) {
            t->misses = 0;
            regulate(t, raw * 0.5f);
        } else if (++t->misses == MOST_MISSES) {
            t->mode = BROKEN; /* until it is switched off */
        }
    }
    assert(t->mode != HEATING || t->misses < MOST_MISSES);
    hal_set_relay(t->mode == HEATING);
}
