/* Adds to the linker's own script: an ATmega128 with external memory up to 64 KiB, and a printf that has %f. */
INPUT(avr.o)
EXTERN(vfprintf)
GROUP(libprintf_flt.a libm.a libc.a)
__stack = 0xffff;
__DATA_REGION_LENGTH__ = 0xf000;
