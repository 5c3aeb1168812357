package dev.weir;

import dev.weir.internal.counting.Ids;
import dev.weir.internal.counting.Sequences;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Unique positive ids. Each instance takes them from Redis in segments, so they have gaps, and rise
 * only within one instance. It is immutable, and safe for any number of threads.
 *
 * <p>It never falls back to local state: once its segments are spent and Redis gives no answer, it
 * throws {@link StoreUnavailableException}.
 */
public final class Sequence {
  private final Sequences sequences;
  private final Sequences.Options options;
  private final Ids ids;

  Sequence(Sequences sequences, Sequences.Options options) {
    this.sequences = sequences;
    this.options = options;
    this.ids = sequences.of(options);
  }

  /**
   * A new id.
   *
   * @throws IllegalStateException if Redis has gone back behind an id that this instance has seen
   */
  public long next() {
    return ids.next();
  }

  /**
   * Makes this sequence's later ids lie above a number. It never lowers anything. Other instances
   * first use up the two segments that they hold.
   */
  public void raiseFloor(long floor) {
    if (floor < 0) {
      throw new IllegalArgumentException("floor must not be negative, but is " + floor);
    }
    ids.raise(floor);
  }

  /**
   * The same sequence, taken in segments of another size than 1,000. With size 1 every id is asked
   * of Redis, and ids rise strictly across all instances.
   */
  public Sequence segmentSize(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("a segment's size must be at least 1, but is " + size);
    }
    return new Sequence(sequences, new Sequences.Options(options.id(), size, options.zone()));
  }

  /**
   * A sequence of the same name that starts anew each day, by this JVM's clock. An id is the date
   * and then ten digits: 20270131_0000000001 is the first of that day.
   */
  public Sequence daily(ZoneId zone) {
    return new Sequence(
        sequences, new Sequences.Options(options.id(), options.segmentSize(), Optional.of(zone)));
  }
}
