#include "results/report/page.h"

#include "support/visible.h"

#include <string.h>

static const char PAGE_DOCTYPE[] = "<!DOCTYPE html>\n";

enum { PAGE_FILE_LIMIT = 4 << 20 };

static Bytes page_read(Site *site, const char *directory, const char *name) {
    Bytes contents = {"", 0};
    if (!site->failed)
        site_check(site, file_read(&site->arena, path_join(&site->arena, directory, name), PAGE_FILE_LIMIT,
                                   &contents, &site->failure));
    return site->failed ? (Bytes){"", 0} : contents;
}

// Its licence goes wherever it goes. Without the library the script is empty, and the page says so.
static const char *page_add_library(Site *site, const char *directory) {
    if (!directory)
        return site_add(site, ".js", NULL, 0);
    const char *licence =
        text_replace(&site->arena, page_read(site, directory, "copyright").data, "\n", "\n// ");
    Bytes parts[] = {bytes_of_text(text_format(&site->arena, "// %s\n", licence)),
                     page_read(site, directory, REPORT_CHART_LIBRARY)};
    return site_add(site, ".js", parts, COUNT_OF(parts));
}

static const char *page_add_file(Site *site, const ReportSettings *settings, const char *file,
                                 const char *outline) {
    const char *suffix = text_ends_with(file, ".css") ? ".css" : ".js", *name = outline;
    if (text_equal(file, "library"))
        name = page_add_library(site, settings->chart_directory);
    else if (!text_equal(file, "outline"))
        name = site_add(site, suffix, (Bytes[]){page_read(site, settings->page_directory, file)}, 1);
    return text_format(&site->arena, SITE_FOLDER "/%s%s", name, suffix);
}

const char *page_add(Site *site, const ReportSettings *settings, const char *outline) {
    Arena *arena = &site->arena;
    const char *page = page_read(site, settings->page_directory, "index.html").data;
    TextList pieces = text_split(arena, text_replace(arena, page, PAGE_DOCTYPE, ""), '{');
    for (size_t i = 1; i < pieces.count; i++) {
        const char *piece = pieces.items[i], *end = strchrnul(piece, '}');
        const char *file = text_copy_range(arena, piece, (size_t)(end - piece));
        pieces.items[i] =
            text_format(arena, "%s%s", page_add_file(site, settings, file, outline), end + (*end != 0));
    }
    return text_join(arena, &pieces, "");
}
