/* A UART's receive buffer. The handler adds to count and the main loop takes from it,
   and an interrupt in the middle of count-- is lost with its byte. -DMASKED mends that. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

void __disable_irq(void), __enable_irq(void);

enum { SIZE = 4 };
#define UART_DATA (*(volatile uint8_t *)0x40004404)

static uint8_t buffer[SIZE];
static uint8_t tail;
static volatile uint8_t head, count;

void UART_IRQHandler(void) {
    uint8_t byte = UART_DATA;
    if (count < SIZE) {
        buffer[head] = byte;
        head = (head + 1) % SIZE;
        count++;
    }
}

int main(void) {
    for (;;) {
        if (count > 0) {
            putchar(buffer[tail]);
            tail = (tail + 1) % SIZE;
#ifdef MASKED
            __disable_irq();
            count--;
            __enable_irq();
#else
            count--;
#endif
        }
        __disable_irq(); /* count is the distance from tail to head */
        assert((tail + count) % SIZE == head);
        __enable_irq();
    }
}
