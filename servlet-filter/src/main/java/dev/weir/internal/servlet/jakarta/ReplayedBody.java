package dev.weir.internal.servlet.jakarta;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes that Weir has read, and then the rest, if the body was too long to read whole. */
final class ReplayedBody extends ServletInputStream {
  /** Tomcat's default for a form. */
  private static final int MAX_FORM = 2 << 20;

  private final ServletRequest request;
  private final byte[] start;
  private final ByteArrayInputStream unread;
  private final @Nullable ServletInputStream rest;
  private volatile @Nullable ReplayReadListener announcer;

  ReplayedBody(ServletRequest request, byte[] start, @Nullable ServletInputStream rest) {
    this.request = request;
    this.start = start;
    this.unread = new ByteArrayInputStream(start);
    // Undertow fails if asked whether a stream is ready that it was given no listener for.
    this.rest = rest == null || rest.isFinished() ? null : rest;
  }

  boolean isUntouched() {
    return unread.available() == start.length;
  }

  /** The whole body, to be read as a form. The stream is at its end afterwards. */
  byte[] takeForm() {
    try {
      byte[] more = rest == null ? new byte[0] : rest.readNBytes(MAX_FORM + 1);
      if (more.length > MAX_FORM) {
        throw new IllegalStateException("the form is longer than " + MAX_FORM + " bytes");
      }
      byte[] whole = Arrays.copyOf(unread.readAllBytes(), start.length + more.length);
      System.arraycopy(more, 0, whole, start.length, more.length);
      return whole;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int read() throws IOException {
    return unread.available() > 0 || rest == null ? replayed(unread.read()) : rest.read();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    return unread.available() > 0 || rest == null
        ? replayed(unread.read(buffer, offset, length))
        : rest.read(buffer, offset, length);
  }

  @Override
  public int available() {
    return unread.available();
  }

  @Override
  public boolean isFinished() {
    return unread.available() == 0 && (rest == null || rest.isFinished());
  }

  @Override
  public boolean isReady() {
    return unread.available() > 0 || (rest == null ? announcer == null : rest.isReady());
  }

  @Override
  public void setReadListener(ReadListener listener) {
    ReplayReadListener told = new ReplayReadListener(this, listener);
    announcer = told;
    if (rest != null && !rest.isFinished()) {
      rest.setReadListener(told);
    } else {
      request.getAsyncContext().start(told::announce);
    }
  }

  /** A listener may leave the reading to another thread, and then hears of the end from here. */
  private int replayed(int result) {
    ReplayReadListener told = announcer;
    if (told != null && result >= 0 && unread.available() == 0 && told.awaitsReader()) {
      request.getAsyncContext().start(told::announce);
    }
    return result;
  }
}
