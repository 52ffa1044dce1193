// Works out the state in which a nest was entered, from a sample inside it.
#pragma once

#include "sampler/replay/emulator.h"

// Both take an emulator at a sample in the outermost loop `nest`.

// Gives it the vector registers that were set before the nest, and are still the same.
void lc_prologue_recover_vectors(struct lc_emulator *emulator, struct lc_replay_function *function,
                                 uint32_t nest);
// Takes it back to the nest's entry. What cannot be worked out becomes unknown, but the data that
// the nest walks over stay as they are.
void lc_prologue_rewind(struct lc_emulator *emulator, struct lc_replay_function *function,
                        uint32_t nest);
