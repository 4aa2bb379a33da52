#pragma once
#include <stddef.h>
#include <stdint.h>
typedef enum { memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release, memory_order_acq_rel, memory_order_seq_cst } memory_order;

typedef _Atomic _Bool atomic_bool;
typedef _Atomic char atomic_char;
typedef _Atomic signed char atomic_schar;
typedef _Atomic unsigned char atomic_uchar;
#define __ATOMIC_PAIR(name, type) typedef _Atomic type atomic_##name; typedef _Atomic unsigned type atomic_u##name;
__ATOMIC_PAIR(short, short) __ATOMIC_PAIR(int, int) __ATOMIC_PAIR(long, long) __ATOMIC_PAIR(llong, long long)
#define __ATOMIC_NAMED(type) typedef _Atomic type atomic_##type;
#define __ATOMIC_SIZED(n) __ATOMIC_NAMED(int_least##n##_t) __ATOMIC_NAMED(uint_least##n##_t) __ATOMIC_NAMED(int_fast##n##_t) __ATOMIC_NAMED(uint_fast##n##_t)
__ATOMIC_SIZED(8) __ATOMIC_SIZED(16) __ATOMIC_SIZED(32) __ATOMIC_SIZED(64)
__ATOMIC_NAMED(size_t) __ATOMIC_NAMED(ptrdiff_t) __ATOMIC_NAMED(intptr_t) __ATOMIC_NAMED(uintptr_t) __ATOMIC_NAMED(intmax_t) __ATOMIC_NAMED(uintmax_t)

#define ATOMIC_VAR_INIT(v) (v)
#define atomic_init(p, v) atomic_store(p, v)
#define atomic_thread_fence __atomic_thread_fence
#define atomic_signal_fence __atomic_signal_fence
#define atomic_load(p) __atomic_load_n(p, 0)
#define atomic_load_explicit __atomic_load_n
#define atomic_store(p, v) __atomic_store_n(p, v, 0)
#define atomic_store_explicit __atomic_store_n
#define atomic_exchange(p, v) __atomic_exchange_n(p, v, 0)
#define atomic_exchange_explicit __atomic_exchange_n
#define atomic_fetch_add(p, v) __atomic_fetch_add(p, v, 0)
#define atomic_fetch_add_explicit __atomic_fetch_add
#define atomic_fetch_sub(p, v) __atomic_fetch_sub(p, v, 0)
#define atomic_fetch_sub_explicit __atomic_fetch_sub
#define atomic_fetch_and(p, v) __atomic_fetch_and(p, v, 0)
#define atomic_fetch_and_explicit __atomic_fetch_and
#define atomic_fetch_or(p, v) __atomic_fetch_or(p, v, 0)
#define atomic_fetch_or_explicit __atomic_fetch_or
#define atomic_fetch_xor(p, v) __atomic_fetch_xor(p, v, 0)
#define atomic_fetch_xor_explicit __atomic_fetch_xor
#define atomic_compare_exchange_strong(p, expected, v) __atomic_compare_exchange_n(p, expected, v, 0, 0, 0)
#define atomic_compare_exchange_strong_explicit(p, expected, v, success, failure) atomic_compare_exchange_strong(p, expected, v)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit

typedef struct { _Bool __set; } atomic_flag;
#define ATOMIC_FLAG_INIT {0}
#define atomic_flag_test_and_set(p) atomic_exchange(&(p)->__set, 1)
#define atomic_flag_test_and_set_explicit(p, order) atomic_flag_test_and_set(p)
#define atomic_flag_clear(p) atomic_store(&(p)->__set, 0)
#define atomic_flag_clear_explicit(p, order) atomic_flag_clear(p)
