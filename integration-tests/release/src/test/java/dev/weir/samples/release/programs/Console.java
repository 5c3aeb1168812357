package dev.weir.samples.release.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Counter;
import dev.weir.Decision;
import dev.weir.Plan;
import dev.weir.RateLimiter;
import dev.weir.Stock;
import dev.weir.Weir;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Makes one call of the API for each line of its input, and prints the result. A line is a kind of
 * thing, its name, a method and the arguments. This also runs on the last release, so it can use
 * nothing newer.
 */
public final class Console {
  private static final Map<String, Plan> PLANS = new ConcurrentHashMap<>();

  private final Map<String, List<Decision>> held = new HashMap<>();
  private final Weir weir;

  private Console(Weir weir) {
    this.weir = weir;
  }

  public static void main(String[] arguments) {
    try (Weir weir =
        Weir.builder()
            .rules(Path.of(arguments[0]))
            .planProvider((limit, key) -> PLANS.get(key))
            .build()) {
      Console console = new Console(weir);
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(line -> System.out.println(console.call(line.split(" "))));
    }
  }

  private Object call(String[] words) {
    String name = words[1];
    String method = words[2];
    List<String> arguments = List.of(words).subList(3, words.length);
    return switch (words[0]) {
      case "limiter" -> call(weir.limiter(name), method, arguments);
      case "stock" -> call(weir.stock(name), method, arguments);
      case "counter" -> call(weir.counter(name), method, arguments);
      case "sharded" -> call(weir.counter(name).sharded(4), method, arguments);
      case "sequence" -> weir.sequence(name).segmentSize(1).next();
      case "daily" -> weir.sequence(name).segmentSize(1).daily(ZoneId.of(words[3])).next();
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private Object call(RateLimiter limiter, String method, List<String> arguments) {
    String key = arguments.get(0);
    return switch (method) {
      case "tryAcquire" -> describe(keep(key, limiter.tryAcquire(key, number(arguments))));
      case "peek" -> describe(limiter.peek(key));
      case "race" ->
          Stream.generate(() -> limiter.tryAcquireAsync(key))
              .limit(number(arguments))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .filter(decision -> keep(key, decision).allowed())
              .count();
      case "renewOn" -> {
        PLANS.put(key, Plan.of("100/month").renewingOn((int) number(arguments)));
        yield "done";
      }
      case "releaseOldest" -> release(held.get(key).remove(0));
      case "releaseNewest" -> release(held.get(key).remove(held.get(key).size() - 1));
      case "reset" -> {
        limiter.reset(key);
        yield "done";
      }
      default -> throw new IllegalArgumentException(method);
    };
  }

  private static Object call(Stock stock, String method, List<String> arguments) {
    String key = arguments.get(0);
    return switch (method) {
      case "initialize" -> stock.initialize(key, number(arguments));
      case "add" -> stock.add(key, number(arguments));
      case "tryTake" -> stock.tryTake(key, number(arguments), arguments.get(2));
      case "giveBack" -> stock.giveBack(key, arguments.get(1));
      case "remaining" -> stock.remaining(key);
      default -> throw new IllegalArgumentException(method);
    };
  }

  private static Object call(Counter counter, String method, List<String> arguments) {
    String key = arguments.get(0);
    return switch (method) {
      case "add" -> counter.add(key, number(arguments));
      case "addOnce" -> counter.addOnce(key, arguments.get(1));
      case "remove" -> counter.remove(key, arguments.get(1));
      case "drain" -> counter.drain(key, arguments.get(1));
      case "get" -> counter.get(key);
      default -> throw new IllegalArgumentException(method);
    };
  }

  /** Keeps an allowed decision, since Weir releases the slot of one that is collected. */
  private Decision keep(String key, Decision decision) {
    if (decision.degraded()) {
      throw new IllegalStateException("Redis did not decide: " + decision);
    }
    if (decision.allowed()) {
      held.computeIfAbsent(key, unused -> new ArrayList<>()).add(decision);
    }
    return decision;
  }

  private static String release(Decision decision) {
    decision.release();
    return "done";
  }

  private static String describe(Decision decision) {
    return decision.allowed() + " " + decision.remaining() + " " + decision.retryAfter();
  }

  private static long number(List<String> arguments) {
    return Long.parseLong(arguments.get(1));
  }
}
