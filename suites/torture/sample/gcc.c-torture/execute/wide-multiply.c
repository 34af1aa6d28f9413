/* UNSUPPORTED on 32-bit targets. */
/* { dg-require-effective-target int128 } */
volatile unsigned long long factor = 1ULL << 63;

int main(void) {
    return (unsigned long long)((unsigned __int128)factor * 6 >> 64) != 3;
}
