#pragma once
#include <stddef.h>
#include <stdint.h>
typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t, clock_t;
#ifdef __arm__
typedef long long time_t;
#else
typedef long time_t;
#endif
