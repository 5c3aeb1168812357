package dev.weir.internal.servlet.jakarta;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Completes a permit when its asynchronous request completes, as it does after an error too. */
final class CompletionListener implements AsyncListener {
  /** The API's constant would be compiled in, and keep its namespace under the agent. */
  private static final String THROWN = ServletRequest.class.getPackageName() + ".error.exception";

  private final ServletRequest request;
  private final Consumer<@Nullable Throwable> end;
  private volatile @Nullable Throwable error;

  CompletionListener(ServletRequest request, Consumer<@Nullable Throwable> end) {
    this.request = request;
    this.end = end;
  }

  @Override
  public void onComplete(AsyncEvent event) {
    // Jetty tells no listener of an exception in a dispatch.
    end.accept(
        error == null && request.getAttribute(THROWN) instanceof Throwable thrown ? thrown : error);
  }

  @Override
  public void onError(AsyncEvent event) {
    error = event.getThrowable();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    // The status tells.
  }

  /** A new cycle forgets the listeners of the last. */
  @Override
  public void onStartAsync(AsyncEvent event) {
    event.getAsyncContext().addListener(this);
  }
}
