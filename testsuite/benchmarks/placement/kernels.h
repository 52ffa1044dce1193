// Tight loops, whose speed is likely to depend on where they lie.
#pragma once

enum { COUNT = 2048 };

unsigned count_below(const unsigned char *bytes, int count, unsigned char limit);
unsigned mix_bytes(const unsigned char *bytes, int count);
int find_byte(const unsigned char *bytes, unsigned char wanted);
void tally_bytes(const unsigned char *bytes, int count);
void scale_samples(int count, float factor);
float peak_sample(int count);
unsigned follow_links(int count);
unsigned copy_odd(const unsigned char *bytes, int count);
