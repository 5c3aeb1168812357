package dev.weir.internal.counting;

/**
 * The ids of one sequence, or of one day of it.
 *
 * @param id what it is filed under
 * @param floor what its ids lie above
 * @param ceiling its last id
 */
record IdRange(String id, long floor, long ceiling) {
  IllegalStateException exhausted() {
    return new IllegalStateException(id + " has no ids left");
  }
}
