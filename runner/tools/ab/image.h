// What a program is once it is loaded.
#ifndef RUNNER_TOOLS_AB_IMAGE_H
#define RUNNER_TOOLS_AB_IMAGE_H

#include "support/file.h"
#include "support/fingerprint.h"

// Covers what a code hash leaves out: addresses, zeroed data, and which libraries are loaded from where. It
// leaves out notes, such as the build id. `uncertain` if the file has no sections to go by.
Fingerprint image_fingerprint(Bytes executable);

#endif
