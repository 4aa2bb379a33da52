/* <ctype.h> in the C locale. Each function is one expression, which the engines find easiest. */
#define IN(c, first, last) ((c) >= (first) && (c) <= (last))
#define ALPHA(c) (IN(c, 'a', 'z') || IN(c, 'A', 'Z'))
#define ALNUM(c) (ALPHA(c) || IN(c, '0', '9'))

int isalnum(int c) { return ALNUM(c); }
int isalpha(int c) { return ALPHA(c); }
int isascii(int c) { return IN(c, 0, 127); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return IN(c, 0, 31) || c == 127; }
int isdigit(int c) { return IN(c, '0', '9'); }
int isgraph(int c) { return IN(c, '!', '~'); }
int islower(int c) { return IN(c, 'a', 'z'); }
int isprint(int c) { return IN(c, ' ', '~'); }
int ispunct(int c) { return IN(c, '!', '~') && !ALNUM(c); }
int isspace(int c) { return c == ' ' || IN(c, '\t', '\r'); }
int isupper(int c) { return IN(c, 'A', 'Z'); }
int isxdigit(int c) { return IN(c, '0', '9') || IN(c, 'a', 'f') || IN(c, 'A', 'F'); }
int tolower(int c) { return IN(c, 'A', 'Z') ? c + ('a' - 'A') : c; }
int toupper(int c) { return IN(c, 'a', 'z') ? c - ('a' - 'A') : c; }
