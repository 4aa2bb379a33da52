/* What the random programs need. To sempath they are plain C. Compiled, they
   log each decision and play out the rule that an unset local reads input. */
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define SHOW(e) printf("%lld\n", (long long)(e))

#ifdef __SEMPATH__

#define TEST(e) e
#define UNSET(type, name) type name
#define RESET(name)
#define GET(x) x
#define SET(x, e) x = e

#else

static long long next(void) {
    long long value = 0;
    scanf("%lld", &value);
    return value;
}

static int test(int line, bool holds) {
    printf("%d.%c\n", line, holds ? 'T' : 'F');
    return holds;
}

#define TEST(e) test(__LINE__, e)
#define UNSET(type, name) struct { type value; bool set; } name = {0}
#define RESET(name) name.set = false
#define GET(x) (x.set ? x.value : (x.set = true, x.value = next()))
#define SET(x, e) (x.set = true, x.value = e)

#define NONDET(name, type) static type __VERIFIER_nondet_##name(void) { return next(); }
NONDET(char, char)
NONDET(uchar, unsigned char)
NONDET(short, short)
NONDET(ushort, unsigned short)
NONDET(int, int)
NONDET(uint, unsigned)
NONDET(long, long)
NONDET(ulong, unsigned long)
static bool __VERIFIER_nondet_bool(void) { return next() & 1; }

#endif
