// An invariant is checked in every build, since a wrong figure is worse than none. Bad input must
// never reach one: that is an error, or a note.
#pragma once

#define LC_ASSERT(condition)                                                                       \
  ((condition) ? (void)0 : lc_assertion_failed(#condition, __FILE_NAME__, __LINE__))

_Noreturn void lc_assertion_failed(const char *condition, const char *file, int line);
