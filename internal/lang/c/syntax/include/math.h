#pragma once
#define __MATH1(name) double name(double); float name##f(float);
#define __MATH2(name) double name(double, double); float name##f(float, float);
__MATH1(fabs) __MATH1(sqrt) __MATH1(floor) __MATH1(ceil) __MATH1(round) __MATH1(trunc)
__MATH2(fmod) __MATH2(fmin) __MATH2(fmax)
long lround(double), lroundf(float);

/* These have no definition. */
__MATH1(sin) __MATH1(cos) __MATH1(tan) __MATH1(asin) __MATH1(acos) __MATH1(atan) __MATH1(tanh)
__MATH1(exp) __MATH1(log) __MATH1(log2) __MATH1(log10) __MATH2(atan2) __MATH2(pow) __MATH2(hypot)

int __builtin_isnan(double), __builtin_isinf(double), __builtin_isfinite(double);
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define INFINITY (1 / 0.0f)
#define HUGE_VAL (1 / 0.0)
#define NAN (0 / 0.0f)
#define M_E 2.7182818284590452354
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_SQRT2 1.41421356237309504880
