package dev.weir.internal.store;

/** The places that a call has under concurrency limits. Only its first release counts. */
public interface ConcurrencyPermit {
  /** Frees them, and waits for the store. */
  void release();

  /** Frees them without blocking. */
  void releaseLater();
}
