#pragma once
#include <stddef.h>
typedef __PTRDIFF_TYPE__ ssize_t;
void _exit(int);
unsigned sleep(unsigned);
int usleep(unsigned);
