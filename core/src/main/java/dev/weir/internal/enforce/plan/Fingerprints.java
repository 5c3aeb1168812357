package dev.weir.internal.enforce.plan;

import java.util.BitSet;

/**
 * A set of 20-bit fingerprints, which nearly every request asks for one that it lacks. A bit for
 * each would take 128 KB, which does not stay in the processor's cache. So a set of 8 KB, with a
 * bit for every sixteen, is asked first.
 */
final class Fingerprints {
  private static final int GROUP_BITS = 4;

  private final BitSet groups = new BitSet();
  private final BitSet all = new BitSet();

  void add(int fingerprint) {
    groups.set(fingerprint >>> GROUP_BITS);
    all.set(fingerprint);
  }

  boolean contains(int fingerprint) {
    return groups.get(fingerprint >>> GROUP_BITS) && all.get(fingerprint);
  }
}
