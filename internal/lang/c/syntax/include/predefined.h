/* What every file sees before its first line, whatever the target. */
#define __SEMPATH__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __GNUC_STDC_INLINE__ 1
#define __VERSION__ "12.2.0"
#define __ELF__ 1
#define __USER_LABEL_PREFIX__
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __extension__
#define __FUNCTION__ __func__
#define __PRETTY_FUNCTION__ __func__

#define __CHAR_BIT__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__

#define __FINITE_MATH_ONLY__ 0
#define __FLT_EVAL_METHOD__ 0
#define __FLT_RADIX__ 2
#define __FLT_MANT_DIG__ 24
#define __FLT_DIG__ 6
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MAX_EXP__ 128
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MAX_10_EXP__ 38
#define __FLT_MAX__ 3.4028234663852886e+38F
#define __FLT_MIN__ 1.1754943508222875e-38F
#define __FLT_EPSILON__ 1.1920928955078125e-7F
#define __FLT_DENORM_MIN__ 1.4012984643248171e-45F
#if __SIZEOF_DOUBLE__ == 8
#define __DBL_MANT_DIG__ 53
#define __DBL_DIG__ 15
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MAX_EXP__ 1024
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MAX_10_EXP__ 308
#define __DBL_MAX__ 1.7976931348623157e+308
#define __DBL_MIN__ 2.2250738585072014e-308
#define __DBL_EPSILON__ 2.2204460492503131e-16
#define __DBL_DENORM_MIN__ 4.9406564584124654e-324
#else
#define __DBL_MANT_DIG__ __FLT_MANT_DIG__
#define __DBL_DIG__ __FLT_DIG__
#define __DBL_DECIMAL_DIG__ __FLT_DECIMAL_DIG__
#define __DBL_MIN_EXP__ __FLT_MIN_EXP__
#define __DBL_MAX_EXP__ __FLT_MAX_EXP__
#define __DBL_MIN_10_EXP__ __FLT_MIN_10_EXP__
#define __DBL_MAX_10_EXP__ __FLT_MAX_10_EXP__
#define __DBL_MAX__ ((double)__FLT_MAX__)
#define __DBL_MIN__ ((double)__FLT_MIN__)
#define __DBL_EPSILON__ ((double)__FLT_EPSILON__)
#define __DBL_DENORM_MIN__ ((double)__FLT_DENORM_MIN__)
#endif

#ifdef __AVR__
#define __flash
#define __memx
#endif

/* The parser needs these by name. */
int __predefined_declarator;
typedef __SIZE_TYPE__ __predefined_size_t;
typedef __WCHAR_TYPE__ __predefined_wchar_t;
typedef __PTRDIFF_TYPE__ __predefined_ptrdiff_t;
typedef void *__builtin_va_list;
long __builtin_expect(long, long);

/* gcc's atomic built-ins. One core sees its own accesses in order, so memory orders and fences do nothing. */
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __ATOMIC(result, p, op, v) ((__typeof__(*(p)))__builtin_atomic_##result(*(p) op (v)))
#define __atomic_load_n(p, order) ((void)(order), *(p))
#define __atomic_store_n(p, v, order) ((void)(order), (void)(*(p) = (v)))
#define __atomic_exchange_n(p, v, order) __ATOMIC(old, p, =, v)
#define __atomic_compare_exchange_n(p, expected, v, weak, success, failure) __builtin_atomic_if(*(p) = (v), *(expected))
#define __atomic_fetch_add(p, v, order) __ATOMIC(old, p, +=, v)
#define __atomic_fetch_sub(p, v, order) __ATOMIC(old, p, -=, v)
#define __atomic_fetch_and(p, v, order) __ATOMIC(old, p, &=, v)
#define __atomic_fetch_or(p, v, order) __ATOMIC(old, p, |=, v)
#define __atomic_fetch_xor(p, v, order) __ATOMIC(old, p, ^=, v)
#define __atomic_add_fetch(p, v, order) __ATOMIC(new, p, +=, v)
#define __atomic_sub_fetch(p, v, order) __ATOMIC(new, p, -=, v)
#define __atomic_and_fetch(p, v, order) __ATOMIC(new, p, &=, v)
#define __atomic_or_fetch(p, v, order) __ATOMIC(new, p, |=, v)
#define __atomic_xor_fetch(p, v, order) __ATOMIC(new, p, ^=, v)
#define __atomic_thread_fence(order) ((void)(order))
#define __atomic_signal_fence(order) ((void)(order))
#define __sync_synchronize() ((void)0)
