/* The board. Nothing here defines these functions: --stub 'hal_*' makes them the tests' inputs. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Gives the temperature in half degrees, and returns false if the sensor does not answer. */
bool hal_read_sensor(uint8_t *half_degrees);
bool hal_button_down(void);
void hal_set_relay(bool on);
