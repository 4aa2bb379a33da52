/* What all devices have. For a device's registers, name avr-libc's headers with -I. */
#pragma once
#include <stdint.h>
#if __has_include_next(<avr/io.h>)
#include_next <avr/io.h>
#else
#define _SFR_MEM8(address) (*(volatile uint8_t *)(address))
#define _SFR_MEM16(address) (*(volatile uint16_t *)(address))
#define _SFR_IO8(address) _SFR_MEM8((address) + 0x20)
#define _SFR_IO16(address) _SFR_MEM16((address) + 0x20)
#define SREG _SFR_IO8(0x3F)
#define _BV(bit) (1 << (bit))
#define bit_is_set(sfr, bit) ((sfr) & _BV(bit))
#define bit_is_clear(sfr, bit) (!bit_is_set(sfr, bit))
#endif
