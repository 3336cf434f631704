/* Detects 32 x 32 QPSK frames on the stream of a programmable core, beside the linear MMSE detector.
 *
 * Usage: detector FRAMES SNR_IN_DB...
 * For each ratio of signal to noise at a receiving antenna, it prints both bit error rates and the cycles a frame. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "driver/mimo_driver.h"

/* A symbol is two spins: its real part and its imaginary part. */
enum { ANTENNAS = 32, SPINS = 2 * ANTENNAS, SWEEPS = 32 };
/* The temperatures, as shares of the root mean square length of a row of couplings. */
static const double HOT = 0.6, COLD = 0.2;

/* The receiver gets y = H s + noise. The likeliest s lowers |y - H s|^2, for which H'H and H'y are enough. */
struct frame {
  int sent[SPINS];
  double gram[SPINS][SPINS], matched[SPINS];
};

static double gaussian(void) { return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48()); }

/* Sends random bits through a new Rayleigh channel. */
static void transmit(struct frame *frame, double noise_variance) {
  static double channel[SPINS][SPINS];
  double received[SPINS];
  for (int to = 0; to < ANTENNAS; to++) {
    for (int from = 0; from < ANTENNAS; from++) {
      channel[to][from] = channel[ANTENNAS + to][ANTENNAS + from] = gaussian() * M_SQRT1_2;
      channel[ANTENNAS + to][from] = gaussian() * M_SQRT1_2;
      channel[to][ANTENNAS + from] = -channel[ANTENNAS + to][from];
    }
  }
  for (int i = 0; i < SPINS; i++) frame->sent[i] = drand48() < 0.5 ? -1 : 1;
  for (int k = 0; k < SPINS; k++) {
    received[k] = sqrt(noise_variance) * gaussian();
    for (int i = 0; i < SPINS; i++) received[k] += channel[k][i] * frame->sent[i];
  }
  for (int i = 0; i < SPINS; i++) {
    frame->matched[i] = 0;
    for (int k = 0; k < SPINS; k++) frame->matched[i] += channel[k][i] * received[k];
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < SPINS; k++) sum += channel[k][i] * channel[k][j];
      frame->gram[i][j] = frame->gram[j][i] = sum;
    }
  }
}

/* Solves (H'H + variance) x = H'y by elimination, and counts the signs of x that are wrong. */
static int errors_of_mmse(struct frame frame, double noise_variance) {
  int errors = 0;
  for (int i = 0; i < SPINS; i++) frame.gram[i][i] += noise_variance;
  for (int pivot = 0; pivot < SPINS; pivot++) {
    for (int i = 0; i < SPINS; i++) {
      const double factor = i == pivot ? 0 : frame.gram[i][pivot] / frame.gram[pivot][pivot];
      for (int j = pivot; j < SPINS; j++) frame.gram[i][j] -= factor * frame.gram[pivot][j];
      frame.matched[i] -= factor * frame.matched[pivot];
    }
  }
  for (int i = 0; i < SPINS; i++) errors += (frame.matched[i] < 0 ? -1 : 1) != frame.sent[i];
  return errors;
}

/* The couplings are H'H without its diagonal, and the fields are -H'y, both scaled to fill 8-bit couplings. */
static void submit(const struct frame *frame, uint64_t seed) {
  static int8_t couplings[SPINS * SPINS];
  int16_t fields[SPINS];
  struct mimo_step steps[MIMO_COOLING_STEPS];
  double largest = 0, squares = 0;
  for (int i = 0; i < SPINS; i++) {
    for (int j = 0; j < i; j++) {
      largest = fmax(largest, fabs(frame->gram[i][j]));
      squares += 2 * frame->gram[i][j] * frame->gram[i][j];
    }
  }
  const double scale = MIMO_MOST_COUPLING / largest, length = scale * sqrt(squares / SPINS);
  for (int i = 0; i < SPINS; i++) {
    fields[i] = (int16_t)lround(-scale * frame->matched[i]);
    for (int j = 0; j < SPINS; j++) couplings[i * SPINS + j] = i == j ? 0 : (int8_t)lround(scale * frame->gram[i][j]);
  }
  const uint32_t count = mimo_cooling(SWEEPS, (float)(HOT * length), (float)(COLD * length), steps);
  if (mimo_submit(SPINS, couplings, fields, steps, count, MIMO_BOLTZMANN, seed) != MIMO_OK) exit(1);
}

static int errors_of_core(const struct frame *frame) {
  int8_t spins[SPINS];
  int32_t energy;
  int errors = 0;
  if (mimo_collect(SPINS, spins, &energy) != MIMO_OK) exit(1);
  for (int i = 0; i < SPINS; i++) errors += spins[i] != frame->sent[i];
  return errors;
}

int main(int count, char **arguments) {
  static struct frame last_two[2];
  const int frames = count > 2 ? atoi(arguments[1]) : 0;
  if (frames < 1) return fputs("usage: detector FRAMES SNR_IN_DB...\n", stderr), 2;
  puts("snr_db mmse core cycles_a_frame");
  for (int place = 2; place < count; place++) {
    const double decibels = atof(arguments[place]), noise_variance = ANTENNAS / pow(10, decibels / 10);
    const uint64_t began = mimo_cycles();
    double of_mmse = 0, of_core = 0;
    srand48(1);
    /* Each frame goes in before the answer to the last is read, so that it loads while that one is annealed. */
    for (int number = 0; number <= frames; number++) {
      if (number < frames) {
        transmit(&last_two[number % 2], noise_variance);
        of_mmse += errors_of_mmse(last_two[number % 2], noise_variance);
        submit(&last_two[number % 2], (uint64_t)number);
      }
      if (number > 0) of_core += errors_of_core(&last_two[(number - 1) % 2]);
    }
    const double bits = (double)frames * SPINS, cycles = (double)(mimo_cycles() - began) / frames;
    printf("%g %.5f %.5f %.0f\n", decibels, of_mmse / bits, of_core / bits, cycles);
  }
}
