#pragma once
#include <sys/types.h>
struct timespec { time_t tv_sec; long tv_nsec; };
struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; };
time_t time(time_t *), mktime(struct tm *);
clock_t clock(void);
int nanosleep(const struct timespec *, struct timespec *);
#ifdef __linux__
#define CLOCKS_PER_SEC 1000000L
#endif
