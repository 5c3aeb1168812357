package dev.weir.internal.bench;

import dev.weir.adapter.Call;
import java.util.function.BiConsumer;

/** What stands in front of an application, without the server around it. */
interface RequestFilter extends AutoCloseable {
  /** Sets the response's headers, and gives the refusal's status or 200. */
  int serve(Call request, BiConsumer<String, String> headers);

  @Override
  default void close() {}
}
