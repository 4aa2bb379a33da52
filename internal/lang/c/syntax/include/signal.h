/* A function that is given to signal runs if --interrupt names it. */
#pragma once
typedef __SIG_ATOMIC_TYPE__ sig_atomic_t;
void (*signal(int number, void (*handler)(int)))(int);
int raise(int number);
#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int))-1)
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
