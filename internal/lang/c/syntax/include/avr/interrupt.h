#pragma once
#include <avr/io.h>
#ifdef _VECTOR /* avr-libc would turn the name into a number */
#define ISR(vector, ...) __attribute__((signal)) void vector##_isr(void)
#else
#define ISR(vector, ...) __attribute__((signal)) void vector(void)
#endif
#define SIGNAL(vector) ISR(vector)
#define EMPTY_INTERRUPT(vector) ISR(vector) {}
#define ISR_ALIAS(vector, target)
void cli(void), sei(void);
