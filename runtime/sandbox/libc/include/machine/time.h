// As POSIX requires, and the same on every target.
#define _CLOCKS_PER_SEC_ 1000000
