#pragma once
__attribute__((weak)) int errno;
#define errno errno

#define EPERM 1
#define ENOENT 2
#define ESRCH 3
#define EINTR 4
#define EIO 5
#define ENXIO 6
#define E2BIG 7
#define ENOEXEC 8
#define EBADF 9
#define ECHILD 10
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define ENOTBLK 15
#define EBUSY 16
#define EEXIST 17
#define EXDEV 18
#define ENODEV 19
#define ENOTDIR 20
#define EISDIR 21
#define EINVAL 22
#define ENFILE 23
#define EMFILE 24
#define ENOTTY 25
#define ETXTBSY 26
#define EFBIG 27
#define ENOSPC 28
#define ESPIPE 29
#define EROFS 30
#define EMLINK 31
#define EPIPE 32
#define EDOM 33
#define ERANGE 34
#define EWOULDBLOCK EAGAIN

/* The rest are numbered as Linux has them, and else as newlib does. */
#ifdef __linux__
#define __ERRNO(linux, newlib) linux
#else
#define __ERRNO(linux, newlib) newlib
#endif
#define ENOMSG __ERRNO(42, 35)
#define EDEADLK __ERRNO(35, 45)
#define ENODATA __ERRNO(61, 61)
#define ETIME __ERRNO(62, 62)
#define ENOLINK __ERRNO(67, 67)
#define EPROTO __ERRNO(71, 71)
#define EBADMSG __ERRNO(74, 77)
#define ENOSYS __ERRNO(38, 88)
#define ENOTEMPTY __ERRNO(39, 90)
#define ENAMETOOLONG __ERRNO(36, 91)
#define EOPNOTSUPP __ERRNO(95, 95)
#define ECONNRESET __ERRNO(104, 104)
#define ENOBUFS __ERRNO(105, 105)
#define EAFNOSUPPORT __ERRNO(97, 106)
#define ENOTSOCK __ERRNO(88, 108)
#define ECONNREFUSED __ERRNO(111, 111)
#define EADDRINUSE __ERRNO(98, 112)
#define ECONNABORTED __ERRNO(103, 113)
#define ENETUNREACH __ERRNO(101, 114)
#define ENETDOWN __ERRNO(100, 115)
#define ETIMEDOUT __ERRNO(110, 116)
#define EHOSTUNREACH __ERRNO(113, 118)
#define EINPROGRESS __ERRNO(115, 119)
#define EALREADY __ERRNO(114, 120)
#define EMSGSIZE __ERRNO(90, 122)
#define EPROTONOSUPPORT __ERRNO(93, 123)
#define EADDRNOTAVAIL __ERRNO(99, 125)
#define EISCONN __ERRNO(106, 127)
#define ENOTCONN __ERRNO(107, 128)
#define ENOTSUP __ERRNO(95, 134)
#define EILSEQ __ERRNO(84, 138)
#define EOVERFLOW __ERRNO(75, 139)
#define ECANCELED __ERRNO(125, 140)
