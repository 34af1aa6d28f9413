// Whatever could go wrong when a C program is taken from two objects.
#define APART __attribute__((noinline))

int starts;
static __thread int steps;
static volatile int one = 1;

__attribute__((constructor)) static void start(void) {
    starts++;
}

// The C library has a function of this name too.
APART static int puts(int value) {
    return value + steps++;
}

int puts_again(int) __attribute__((alias("puts")));

APART static int by_table(int choice) {
    static void *const table[] = {&&first, &&second};
    goto *table[choice];
first:
    return puts(90);
second:
    return puts(100);
}

APART static int by_distance(int choice) {
    static const int constant[] = {0, &&second - &&first};
    static volatile int variable[] = {0, &&third - &&first};
    goto *(&&first + constant[choice]);
first:
    return 0;
second:
    goto *(&&first + variable[one]);
third:
    return puts_again(20);
}

__attribute__((section("together"))) APART static int together_first(void) {
    return one + 5;
}

__attribute__((section("together"))) APART static int together_second(void) {
    return one * 7;
}

int (*volatile kept)(void) = together_second;

APART int labels(void) {
    int sum = by_table(one);
    sum += by_distance(one);
    return sum + (kept == together_second) + together_second() - together_first();
}

__attribute__((section("hook_list"), used)) static int hook_a = 1, hook_b = 2;
extern int __start_hook_list[], __stop_hook_list[];

APART int hooks(void) {
    return (int)(__stop_hook_list - __start_hook_list);
}

// The optimiser puts the literal itself in both functions.
static const char *const text = "hello";

APART const char *text_end(void) {
    return text + 4 + one;
}

APART int span(void) {
    return (int)(text_end() - text);
}
