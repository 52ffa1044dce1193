#include "kernels.h"

float samples[COUNT], scaled[COUNT];

void scale_samples(int count, float factor) {
  for (int i = 0; i < count; i++)
    scaled[i] = samples[i] * factor + 1;
}

float peak_sample(int count) {
  float peak = 0;
  for (int i = 0; i < count; i++)
    peak = scaled[i] > peak ? scaled[i] : peak;
  return peak;
}
