// How avr.S calls on the simulator: a `break` and then a `mov r7, r7`, which no compiler writes. The call's
// number is in r22, and its argument and result are in r25:r24. A stray store could reach a port, but not
// this.
#ifndef RUNTIME_BOARDS_AVR_CALLS_H
#define RUNTIME_BOARDS_AVR_CALLS_H

#define AVR_BREAK 0x9598
#define AVR_CALL_MARK 0x2c77

#define AVR_CALL_GET 0
#define AVR_CALL_PUT_OUTPUT 1
#define AVR_CALL_PUT_ERROR 2
#define AVR_CALL_EXIT 3
#define AVR_CALL_ABORT 4

#define AVR_END_OF_INPUT (-2) // avr-libc's _FDEV_EOF

#endif
