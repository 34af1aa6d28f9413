/* Negation flips the sign of zero, which division reveals. */
volatile float zero = 0.0f;

int main(void) {
    return !(1 / -zero < 0 && -zero == zero);
}
