package dev.weir.internal.spring.reactive;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/** Turns the results of methods into publishers, and back. */
final class Publishers {
  private Publishers() {}

  /** Gives null for a plain value, and for a subclass, for which nothing can stand in. */
  static @Nullable ReactiveAdapter adapter(Class<?> declared) {
    Class<?> made = declared == CompletableFuture.class ? CompletionStage.class : declared;
    ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(made);
    return adapter != null && adapter.getReactiveType() == made ? adapter : null;
  }

  /** A single value is passed on only once its work has ended. */
  static Object as(ReactiveAdapter adapter, Flux<Object> results) {
    return adapter.fromPublisher(adapter.isMultiValue() ? results : results.singleOrEmpty());
  }
}
