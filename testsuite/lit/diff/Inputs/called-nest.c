float table[65 * 64], last;

static void keep(const float *cell) {
  last += *cell;
}

static void walk(float *out) {
  for (long i = 0; i < 63; i++) {
    keep(&table[i * 65]);
    out[i] = last;
  }
}

void walk_all(float **rows, int count) {
  for (int row = 0; row < count; row++)
    walk(rows[row]);
}
