#pragma once
/* The extra arguments of a call lie in a row of 8-byte slots. */
typedef __builtin_va_list va_list;
void *__builtin_va_arguments(void);
#define __va_size(type) ((sizeof(type) + 7) / 8 * 8)
#define va_start(list, last) ((void)((list) = __builtin_va_arguments()))
#define va_arg(list, type) (*(type *)((char *)((list) = (char *)(list) + __va_size(type)) - __va_size(type)))
#define va_copy(to, from) ((void)((to) = (from)))
#define va_end(list) ((void)0)
