package dev.weir.samples.scenario.jakarta;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Reads a body without blocking: in the callback or, as reactive libraries do, after it. */
final class NonBlockingEcho implements ReadListener {
  private final ByteArrayOutputStream read = new ByteArrayOutputStream();
  private final AsyncContext async;
  private final ServletInputStream body;
  private final boolean afterCallback;

  private NonBlockingEcho(AsyncContext async, boolean afterCallback) throws IOException {
    this.async = async;
    this.body = async.getRequest().getInputStream();
    this.afterCallback = afterCallback;
  }

  static void start(AsyncContext async, boolean afterCallback) throws IOException {
    NonBlockingEcho echo = new NonBlockingEcho(async, afterCallback);
    echo.body.setReadListener(echo);
  }

  @Override
  public void onDataAvailable() {
    if (afterCallback) {
      async.start(this::drain);
    } else {
      drain();
    }
  }

  @Override
  public synchronized void onAllDataRead() throws IOException {
    Echo.answer(async.getResponse(), read.toString(ISO_8859_1));
    async.complete();
  }

  @Override
  public void onError(Throwable error) {
    async.complete();
  }

  private synchronized void drain() {
    byte[] buffer = new byte[256];
    try {
      while (body.isReady() && !body.isFinished()) {
        read.write(buffer, 0, Math.max(0, body.read(buffer)));
      }
    } catch (IOException e) {
      onError(e);
    }
  }
}
