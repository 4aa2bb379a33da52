/* <stdlib.h>, and gcc's built-in functions on bits. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdint.h>

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

static int digit(char c) { return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : c >= 'A' && c <= 'Z' ? c - 'A' + 10 : 36; }

struct numeral { unsigned long magnitude; _Bool negative, huge; };

static struct numeral parse(const char *s, char **end, int base) {
    struct numeral n = {0};
    unsigned i = 0;
    while (isspace(s[i])) i++;
    n.negative = s[i] == '-';
    if (s[i] == '-' || s[i] == '+') i++;
    if ((base == 0 || base == 16) && s[i] == '0' && (s[i + 1] == 'x' || s[i + 1] == 'X') && digit(s[i + 2]) < 16) i += 2, base = 16;
    if (base == 0) base = s[i] == '0' ? 8 : 10;
    unsigned first = i;
    for (int d; (d = digit(s[i])) < base; i++) {
        if (n.magnitude > (ULONG_MAX - d) / base) n.huge = 1;
        n.magnitude = n.magnitude * base + d;
    }
    if (end) *end = (char *)s + (i > first ? i : 0);
    return n;
}

unsigned long strtoul(const char *s, char **end, int base) {
    struct numeral n = parse(s, end, base);
    if (n.huge) errno = ERANGE;
    return n.huge ? ULONG_MAX : n.negative ? -n.magnitude : n.magnitude;
}

long strtol(const char *s, char **end, int base) {
    struct numeral n = parse(s, end, base);
    if (n.huge || n.magnitude > (unsigned long)LONG_MAX + n.negative) errno = ERANGE;
    if (n.huge || n.magnitude > LONG_MAX) return n.negative ? LONG_MIN : LONG_MAX;
    return n.negative ? -(long)n.magnitude : (long)n.magnitude;
}

long atol(const char *s) {
    unsigned i = 0;
    long n = 0;
    while (isspace(s[i])) i++;
    _Bool negative = s[i] == '-';
    if (s[i] == '-' || s[i] == '+') i++;
    for (; s[i] >= '0' && s[i] <= '9'; i++) n = n * 10 - (s[i] - '0');
    return negative ? n : -n;
}

int atoi(const char *s) { return atol(s); }

uint16_t __builtin_bswap16(uint16_t x) { return x % 256u * 256u + x / 256u; }
uint32_t __builtin_bswap32(uint32_t x) { return (uint32_t)__builtin_bswap16(x) << 16 | __builtin_bswap16(x >> 16); }
uint64_t __builtin_bswap64(uint64_t x) { return (uint64_t)__builtin_bswap32(x) << 32 | __builtin_bswap32(x >> 32); }

int __builtin_popcountll(unsigned long long x) {
    int n = 0;
    for (; x; x /= 2) n += x % 2;
    return n;
}

/* For 0 these are undefined, and divide by it. */
int __builtin_ctzll(unsigned long long x) {
    int n = x ? 0 : 1 / x;
    for (; x % 2 == 0; x /= 2) n++;
    return n;
}

int __builtin_clzll(unsigned long long x) {
    int n = x ? 64 : 1 / x;
    for (; x; x /= 2) n--;
    return n;
}

int __builtin_popcount(unsigned x) { return __builtin_popcountll(x); }
int __builtin_popcountl(unsigned long x) { return __builtin_popcountll(x); }
int __builtin_ctz(unsigned x) { return __builtin_ctzll(x); }
int __builtin_ctzl(unsigned long x) { return __builtin_ctzll(x); }
int __builtin_clz(unsigned x) { return __builtin_clzll(x) - (64 - 8 * (int)sizeof x); }
int __builtin_clzl(unsigned long x) { return __builtin_clzll(x) - (64 - 8 * (int)sizeof x); }
int __builtin_ffs(int x) { return x ? __builtin_ctz(x) + 1 : 0; }
