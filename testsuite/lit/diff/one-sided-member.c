// An inner loop that only the base has is judged with the loop around it.
// RUN: clang-19 -O2 -g -shared -fPIC %s -o %t.base.so
// RUN: clang-19 -O2 -g -shared -fPIC -DBY_HAND %s -o %t.new.so
// RUN: loopcorr diff %t.base.so %t.new.so --cpu znver3 --json \
// RUN:   | %assert-json '[.loops[] | select(.new == null) | [.judged_with.line, .slow_callee]] == [[7, null]]'
void add_up(float *restrict sums, const float (*parts)[4], int n) {
  for (int i = 0; i < n; i++) {
#ifdef BY_HAND
    sums[i] += parts[i][0] + parts[i][1] + parts[i][2] + parts[i][3];
#else
    for (int j = 0; j < 4; j++)
      sums[i] += parts[i][j];
#endif
  }
}
