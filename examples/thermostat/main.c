/* A room thermostat. Each turn of the main loop samples the button and the sensor, and logs the mode. */
#include <stdio.h>

#include "button.h"
#include "hal.h"
#include "thermostat.h"

int main(void) {
    thermostat room = {.mode = OFF, .target = 20.5f};
    button power = {.on_press = thermostat_toggle, .context = &room};
    for (;;) {
        button_sample(&power, hal_button_down());
        thermostat_tick(&room);
        printf("mode %d\n", room.mode);
    }
}
