/* It could not be linked: the directory's default is to compile. */
int elsewhere(int);

int twice_elsewhere(int value) {
    return elsewhere(elsewhere(value));
}
