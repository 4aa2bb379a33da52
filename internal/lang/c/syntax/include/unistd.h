#pragma once
#include <sys/types.h>
void _exit(int);
ssize_t read(int, void *, size_t), write(int, const void *, size_t);
int close(int);
unsigned sleep(unsigned);
int usleep(unsigned);
