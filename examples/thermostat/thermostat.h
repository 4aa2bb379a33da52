#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum { OFF, IDLE, HEATING, BROKEN } mode;

typedef struct {
    mode mode;
    float target;   /* in degrees */
    uint8_t misses; /* of the sensor, in a row */
} thermostat;

void thermostat_toggle(void *context);
void thermostat_tick(thermostat *t);
