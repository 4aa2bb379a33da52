#pragma once
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#ifdef __CHAR_UNSIGNED__
#define CHAR_MIN 0
#define CHAR_MAX UCHAR_MAX
#else
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif
#define SHRT_MIN __SHRT_MIN__
#define SHRT_MAX __SHRT_MAX__
#define USHRT_MAX __UINT16_MAX__
#define INT_MIN __INT_MIN__
#define INT_MAX __INT_MAX__
#define UINT_MAX (INT_MAX * 2U + 1)
#define LONG_MIN __LONG_MIN__
#define LONG_MAX __LONG_MAX__
#define ULONG_MAX (LONG_MAX * 2UL + 1)
#define LLONG_MIN __LONG_LONG_MIN__
#define LLONG_MAX __LONG_LONG_MAX__
#define ULLONG_MAX (LLONG_MAX * 2ULL + 1)
#ifdef __linux__
#define MB_LEN_MAX 16
#define PATH_MAX 4096
#define SSIZE_MAX __PTRDIFF_MAX__
#else
#define MB_LEN_MAX 1
#endif
