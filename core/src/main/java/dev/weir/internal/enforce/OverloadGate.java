package dev.weir.internal.enforce;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.WeirListener.Outcome;
import dev.weir.adapter.Call;
import dev.weir.adapter.Permit;
import dev.weir.internal.enforce.overload.LoadShedder;
import dev.weir.internal.enforce.overload.OverloadSettings;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.rules.RefusalFormat;
import dev.weir.internal.rules.key.InvocationContext;
import dev.weir.internal.rules.request.ContentType;
import dev.weir.internal.store.Keys;
import dev.weir.internal.support.Lazy;
import dev.weir.internal.support.LogThrottle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Times each request, and sheds those that this server cannot carry, before any limit is charged.
 */
public final class OverloadGate {
  /** What shed requests are counted under, as if it were a limit. */
  public static final String NAME = "(overload)";

  private static final String SEEN = "dev.weir.overload";
  private static final int MAX_RETRY_SECONDS = 5;

  /** How long a body of 100,000 bytes or more takes is up to its sender's network. */
  private static final int MAX_LENGTH_DIGITS = 5;

  private final Lazy<LoadShedder> shedder = new Lazy<>(() -> new LoadShedder(System.nanoTime()));
  private final LogThrottle report = LogThrottle.everyMinute();
  private final Supplier<Optional<OverloadSettings>> settings;
  private final Permits permits;
  private final Metrics metrics;

  /** Makes one that follows whichever settings are in force, and does nothing without any. */
  public OverloadGate(
      Supplier<Optional<OverloadSettings>> settings, Permits permits, Metrics metrics) {
    this.settings = settings;
    this.permits = permits;
    this.metrics = metrics;
  }

  /** What it has found out, once it has been on. */
  public Optional<LoadShedder> shedder() {
    return settings.get().map(on -> shedder.get());
  }

  /** To be called as often as {@link LoadShedder#TICK} says, by one thread. */
  public void tick() {
    settings
        .get()
        .ifPresent(
            on -> {
              // Its counts are shown from the start, so that the first shed request is a rise.
              metrics.of(NAME);
              LoadShedder load = shedder.get();
              load.tick(System.nanoTime(), !on.shadow());
              if (load.isLimiting() && report.due()) {
                LOG.warn(
                    "Weir finds this server overloaded, and {} what goes beyond about {} requests a second",
                    on.shadow() ? "would shed" : "sheds",
                    Math.round(load.capacity()));
              }
            });
  }

  /** Whether it is on, and has not met the request before, as at an earlier filter or dispatch. */
  boolean takes(Call call) {
    try {
      if (settings.get().isEmpty() || call.attribute(SEEN) != null) {
        return false;
      }
      call.setAttribute(SEEN, true);
      return true;
    } catch (RuntimeException e) {
      permits.reportFault(e);
      return false;
    }
  }

  /** The 503 for a request that it has taken, or null if that is to be served. */
  @Nullable Permit refusal(Call call, InvocationContext request) {
    try {
      return shedder.get().isLimiting()
          ? settings.get().map(on -> judge(call, request, on)).orElse(null)
          : null;
    } catch (RuntimeException e) {
      permits.reportFault(e);
      return null;
    }
  }

  /** The permit that the limits have given a request which it has taken, made to time the work. */
  Permit timing(Call call, Permit permit) {
    try {
      if (permit.refusal() != null || isUpload(call)) {
        return permit;
      }
      permits.watch(call);
      return new TimedPermit(
          permit, shedder.get().begin(call.method(), call.path(), System.nanoTime()));
    } catch (RuntimeException e) {
      permits.reportFault(e);
      return permit;
    }
  }

  private @Nullable Permit judge(Call call, InvocationContext request, OverloadSettings on) {
    HttpSettings http = permits.settings();

    if (http.exemptions().cover(request) || Cors.preflightFor(call) != null) {
      return null;
    }
    String key = keyOf(request, on);
    if (shedder.get().admits(on.priorityOf(call), key.hashCode())) {
      return null;
    }
    metrics.decided(NAME, key, on.shadow() ? Outcome.SHADOW_REFUSED : Outcome.REFUSED, false, null);
    // Clients that were shed together must not all come back together.
    long retryMillis = 1_000L * ThreadLocalRandom.current().nextInt(1, MAX_RETRY_SECONDS + 1);
    return on.shadow()
        ? null
        : new IssuedPermit(
            Map.of(),
            RefusalReason.overloaded(retryMillis).respond(RefusalFormat.USUAL, http, call));
  }

  /** A request whose key is missing or unclear is its address's. */
  private static String keyOf(InvocationContext request, OverloadSettings on) {
    String key = on.key().ifPresentIn(request);
    return key == null ? Keys.anonymous(String.valueOf(request.client())) : key;
  }

  private static boolean isUpload(Call call) {
    if (call.method().equals("GET")) {
      return false;
    }
    List<String> length = call.headers("Content-Length");
    return length.isEmpty()
        ? ContentType.of(call).isMultipart()
        : length.get(0).length() > MAX_LENGTH_DIGITS;
  }
}
