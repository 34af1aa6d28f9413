// What the modules of flow.py call.
#include <cxxabi.h>
#include <stdio.h>
static unsigned long long hash;
extern "C" {
void mix_i64(unsigned long long value) { hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL + (hash >> 29); }
void mix_double(double value) { mix_i64(value != value ? 1 : __builtin_bit_cast(unsigned long long, value)); }
void report() { printf("%016llx\n", hash); hash = 0; }
double may_throw(int value) { if (value & 1) throw value; return value; }
void discard(void *exception) { abi::__cxa_begin_catch(exception); abi::__cxa_end_catch(); }
}
