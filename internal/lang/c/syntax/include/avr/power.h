/* avr-libc's, but for the one function that it writes in assembly, which only writes a register. */
#pragma once
#include <avr/io.h>
#if __has_include_next(<avr/power.h>)
#define clock_prescale_set __clock_prescale_set
#include_next <avr/power.h>
#undef clock_prescale_set
#endif
#define clock_prescale_set(divisor) ((void)(divisor))
