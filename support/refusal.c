#include "support/refusal.h"

#include <string.h>

const char *refusal_function(Arena *arena, Bytes output) {
    static const char MARK[] = ", in function '";
    const char *text = output.size ? text_copy_range(arena, output.data, output.size) : "",
               *refusal = strstr(text, "error: unsupported: "),
               *mark = refusal ? strstr(refusal, MARK) : NULL;
    return mark ? text_copy_range(arena, mark + strlen(MARK), strcspn(mark + strlen(MARK), "'")) : NULL;
}
