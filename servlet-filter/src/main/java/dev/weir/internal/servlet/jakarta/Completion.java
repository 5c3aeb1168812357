package dev.weir.internal.servlet.jakarta;

import dev.weir.internal.http.Passage;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import org.jspecify.annotations.Nullable;

/** Ends a passage when its asynchronous request completes, as it does after an error too. */
final class Completion implements AsyncListener {
  private final Passage.Provisional passage;
  private volatile @Nullable Throwable error;

  Completion(Passage.Provisional passage) {
    this.passage = passage;
  }

  @Override
  public void onComplete(AsyncEvent event) {
    passage.end(error);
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
