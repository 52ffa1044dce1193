long digest(long n, const long *keys, double *values);

long keys[1000];
double values[1000];

int main(int count, char **words) {
  keys[count] = words[0][0];
  return (int)digest(count * 100L, keys, values) + (int)values[count];
}
