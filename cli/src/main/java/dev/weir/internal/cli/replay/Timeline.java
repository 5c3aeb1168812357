package dev.weir.internal.cli.replay;

/** Requests and refusals over time, in slices that widen as the log goes on. */
final class Timeline {
  private static final int SLICES = 240;

  final long[] requests = new long[SLICES];
  final long[] refused = new long[SLICES];
  long start;
  long end;
  long sliceMillis = 1_000;

  /** Times must not fall. */
  void add(long time, boolean wasRefused) {
    start = start == 0 ? time : start;
    end = time;
    while (end - start >= SLICES * sliceMillis) {
      halve(requests);
      halve(refused);
      sliceMillis *= 2;
    }
    int slice = (int) slices() - 1;
    requests[slice]++;
    refused[slice] += wasRefused ? 1 : 0;
  }

  /** How many are in use. */
  long slices() {
    return (end - start) / sliceMillis + 1;
  }

  private static void halve(long[] counts) {
    for (int i = 0; i < SLICES; i++) {
      counts[i] = i < SLICES / 2 ? counts[2 * i] + counts[2 * i + 1] : 0;
    }
  }
}
