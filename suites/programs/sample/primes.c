// Counts primes with a sieve. The exit status is the verdict.
int main(void) {
    static char composite[1000];
    int count = 0;
    for (int n = 2; n < 1000; n++) {
        count += !composite[n];
        for (int multiple = n * n; multiple < 1000; multiple += n)
            composite[multiple] = 1;
    }
    return count != 168;
}
