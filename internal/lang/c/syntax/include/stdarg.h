#pragma once
typedef __builtin_va_list va_list;
#define va_start(list, last) ((void)0)
#define va_arg(list, type) (*(type *)(list))
#define va_copy(to, from) ((to) = (from))
#define va_end(list) ((void)0)
