// The version of tcrun and tcrun-sz.
#ifndef SUPPORT_VERSION_H
#define SUPPORT_VERSION_H

#define TCRUN_VERSION "0.1.0"

#endif
