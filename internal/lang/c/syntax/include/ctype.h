#pragma once
int isalnum(int), isalpha(int), isdigit(int), islower(int), isprint(int), isspace(int), isupper(int), isxdigit(int);
int tolower(int), toupper(int);
