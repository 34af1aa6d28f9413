// libarchive is made to salvage what it can. It ends a tar at the end of the file or at any block of zeros,
// stops before a compressor's checksum, never tests gzip's, and reads a zip that has lost its directory.
#include "support/fetch/package.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

enum { PACKAGE_READ_SIZE = 1 << 16, TAR_END_SIZE = 1024 };

// The sizes of a zip's records without their names, and the offsets of their fields.
enum {
    ZIP_END_SIZE = 22,
    ZIP_END_COUNT = 10,
    ZIP_END_DIRECTORY_SIZE = 12,
    ZIP_END_DIRECTORY_PLACE = 16,
    ZIP_LISTED_SIZE = 46,
    ZIP_LISTED_LENGTHS = 28,
    ZIP_LISTED_PLACE = 42,
    ZIP_LOCAL_SIZE = 30,
    ZIP_LOCAL_NAME_LENGTH = 26,
    ZIP64_LOCATOR_SIZE = 20,
};

static const char *package_complaint(struct archive *reader) {
    return archive_error_string(reader) ? archive_error_string(reader) : "it is damaged";
}

static la_ssize_t package_supply(struct archive *entries, void *self, const void **block) {
    Package *package = self;
    size_t size = 0;
    la_int64_t offset;
    int status = archive_read_data_block(package->stream, block, &size, &offset);
    if (status == ARCHIVE_EOF)
        return 0;
    if (status != ARCHIVE_OK) {
        archive_set_error(entries, EIO, "%s", package_complaint(package->stream));
        return ARCHIVE_FATAL;
    }
    size_t used = size;
    while (used && !((const char *)*block)[used - 1])
        used--;
    package->content_end = used ? package->size + (int64_t)used : package->content_end;
    package->size += (int64_t)size;
    return (la_ssize_t)size;
}

static bool package_open_tar(Package *package, Error *error) {
    struct archive_entry *whole;
    package->stream = archive_read_new();
    package->entries = archive_read_new();
    archive_read_support_filter_all(package->stream);
    archive_read_support_format_raw(package->stream);
    archive_read_support_format_tar(package->entries);
    if (archive_read_open_filename(package->stream, package->path, PACKAGE_READ_SIZE) != ARCHIVE_OK ||
        archive_read_next_header(package->stream, &whole) != ARCHIVE_OK)
        return error_set(error, "%s", package_complaint(package->stream));
    return archive_read_open(package->entries, package, NULL, package_supply, NULL) == ARCHIVE_OK ||
           error_set(error, "%s", package_complaint(package->entries));
}

bool package_open(Package *package, const char *path, Error *error) {
    *package = (Package){.path = path};
    if (package_open_tar(package, error))
        return true;
    package_close(package);
    package->entries = archive_read_new();
    archive_read_support_format_zip_seekable(package->entries);
    return archive_read_open_filename(package->entries, path, PACKAGE_READ_SIZE) == ARCHIVE_OK ||
           error_set(error, "%s is neither a directory nor a whole tar or zip archive (%s)", path,
                     error->message);
}

static bool package_verify_gzip(const char *path, Error *error) {
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return error_set_system(error, "cannot read it again");
    char block[PACKAGE_READ_SIZE];
    while (gzread(file, block, sizeof block) > 0)
        continue;
    int status;
    gzerror(file, &status);
    gzclose(file);
    return status == Z_OK || error_set(error, "it fails gzip's checksum");
}

static bool package_verify_tar(Package *package, Error *error) {
    const void *block;
    for (la_ssize_t size; (size = package_supply(package->entries, package, &block));)
        if (size < 0)
            return error_set(error, "%s", package_complaint(package->stream));
    int64_t end = archive_read_header_position(package->entries);
    if (package->content_end > end)
        return error_set(error, "it has data after its last readable entry");
    if (package->size < end + TAR_END_SIZE)
        return error_set(error, "it is cut short: the blocks that end a tar are missing");
    for (int filter = 0; filter < archive_filter_count(package->stream); filter++)
        if (archive_filter_code(package->stream, filter) == ARCHIVE_FILTER_GZIP)
            return package_verify_gzip(package->path, error);
    return true;
}

// 0 for a field beyond the end.
static size_t zip_field(Bytes zip, size_t at, size_t width) {
    size_t value = 0;
    for (size_t i = 0; at < zip.size && width <= zip.size - at && i < width; i++)
        value |= (size_t)(unsigned char)zip.data[at + i] << (8 * i);
    return value;
}

static bool zip_holds(Bytes zip, size_t at, const char *bytes, size_t size) {
    return at < zip.size && size <= zip.size - at && memcmp(zip.data + at, bytes, size) == 0;
}

// No checksum covers a name, but each is there twice. A zip64 has these fields elsewhere, and is not checked.
static bool zip_directory_agrees(Bytes zip, size_t entries_read) {
    size_t end = zip.size - MINIMUM(zip.size, (size_t)ZIP_END_SIZE);
    while (end && !zip_holds(zip, end, "PK\5\6", 4))
        end--;
    if (zip_holds(zip, end - ZIP64_LOCATOR_SIZE, "PK\6\7", 4))
        return true;
    size_t at = end - zip_field(zip, end + ZIP_END_DIRECTORY_SIZE, 4);
    size_t preamble = at - zip_field(zip, end + ZIP_END_DIRECTORY_PLACE, 4);
    for (size_t i = 0; i < entries_read; i++) {
        size_t length = zip_field(zip, at + ZIP_LISTED_LENGTHS, 2), name = at + ZIP_LISTED_SIZE;
        size_t local = preamble + zip_field(zip, at + ZIP_LISTED_PLACE, 4);
        if (at >= end || name + length > end || zip_field(zip, local + ZIP_LOCAL_NAME_LENGTH, 2) != length ||
            !zip_holds(zip, local + ZIP_LOCAL_SIZE, zip.data + name, length))
            return false;
        at = name + length + zip_field(zip, at + ZIP_LISTED_LENGTHS + 2, 2) +
             zip_field(zip, at + ZIP_LISTED_LENGTHS + 4, 2);
    }
    return at == end && zip_field(zip, end + ZIP_END_COUNT, 2) == entries_read;
}

static bool package_verify_zip(const Package *package, Error *error) {
    int file = open(package->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_set_system(error, "cannot read it again");
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (data == MAP_FAILED)
        return error_set_system(error, "cannot read it again");
    bool agrees = zip_directory_agrees((Bytes){data, size}, (size_t)archive_file_count(package->entries));
    munmap(data, size);
    return agrees || error_set(error, "its entries differ from its directory");
}

bool package_verify(Package *package, Error *error) {
    return package->stream ? package_verify_tar(package, error) : package_verify_zip(package, error);
}

void package_close(Package *package) {
    archive_read_free(package->entries);
    archive_read_free(package->stream);
    package->entries = package->stream = NULL;
}
