#pragma once
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX __INT_MAX__
void exit(int), _Exit(int), abort(void);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
int abs(int), atoi(const char *), rand(void);
long labs(long), atol(const char *), strtol(const char *, char **, int);
long long llabs(long long);
unsigned long strtoul(const char *, char **, int);
double atof(const char *), strtod(const char *, char **);
void srand(unsigned);
char *getenv(const char *);
