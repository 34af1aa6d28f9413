// What avr-libc leaves to a board: the standard streams, main's arguments, and a way to stop.
#include "runtime/boards/avr_calls.h"

.macro call_simulator number
    ldi r22, \number
    .short AVR_BREAK, AVR_CALL_MARK
.endm

// avr-libc's FILE: buf, unget, flags, size, len, put, get and udata.
.macro stream flags, put, get
    .short 0
    .byte 0, \flags
    .short 0, 0
    .short \put
    .short \get
    .short 0
.endm

    .globl __do_copy_data

    .data
input:
    stream 1, 0, pm(get)
output:
    stream 2, pm(put_output), 0
errors:
    stream 2, pm(put_error), 0
    .globl __iob
__iob:
    .short input, output, errors
no_arguments:
    .short 0

    .text
get:
    call_simulator AVR_CALL_GET
    ret
put_output:
    call_simulator AVR_CALL_PUT_OUTPUT
    ret
put_error:
    call_simulator AVR_CALL_PUT_ERROR
    ret
    .weak abort
abort:
    call_simulator AVR_CALL_ABORT

// The numbered sections run into one another. This one comes just before the call of main.
    .section .init8, "ax", @progbits
    ldi r24, 0
    ldi r25, 0
    ldi r22, lo8(no_arguments)
    ldi r23, hi8(no_arguments)

// exit counts down from .fini9, and the destructors run between these two.
    .section .fini8, "ax", @progbits
    push r24
    .section .fini1, "ax", @progbits
    pop r24
    call_simulator AVR_CALL_EXIT
