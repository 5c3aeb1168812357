package dev.weir.internal.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a stream, which may be gzip. A line that is too long is cut, not held. */
final class Lines implements Closeable {
  private static final int MAX_LENGTH = 1 << 15;
  private static final int BUFFER = 1 << 16;

  private final char[] buffer = new char[BUFFER / 4];
  private final Reader reader;
  private int start;
  private String text = "";
  private boolean wasCut;

  Lines(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw, BUFFER);
    if (firstTwo(in) == 0x1f8b) {
      in = new BufferedInputStream(gunzip(in), BUFFER);
    }
    int mark = firstTwo(in);
    if (mark == 0xefbb) {
      in.readNBytes(3);
    }
    reader = new InputStreamReader(in, mark == 0xfffe || mark == 0xfeff ? UTF_16 : UTF_8);
  }

  /** The next line, or null at the end. */
  @Nullable String next() throws IOException {
    while (wasCut && text.indexOf('\n', start) < 0) {
      start = text.length();
      if (!fill()) {
        return null;
      }
    }
    start = wasCut ? text.indexOf('\n', start) + 1 : start;
    int end = text.indexOf('\n', start);
    while (end < 0 && text.length() - start <= MAX_LENGTH && fill()) {
      end = text.indexOf('\n');
    }
    if (start == text.length()) {
      return null;
    }
    end = end < 0 ? text.length() : end;
    wasCut = end - start > MAX_LENGTH;
    String line = text.substring(start, Math.min(end, start + MAX_LENGTH));
    start = wasCut ? end : Math.min(end + 1, text.length());
    return line;
  }

  /** Whether the last line was too long, so that only its start was given. */
  boolean wasCut() {
    return wasCut;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private boolean fill() throws IOException {
    int read = reader.read(buffer);
    text = text.substring(start).concat(new String(buffer, 0, Math.max(0, read)));
    start = 0;
    return read > 0;
  }

  /** The JDK looks for a further gzip member only if bytes are waiting, and a pipe may be slow. */
  private static InputStream gunzip(InputStream in) throws IOException {
    InputStream neverIdle =
        new FilterInputStream(in) {
          @Override
          public int available() {
            return 1;
          }
        };
    return new GZIPInputStream(neverIdle, BUFFER);
  }

  private static int firstTwo(InputStream in) throws IOException {
    in.mark(2);
    int two = in.read() << 8 | in.read();
    in.reset();
    return two;
  }
}
