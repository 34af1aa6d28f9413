/* Implicit int and undeclared functions, as much of the real suite has them. */
main() {
    exit(twice(21) != 42);
}

twice(value) {
    return 2 * value;
}
