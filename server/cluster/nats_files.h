/* Looks over the files that libnats will read, whose own errors name neither file nor cause. */
#ifndef MEADOW_NATS_FILES_H
#define MEADOW_NATS_FILES_H

#include "settings.h"

/* On failure logs one line. */
bool nats_files_check(const struct cluster_settings *settings);

#endif
