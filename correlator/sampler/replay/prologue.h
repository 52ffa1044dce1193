// Works out the state in which a nest was entered, from a sample inside it.
#pragma once

#include "sampler/replay/emulator.h"

// For an emulator at a sample in `loop`. Gives it the vector registers that were set before that
// loop or one around it, and are still the same.
void lc_prologue_recover_vectors(struct lc_emulator *emulator, struct lc_replay_function *function,
                                 uint32_t loop);
// Takes one in the outermost loop `nest` back to the entry. What cannot be worked out becomes
// unknown, but the data that the nest walks over stay as they are.
void lc_prologue_rewind(struct lc_emulator *emulator, struct lc_replay_function *function,
                        uint32_t nest);
