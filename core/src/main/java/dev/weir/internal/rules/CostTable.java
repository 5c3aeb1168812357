package dev.weir.internal.rules;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.rules.request.Paths;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What requests cost under one limit. */
public final class CostTable {
  public static final CostTable ONE = new CostTable(Cost.ONE, Map.of());

  private final Cost usual;
  private final Map<Route, Cost> byRoute;
  private final Router<Cost> router = new Router<>();

  /** Makes prices by route, of which the first that matches applies, and one for all else. */
  public CostTable(Cost usual, Map<Route, Cost> byRoute) {
    this.usual = usual;
    this.byRoute = byRoute;
    byRoute.forEach(router::add);
  }

  /** Whether any is read again after the work. */
  public boolean areRevised() {
    return usual.isRevised() || byRoute.values().stream().anyMatch(Cost::isRevised);
  }

  /** The highest that is written as a number. */
  public long highest() {
    return byRoute.values().stream().mapToLong(Cost::fixed).reduce(usual.fixed(), Math::max);
  }

  /** Where they are read from. */
  Stream<ValueExtractor> sources() {
    return Stream.concat(Stream.of(usual), byRoute.values().stream())
        .flatMap(costSource -> costSource.source().stream());
  }

  /** The price for a caller. Of two readings of its path, the dearer counts. */
  Cost of(InvocationContext caller) {
    Call request = caller.request();
    if (byRoute.isEmpty() || request == null) {
      return usual;
    }
    Cost dearest = null;
    for (List<String> path : Paths.readings(request)) {
      List<Router.Match<Cost>> matches = router.find(request.method(), path);
      Cost costSource = matches.isEmpty() ? usual : matches.get(0).target();
      if (dearest == null || costSource.of(caller) > dearest.of(caller)) {
        dearest = costSource;
      }
    }
    return dearest == null ? usual : dearest;
  }
}
