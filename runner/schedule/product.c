// Reading products once, and writing them late.
#include "runner/schedule/product.h"

#include <fcntl.h>
#include <unistd.h>

static Product *product_add(Batch *batch, Product value) {
    Product *product = arena_copy(&batch->arena, &value, sizeof value);
    table_put(&batch->arena, &batch->products, product->path, product);
    return product;
}

Product *product_read(Batch *batch, const char *path, Error *error) {
    Product *product = table_get(&batch->products, path);
    Bytes contents;
    if (product || !file_read(&batch->arena, path, SIZE_MAX, &contents, error))
        return product;
    return product_add(batch, (Product){path, contents, access(path, X_OK) == 0, .on_disk = true});
}

void product_supply(Batch *batch, const char *path, Bytes contents, bool executable) {
    product_add(batch, (Product){path, contents, executable, .on_disk = false});
}

bool product_place(Batch *batch, const char *path, Error *error) {
    Product *product = table_get(&batch->products, path);
    if (!product || product->on_disk)
        return true;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, product->executable ? 0777 : 0666);
    Bytes rest = product->contents;
    for (ssize_t size; descriptor >= 0 && rest.size && (size = write(descriptor, rest.data, rest.size)) > 0;)
        rest = (Bytes){rest.data + size, rest.size - (size_t)size};
    product->on_disk = descriptor >= 0 && close(descriptor) == 0 && !rest.size;
    return product->on_disk || error_set_system(error, "cannot write %s", path_name(path));
}
