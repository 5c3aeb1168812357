package dev.weir.internal.cli.logs;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A bar on standard error, if the command runs on a terminal. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long PAUSE_NANOS = 100_000_000;

  @SuppressWarnings("SystemConsoleNull") // where it is never null, the bar is only drawn in vain
  private final boolean shown = System.console() != null;

  private long total;
  private long read;
  private long drawn = System.nanoTime();

  /** Adds the size of a file to what there is to read. */
  void expect(long size) {
    total += size;
  }

  /** Counts what is read of a stream. */
  InputStream watch(InputStream in) {
    return new FilterInputStream(in) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        advance(Math.max(0, count));
        return count;
      }
    };
  }

  @Override
  public void close() {
    if (shown) {
      System.err.print("\r" + " ".repeat(2 * WIDTH) + "\r");
    }
  }

  private void advance(int bytes) {
    read += bytes;
    if (shown && System.nanoTime() - drawn > PAUSE_NANOS) {
      drawn = System.nanoTime();
      int filled = read > total ? 0 : (int) (WIDTH * read / Math.max(1, total));
      System.err.print(
          "\r[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + (read >> 20) + " MiB");
    }
  }
}
