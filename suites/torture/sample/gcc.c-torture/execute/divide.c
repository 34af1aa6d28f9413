/* Division truncates towards zero, at every width. No directive: the directory's default is to run. */
void abort(void);

volatile int small = -7;
volatile long long wide = -70000000001LL;

int main(void) {
    if (small / 2 != -3 || small % 2 != -1)
        abort();
    if (wide / 7 != -10000000000LL || wide % 7 != -1)
        abort();
    return 0;
}
