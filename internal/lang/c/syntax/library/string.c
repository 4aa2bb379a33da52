/* <string.h>. An intrinsic has the result type of the function that calls it. */
#include <ctype.h>
#include <string.h>

typedef const unsigned char *bytes;
void *__intrinsic_memcpy(), *__intrinsic_memmove(), *__intrinsic_memset();
int __intrinsic_reaches(), __intrinsic_apart();

void *memcpy(void *to, const void *from, size_t n) { return __intrinsic_memcpy(to, from, n); }
void *memmove(void *to, const void *from, size_t n) { return __intrinsic_memmove(to, from, n); }
void *memset(void *to, int c, size_t n) { return __intrinsic_memset(to, (unsigned char)c, n); }

int memcmp(const void *a, const void *b, size_t n) {
    if (n) __intrinsic_reaches(a, n - 1), __intrinsic_reaches(b, n - 1); /* even if an earlier byte differs */
    for (size_t i = 0; i < n; i++)
        if (((bytes)a)[i] != ((bytes)b)[i]) return ((bytes)a)[i] - ((bytes)b)[i];
    return 0;
}

void *memchr(const void *s, int c, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (((bytes)s)[i] == (unsigned char)c) return (char *)s + i;
    return NULL;
}

size_t strlen(const char *s) {
    size_t i = 0;
    while (s[i]) i++;
    return i;
}

size_t strnlen(const char *s, size_t n) {
    size_t i = 0;
    while (i < n && s[i]) i++;
    return i;
}

int strcmp(const char *a, const char *b) {
    size_t i = 0;
    while (a[i] == b[i] && b[i]) i++;
    return (unsigned char)a[i] - (unsigned char)b[i];
}

int strncmp(const char *a, const char *b, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (a[i] != b[i] || !b[i]) return (unsigned char)a[i] - (unsigned char)b[i];
    return 0;
}

int strncasecmp(const char *a, const char *b, size_t n) {
    for (size_t i = 0; i < n; i++) {
        int difference = tolower((unsigned char)a[i]) - tolower((unsigned char)b[i]);
        if (difference || !b[i]) return difference;
    }
    return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, -1); }

char *strcpy(char *to, const char *from) {
    size_t i = 0;
    while ((to[i] = from[i])) i++;
    __intrinsic_apart(to, from, i + 1);
    return to;
}

char *strncpy(char *to, const char *from, size_t n) {
    size_t i = 0;
    for (; i < n && from[i]; i++) to[i] = from[i];
    for (; i < n; i++) to[i] = 0;
    return to;
}

char *strncat(char *to, const char *from, size_t n) {
    size_t end = strlen(to);
    for (size_t i = 0; i < n && from[i]; i++) to[end++] = from[i];
    to[end] = 0;
    return to;
}

char *strcat(char *to, const char *from) { return strncat(to, from, -1); }

char *strchr(const char *s, int c) {
    for (size_t i = 0;; i++) {
        if (s[i] == (char)c) return (char *)s + i;
        if (!s[i]) return NULL;
    }
}

char *strrchr(const char *s, int c) {
    for (size_t i = strlen(s) + 1; i > 0; i--)
        if (s[i - 1] == (char)c) return (char *)s + (i - 1);
    return NULL;
}

char *strstr(const char *s, const char *part) {
    for (size_t at = 0;; at++) {
        size_t i = 0;
        while (part[i] && s[at + i] == part[i]) i++;
        if (!part[i]) return (char *)s + at;
        if (!s[at + i]) return NULL;
    }
}

size_t strspn(const char *s, const char *set) {
    size_t i = 0;
    while (s[i] && strchr(set, s[i])) i++;
    return i;
}

size_t strcspn(const char *s, const char *set) {
    size_t i = 0;
    while (!strchr(set, s[i])) i++;
    return i;
}

char *strpbrk(const char *s, const char *set) {
    size_t i = strcspn(s, set);
    return s[i] ? (char *)s + i : NULL;
}

char *strtok_r(char *s, const char *separators, char **rest) {
    if (!s) s = *rest;
    size_t start = strspn(s, separators), end = start + strcspn(s + start, separators);
    *rest = s + end;
    if (start == end) return NULL;
    if (s[end]) *(*rest)++ = 0;
    return s + start;
}

char *strtok(char *s, const char *separators) {
    static char *rest;
    return strtok_r(s, separators, &rest);
}
