#include "button.h"

enum { STEADY_SAMPLES = 2 };

void button_sample(button *b, bool down) {
    if (down == b->down) {
        b->steady = 0;
    } else if (++b->steady == STEADY_SAMPLES) {
        b->down = down;
        b->steady = 0;
        if (down)
            b->on_press(b->context);
    }
}
