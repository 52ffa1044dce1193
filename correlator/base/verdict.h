// What a comparison says of the new side.
#pragma once

enum lc_verdict { LC_VERDICT_SLOWER, LC_VERDICT_UNKNOWN, LC_VERDICT_FASTER, LC_VERDICT_SAME };

// Of a ratio of times, new / base. Within 5% is the same, and NaN is unknown.
enum lc_verdict lc_verdict_of(double ratio);
const char *lc_verdict_name(enum lc_verdict verdict);
