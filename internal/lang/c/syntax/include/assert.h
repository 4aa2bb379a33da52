#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
void assert(_Bool); /* a function, so that its label is at the call */
#endif
#define static_assert _Static_assert
