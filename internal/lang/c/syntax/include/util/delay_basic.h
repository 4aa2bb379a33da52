#pragma once
#define _delay_loop_1(count) ((void)(count))
#define _delay_loop_2(count) ((void)(count))
