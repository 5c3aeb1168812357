package dev.weir.internal.rules;

import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.rules.key.Source;
import dev.weir.internal.rules.request.Paths;
import dev.weir.internal.rules.request.Request;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What requests cost under one limit. */
public final class Prices {
  public static final Prices ONE = new Prices(Price.ONE, Map.of());

  private final Price usual;
  private final Map<Route, Price> byRoute;
  private final Router<Price> router = new Router<>();

  /** Makes prices by route, of which the first that matches applies, and one for all else. */
  public Prices(Price usual, Map<Route, Price> byRoute) {
    this.usual = usual;
    this.byRoute = byRoute;
    byRoute.forEach(router::add);
  }

  /** Whether any is read again after the work. */
  public boolean areRevised() {
    return usual.isRevised() || byRoute.values().stream().anyMatch(Price::isRevised);
  }

  /** The highest that is written as a number. */
  public long highest() {
    return byRoute.values().stream().mapToLong(Price::fixed).reduce(usual.fixed(), Math::max);
  }

  /** Where they are read from. */
  Stream<Source> sources() {
    return Stream.concat(Stream.of(usual), byRoute.values().stream())
        .flatMap(price -> price.source().stream());
  }

  /** The price for a caller. Of two readings of its path, the dearer counts. */
  Price of(Caller caller) {
    Request request = caller.request();
    if (byRoute.isEmpty() || request == null) {
      return usual;
    }
    Price dearest = null;
    for (List<String> path : Paths.readings(request)) {
      List<Router.Match<Price>> matches = router.find(request.method(), path);
      Price price = matches.isEmpty() ? usual : matches.get(0).target();
      if (dearest == null || price.of(caller) > dearest.of(caller)) {
        dearest = price;
      }
    }
    return dearest == null ? usual : dearest;
  }
}
