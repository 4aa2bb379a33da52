#pragma once
#include <sys/types.h>
void _exit(int);
unsigned sleep(unsigned);
int usleep(unsigned);
