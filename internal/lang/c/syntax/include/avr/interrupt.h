#pragma once
#include <avr/io.h>
#define ISR(vector, ...) __attribute__((signal)) void vector(void)
#define SIGNAL(vector) ISR(vector)
#define EMPTY_INTERRUPT(vector) ISR(vector) {}
void cli(void), sei(void);
