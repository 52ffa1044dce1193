// What a comparison says of the new side.
#pragma once

enum lc_verdict { LC_VERDICT_SLOWER, LC_VERDICT_UNKNOWN, LC_VERDICT_FASTER, LC_VERDICT_SAME };

enum { LC_DEFAULT_THRESHOLD = 5 }; // percent

// Of a ratio of times, new / base. Within so many percent is the same, and NaN is unknown.
enum lc_verdict lc_verdict_within(double ratio, double percent);
// Within the default threshold.
enum lc_verdict lc_verdict_of(double ratio);
const char *lc_verdict_name(enum lc_verdict verdict);
