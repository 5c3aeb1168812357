package dev.weir.internal.engine;

/**
 * Where this server stands among the live servers that have a limit.
 *
 * @param servers how many there are, with this one
 * @param rank from zero, in an order on which they all agree
 */
public record Place(int servers, int rank) {
  /** That of a server that knows of no other. */
  public static final Place ALONE = new Place(1, 0);

  /** The same with one more server, which comes before this one or after it. */
  public Place with(boolean before) {
    return new Place(servers + 1, before ? rank + 1 : rank);
  }

  /**
   * This server's part of an allowance for rounding: none for the first, and all for the last. So
   * of 10 permits four servers take 2, 2, 3 and 3.
   */
  long partOf(long rounding) {
    return rounding * rank / Math.max(1, servers - 1);
  }
}
