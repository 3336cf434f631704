/* Shares jobs between two machines so that both finish together, for one list of jobs after another. */

#include "driver/split_driver.h"

enum { JOBS = 16, LISTS = 3 };

/* The system prints each byte that is written to the first address, and stops at a write to the second. */
#define CONSOLE (*(volatile uint32_t *)0x10000000)
#define EXIT_CODE (*(volatile uint32_t *)0x10000004)

static void print(const char *text) {
  while (*text) CONSOLE = (uint32_t)*text++;
}

static void print_number(int32_t number) {
  if (number >= 10) print_number(number / 10);
  CONSOLE = (uint32_t)('0' + number % 10);
}

/* Returns 0 if the core's energy is that of its spins. */
static uint32_t share(const int32_t *hours, uint64_t seed) {
  static int8_t couplings[JOBS * JOBS], spins[JOBS];
  static int16_t fields[JOBS];
  int32_t energy, squares = 0, loads[2] = {0, 0};
  /* A spin says which machine has its job. The square of the difference is twice this energy, plus a constant. */
  for (int i = 0; i < JOBS; i++) {
    for (int j = 0; j < JOBS; j++) couplings[i * JOBS + j] = (int8_t)(i == j ? 0 : hours[i] * hours[j]);
    squares += hours[i] * hours[i];
  }
  if (split_solve(JOBS, couplings, fields, 64, 60, 1, seed, spins, &energy) != SPLIT_OK) return 1;

  for (int i = 0; i < JOBS; i++) loads[spins[i] > 0] += hours[i];
  const int32_t difference = loads[0] > loads[1] ? loads[0] - loads[1] : loads[1] - loads[0];
  print_number(loads[0] + loads[1]);
  print(" hours in all, with a difference of ");
  print_number(difference);
  print("\n");
  return difference * difference != 2 * energy + squares;
}

void run(void) {
  uint32_t random = 1, failed = split_open() != SPLIT_OK;
  for (uint32_t list = 0; list < LISTS; list++) {
    int32_t hours[JOBS];
    for (int i = 0; i < JOBS; i++) {
      random = random * 1664525 + 1013904223;
      hours[i] = 1 + (int32_t)((random >> 16) % 11);
    }
    failed |= share(hours, list);
  }
  EXIT_CODE = failed;
}
