package dev.weir.internal.servlet.jakarta;

import jakarta.servlet.ReadListener;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells the application's listener of replayed bytes, which the container believes to have been
 * read. The end is announced once, and only when the application has taken them all.
 */
final class ReplayReadListener implements ReadListener {
  private final ReplayedBody body;
  private final ReadListener listener;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile boolean allArrived;

  ReplayReadListener(ReplayedBody body, ReadListener listener) {
    this.body = body;
    this.listener = listener;
  }

  @Override
  public synchronized void onDataAvailable() throws IOException {
    listener.onDataAvailable();
  }

  @Override
  public synchronized void onAllDataRead() throws IOException {
    if (!allArrived && body.available() > 0) {
      listener.onDataAvailable();
    }
    allArrived = true;
    if (body.available() == 0 && !ended.getAndSet(true)) {
      listener.onAllDataRead();
    }
  }

  @Override
  public void onError(Throwable error) {
    listener.onError(error);
  }

  /** Whether only the application's reading holds back the end. */
  boolean awaitsReader() {
    return allArrived && !ended.get();
  }

  /** Does what a container does when a body has arrived. */
  void announce() {
    try {
      onAllDataRead();
    } catch (IOException | RuntimeException e) {
      listener.onError(e);
    }
  }
}
