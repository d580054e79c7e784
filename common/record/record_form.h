/* Checks that a record of any game must pass, for the rest of this folder. */
#ifndef MEADOW_RECORD_FORM_H
#define MEADOW_RECORD_FORM_H

#include "record.h"

bool record_check_history(const Meadow__GameRecord *record, size_t max_plies,
                          struct record_fault *fault);
bool record_check_has_result(const Meadow__GameRecord *record, struct record_fault *fault);

#endif
