/* The functions of <math.h> that IEEE 754 defines exactly. Libraries differ in the last bit of the others. */
double __intrinsic_fabs(), __intrinsic_sqrt(), __intrinsic_floor(), __intrinsic_ceil(), __intrinsic_round(), __intrinsic_fmod();

double fabs(double x) { return __intrinsic_fabs(x); }
double sqrt(double x) { return __intrinsic_sqrt(x); }
double floor(double x) { return __intrinsic_floor(x); }
double ceil(double x) { return __intrinsic_ceil(x); }
double round(double x) { return __intrinsic_round(x); }
double fmod(double x, double y) { return __intrinsic_fmod(x, y); }
double trunc(double x) { return x < 0 ? ceil(x) : floor(x); }
double fmin(double x, double y) { return x < y || y != y ? x : y; }
double fmax(double x, double y) { return x > y || y != y ? x : y; }
long lround(double x) { return round(x); }

float fabsf(float x) { return __intrinsic_fabs(x); }
float sqrtf(float x) { return __intrinsic_sqrt(x); }
float floorf(float x) { return __intrinsic_floor(x); }
float ceilf(float x) { return __intrinsic_ceil(x); }
float roundf(float x) { return __intrinsic_round(x); }
float fmodf(float x, float y) { return __intrinsic_fmod(x, y); }
float truncf(float x) { return x < 0 ? ceilf(x) : floorf(x); }
float fminf(float x, float y) { return x < y || y != y ? x : y; }
float fmaxf(float x, float y) { return x > y || y != y ? x : y; }
long lroundf(float x) { return roundf(x); }

int __builtin_isnan(double x) { return x != x; }
int __builtin_isinf(double x) { return x == 1 / 0.0 ? 1 : -(x == -1 / 0.0); }
int __builtin_isfinite(double x) { return x > -1 / 0.0 && x < 1 / 0.0; }
