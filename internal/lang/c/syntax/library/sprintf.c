/* sprintf of integers, characters and strings. */
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

int __intrinsic_check_format();

#define PUT(c) (n + 1 < size ? to[n] = (c) : 0, n++)

static int format(char *to, size_t size, const char *spec, va_list args) {
    size_t n = 0;
    __intrinsic_check_format(spec);
    for (const char *f = spec; *f; f++) {
        if (*f != '%' || *++f == '%') {
            PUT(*f);
            continue;
        }
        char sign = 0, left = 0, zeros = 0, alternate = 0, digits[22] = {0};
        int width = 0, precision = -1, bytes = sizeof(int), length = 0;
        for (;; f++)
            if (*f == '-') left = 1;
            else if (*f == '0') zeros = 1;
            else if (*f == '#') alternate = 1;
            else if (*f == '+') sign = '+';
            else if (*f == ' ') sign = sign ? sign : ' ';
            else break;
        if (*f == '*') width = va_arg(args, int), f++;
        if (width < 0) left = 1, width = -width;
        for (; *f >= '0' && *f <= '9'; f++) width = width * 10 + *f - '0';
        if (*f == '.') {
            precision = 0;
            if (*++f == '*') precision = va_arg(args, int), f++;
            for (; *f >= '0' && *f <= '9'; f++) precision = precision * 10 + *f - '0';
        }
        for (;; f++)
            if (*f == 'h') bytes = f[-1] == 'h' ? 1 : 2;
            else if (*f == 'l') bytes = f[-1] == 'l' ? 8 : sizeof(long);
            else if (*f == 'j' || *f == 'L') bytes = 8;
            else if (*f == 'z' || *f == 't') bytes = sizeof(size_t);
            else break;

        const char *text = digits;
        if (*f == 's') {
            text = va_arg(args, const char *);
            length = strnlen(text, precision < 0 ? (size_t)-1 : precision), precision = sign = alternate = 0;
        } else if (*f == 'c') {
            digits[0] = va_arg(args, int), length = 1, precision = sign = alternate = 0;
        } else {
            unsigned long long x = va_arg(args, unsigned long long);
            unsigned long long most = bytes == 8 ? -1 : bytes == 4 ? 0xFFFFFFFF : bytes == 2 ? 0xFFFF : 0xFF;
            x = bytes == 8 ? x : bytes == 4 ? x % 0x100000000 : bytes == 2 ? x % 0x10000 : x % 0x100;
            if (*f != 'd' && *f != 'i') sign = 0;
            else if (x > most / 2) sign = '-', x = most - x + 1;
            alternate = alternate && x && (*f == 'x' || *f == 'X' || *f == 'o');
            for (unsigned base = *f == 'o' ? 8 : *f == 'x' || *f == 'X' ? 16 : 10; x; x /= base)
                digits[21 - length++] = x % base + (x % base < 10 ? '0' : *f == 'x' ? 'a' - 10 : 'A' - 10);
            text = digits + (22 - length);
            if (alternate && *f != 'o') width -= 2;
            if (precision < 0) precision = zeros && !left && width - !!sign > 1 ? width - !!sign : 1;
            if (alternate && *f == 'o' && precision <= length) precision = length + 1;
        }
        width -= (precision > length ? precision : length) + !!sign;
        for (; !left && width > 0; width--) PUT(' ');
        if (sign) PUT(sign);
        if (alternate && *f != 'o') PUT('0'), PUT(*f);
        for (; precision > length; precision--) PUT('0');
        for (int i = 0; i < length; i++) PUT(text[i]);
        for (; width > 0; width--) PUT(' ');
    }
    if (size) to[n < size ? n : size - 1] = 0;
    return n;
}

int vsnprintf(char *to, size_t size, const char *f, va_list args) { return format(to, size, f, args); }
int vsprintf(char *to, const char *f, va_list args) { return format(to, -1, f, args); }
int snprintf(char *to, size_t size, const char *f, ...) { return format(to, size, f, __builtin_va_arguments()); }
int sprintf(char *to, const char *f, ...) { return format(to, -1, f, __builtin_va_arguments()); }
