package dev.weir.internal.rules;

import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ResolvedKey;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.store.PermitRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A limit's plans, and the way to choose one.
 *
 * @param named by {@link #fold folded} name
 * @param source where a request's plan is named
 * @param byKey the plan's name for each key value that has one
 */
public record Plans(
    ResolvedPlan base,
    Map<String, ResolvedPlan> named,
    Optional<ValueExtractor> source,
    Map<String, String> byKey) {
  /** One plan for everybody. */
  public static Plans of(ResolvedPlan base) {
    return new Plans(base, Map.of(), Optional.empty(), Map.of());
  }

  /** Plans are named in any letter case, so that a Java enum can name one. */
  public static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The key's plan, which is the base if the plan is missing or unknown. */
  ResolvedPlan choose(ResolvedKey key, @Nullable InvocationContext invocation) {
    if (named.isEmpty()) {
      return base;
    }
    String name =
        source.isPresent() && invocation != null
            ? source.get().read(invocation)
            : byKey.get(key.value());
    return name == null ? base : named.getOrDefault(fold(name), base);
  }

  /** The base, and then the named ones. */
  public List<ResolvedPlan> all() {
    return Stream.concat(Stream.of(base), named.values().stream()).toList();
  }

  /** A permit request for each state that the key could have under any plan, except a stock. */
  public List<PermitRequest> requestsForAllPlans(String key) {
    List<PermitRequest> requests = new ArrayList<>();
    all().forEach(plan -> plan.addRequests(key, 1, requests));
    requests.removeIf(request -> request.spec().isStock());
    return requests;
  }
}
