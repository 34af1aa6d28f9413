// Private to results/formats/: what the reader and the writer of LNT's reports agree on.
#ifndef RESULTS_FORMATS_LNT_H
#define RESULTS_FORMATS_LNT_H

typedef enum LntStatus { LNT_PASS, LNT_FAIL, LNT_EXPECTED_FAIL } LntStatus;

// Members of "run". The mark says that names end in a configuration; a server keeps it.
#define LNT_REVISION "llvm_project_revision"
#define LNT_MARK "tcrun_format"

#endif
