package dev.weir.internal.cli.replay;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The entries of one log, in the order written. */
final class Log implements Closeable {
  /** More than a long download sets two neighbouring lines apart. */
  private static final long STRAY_MILLIS = Duration.ofDays(1).toMillis();

  private record Line(Entry entry, long number, String text) {}

  private final LineParser parser = new LineParser();
  private final String name;
  private final Lines lines;
  private final BadLines bad;
  private final LongSupplier order;
  private long number;
  private long lastTime;
  private @Nullable Line ahead;

  Log(String name, Lines lines, BadLines bad, LongSupplier order) {
    this.name = name;
    this.lines = lines;
    this.bad = bad;
    this.order = order;
    this.ahead = read();
  }

  /** The next entry, or null at the end. */
  @Nullable Entry next() {
    while (ahead != null) {
      Line line = ahead;
      ahead = read();
      if (ahead == null || !isStray(line.entry().time(), ahead.entry().time())) {
        lastTime = line.entry().time();
        return line.entry();
      }
      bad.add(name, line.number(), "dated far beyond its neighbours: " + line.text());
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  /** To follow one line into the future would make all the rest late. */
  private boolean isStray(long time, long nextTime) {
    return time - nextTime > STRAY_MILLIS && lastTime - nextTime <= Logs.HOLD_MILLIS;
  }

  private @Nullable Line read() {
    try {
      for (String text = lines.next(); text != null; text = lines.next()) {
        number++;
        Entry entry = lines.wasCut() ? null : parser.parse(text, order.getAsLong());
        if (entry != null) {
          return new Line(entry, number, text);
        }
        if (!text.isBlank()) {
          bad.add(name, number, text);
        }
      }
    } catch (IOException e) {
      bad.cutShort(name, number + 1, e);
    }
    return null;
  }
}
