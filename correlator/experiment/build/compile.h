// Builds one variant, from sources or as a project.
#pragma once

#include "experiment/build/change.h"
#include "experiment/variant.h"

// Names a variant and makes its folder, for a caller that builds it in another way.
LC_MUST_CHECK struct lc_error *lc_variant_init(struct lc_variant *variant,
                                               struct lc_workspace *workspace, const char *name,
                                               const struct lc_toolchain *toolchain,
                                               const struct lc_build_change *change);
// `toolchain` is one of the workspace's, and `name` is new in it. The user's files are only read.
// The variant must be deinitialized even if this fails.
LC_MUST_CHECK struct lc_error *lc_variant_build(struct lc_variant *variant,
                                                struct lc_workspace *workspace, const char *name,
                                                const struct lc_toolchain *toolchain,
                                                const struct lc_build_change *change);
