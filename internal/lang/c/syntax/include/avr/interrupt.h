#pragma once
#include <avr/io.h>
#ifdef _VECTOR /* avr-libc would turn the name into a number */
#define ISR(vector, ...) __attribute__((signal)) __VA_ARGS__ void vector##_isr(void)
#else
#define ISR(vector, ...) __attribute__((signal)) __VA_ARGS__ void vector(void)
#endif
#define ISR_BLOCK
#define ISR_NOBLOCK __attribute__((interrupt))
#define ISR_NAKED
#define ISR_ALIASOF(target)
#define SIGNAL(vector) ISR(vector)
#define EMPTY_INTERRUPT(vector) ISR(vector) {}
#define ISR_ALIAS(vector, target)
#define reti() return
void cli(void), sei(void);
