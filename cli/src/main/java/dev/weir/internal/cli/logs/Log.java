package dev.weir.internal.cli.logs;

import dev.weir.internal.cli.formats.Entry;
import dev.weir.internal.cli.formats.Format;
import dev.weir.internal.cli.formats.Formats;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The entries of one log, in the order written. */
public final class Log implements Closeable {
  /** More than a long download sets two neighbouring lines apart. */
  private static final long STRAY_MILLIS = Duration.ofDays(1).toMillis();

  private static final int SAMPLE_LINES = 500;
  private static final int SAMPLE_CHARACTERS = 1 << 17;

  private record Text(long number, String text, boolean wasCut) {}

  private record Line(Entry entry, Text source) {}

  /** The lines that have been read to find the format, and not yet parsed. */
  private final Deque<Text> sample = new ArrayDeque<>();

  private final String name;
  private final Lines lines;
  private final Formats formats;
  private final BadLines bad;
  private final LongSupplier order;
  private Format format;
  private boolean isRecognized;
  private boolean hasEnded;
  private long number;
  private long lastTime;
  private @Nullable Line ahead;

  Log(String name, Lines lines, Formats formats, BadLines bad, LongSupplier order) {
    this.name = name;
    this.lines = lines;
    this.formats = formats;
    this.bad = bad;
    this.order = order;
    this.format = formats.detect(List.of()).format();
    this.ahead = read();
  }

  /** As the user has given it. */
  public String name() {
    return name;
  }

  /** That of its lines or, if none was recognized, the nearest. */
  public Format format() {
    return format;
  }

  /** Whether any line is a request. */
  public boolean isRecognized() {
    return isRecognized;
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
      bad.add(
          name, line.source().number(), "dated far beyond its neighbours: " + line.source().text());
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
    for (Text line = nextText(); line != null; line = nextText()) {
      String content = line.wasCut() ? line.text() : format.content(line.text());
      Entry entry =
          line.wasCut() || content.isEmpty() ? null : format.parse(content, order.getAsLong());
      if (entry != null) {
        return new Line(entry, line);
      }
      if (!content.isEmpty()) {
        bad.add(name, line.number(), line.text());
      }
    }
    return null;
  }

  private @Nullable Text nextText() {
    if (!isRecognized && sample.isEmpty()) {
      detect();
    }
    return sample.isEmpty() ? readText() : sample.remove();
  }

  /** A log may begin with other output, so this is repeated until some line is a request. */
  private void detect() {
    Text line;
    for (int size = 0;
        size < SAMPLE_CHARACTERS && sample.size() < SAMPLE_LINES && (line = readText()) != null;
        size += line.text().length()) {
      sample.add(line);
    }
    Formats.Match match = formats.detect(sample.stream().map(Text::text).toList());
    isRecognized = match.entries() > 0;
    format = isRecognized || format.hint().isEmpty() ? match.format() : format;
  }

  private @Nullable Text readText() {
    try {
      String text = hasEnded ? null : lines.next();
      hasEnded = text == null;
      return text == null ? null : new Text(++number, text, lines.wasCut());
    } catch (IOException e) {
      hasEnded = true;
      bad.cutShort(name, number + 1, e);
      return null;
    }
  }
}
