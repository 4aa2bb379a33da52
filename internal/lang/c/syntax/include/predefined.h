/* What every file sees before its first line. */
#define __SEMPATH__ 1
#define __CHAR_BIT__ 8
#define __extension__
#define __FUNCTION__ __func__
#define __PRETTY_FUNCTION__ __func__
#define __WCHAR_TYPE__ int

#ifdef __LP64__
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __INT64_TYPE__ long
#define __INT64_C(x) x##L
#define __UINT64_C(x) x##UL
#define __LONG_MAX__ 9223372036854775807L
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
#else
#define __SIZE_TYPE__ unsigned
#define __PTRDIFF_TYPE__ int
#define __INT64_TYPE__ long long
#define __INT64_C(x) x##LL
#define __UINT64_C(x) x##ULL
#define __LONG_MAX__ 2147483647L
#define __SIZEOF_LONG__ 4
#define __SIZEOF_POINTER__ 4
#endif
#define __INT_MAX__ 2147483647
#define __SIZEOF_INT__ 4

/* The parser needs these by name. */
int __predefined_declarator;
typedef __SIZE_TYPE__ __predefined_size_t;
typedef __WCHAR_TYPE__ __predefined_wchar_t;
typedef __PTRDIFF_TYPE__ __predefined_ptrdiff_t;
typedef void *__builtin_va_list;
long __builtin_expect(long, long);
