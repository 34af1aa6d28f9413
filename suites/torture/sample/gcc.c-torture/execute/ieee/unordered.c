/* Every ordered comparison with a NaN is false. unordered.x defines the macro. */
volatile double zero = 0.0;

int main(void) {
    double nan = zero / zero;
    return (nan < 1) + (nan >= 1) + (nan == nan) != ORDERED_RESULTS;
}
