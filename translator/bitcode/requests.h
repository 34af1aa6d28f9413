// All that bitcode can ask of a back end beside its instructions, and our answer to each request. What the
// table does not list is refused by name.
#ifndef TRANSLATOR_BITCODE_REQUESTS_H
#define TRANSLATOR_BITCODE_REQUESTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum RequestKind {
    REQUEST_ATTRIBUTE, // of a function, call, parameter, result or variable
    REQUEST_FEATURE,   // one of "target-features", with its sign
    REQUEST_MODULE_FLAG,
    REQUEST_NAMED_METADATA,
    REQUEST_ATTACHMENT, // metadata on a function or variable
    REQUEST_KIND_COUNT,
} RequestKind;

typedef enum Answer {
    ANSWER_REFUSED,
    ANSWER_REFUSED_IN_BODY, // it asks nothing of callers
    ANSWER_HINT,            // it changes nothing that a user asked for
    ANSWER_HONOURED,        // by its `flags`, or without any by all our code
    // These are honoured by what they say.
    ANSWER_FEATURES,
    ANSWER_LACKING_FEATURE, // `flags` are the features that -mattr must then not add
    ANSWER_TRAP_FUNCTION,
    ANSWER_CALL_ERROR,
    ANSWER_CALL_WARNING,
    ANSWER_FRAME_LIMIT,
    ANSWER_STACK_ALIGNMENT,
    ANSWER_WIDE_CHARACTER_SIZE,
    ANSWER_ENUM_SIZE,
    ANSWER_EXECUTABLE,
    ANSWER_MODULE_FLAGS,
    ANSWER_LIBRARIES,
    ANSWER_COMMAND_LINES,
} Answer;

typedef struct Request {
    Answer answer;
    uint32_t flags; // IR_FUNCTION_... or IR_PARAMETER_...
    // Lists that are joined by ", ". A lone name may end in "*". No list of values takes any.
    const char *names, *values;
} Request;

// A target's own answers, which come before the shared ones.
typedef struct RequestTarget {
    const Request *tables[REQUEST_KIND_COUNT]; // each ends with a nameless row; or NULL
    // Whether code with these target-features passes vectors elsewhere than we do with those `added` by
    // -mattr. May be NULL.
    bool (*passes_other_vectors)(const char *features, unsigned added);
} RequestTarget;

// Never NULL. Without a value, give "".
const Request *request_find(const RequestTarget *target, RequestKind kind, const char *name,
                            const char *value);

// The name of an attribute that the file gives by number, or NULL.
const char *request_attribute_name(uint64_t number);

// How a user asks for a refused module flag or attachment, where its name does not tell; else NULL.
const char *request_option(const char *name);

#endif
