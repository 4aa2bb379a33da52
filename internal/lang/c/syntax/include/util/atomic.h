#pragma once
#include <avr/interrupt.h>
/* The body runs once, with interrupts masked or not, and every way out sets the mask as its type says. */
int __builtin_atomic_block(int masks, int restores);
#define ATOMIC_BLOCK(type) while (__builtin_atomic_block(1, type))
#define NONATOMIC_BLOCK(type) while (__builtin_atomic_block(0, type))
#define ATOMIC_RESTORESTATE 1
#define ATOMIC_FORCEON 0
#define NONATOMIC_RESTORESTATE 1
#define NONATOMIC_FORCEOFF 0
