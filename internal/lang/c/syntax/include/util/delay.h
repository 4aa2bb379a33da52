#pragma once
#define _delay_ms(time) ((void)(time))
#define _delay_us(time) ((void)(time))
#include <util/delay_basic.h>
