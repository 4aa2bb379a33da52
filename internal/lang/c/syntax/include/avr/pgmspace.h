#pragma once
#include <avr/io.h>
#include <string.h>
#define PROGMEM
#define PGM_P const char *
#define PSTR(text) (text)
#define pgm_read_byte(address) (*(const uint8_t *)(address))
#define pgm_read_word(address) (*(const uint16_t *)(address))
#define pgm_read_dword(address) (*(const uint32_t *)(address))
#define pgm_read_ptr(address) (*(void *const *)(address))
#define memcpy_P memcpy
#define strcmp_P strcmp
#define strlen_P strlen
#define pgm_read_float(address) (*(const float *)(address))
#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword
#define memcmp_P memcmp
#define strcat_P strcat
#define strcpy_P strcpy
#define strncmp_P strncmp
#define strncpy_P strncpy
#define printf_P printf
#define puts_P puts
#define sprintf_P sprintf
#define snprintf_P snprintf
