#include "translator/emit/code.h"

void code_add_line(Arena *arena, FunctionCode *code, CodeLine line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    line.text = text_format_list(arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(arena, &code->lines, line);
}
