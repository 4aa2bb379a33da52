#pragma once
double ceil(double), cos(double), exp(double), fabs(double), floor(double), log(double), sin(double), sqrt(double);
double pow(double, double);
