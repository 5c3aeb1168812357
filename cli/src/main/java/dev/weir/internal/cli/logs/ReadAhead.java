package dev.weir.internal.cli.logs;

import dev.weir.internal.cli.formats.Entry;
import dev.weir.internal.support.DaemonThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Parses the next entries on another thread while the last are being decided. */
public final class ReadAhead implements AutoCloseable {
  private static final int BATCH_CHARACTERS = 1 << 18;

  private final ExecutorService reader =
      Executors.newSingleThreadExecutor(new DaemonThreadFactory("weir-reader"));
  private final Logs logs;

  private CompletableFuture<List<Entry>> ahead;

  /** Starts to read. */
  public ReadAhead(Logs logs) {
    this.logs = logs;
    this.ahead = CompletableFuture.supplyAsync(this::read, reader);
  }

  /** The next entries, or none at the end. */
  public List<Entry> next() {
    List<Entry> batch = ahead.join();
    if (!batch.isEmpty()) {
      ahead = CompletableFuture.supplyAsync(this::read, reader);
    }
    return batch;
  }

  @Override
  public void close() {
    reader.shutdownNow();
  }

  private List<Entry> read() {
    List<Entry> batch = new ArrayList<>();
    Entry entry;
    for (int size = 0;
        size < BATCH_CHARACTERS && (entry = logs.next()) != null;
        size += entry.length()) {
      batch.add(entry);
    }
    return batch;
  }
}
