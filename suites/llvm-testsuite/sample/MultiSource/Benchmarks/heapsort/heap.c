static void sift(int *values, int root, int count) {
    int value = values[root];
    for (int child; (child = 2 * root + 1) < count; root = child) {
        child += child + 1 < count && values[child + 1] > values[child];
        if (values[child] <= value)
            break;
        values[root] = values[child];
    }
    values[root] = value;
}

void heap_sort(int *values, int count) {
    for (int root = count / 2 - 1; root >= 0; root--)
        sift(values, root, count);
    while (--count > 0) {
        int largest = values[0];
        values[0] = values[count];
        values[count] = largest;
        sift(values, 0, count);
    }
}
