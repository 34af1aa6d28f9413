// The words by which a worker finds a test again. See worker/tcrun_lit/discovery.py.
#ifndef SUITES_LIT_REQUEST_H
#define SUITES_LIT_REQUEST_H

typedef enum RequestWord {
    WORD_KIND,
    WORD_SUITE,
    WORD_DIRECTORY,
    WORD_FILE,
    WORD_PATH,
    WORD_COUNT
} RequestWord;

// Between the parts of WORD_PATH.
#define REQUEST_SEPARATOR "\1"

#endif
