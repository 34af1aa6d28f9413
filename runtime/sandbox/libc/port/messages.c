// <libintl.h>, without catalogues.
#include <libintl.h>

char *gettext(const char *message) {
    return (char *)message;
}

char *dgettext(const char *domain __attribute__((unused)), const char *message) {
    return (char *)message;
}

char *dcgettext(const char *domain __attribute__((unused)), const char *message,
                int category __attribute__((unused))) {
    return (char *)message;
}
