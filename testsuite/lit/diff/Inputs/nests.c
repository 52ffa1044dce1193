// Loops that lose their own code at one level of optimization or another.

void transform(double *restrict out, const double *restrict m, const double *restrict v, int n) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < 5; k++)
      sum += m[k] * v[5 * i + k];
    out[i] = sum;
  }
}

unsigned mix(const unsigned *words, int n) {
  unsigned hash = 1;
  for (int i = 0; i < n; i++) {
    hash ^= words[i];
    for (int round = 0; round < 8; round++)
      hash = (hash ^ hash >> 7) * 0x9e3779b1;
  }
  return hash;
}

void copy_rows(int *restrict out, const int *restrict in, long rows, int n) {
  for (long y = 0; y < rows; y++)
    for (int x = 0; x < n; x++)
      out[40 * y + x] = in[30 * y + x];
}

double total(const double *cells, long rows, int n) {
  double sum = 0;
  for (long y = 0; y < rows; y++)
    for (int x = 0; x < n; x++)
      sum += cells[y * n + x];
  return sum;
}
