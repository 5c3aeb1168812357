package dev.weir.internal.enforce.plan;

import dev.weir.PlanProvider;
import dev.weir.adapter.Call;
import dev.weir.internal.rules.ProvidedPlan;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An application's plan provider, in whichever form it has been given.
 *
 * @param loader the application's, which its code may need as the thread's context, as for JNDI
 */
public record PlanSource(@Nullable ClassLoader loader, Query query) {
  /** The attribute that may hold a provider. The servlet adapter looks in its context. */
  static final String ATTRIBUTE = "dev.weir.plan-provider";

  /** The application's own code. */
  public interface Query {
    /** Gives a key's plan under a limit. */
    ProvidedPlan plan(String limit, String key) throws Exception;
  }

  /**
   * The provider of the application that a request is for. Under the agent it can give only text.
   */
  @SuppressWarnings("unchecked") // a function of another type fails when it is applied
  static Optional<PlanSource> of(@Nullable Call request) {
    Object found = request == null ? null : request.attribute(ATTRIBUTE);
    Query query;
    if (found instanceof PlanProvider provider) {
      query = (limit, key) -> read(provider.plan(limit, key));
    } else if (found instanceof BiFunction<?, ?, ?> function) {
      query = (limit, key) -> read(((BiFunction<String, String, ?>) function).apply(limit, key));
    } else {
      return Optional.empty();
    }
    return Optional.of(new PlanSource(found.getClass().getClassLoader(), query));
  }

  ProvidedPlan ask(String limit, String key) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return query.plan(limit, key);
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private static ProvidedPlan read(@Nullable Object answer) {
    return answer == null ? ProvidedPlan.BASE : ProvidedPlan.parse(answer.toString());
  }
}
