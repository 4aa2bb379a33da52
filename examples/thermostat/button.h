#pragma once
#include <stdbool.h>

typedef struct {
    unsigned down : 1, steady : 2;
    void (*on_press)(void *context);
    void *context;
} button;

/* Takes one sample, and calls on_press once the button has been down for two. */
void button_sample(button *b, bool down);
