// Steps and strides are right or unknown, in every clang. `=a[8]` is a store to `a` that advances
// 8 bytes per iteration; `?` marks an access that some iterations skip.
// RUN: for version in 14 19 22; do \
// RUN:   clang-$version -g -fplugin=%plugin -c %s -o %t.o && \
// RUN:   %tools/dump-catalog %t.o strides.c | FileCheck %s --match-full-lines || exit 1; done
// CHECK: unit from record

struct point {
  float x, y, z;
};
struct link {
  struct link *next;
  int value;
};
int shift;
void unseen(void);

void affine(double *a, const float *b, long n, long k, double m[][16], struct point *p) {
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=1 a[8] =a[8] b[8]
  for (long i = 0; i < n; i++)
    a[i + k * n] += b[2 * i + 1];
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=-2 trips=5 =m[-256] m[-16]
  for (int i = 9; i >= 0; i -= 2)
    m[i][k] = m[k][i];
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=1 =p[12] a[24] b[variable]
  for (long i = 0; i < n; i++) {
    long at = i * 3;
    p[i].y = (float)a[at] + b[i * k];
  }
}

void walking(short *to, const short *from, const short *end, int n, const int *index) {
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=1 =to[2] from[2]
  while (from != end)
    *to++ = *from++;
  int j;
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=-1 index[-4] =to[indirect]
  do {
    j = index[n];
    to[j] = 0;
  } while (--n);
  do {
    *to = 1;
  } while (0);
}

int irregular(int *a, int n, const struct link *link) {
  int kept = 0;
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=1 a[4] =a[unknown]? a[unknown]?
  for (int i = 0; i < n; i++)
    if (a[i])
      a[kept++] = a[i / 2];
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] a[unknown]
  for (int i = 0; i < n; i++)
    if (a[i])
      i++;
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=1 =a[unknown]
  for (int i = 0; i < n; i++) {
    a[i + shift] = 0;
    unseen();
  }
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] exits link[indirect] link[indirect]
  for (; link; link = link->next)
    if (link->value)
      break;
  // CHECK-NEXT: loop strides.c:[[@LINE+1]] step=1 trips=4
  for (int i = 0; i < 4; i++)
    // CHECK-NEXT: loop strides.c:[[@LINE+1]] nested step=100
    for (unsigned char wraps = 0; wraps < 250; wraps += 100)
      kept++;
  return kept;
}
